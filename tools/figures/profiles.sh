#!/usr/bin/env bash
# Prints results/profiles.md: where the benchmark's time goes. Needs perf and valgrind, and the
# benchmark as `tools/dev bench` leaves it. Usage: profiles.sh [HIGHWATER_BENCH]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export LC_ALL=C

bench=$(realpath "${1:-build/highwater_bench}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
workloads=(reference fuzzing large)

# sample WORKLOAD: a line for each function, with its share, its object and its name.
sample() {
  perf record -q -F 2000 -o "$work/perf" "$bench" play "$1"
  perf report -i "$work/perf" --no-children --sort dso,symbol --stdio 2>/dev/null |
    sed -nE 's/highwater:://g; s/^ *([0-9.]+)% +([^ ]+) +\[.\] /\1 \2 /p' >"$work/$1"
}

parts() {
  awk '
    BEGIN {
      count = split("The system and allocation;Moving messages;Events, sockets and disks;Brokers and logs;" \
        "Controllers and coordinators;Clients;The audit and the run;The rest", names, ";")
      split("kernel|libc|mimalloc|operator (new|delete);Message::|ApiVersionsRequest;sim::|Context::;" \
        "broker::|replication::|log::;kraft::|controller::|membership::|zookeeper::|group::|transaction::;" \
        "client::|apps::;audit::|5audit|observer::|cluster::|explore::;.", patterns, ";")
    }
    FNR == 1 { ++file }
    { for (part = 1; $0 !~ patterns[part]; ++part); shares[part, file] += $1 }
    END {
      for (part = 1; part <= count; ++part) {
        printf "| %s |", names[part]
        for (each = 1; each <= file; ++each) printf " %.0f%% |", shares[part, each]
        print ""
      }
    }' "${workloads[@]/#/$work/}"
}

# count ROW AMOUNT: its instructions, and the reads and writes that miss a cache of 32 MiB.
count() {
  valgrind --tool=cachegrind --cache-sim=yes --LL=33554432,16,64 --cachegrind-out-file=/dev/null \
    "$bench" play "$1" "$2" 2>&1 | tr -d , | awk '/I +refs/ { refs = $NF } /LLd misses/ { print refs, $4 }'
}

growth() {
  echo "$(count "$1" "$2") $(count "$1" $((10 * $2)))" | awk -v row="$1 | $2 | $((10 * $2))" \
    '{ printf "| %s | %.1f | %.2f | %.2f |\n", row, $3 / $1, 1000 * $2 / $1, 1000 * $4 / $3 }'
}

for workload in "${workloads[@]}"; do sample "$workload"; done

cat <<END
# Where the time goes

Profiles of [the benchmark](speed.md), in the packaged build. \`tools/figures/profiles.sh\` writes this page.

## By part

Shares of the samples of \`perf\`. A function counts with all that has been inlined into it.

| Part | The reference | A fuzz run | A large cluster |
|---|---|---|---|
$(parts)

## The costliest functions

| | The reference | A fuzz run | A large cluster |
|---|---|---|---|
$(for rank in 1 2 3 4 5; do
  echo "| $rank |$(for workload in "${workloads[@]}"; do
    awk -v rank="$rank" 'NR == rank { printf " `%.60s` %.0f%% |", $3, $1 }' "$work/$workload"
  done)"
done)

## Many clients or partitions

With ten times the clients, [time grows faster](speed.md#growth) than the work does, since their state no longer fits the
processor's caches. Cachegrind counted the instructions, and simulated a cache of 32 MiB, like the last level of the benchmark's machine.
Transactional producers outgrow only the smaller caches: in one of 1 MiB, their misses double.

With partitions the work itself grows faster. Fetchers and producers keep them in sorted vectors, which a failover shifts once for
each partition that moves. Cachegrind counts each byte of that as an instruction. With 20,000 partitions on three brokers it is 8% of the time.

| Of | From | To | Ratio of instructions | Misses in 1,000 instructions, at first | And then |
|---|---|---|---|---|---|
$(growth Partitions 2000)
$(growth Producers 900)
$(growth Consumers 300)
$(growth 'Transactional producers' 100)
END
