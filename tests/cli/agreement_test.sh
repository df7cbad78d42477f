#!/usr/bin/env bash
# Holds Highwater against the committed recordings of real Kafka. It needs neither Java nor root.
source_dir=$(realpath "$(dirname "$0")/../..")

# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

recordings=$source_dir/tools/conformance/recordings

# A known difference takes 200 seeds to confirm, which is too slow under the sanitizers.
[[ ${HIGHWATER_SEEDS:-} == 1 ]] ||
  exits 0 compare "$recordings"/*.json --known "$source_dir/tools/conformance/differences.json"

# differs SUBJECT RECORDING [FLAG...]
differs() {
  exits 1 compare "${@:2}" --seeds 20
  prints "  $1"
}

# The comparison fails when Highwater is wrong,
differs "orders-0 time of change 1" "$recordings/leader-crash.json" --set broker.session.timeout.ms=14000
differs "orders-0 history" "$recordings/last-replica-standing.json" --without KIP-966
prints "  lost"
differs "orders-0 history" "$recordings/power-loss-and-crash.json" --without KIP-966
differs "lost" "$recordings/acks-all.json" --set acks=1
differs "checkout errors" "$recordings/acks-all.json" --set producer:request.timeout.ms=500
differs "orders-0 history" "$recordings/last-replica-standing.json" --kafka 3.9
differs "checkout sent" "$recordings/controller-failover.json" --set /producers/0/rate=80

# when Kafka did something else,
jq '(.. | objects | select(.name == "careful" and has("sent")).lost) = 1' \
  "$recordings/zombie-leader.json" >one-lost.json
differs "careful lost" one-lost.json
jq '.diverged = ["orders-0"]' "$recordings/slow-links.json" >diverged.json
differs "partitions whose replicas differ" diverged.json

# and when a difference is listed that is none.
echo '[{"recording": "leader-crash", "subject": "lost", "kafka": "some", "cause": "?"}]' >stale.json
differs "lost is listed" "$recordings/leader-crash.json" --known stale.json

# Both sides count alike: a killed producer is told nothing, and a member need never have joined.
jq '.producers[0].errors.PRODUCER_CLOSED = 3' "$recordings/leader-crash.json" >killed.json
exits 0 compare killed.json
jq '.scenario.consumers += [.scenario.consumers[0] + {name: "late", from: .scenario.duration}] |
  .consumers += [{name: "late", consumed: 0, reprocessed: 0, skipped: 0, errors: {NOT_COORDINATOR: 1}}]' \
  "$recordings/consumer-crash.json" >late.json
exits 0 compare late.json

# What crosses clusters is compared too.
jq '.mirrors[0].duplicated = 0' "$recordings/mirror-crash.json" >once.json
differs "mm2 duplicated" once.json
jq '.failovers[0].reread += 1000' "$recordings/mirror-failover-synced.json" >reread.json
differs "fail-over 1 reread" reread.json

refuses "is not a recording" compare stale.json
jq '(.. | objects | select(.name == "orders-0").name) = "other-0"' \
  "$recordings/leader-crash.json" >other.json
differs "orders-0 history" other.json
prints "  other-0 history"
refuses "cannot read" compare missing.json

exits 0 draw 1 --kafka 2.8 --group true
prints '"kafka": "2.8"'
prints '"group.id"'
exits 0 draw 1
prints '"name": "drawn-1"'
[[ ! $out =~ \"(at|for)\":\ \"[0-9.]+[mu]s\" ]] || fail "a drawn step is not at a whole second"

((failures == 0))
