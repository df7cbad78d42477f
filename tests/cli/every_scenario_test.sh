#!/usr/bin/env bash
# The commands that take a scenario work on each built-in one, and on what import writes.
# Usage: every_scenario_test.sh PATH_TO_HIGHWATER
root=$(realpath "$(dirname "$0")/../..")

# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

# answers ARGUMENT...: with a verdict, whichever it is.
answers() {
  last=$*
  "$program" "$@" >"$work/out" 2>"$work/err" || (($? == 1)) || fail "$(<"$work/err")"
}

shows() {
  rm -f run.html sweep.html
  answers run "$1" --html run.html
  answers sweep "$1" --html sweep.html
  [[ $(tail -qn 1 run.html sweep.html | grep -c '</html>') == 2 ]] || fail "a page is not whole"
}

# Fuzzing these is in tests/explore, where fewer runs will do.
for scenario in "$root"/scenarios/*/*.json; do shows "$scenario"; done

# listing TOPIC...: each has two partitions on three brokers.
listing() {
  local topic
  for topic in "$@"; do
    printf 'Topic: %s\tPartitionCount: 2\tReplicationFactor: 3\tConfigs: min.insync.replicas=2\n' "$topic"
    printf '\tTopic: %s\tPartition: %s\tLeader: 1\tReplicas: 1,2,3\tIsr: 1,2,3\n' "$topic" 0 "$topic" 1
  done
}
listing __consumer_offsets __transaction_state _schemas orders >internal.txt
listing __consumer_offsets >only-offsets.txt

imported=0
for input in internal.txt only-offsets.txt "$root"/docs/example/* "$root"/tests/inputs/import/*; do
  [[ ${input##*/} != refused-* ]] || continue
  exits 0 import "$input" --out cluster.json
  shows cluster.json
  answers fuzz cluster.json --runs 1 --find violation --set /duration=10s
  imported=$((imported + 1))
done

((imported > 4 && failures == 0))
