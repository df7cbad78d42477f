#!/usr/bin/env bash
# Prints results/fuzzing.md. It takes about a quarter of an hour on two cores, and fails if
# the mended copy has a violation. Findings stay in build/figures. Usage: fuzzing.sh [PROGRAM]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh
# shellcheck source=tools/figures/copy.sh
source tools/figures/copy.sh

program=$(realpath "${1:-build/highwater}")
findings=$PWD/build/figures
rm -rf "$findings"
read_edits tools/figures/mends.txt
enter_copy -O2

# A table row: that search with five seeds, on one core.
search() {
  local seed json kinds=() seconds=() faults=()
  for seed in 1 2 3 4 5; do
    json=$("$program" fuzz "$@" --seed "$seed" --jobs 1 --time 10s --json) || true
    kinds+=("$(finding_field kind "$json") ($(finding_field permitted_by "$json"))")
    seconds+=("$(seconds_in "$json")")
    faults+=("$(finding_field faults "$json")")
  done
  local found
  found=$(printf '%s\n' "${kinds[@]}" | sed 's/^ ()/**nothing**/; s/(null)/(violation)/' | sort -u | paste -sd ';')
  echo "| \`$*\` | ${found//;/; } | ${seconds[*]} | ${faults[*]} |"
}

cat <<'END'
# Fuzzing

Written by `tools/figures/fuzzing.sh`, on the machine of [speed.md](speed.md), which also has the cost
of a run. [mistakes.md](mistakes.md) shows the fuzzer catching planted bugs.

## Finding known weaknesses

`highwater fuzz ARGUMENTS --jobs 1 --time 10s`, with `--seed` 1 to 5. Seconds include shrinking.

| Arguments | Finding | Seconds, by seed | Faults, by seed |
|---|---|---|---|
END
search --set acks=1
search reference --set acks=1
search --set unclean.leader.election.enable=true
search reference --set unclean.leader.election.enable=true
search reference --set /topics/0/replication_factor=1
search reference --set min.insync.replicas=1
search --without KIP-966
search --without KIP-966 --find acked-loss

# campaign PROGRAM FOLDER: the summary of a long campaign, with a line for each finding.
campaign() {
  local text status=0
  text=$("$1" fuzz --runs 200000 --keep-going --out "$2") || status=$?
  echo '```'
  sed -n '/^Found /p; /^What seed/,$p' <<<"$text"
  echo '```'
  echo
  echo "Of the repeated runs, $(field repeated_forks "$("$1" merge "$2" --json)") were forks. Each had the digest of a fresh run of its scenario."
  return "$status"
}

cat <<'END'

## Kafka 4.4

`highwater fuzz --runs 200000 --keep-going`, on all cores.

END
campaign "$program" "$findings/as-it-is" || (($? == 1))

cat <<'END'

## Kafka 4.4 with its bugs mended

Findings of one kind hide each other, so the same campaign is played by a temporary copy of the
source in which [the bugs that real Kafka has](../docs/verdicts.md#bugs-in-kafka-44) are mended:

END
for ((at = 0; at < ${#edits[@]}; at += 4)); do
  echo "- ${edits[at]}."
  apply_edit "$at"
done
echo
build_copy
campaign build/highwater "$findings/mended"
