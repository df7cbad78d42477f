# shellcheck shell=bash

# field NAME JSON: the first value of that name in the program's indented JSON.
field() {
  sed -n "/^ *\"$1\": /{s/^[^:]*: \"\?//; s/\"\?,\?\$//; p; q}" <<<"$2"
}

seconds_in() {
  local milliseconds
  milliseconds=$(field wall_ms "$1")
  printf '%d.%d' $((milliseconds / 1000)) $((milliseconds % 1000 / 100))
}

# finding_field NAME JSON: of the first finding.
finding_field() {
  field "$1" "${2#*\"findings\":}"
}
