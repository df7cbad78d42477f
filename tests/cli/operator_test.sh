#!/usr/bin/env bash
# Runs import, sweep and run --metrics as a user does. Usage: operator_test.sh PATH_TO_HIGHWATER
example=$(realpath "$(dirname "$0")/../../docs/example")

# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

exits 0 import - --racks a,b,c --outage b <"$example/topics.txt"
says "assumed: racks are dealt"
printed=$out
exits 0 import "$example/topics.txt" --racks a,b --racks c --outage b --out "it's mine.json"
[[ $(<"it's mine.json") == "$printed" && -z $out ]] || fail "--out differs from what is printed"

for kafka in 2.8 3.9 4.4; do
  exits 0 import "$example/topics.txt" --kafka $kafka --roll --out "$work/roll.json"
  [[ $err =~ ends\ at\ about\ ([0-9]+)s ]] || fail "it does not say when the roll ends"
  exits 0 run "$work/roll.json" --json
  jq -e ".admin[0].finished_ms / 1000 - ${BASH_REMATCH[1]} | fabs < 8" <<<"$out" >/dev/null ||
    fail "on $kafka the roll does not end at about ${BASH_REMATCH[1]}s"
done

echo "Topic: t Partition: 0 Leader: 1 Replicas: 1," >cut.txt
refuses "cut.txt:1: error" import cut.txt --out "it's mine.json"
refuses "would replace" import cut.txt --out ./cut.txt
refuses "absent.txt: cannot be opened" import absent.txt
mkdir empty
refuses "is a directory with no file" import empty
rmdir empty
[[ $(<"it's mine.json") == "$printed" ]] || fail "a failed import changed its output file"
rm cut.txt

# A cluster-wide dynamic default decides the election, whatever the controller's file says.
unclean=unclean.leader.election.enable=true
printf '%s\n' "All configs for broker 1 are:" \
  "  $unclean sensitive=false synonyms={DYNAMIC_DEFAULT_BROKER_CONFIG:$unclean}" \
  "Topic: t PartitionCount: 1 ReplicationFactor: 2 Configs: $unclean" \
  "Topic: t Partition: 0 Leader: 1 Replicas: 1,2 Isr: 1,2" \
  "Topic: __consumer_offsets PartitionCount: 3 ReplicationFactor: 2 Configs: cleanup.policy=compact" \
  "Topic: __transaction_state PartitionCount: 3 ReplicationFactor: 2 Configs: cleanup.policy=compact" \
  '$ cat controller.properties' process.roles=controller node.id=101 \
  '$ cat consumer.properties' group.id=billing >session.txt
exits 0 import session.txt --out dynamic.json
exits 0 run dynamic.json --set /expect/verdict=permitted-loss --set '/timeline=[
  {"at": "2s", "do": "stop", "nodes": 2, "for": "20s"}, {"at": "15s", "do": "crash", "nodes": 1}]'
prints "unclean"
rm session.txt dynamic.json

# A printed command, given to a shell, plays the same run.
exits 0 sweep "it's mine.json" --set /duration=20s --vary '/timeline/0/nodes=rack(a),[1,2]' \
  --seeds 2 --json --csv runs.csv
[[ $(wc -l <runs.csv) == 5 ]] || fail "the CSV has not four runs"
mapfile -t digests < <(jq -r '.rows[].digest' <<<"$out")
mapfile -t commands < <(jq -r '.rows[].command | ltrimstr("highwater ")' <<<"$out")
((${#commands[@]} == 4)) || fail "the JSON has not four runs"
for index in "${!commands[@]}"; do
  eval "exits 0 ${commands[index]} --json"
  prints "${digests[index]}"
done
rm runs.csv "it's mine.json"

exits 1 sweep leader-crash --vary /expect/lost=0,5
prints "An expectation failed in #2."
refuses "Nothing was run" sweep leader-crash --vary acks=1,2 --csv runs.csv
refuses "min.insync.replicas" sweep leader-crash --vary min.insync.replica=1,2
refuses "is given twice" sweep leader-crash --vary acks=1 --vary acks=all
refuses "either --seeds" sweep leader-crash --vary seed=1,2 --seeds 2
refuses "ends before it begins" sweep leader-crash --vary /timeline/0/at=9s..1s/1s
refuses "limit of 100,000 runs" sweep leader-crash --vary linger.ms=1..1000 --seeds 101
refuses "no such file" sweep absent --vary acks=1
exits 2 sweep leader-crash --csv absent/runs.csv
says "cannot write"
prints "With loss"

exits 0 run leader-crash --json
plain=$out
exits 0 run leader-crash --json --metrics metrics.CSV --metrics-interval 20s
[[ $out == "$plain" ]] || fail "measuring changed the result"
[[ $(grep -c '^[0-9]*,broker-2,up,' metrics.CSV) == 4 ]] || fail "there are not four samples"
rm metrics.CSV
refuses "100,000 samples" run leader-crash --set /duration=1h --metrics m --metrics-interval 1ms
refuses "Unix time" run leader-crash --metrics m --metrics-start yesterday
refuses "same file" run leader-crash --metrics m --trace m
leaves_only ""

((failures == 0))
