#!/usr/bin/env bash
# Runs fuzz, shrink and merge as a user does. Usage: fuzz_test.sh PATH_TO_HIGHWATER
source_dir=$(realpath "$(dirname "$0")/../..")
recipe=$source_dir/tools/recipes/parallel.sh

# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

lacks() { [[ $out != *"$1"* ]] || fail "standard output has: $1"; }

# The JSON summary, less the wall clock and the folder of its findings.
summary() { jq 'del(.wall_ms) | .findings[].file |= sub(".*/"; "")' <<<"$out"; }

# count NAME: that number in the JSON summary.
count() { jq ".$1" <<<"$out"; }

# matches SUMMARY FOLDER OTHER_FOLDER: the last campaign has that summary, and the same findings.
matches() {
  diff <(echo "$1") <(summary) >&2 || fail "the summaries differ"
  diff -r -x 'shard*' "$2" "$3" >&2 || fail "the findings in $2 and $3 differ"
}

# replays TEXT FILE...: there is a file, and each has a finding as its expectation, which holds.
replays() {
  local file
  (($# > 1)) || fail "no finding was saved"
  for file in "${@:2}"; do
    grep -q '"expect"' "$file" || fail "$file expects nothing"
    exits 0 run "$file"
    prints "$1"
  done
}

# cluster REPLICAS MIN_ISR RACKS
cluster() {
  cat <<END
{"duration": "30s",
 "cluster": {"brokers": 3, "racks": $3},
 "topics": [{"name": "orders", "assignment": [$1], "config": {"min.insync.replicas": $2}}],
 "producers": [{"name": "checkout", "topic": "orders", "rate": 5}]}
END
}
cluster '[1, 2, 3]' 2 '["a", "b", "c"]' >"$work/sound.json"
cluster '[1, 2, 3]' 2 '["a"]' >"$work/one-rack.json"
cluster '[1]' 1 '["a", "b", "c"]' >"$work/one-replica.json"

# A clean campaign says what it covered, claims no more, and writes nothing.
exits 0 fuzz --runs 48 --seed 3 --with proposed
prints "No loss in 48 runs"
prints "Not reached"
lacks "safe"
is_quiet
leaves_only ""
exits 0 fuzz "$work/sound.json" --runs 48 --with proposed
prints "No loss in 48 runs"

# A finding has a story, and a file that replays it.
exits 1 fuzz --runs 240 --set acks=1
prints "permitted by acks=1"
prints "The story of"
prints "Replay it: highwater run findings/acked-loss-"
replays "Verdict: permitted-loss" findings/*.json

# A weak cluster gets no clean bill, however few the runs and mild the faults.
for weak in one-rack one-replica; do
  exits 1 fuzz "$work/$weak.json" --runs 1 --faults pause --out "$weak"
  prints "permitted by fault-budget"
  prints "It does not survive the loss of one"
  replays "Verdict: permitted-loss" "$weak"/acked-loss-*.json
done
exits 0 fuzz "$work/one-replica.json" --runs 1 --find violation
prints "No violation in"
exits 1 fuzz "$work/one-replica.json" --runs 1 --set /producers=null --out no-producer
says "adding fuzz-writer"

# A violation is named, in a run and in a campaign, and one bug can be searched for.
exits 0 run stale-hw-isr-expansion
prints "This is KAFKA-7128, fixed in 2.0.1"
exits 1 fuzz --kafka 3.9 --find KIP-966 --runs 960 --out named --json
[[ $(jq -r '.findings[].known_bug' <<<"$out") == KIP-966 ]] || fail "the finding has another name"
replays "This is KIP-966" named/*-????????.json

# Duplicates break no promise, and are found on request.
exits 1 fuzz "$work/sound.json" --runs 240 --set enable.idempotence=false --find duplicate \
  --out twice
prints "Found duplicate"
replays "Verdict: no-loss" twice/duplicate-*.json
grep -q '"duplicated": {"min": 1}' twice/duplicate-*.json /dev/null || fail "none is expected"

# --faults admits the kinds that it names and no others, and `elect` is never unclean.
exits 0 fuzz --runs 24 --with proposed --faults pause,elect --json
(($(count faults.pause) > 0 && $(count faults.elect) > 0)) || fail "a kind that was asked for is missing"
others=$(jq -r '.faults | del(.pause, .elect) | map_values(select(. > 0)) | keys[]' <<<"$out")
[[ -z $others ]] || fail "there are other faults: $others"
exits 1 fuzz --runs 960 --faults stop,unclean --out unclean
prints "permitted by unclean-election"

# splits NAME ARGUMENT...: neither threads nor shards change a campaign that finds something.
splits() {
  local name=$1 whole shard status
  shift
  exits 1 fuzz "$@" --json --jobs 1 --out "$name/whole"
  whole=$(summary)
  exits 1 fuzz "$@" --json --jobs 2 --out "$name/threads"
  matches "$whole" "$name/whole" "$name/threads"

  for shard in 1 2 3; do
    last="fuzz $* --shard $shard/3"
    status=0
    "$program" fuzz "$@" --shard "$shard/3" --out "$name/$shard" >/dev/null || status=$?
    ((status <= 1)) || fail "exit status $status"
  done
  exits 1 merge "$name"/{3,1,2} --json --out "$name/merged"
  matches "$whole" "$name/whole" "$name/merged"
}
lossy=("$work/sound.json" --runs 100 --set acks=1)
splits first "${lossy[@]}"
(($(count runs) < 100)) || fail "the campaign went on after its first finding"
splits every "${lossy[@]}" --keep-going
(($(count runs) == 100)) || fail "the campaign stopped early"
every=$(summary)

# Shards that do not make one campaign.
refuses "shard 2/3 is missing" merge first/{1,3}
cp -r first/2 first/copy
refuses "are the same shard" merge first/{1,2,3,copy}
refuses "are from different campaigns" merge first/{1,2} every/3
refuses "are from different campaigns" merge first/{1,2,3} first/whole
refuses "holds no shard" merge first
refuses "cannot read the folder" merge missing
head -c 100 first/2/shard-2-of-3.json >first/copy/shard-2-of-3.json
refuses "is not a shard" merge first/{1,copy,3}

# The GNU parallel recipe ends as the campaign does, and passes its arguments on untouched.
through_parallel() { HIGHWATER=$highwater program=$recipe exits "$@"; }
highwater=$program
through_parallel 1 2 "in parallel" "${lossy[@]}" --keep-going --set '/cluster/disk={}' --json
matches "$every" every/whole "in parallel"
through_parallel 0 2 clean "$work/sound.json" --runs 30 --with proposed
prints "No loss in 30 runs"
through_parallel 2 2 clean "$work/sound.json" --runs 30 --faults crsh
says "unknown kind"
lacks "No loss"

# Shrinking drops what the loss does not need, and keeps the permit.
noise=(--set '/timeline/-={"at": "1s", "do": "slow_disk", "nodes": 3, "by": "1ms", "for": "1s"}')
exits 0 shrink acks-1 "${noise[@]}"
says "permitted by acks=1"
lacks "slow_disk"
shrunk=$out
exits 0 shrink acks-1 "${noise[@]}" --out small.json
[[ -z $out && $(<small.json) == "$shrunk" ]] || fail "the file is not what was printed"
replays "acks=1 permits this" small.json
exits 0 shrink last-replica-standing --without KIP-966 --out violation.json
replays "Verdict: violation" violation.json
refuses "nothing to shrink" shrink leader-crash
refuses "shows no duplicate" shrink acks-1 --find duplicate

# An interrupted campaign keeps its summary and its shard. Job control is on because a shell
# without it starts background commands with SIGINT ignored.
set -m
for signal in INT TERM; do
  last="fuzz --time 1h, ended by SIG$signal"
  "$program" fuzz "$work/sound.json" --with proposed --time 1h --jobs 1 --out "$signal" >"$work/out" 2>"$work/err" &
  running=$!
  # Threads start only after the signals are caught.
  until threads=("/proc/$running/task"/*) && ((${#threads[@]} != 1)); do sleep 0.01; done
  kill "-$signal" "$running"
  status=0
  wait "$running" || status=$?
  out=$(<"$work/out")
  err=$(<"$work/err")
  ((status == 0)) || fail "exit status $status, not 0"
  says "interrupted"
  prints "What seed 1 covered"
  [[ -s $signal/shard-1-of-1.json ]] || fail "the shard is not kept"
done
set +m

# A finding is on disk while the campaign goes on, so that even SIGKILL does not lose it.
last="fuzz --keep-going, ended by SIGKILL"
"$program" fuzz "$work/one-replica.json" --time 1h --keep-going --out killed >/dev/null 2>&1 &
running=$!
until saved=(killed/acked-loss-*.json) && ((${#saved[@]} > 0)) || ! kill -0 "$running"; do sleep 0.01; done
kill -KILL "$running"
wait "$running" 2>/dev/null
replays "Verdict: permitted-loss" killed/acked-loss-*.json

# timeout(1) sends its signal twice.
last="fuzz --time 1h, under timeout"
timeout 2 "$program" fuzz "$work/sound.json" --time 1h --find two-leaders >"$work/out" 2>/dev/null
out=$(<"$work/out")
prints "What seed 1 covered"

# Bad flags.
refuses '--runs: "0" must be above 0' fuzz --runs 0
refuses "--time:" fuzz --time soon
refuses '--jobs: "0" must be above 0' fuzz --jobs 0
refuses "not a whole number" fuzz --seed x
refuses "write K/N" fuzz --shard 2
refuses "at most 3" fuzz --shard 4/3
refuses 'did you mean "crash"?' fuzz --faults pause,crsh
refuses 'did you mean "duplicate"?' fuzz --find duplicat
refuses "min.insync.replicas" fuzz --set min.insync.replica=1
refuses "KIP-0" fuzz --without KIP-0
refuses "has no topic" fuzz - <<<'{}'
refuses "cannot make the folder" fuzz --out small.json/findings
refuses "scenario is required" shrink
refuses "folders is required" merge

replays "(violation)" "$source_dir"/results/findings/*.json

((failures == 0))
