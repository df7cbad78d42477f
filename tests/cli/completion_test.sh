#!/usr/bin/env bash
# Completes words as bash does. Usage: completion_test.sh PATH_TO_HIGHWATER

# shellcheck source-path=SCRIPTDIR source=../../tools/completion/highwater.bash
source "$(dirname "$0")/../../tools/completion/highwater.bash"
# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

# offers "WORD..." TYPED...
offers() {
  COMP_WORDS=("$program" "${@:2}")
  COMP_CWORD=$(($# - 1))
  last="${*:2}<Tab>"
  _highwater "$program" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$1" ]] || fail "it offers: ${COMPREPLY[*]}"
}

touch "leader-crash 2.json"
offers "check fuzz grade import list merge releases run schema serve shell shrink sweep validate" ""
offers "shell shrink" sh
offers "--version" --v
offers "leader-crash leader-crash 2.json" run leader-cr
offers "leader-crash leader-crash 2.json" run --json leader-cr
offers "leader-crash 2.json" import leader-cr
offers "leader-crash 2.json" run acks-1 --html leader-cr
offers "--with --without" run acks-1 --wi
offers "KIP-903 KIP-966" fuzz --without KIP-9
offers "kraft zookeeper" run --mode ""
offers "3.9" run --kafka 3.9
offers "violation" fuzz --find v
offers "power_off" fuzz --faults po
offers "min.insync.replicas=" sweep --vary min.in
offers "" run --set acks = l
offers "" run --seed ""
offers "" list ""
offers "" nonsense ""

((failures == 0))
