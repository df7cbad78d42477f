#!/usr/bin/env bash
# Prints results/history.md: can the fuzzer find Kafka's past bugs again? It takes some minutes.
# Findings stay in build/figures. Usage: history.sh [PROGRAM]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh

program=$(realpath "${1:-build/highwater}")
work=$PWD/build/figures/history
limit_ms=60000
seeds=(7001 7002 7003 7004 7005)

# The bug, its fix, what is searched for, and where.
bugs=(
  "hw-truncation-loss KIP-101 acked-loss --without KIP-101"
  "hw-truncation-divergence KIP-101 divergence --without KIP-101"
  "epoch-gap-divergence KIP-279 KIP-279 --without KIP-279"
  "empty-epoch-truncation KAFKA-7415 KAFKA-7415 --without KAFKA-7415"
  "stale-hw-isr-expansion KAFKA-7128 KAFKA-7128 --without KAFKA-7128"
  "zombie-follower KIP-320 KIP-320 --without KIP-320"
  "hw-backwards KIP-207 KIP-207 --without KIP-207"
  "missed-bounce KIP-380 KIP-380 --kafka 3.9 --mode zookeeper --without KIP-380"
  "isr-expansion-in-flight KIP-497 KIP-497 --without KIP-497"
  "diverged-fetch-counted KAFKA-13141 KAFKA-13141 --without KAFKA-13141"
  "fenced-replica-in-isr KIP-841 KIP-841 --without KIP-841"
  "stale-broker-epoch KIP-903 KIP-903 --without KIP-903"
  "last-replica-standing-3.9 KIP-966 KIP-966 --without KIP-966"
  "truncation-halt KAFKA-7414 KAFKA-7414 --kafka 2.0.0"
  "under-min-isr-read KAFKA-15583 KAFKA-15583 --without KAFKA-15583"
  "hanging-transaction KIP-890 hanging-transaction,KIP-890 --kafka 3.5"
  "delayed-end-txn KIP-890-2 aborted-read,KIP-890-2 --kafka 3.9"
  "zombie-processor KIP-447 duplicate,KIP-447 --without KIP-447"
)

# row NAME FIX FIND ARGUMENT...
row() {
  local name=$1 fix=$2 find=$3 seed json hit hits=() each=() milliseconds runs faults kind
  shift 3
  for seed in "${seeds[@]}"; do
    json=$("$program" fuzz "$@" --find "$find" --seed "$seed" --jobs 1 --time "${limit_ms}ms" --json \
      --out "$work/$name-$seed" 2>/dev/null) || (($? == 1)) || { echo "A search failed: $*" >&2 && return 2; }
    hit=$(jq -r --arg fix "$fix" \
      '. as $all | first(.findings[] | select(.known_bug == $fix)) | "\($all.wall_ms) \($all.runs) \(.faults) \(.kind)"' <<<"$json")
    if [[ -n $hit ]]; then
      hits+=("$hit") each+=("$(seconds_of "${hit%% *}")")
    else
      each+=(miss)
    fi
  done
  echo -n "| \`$name\` | \`$* --find $find\` | "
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

The fuzzer finds $(grep -cv '[*]missed' <<<"$rows") of the ${#bugs[@]} [past bugs](../docs/releases.md#past-bugs). Runs, seconds and faults are those of the
median of five seeds, on one core. Seconds include naming and shrinking the finding.

| Bug | Arguments | Found as | Runs | Seconds | Faults | Seconds, by seed |
|---|---|---|---|---|---|---|
$rows

## Method

\`tools/figures/history.sh\` writes this page, on the machine of [speed.md](speed.md). Each search is
\`highwater fuzz ARGUMENTS --jobs 1 --time 60s --seed N\`, with no scenario. The seeds are ${seeds[0]} to
${seeds[-1]}, which were not used in making the fuzzer. The bugs were: its chains of faults were designed with
those bugs in view.

A finding counts if it is [named by experiment](../docs/verdicts.md#which-bug-it-is) after the bug's
fix. \`--find\` only chooses what is reported, and changes no fault. The two bugs that share KIP-101 are
told apart by the kind of finding. \`incomplete-replica\` is the step before a loss: a replica that may
be elected lacks committed records.

The release is the latest that can lack the fix, so that every other fix is on. \`truncation-halt\` is
searched for in 2.0.0, the last release that had it, because KAFKA-7415 nearly closes the way to it.
END
