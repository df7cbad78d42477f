#!/usr/bin/env bash
# Prints results/history.md: can the fuzzer find Kafka's past bugs again? It takes about a quarter
# of an hour on two cores. Findings stay in build/figures. Usage: history.sh [PROGRAM]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh

program=$(realpath "${1:-build/highwater}")
work=$PWD/build/figures/history
limit_ms=60000
most_faults=6
least_control_ms=1000
loss='acked-loss|committed-loss|incomplete-replica'

# The bug, its fix, the kinds of finding that are its damage, and where it is searched for.
bugs=(
  "hw-truncation-loss KIP-101 $loss 4.4"
  "hw-truncation-divergence KIP-101 divergence 4.4"
  "epoch-gap-divergence KIP-279 divergence|$loss 4.4"
  "empty-epoch-truncation KAFKA-7415 $loss 4.4"
  "stale-hw-isr-expansion KAFKA-7128 $loss 4.4"
  "zombie-follower KIP-320 divergence|$loss 4.4"
  "hw-backwards KIP-207 offset-regression 4.4"
  "missed-bounce KIP-380 $loss 3.9 --mode zookeeper"
  "isr-expansion-in-flight KIP-497 $loss 4.4"
  "diverged-fetch-counted KAFKA-13141 $loss 4.4"
  "fenced-replica-in-isr KIP-841 ineligible-isr 4.4"
  "stale-broker-epoch KIP-903 $loss 4.4"
  "last-replica-standing-3.9 KIP-966 $loss 4.4"
  "truncation-halt KAFKA-7414 stall 4.4"
  "under-min-isr-read KAFKA-15583 $loss 4.4"
)

# is_cured FILE FIX KIND MILLISECONDS. A scenario gets one trial, however often it is found.
is_cured() {
  local json
  [[ ! -e $1.control ]] && mkdir "$1.control" || return 1
  [[ $(field verdict "$("$program" run "$1" --with "$2" --json 2>/dev/null)") == *-loss ]] || return 1
  json=$("$program" fuzz "$1" --with "$2" --find "$3" --keep-going --jobs 1 --json \
    --time "$(($4 > least_control_ms ? $4 : least_control_ms))ms" --out "$1.control" 2>/dev/null) ||
    (($? == 1)) || return 1
  [[ -z $(violations_in "$json") ]]
}

# search FOLDER FIX KINDS ARGUMENT...: prints "milliseconds runs faults kind", or nothing.
search() {
  local folder=$1 fix=$2 kinds=$3 json kind faults file runs=0 longer=()
  shift 3
  while true; do
    json=$("$program" fuzz "$@" --without "$fix" --jobs 1 --time "${limit_ms}ms" "${longer[@]}" \
      --json --out "$folder" 2>/dev/null) || (($? == 1)) || { echo "A search failed: $*" >&2 && return 2; }
    runs=$(field runs "$json")
    while read -r kind faults file; do
      if [[ $kind =~ ^($kinds)$ ]] && ((faults <= most_faults)) &&
        is_cured "$file" "$fix" "$kind" "$(field wall_ms "$json")"; then
        echo "$(field wall_ms "$json") $runs $faults $kind"
        return
      fi
    done < <(violations_in "$json")
    (($(field wall_ms "$json") < limit_ms)) || return 0
    longer=(--keep-going --runs $((4 * runs)))
  done
}

# row NAME FIX KINDS RELEASE ARGUMENT...
row() {
  local name=$1 fix=$2 kinds=$3 seed found hits=() each=() milliseconds runs faults kind
  shift 3
  for seed in 1 2 3 4 5; do
    # Three misses settle the median.
    ((${#each[@]} - ${#hits[@]} < 3)) || break
    found=$(search "$work/$name-$seed" "$fix" "$kinds" --kafka "$@" --seed "$seed") || return
    if [[ -n $found ]] && ((${found%% *} <= limit_ms)); then
      hits+=("$found") each+=("$(seconds_of "${found%% *}")")
    else
      each+=(miss)
    fi
  done
  echo -n "| \`$name\` | \`--kafka $* --without $fix\` | "
  if ((${#hits[@]} < 3)); then
    echo "**missed** | | | | ${each[*]} |"
    return
  fi
  read -r milliseconds runs faults kind < <(printf '%s\n' "${hits[@]}" | sort -n | sed -n 3p)
  echo "$kind | $runs | $(seconds_of "$milliseconds") | $faults | ${each[*]} |"
}

rm -rf "$work"
mkdir -p "$work"
for index in "${!bugs[@]}"; do
  (($(jobs -rp | wc -l) < $(getconf _NPROCESSORS_ONLN))) || wait -n
  read -ra bug <<<"${bugs[index]}"
  row "${bug[@]}" >"$work/row-$((100 + index))" &
done
wait
rows=$(cat "$work"/row-*)
(($(wc -l <<<"$rows") == ${#bugs[@]})) || { echo "A campaign failed: see $work" >&2 && exit 2; }

cat <<END
# Finding Kafka's past bugs again

Written by \`tools/figures/history.sh\`, on the machine of [speed.md](speed.md).

The fuzzer finds $(grep -cv '[*]missed' <<<"$rows") of the ${#bugs[@]} [past bugs](../docs/releases.md#past-bugs). Runs, seconds and faults are those of the
median of five seeds, on one core. Seconds include shrinking.

| Bug | Release | Found as | Runs | Seconds | Faults | Seconds, by seed |
|---|---|---|---|---|---|---|
$rows

## Method

Each search is \`highwater fuzz RELEASE --jobs 1 --time 60s --seed N\`, with no scenario. The release
is the latest that can lack the fix, so that every other fix is on. A finding counts if:

- it is a violation of a kind that the bug causes. \`incomplete-replica\` is the step before a loss: a
  replica that may be elected lacks committed records;
- it shrinks to at most $most_faults faults;
- with the fix on, that scenario has no violation, and a campaign from it that lasts as long as the
  search did, and at least a second, has none of that kind.

If the first finding does not count, the same campaign is played with \`--keep-going\` and four times
the runs, until one does or it takes 60 s. The figures are then of the last campaign, and so upper
bounds. Seeds after a third miss are not played.
END
