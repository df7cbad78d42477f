#!/usr/bin/env bash
# Prints results/serve.md: `highwater serve` beside real Kafka, under the same client and loads. The
# program must have been built. Needs kcat, jq and what tools/clients/real-kafka does.
# Usage: serve.sh [ROUNDS]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export LC_ALL=C

readonly rounds=${1:-3} warm_ups=2 partitions=6 work=build/figures/serve
readonly program=${HIGHWATER:-build/highwater}
# A name, the records, their size, and the producer's settings.
readonly loads=(
  "1,000 bytes, in batches of 1 MB|200000|1000|batch.size=1000000"
  "100 bytes, in batches of 16 KB|1000000|100|batch.size=16384"
  "100 bytes, one to a request|10000|100|batch.num.messages=1"
)
for tool in kcat jq; do command -v $tool >/dev/null || { echo "$tool is not installed." >&2 && exit 2; }; done
rm -rf $work
mkdir -p $work
mkfifo $work/output
launched=
trap '[[ -z $launched ]] || kill $launched; rm -f $work/records-*' EXIT

calculate() { awk "BEGIN { printf \"$1\", $2 }"; }
with_commas() { sed -E ':again; s/([0-9])([0-9]{3})\b/\1,\2/; t again'; }

# field_of_servers NUMBER...: those fields of /proc/PID/stat, in seconds, a line for each.
field_of_servers() {
  local server field
  for server in "${servers[@]}"; do
    for field; do cut -d ' ' -f "$field" "/proc/$server/stat"; done
  done | awk -v ticks="$(getconf CLK_TCK)" '{ printf "%.2f\n", $1 / ticks }'
}
sum() { awk '{ sum += $1 } END { printf "%.2f\n", sum }'; }
cpu_seconds() { field_of_servers 14 15 | sum; }

# Pages that the servers share count once.
resident_megabytes() {
  local server
  for server in "${servers[@]}"; do awk '/^Pss:/ { print $2 * 1024 / 1e6 }' "/proc/$server/smaps_rollup"; done | sum
}

# launch COMMAND...: leaves the addresses in $brokers, and the seconds that they took in $ready.
launch() {
  local began=$EPOCHREALTIME line
  "$@" </dev/null >$work/output &
  launched=$!
  exec 7<$work/output
  read -r line <&7
  ready=$(calculate %.4f "$EPOCHREALTIME - $began")
  brokers=${line#bootstrap.servers=}
  cat <&7 >/dev/null &
  exec 7<&-
}

stop() {
  kill "$launched"
  wait "$launched"
  launched=
}

produce() {
  kcat -b "$brokers" -P -t load -X acks=all -X enable.idempotence=true -X linger.ms=5 "$@"
}

# measure NAME: a line in $work/NAME for each run: its load, rate, CPU time a record, and round.
measure() {
  local round index records size setting began cpu
  echo first | produce
  for ((round = -warm_ups; round < rounds; ++round)); do
    for index in "${!loads[@]}"; do
      IFS='|' read -r _ records size setting <<<"${loads[index]}"
      cpu=$(cpu_seconds) began=$EPOCHREALTIME
      produce -X "$setting" -l "$work/records-$index"
      calculate "$index %.0f %.4f $round\n" \
        "$records / ($EPOCHREALTIME - $began), ($(cpu_seconds) - $cpu) * 1e6 / $records"
    done
  done >"$work/$1"
}

# best NAME INDEX: the highest rate, and the least CPU time.
best() {
  awk -v load="$2" '$1 == load && $4 >= 0 { if ($2 > rate) rate = $2; if (cpu == "" || $3 < cpu) cpu = $3 }
    END { print rate, cpu }' "$work/$1"
}

read -r load_before _ </proc/loadavg
total=1
for index in "${!loads[@]}"; do
  IFS='|' read -r _ records size _ <<<"${loads[index]}"
  seq -f "%0$size.0f" "$records" >"$work/records-$index"
  total=$((total + records * (warm_ups + rounds)))
done

launch "$program" serve --port 0 --set num.partitions=$partitions --result $work/result.json
servers=("$launched")
readonly own_ready=$ready
measure own
own_memory=$(resident_megabytes)
began=$EPOCHREALTIME
stop
verdict_seconds=$(calculate %.1f "$EPOCHREALTIME - $began")
jq -e ".records.acked == $total and .records.lost == 0" $work/result.json >/dev/null ||
  { echo "The verdict does not have all $total records." >&2 && exit 1; }

launch tools/clients/real-kafka num.partitions=$partitions
mapfile -t servers < <(pgrep -P "$launched" -x java)
# Fetching its jars and formatting its disks do not count.
real_ready=$(calculate %.1f "$(cut -d ' ' -f 1 /proc/uptime) - $(field_of_servers 22 | sort -n | head -n 1)")
heap=$(tr '\0' '\n' <"/proc/${servers[0]}/cmdline" | grep '^-Xm' | paste -s -d ' ')
measure real
real_memory=$(resident_megabytes)
stop

cat <<END
# Serving real clients

[\`serve\`](../docs/serve.md) beside real Kafka 4.4, each with three brokers on loopback, a replication factor of 3 and a
min ISR of 2. \`tools/figures/serve.sh\` writes this page. It ran on $(nproc) cores of $(sed -n 's/^model name.*: //p' /proc/cpuinfo | head -n 1),
which the client and the servers share. Other work had the load average at $load_before when it began.

| | \`serve\` | Kafka | Kafka's over that of \`serve\` |
|---|---|---|---|
| Time until it is ready | $(calculate %.0f "1000 * $own_ready") ms | $real_ready s | $(calculate %.0f "$real_ready / $own_ready" | with_commas) |
| Memory after all the loads | $(calculate %.0f "$own_memory") MB | $(calculate %.0f "$real_memory" | with_commas) MB | $(calculate %.0f "$real_memory / $own_memory") |

Kafka is three JVMs, each a broker and a controller, with the heap of its own start script, \`$heap\`. Its time
runs from their start until all three listen. Memory is what is resident, with shared pages counted once. Both keep the
records in files, whose cache is not counted.

## Throughput at \`acks=all\`

One idempotent producer, kcat on librdkafka $(kcat -V | grep -o 'librdkafka [0-9][0-9.]*' | head -n 1 | cut -d ' ' -f 2), writes to $partitions partitions without compression. Each load
is run $warm_ups times to warm up, and then $rounds times, of which the best counts. Times include the client's start. CPU time is that
of the servers alone, and suffers less from a busy machine.

| Records | Each time | \`serve\`, a second | Kafka, a second | Ratio | \`serve\`, CPU a record | Kafka, CPU a record |
|---|---|---|---|---|---|---|
END
for index in "${!loads[@]}"; do
  IFS='|' read -r name records _ <<<"${loads[index]}"
  read -r own_rate own_cpu < <(best own "$index")
  read -r real_rate real_cpu < <(best real "$index")
  echo "| $name | $(with_commas <<<"$records | $own_rate | $real_rate") |" \
    "$(calculate '%.2f | %.2f µs | %.2f µs' "$own_rate / $real_rate, $own_cpu, $real_cpu") |"
done
cat <<END

The verdict on all $(with_commas <<<$total) records then took $verdict_seconds s.
END
