#include "run/settling_allowance.hpp"
#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

TEST_CASE("Records on machines that are merely down are not lost") {
  const cluster::Result result = play(R"(
    {"at": "5s", "do": "crash", "nodes": "all"},
    {"at": "30s", "expect": {"node": "all", "state": "down"}})",
                                      R"({
    "consumers": [{"name": "c", "topic": "orders", "config": {"auto.offset.reset": "earliest"}}],
    "expect": {"verdict": "no-loss", "acked": 50}})");
  CHECK(result.ended_at > time_zero + 33s);
}

TEST_CASE("Settling undoes every kind of fault, resolves every send, and lets consumers catch up") {
  const cluster::Result result = play(R"(
    {"at": "25s", "do": "isolate", "nodes": 1},
    {"do": "pause", "nodes": [2, "c"]},
    {"do": "fail_disk", "nodes": 3},
    {"do": "slow_disk", "nodes": "controllers", "by": "1h"},
    {"do": "delay", "from": "all", "by": "1h"},
    {"do": "throttle", "from": "all", "loss": "100%"},
    {"do": "lag", "nodes": "brokers", "by": "1h"})",
                                      R"({
    "consumers": [{"name": "c", "topic": "orders", "config": {"auto.offset.reset": "earliest"}}],
    "expect": {"verdict": "no-loss", "sent": 300, "acked": 300, "consumed": 300}})");
  CHECK(result.status.consumers[0].lag == 0);
}

TEST_CASE("A hold that would outlast the run ends with it") {
  const cluster::Result result = play(R"(
    {"at": "29s", "do": "crash", "nodes": 1, "for": "1h"})",
                                      R"({
    "expect": {"acked": 300}})");
  CHECK(result.ended_at < time_zero + 2min);
}

TEST_CASE("The probe's writes are outside the ledger") {
  const cluster::Result result = play("", R"({
    "producers": null,
    "consumers": [{"name": "c", "topic": "orders", "config": {"auto.offset.reset": "earliest"}}]})");
  CHECK(result.records == audit::RecordCounts{});
}

TEST_CASE("A cluster that cannot recover is a stall") {
  const cluster::Result result = play(R"(
    {"at": "1s", "do": "crash", "nodes": 3})",
                                      R"({
    "cluster": {"config": {"initial.broker.registration.timeout.ms": 0}},
    "expect": {"verdict": "violation", "findings": ["stall"]}})");
  CHECK(result.findings.at(0).kind == FindingKind::stall);
}

TEST_CASE("A topic that can never accept a write is no stall") {
  play("", R"({
    "topics": [{"name": "orders", "config": {"max.message.bytes": 0}}],
    "expect": {"verdict": "no-loss", "acked": 0, "failed": 300}})");
}

TEST_CASE("Nor is a cluster that does not settle even without faults") {
  const char* timeline = GENERATE("", R"({"at": "1s", "do": "crash", "nodes": 3})");
  CHECK_FALSE(play(timeline, R"({
    "cluster": {"config": {"broker.session.timeout.ms": 0}},
    "expect": {"verdict": "no-loss"}})")
                  .workable);
}

TEST_CASE("A restarted broker has no producer ids until it reaches the controller") {
  play(R"(
    {"at": "1s", "do": "stop", "nodes": "brokers", "for": "10s"},
    {"at": "1s", "do": "stop", "nodes": "p", "for": "19s"},
    {"at": "19s", "do": "pause", "nodes": "controllers", "for": "4s"},
    {"at": "23s", "expect": {"producer": "p", "acked": {"max": 11},
                             "errors": {"COORDINATOR_LOAD_IN_PROGRESS": {"min": 10}}}},
    {"at": "29s", "expect": {"producer": "p", "acked": {"min": 80}}})");
}

TEST_CASE("In combined mode, the active controller is a broker's whole process") {
  play(R"(
    {"at": "5s", "do": "crash", "nodes": "active-controller"},
    {"expect": {"node": 3, "state": "down"}},
    {"at": "25s", "expect": {"partition": "orders-0", "isr": [1, 2]}},
    {"expect": {"node": "active-controller", "state": "running"}})",
       R"({
    "cluster": {"controllers": "combined"},
    "expect": {"verdict": "no-loss", "acked": 300}})");
}

TEST_CASE("One machine can be the whole cluster") {
  play(R"(
    {"at": "5s", "do": "crash", "nodes": 1, "for": "1s"},
    {"at": "30s", "expect": {"producer": "p", "acked": 300}})",
       R"({
    "cluster": {"brokers": 1, "controllers": "combined"},
    "topics": [{"name": "orders"}]})");
}

TEST_CASE("A lone voter that loses power elects itself again") {
  play(R"(
    {"at": "1s", "do": "power_off", "nodes": "controllers", "for": "1s"},
    {"at": "10s", "do": "stop", "nodes": 1},
    {"at": "11s", "expect": {"partition": "orders-0", "leader": 2}})",
       R"({
    "cluster": {"controllers": 1},
    "expect": {"acked": 300}})");
}

TEST_CASE("A cluster needs no topics") {
  const cluster::Result result = play(R"(
    {"at": "1s", "do": "crash", "nodes": 1},
    {"do": "elect"})",
                                      R"({
    "topics": null,
    "producers": null,
    "expect": {"verdict": "no-loss", "sent": 0}})");
  CHECK(result.status.partitions.empty());
}

TEST_CASE("Timeouts of zero neither hang nor lose records") {
  const cluster::Result result = play(R"(
    {"at": "1s", "do": "crash", "nodes": 1, "for": "1s"})",
                                      R"({
    "duration": "3s",
    "cluster": {"startup_time": "0s", "config": {"replica.fetch.wait.max.ms": 0, "replica.fetch.backoff.ms": 0, "controller.quorum.append.linger.ms": 0}},
    "producers": [{"name": "p", "topic": "orders", "rate": 10, "config": {"linger.ms": 0, "retry.backoff.ms": 0, "max.block.ms": 0}}],
    "expect": {"verdict": "no-loss"}})");
  CHECK(result.records.sent == result.records.acked + result.records.failed);
}

TEST_CASE("With huge timeouts a paused follower is never dropped, and the run still ends") {
  play(R"(
    {"at": "1s", "do": "pause", "nodes": 3},
    {"at": "30s", "expect": {"partition": "orders-0", "isr": [1, 2, 3], "high_watermark": 10}})",
       R"({
    "cluster": {"config": {"replica.lag.time.max.ms": "9223372036854775807", "broker.session.timeout.ms": 2147483647}},
    "producers": [{"name": "p", "topic": "orders", "rate": 10, "config": {"request.timeout.ms": 2000000000, "delivery.timeout.ms": 2147483647}}],
    "expect": {"verdict": "no-loss", "acked": 300}})");
}

// Sixteen records fill a batch, which leaves. The rest linger for 23 days, while followers fetch.
TEST_CASE("A wait that timeouts would stretch over weeks is cut short, and is no stall") {
  const cluster::Result result = play("", R"({
    "cluster": {"config": {"replica.fetch.wait.max.ms": 5}},
    "producers": [{"name": "p", "topic": "orders", "rate": 1, "config": {"linger.ms": 2000000000}}],
    "expect": {"verdict": "no-loss", "acked": 16}})");
  CHECK(result.cut_short);
  CHECK_FALSE(result.settled);
  CHECK(result.ended_at > time_zero + 1h);
  CHECK(result.ended_at < time_zero + 3h);
}

TEST_CASE("A long wait that costs little is sat out") {
  const cluster::Result result = play("", R"({
    "producers": [{"name": "p", "topic": "orders", "rate": 1, "config": {"linger.ms": 4000000}}],
    "expect": {"verdict": "no-loss", "acked": 30}})");
  CHECK(result.settled);
  CHECK(result.ended_at > time_zero + 1h);
}

TEST_CASE("Settling allows for a copy of all that real clients have written") {
  scenario::Scenario scenario = parse(R"({
    "duration": "10s",
    "cluster": {"network": {"bandwidth": "1MB/s"}},
    "topics": [{"name": "orders", "replication_factor": 3}],
    "producers": [{"name": "checkout", "topic": "orders", "rate": 100, "record_size": 1000}]})");
  const auto allowance = [&] {
    cluster::Simulation simulation{scenario};
    simulation.run_until(time_zero + scenario.duration);
    return cluster::settling_allowance(simulation.cluster());
  };
  const Duration without = allowance();
  scenario.recording.emplace();
  CHECK(allowance() - without >= 1s);  // for a megabyte
}

}  // namespace
}  // namespace highwater::test
