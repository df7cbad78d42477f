# shellcheck shell=bash

# field NAME JSON: the first value of that name in the program's indented JSON.
field() {
  sed -n "/^ *\"$1\": /{s/^[^:]*: \"\?//; s/\"\?,\?\$//; p; q}" <<<"$2"
}

# seconds_of MILLISECONDS
seconds_of() {
  printf '%d.%d' $(($1 / 1000)) $(($1 % 1000 / 100))
}

seconds_in() {
  seconds_of "$(field wall_ms "$1")"
}

# finding_field NAME JSON: of the first finding.
finding_field() {
  field "$1" "${2#*\"findings\":}"
}

# violations_in JSON: "kind faults file" for each finding that nothing permits.
violations_in() {
  awk -F'"' '$2 == "kind" { kind = $4 } $2 == "verdict" { verdict = $4 }
    $2 == "faults" { faults = $3; gsub(/[^0-9]/, "", faults) }
    $2 == "file" && verdict == "violation" { print kind, faults, $4 }' <<<"${1#*\"findings\":}"
}
