# shellcheck shell=bash
# Reads the program's JSON, with jq.

# field NAME JSON
field() {
  jq -r ".$1" <<<"$2"
}

# seconds_of MILLISECONDS
seconds_of() {
  printf '%d.%d' $(($1 / 1000)) $(($1 % 1000 / 100))
}

seconds_in() {
  seconds_of "$(field wall_ms "$1")"
}

# finding_field NAME JSON: of the first finding, if there is one.
finding_field() {
  field "findings[:1][].$1" "$2"
}
