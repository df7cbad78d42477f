#!/usr/bin/env bash
# Tests the comparison with real Kafka: makes Highwater wrong in one way at a time, and counts the
# recordings that then differ. Prints results/comparison.md.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/plant.sh
source tools/figures/plant.sh

check_fit
plant highwater_agreement
seeds=60

# judged PATTERN ARGUMENT...: the names of the recordings whose verdict matches.
judged() {
  { build/highwater_agreement compare --seeds "$seeds" "${@:2}" || (($? == 1)); } | sed -n "s/: $1.*//p"
}

# Only those count that agree with seeds to spare, so that luck catches nothing.
mapfile -t names < <(seeds=6 judged agrees tools/conformance/recordings/*.json)
recordings=("${names[@]/#/tools/conformance/recordings/}")
recordings=("${recordings[@]/%/.json}")

# A mistake can also trip one of Highwater's assertions, which is no credit to the comparison.
first_to_differ() {
  local recording
  for recording in "${recordings[@]}"; do
    judged differs "$recording" 2>/dev/null | grep . && return
  done
  echo "**not caught**"
}

cat <<END
# Can the comparison fail?

Agreement says little unless a wrong model would disagree. Here Highwater is made wrong on purpose, and
held against the ${#recordings[@]} [committed recordings](conformance.md) that it agrees with within 6 seeds. A
recording catches the mistake if it then differs in all of $seeds. \`tools/figures/comparison.sh\` writes this page.

## The wrong release

| Recordings of | Played as | Differ |
|---|---|---|
END
for pair in 4.4:3.9 4.4:3.3 3.9:2.8 3.9:2.0; do
  mapfile -t own < <(grep -l "\"kafka\": \"${pair%:*}" "${recordings[@]}")
  played=0 differing=0
  for recording in "${own[@]}"; do
    # The other release may lack something that the scenario uses.
    status=0
    build/highwater_agreement compare --seeds "$seeds" --kafka "${pair#*:}" "$recording" &>/dev/null || status=$?
    played=$((played + (status < 2))) differing=$((differing + (status == 1)))
  done
  echo "| ${pair%:*} | ${pair#*:} | $differing of $played |"
done

cat <<END

## Planted mistakes

They are [those that test the fuzzer](mistakes.md), and were not chosen to suit the recordings.

| Mistake | First recording to differ |
|---|---|
END
for ((at = 0; at < ${#edits[@]}; at += 4)); do
  echo "| ${edits[at]} | $(MISTAKE=$at first_to_differ) |"
done
