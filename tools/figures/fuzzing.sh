#!/usr/bin/env bash
# Prints results/fuzzing.md. It takes about half an hour on two cores, and fails if
# the fixed copy has a violation. Findings stay in build/figures. Usage: fuzzing.sh [PROGRAM]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh
# shellcheck source=tools/figures/copy.sh
source tools/figures/copy.sh

program=$(realpath "${1:-build/highwater}")
findings=$PWD/build/figures/fuzzing
rm -rf "$findings"
read_edits tools/figures/patches.txt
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

# campaign PROGRAM FOLDER ARGUMENT...: the summary of a long campaign, with a line for each finding.
campaign() {
  local text status=0 arguments=(--runs 100000 --keep-going "${@:3}")
  text=$("$1" fuzz "${arguments[@]}" --out "$findings/$2") || status=$?
  printf '\n```\n$ highwater fuzz %s\n' "${arguments[*]}"
  sed -n '/^Found /p; /^What seed/,$p' <<<"$text"
  echo '```'
  return "$status"
}

cat <<'END'

## Kafka as it is

Each campaign is on all cores, and draws groups and operations as well as faults.
END
campaign "$program" 4.4 || (($? == 1))
campaign "$program" 3.9-kraft --kafka 3.9 || (($? == 1))
campaign "$program" 3.9-zookeeper --kafka 3.9 --mode zookeeper || (($? == 1))

cat <<'END'

## Kafka with its bugs fixed

Findings of one kind hide each other. So to show that known bugs explain them all, the campaigns are
played again by a temporary copy of the source, in which the bugs of
[4.4](../docs/verdicts.md#bugs-in-kafka-44) and of
[ZooKeeper mode](../docs/model/zookeeper.md#what-it-breaks) are fixed, whether or not a real cluster
has shown them. Each patch is tried only in Highwater:

END
for ((at = 0; at < ${#edits[@]}; at += 4)); do
  echo "- ${edits[at]}."
  apply_edit "$at"
done
cat <<'END'

3.9 also lacks eligible leader replicas. Under KRaft they are switched on. ZooKeeper mode cannot have
them, so that campaign leaves out `power_off` and `wipe`, and with them `reassign`, whose two flaws
have no small patch.
END
build_copy
harmless=stop,crash,pause,lag,cut,isolate,delay,throttle,reset,slow_disk,fail_disk,elect,start,resume,heal
harmless+=,produce,list_offsets,create_topic,add_partitions,alter_config,add_broker,rolling_restart
status=0
campaign build/highwater 4.4-fixed || status=$?
campaign build/highwater 3.9-kraft-fixed --kafka 3.9 --with KIP-966 || status=$?
campaign build/highwater 3.9-zookeeper-fixed --kafka 3.9 --mode zookeeper --faults "$harmless" ||
  status=$?
exit "$status"
