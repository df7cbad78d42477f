#!/usr/bin/env bash
# Holds Highwater against the campaign in results/fresh-recordings/. Prints results/fresh-recordings.md.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
recordings=(results/fresh-recordings/*.json)

# compare ARGUMENT...: the verdict on each recording.
compare() {
  parallel -k build/highwater_agreement compare {} "$@" '||' test '$?' = 1 ::: "${recordings[@]}"
}

# As one object for each recording: the seeds that it took, or else the subjects that differ.
verdicts() {
  jq -Rs '[splits("\n(?=\\S)") | select(. != "") | {key: capture("^(?<name>[^:]+)").name, value: {
    seeds: ((capture("agrees within (?<n>[\\d,]+)").n | gsub(","; "") | tonumber) // null),
    subjects: [scan("\n  (\\S.*)")[0]]}}] | from_entries'
}

compare --seeds 200 | verdicts >"$work/kafka"
compare --seeds 200 --itself | verdicts >"$work/itself"
for recording in "${recordings[@]}"; do
  for punctual in false true; do
    jq ".scenario | (.cluster // .clusters[]).punctual = $punctual" "$recording" >"$work/scenario.json"
    { build/highwater run "$work/scenario.json" --json 2>/dev/null || (($? == 1)); } >>"$work/punctual-$punctual"
  done
done

jq -rs --slurpfile kafka "$work/kafka" --slurpfile itself "$work/itself" \
  --slurpfile late "$work/punctual-false" --slurpfile punctual "$work/punctual-true" \
  -f tools/figures/fresh.jq "${recordings[@]}"
