#!/usr/bin/env bash
# Prints results/fuzzing.md. It takes a quarter of an hour on two cores, and fails if a campaign with the
# proposed fixes has a violation. Shards and findings stay in build/figures/fuzzing, and a shard
# that is there is not played again. Usage: fuzzing.sh [PROGRAM]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh

program=$(realpath "${1:-build/highwater}")
work=$PWD/build/figures/fuzzing
mkdir -p "$work"
every_kind=$("$program" fuzz --runs 1 --find two-leaders --json | jq -r '.faults | keys_unsorted | join(",")')
stock=(4.4 3.9-kraft 3.9-zookeeper)

# campaign NAME SHARDS ARGUMENT...
campaign() {
  local shard
  for ((shard = 1; shard <= $2; ++shard)); do
    [[ ! -s $work/$1/shard-$shard-of-$2.json ]] || continue
    "$program" fuzz "${@:3}" --shard "$shard/$2" --out "$work/$1" >/dev/null || (($? == 1))
  done
  "$program" merge "$work/$1" --json --out "$work/$1" >"$work/$1.json" || (($? == 1))
}

# nameless NAME: the runs that had no name when they were found.
nameless() {
  jq -rs --arg name "$1" '[.[].cases[] | select(.was_unexplained)] | sort_by(.tree)[] |
    "| \($name) | \(.tree) | \(.kind) | \(.known_bug[0] // "**unexplained**") |"' "$work/$1"/shard-*.json
}

# ask NAME PROGRAM: of that campaign's summary.
ask() {
  jq -r 'def grouped: tostring | gsub("(?<=\\d)(?=(\\d{3})+$)"; ","); '"$2" "$work/$1.json"
}

# row NAME ARGUMENTS
row() {
  ask "$1" '"| `'"$2"'` | \(.runs | grouped) | \(.simulated_ms / 3600000 | floor | grouped) | \(.violations | grouped) | \(.unexplained) | \(
    if .violations == 0 then "" else "\(1000 * (.violations - .unexplained) / .violations | floor / 10)%" end) |"'
}

long=(--seed 2027 --keep-going --find violation)
campaign proposed 4 --with proposed --faults "$every_kind" --runs 100000 "${long[@]}"
campaign pairs 2 --with proposed --clusters 2 --runs 20000 "${long[@]}"
campaign 4.4 2 --runs 20000 "${long[@]}"
campaign 3.9-kraft 2 --kafka 3.9 --runs 10000 "${long[@]}"
campaign 3.9-zookeeper 2 --kafka 3.9 --mode zookeeper --runs 10000 "${long[@]}"
campaign topics 1 tools/figures/sixty-topics.json

cat <<END
# Fuzzing

What long campaigns find, and whether Highwater can say what it is. [history.md](history.md) shows the
fuzzer finding Kafka's past bugs, [mistakes.md](mistakes.md) planted ones, and [speed.md](speed.md) the cost
of a run.

| Arguments | Runs | Simulated hours | With a violation | Unexplained | Named |
|---|---|---|---|---|---|
$(row proposed '--with proposed --faults EVERY_KIND')
$(row pairs '--with proposed --clusters 2')
$(row 4.4 '--kafka 4.4')
$(row 3.9-kraft '--kafka 3.9')
$(row 3.9-zookeeper '--kafka 3.9 --mode zookeeper')

## Runs by bug

These say what the fuzzer reaches, and not what is likely on a real cluster. A run can show several
[bugs](../docs/kafka-bugs.md).

| Bug | 4.4 | 3.9, KRaft | 3.9, ZooKeeper |
|---|---|---|---|
$(cd "$work" && jq -rs 'map(.known_bugs) as $all | $all | map(keys[]) | unique[] as $bug |
  "| `\($bug)` | \($all | map(.[$bug] // "") | join(" | ")) |"' "${stock[@]/%/.json}")

## Violations without a name

A run with many faults can fail too seldom over other timings for an experiment to tell its cause, or for
two reasons at once. Each such run was shrunk and tried again. Forks of one tree that fail alike are listed once.

| Campaign | Tree | Kind | Name after shrinking |
|---|---|---|---|
$(for name in proposed pairs "${stock[@]}"; do nameless "$name"; done)

## Five weak topics among sixty

\`highwater fuzz tools/figures/sixty-topics.json\`, with no flag. Its 600 partitions fall into $(ask topics .classes) classes,
and it took $(seconds_in "$(<"$work/topics.json")") s.

| Topics | Finding | Faults | Prevented by |
|---|---|---|---|
$(ask topics '.findings[] | "| \(.topics | if length > 5 then "\(length) topics" else join(", ") end) | \(.kind), \(.permitted_by // "a known bug") | \(.faults) | \(.prevented_by // [] | join(", ")) |"')

## Method

\`tools/figures/fuzzing.sh\` writes this page. Each long campaign is \`highwater fuzz ARGUMENTS --runs N
${long[*]}\`, in shards, on drawn clusters. Some have transactions, compaction, or the steps of a cluster's life.
The first adds forced unclean elections to the default
kinds of fault, so that none is left out. A run is unexplained if any of its violations is not
[named by experiment](../docs/verdicts.md#which-bug-it-is).
END
(($(ask proposed .violations) + $(ask pairs .violations) == 0))
