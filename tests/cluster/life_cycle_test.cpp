#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

std::string first_error_of(std::string_view json) {
  const scenario::Reading reading = scenario::read(json, "test.json", {});
  REQUIRE_FALSE(reading.scenario.has_value());
  return first_error(reading.diagnostics)->cause;
}

TEST_CASE("A reassignment has to copy what a topic holds at time 0") {
  const cluster::Result result = expect_ok(R"({
    "duration": "60s", "cluster": {"brokers": 4, "network": {"bandwidth": "50MB/s"}},
    "topics": [{"name": "orders", "assignment": [[1, 2, 3]], "size": "1GB"}],
    "timeline": [{"at": "1s", "do": "reassign", "partition": "orders-0", "replicas": [1, 2, 4]},
                 {"expect": {"partition": "orders-0", "log_end": {"4": 1000000}}}],
    "expect": {"verdict": "no-loss"}})");
  const Duration taken = result.admin.at(0).finished_at.value() - result.admin.at(0).at;
  CHECK((taken > 20s && taken < 40s));
}

TEST_CASE("What a topic holds at time 0 counts when it is read, read again or skipped") {
  const auto reset_to = [](std::string_view to) {
    return expect_ok(fmt::format(R"({{
      "duration": "40s", "topics": [{{"name": "orders", "size": "10MB"}}],
      "consumers": [{{"name": "c", "topic": "orders", "processing_time": "1ms",
                     "config": {{"group.id": "g", "auto.offset.reset": "earliest"}}}}],
      "timeline": [{{"at": "5s", "do": "stop", "nodes": "c", "for": "10s"}},
                   {{"at": "10s", "do": "reset_offsets", "group": "g", "topic": "orders", "to": "{}"}}],
      "expect": {{"verdict": "no-loss"}}}})",
                                 to))
        .records;
  };
  const audit::RecordCounts forward = reset_to("latest");
  const std::int64_t before_the_stop = forward.consumed;
  CHECK((before_the_stop > 1000 && before_the_stop < 3000));
  CHECK(forward.skipped == 10'000 - before_the_stop);
  const audit::RecordCounts back = reset_to("earliest");
  CHECK(back.reprocessed == before_the_stop);
  CHECK(back.consumed == 10'000 + before_the_stop);
}

TEST_CASE("Retention frees space too late where deleted segments linger") {
  const auto with_delay = [](int milliseconds, std::string_view state) {
    expect_ok(fmt::format(R"({{
      "duration": "50s",
      "cluster": {{"disk": {{"capacity": "20MB"}}, "config": {{
        "log.retention.check.interval.ms": 1000, "log.segment.delete.delay.ms": {}}}}},
      "topics": [{{"name": "orders", "assignment": [[1]],
                  "config": {{"retention.bytes": 5000000, "segment.bytes": 1048576}}}}],
      "producers": [{{"name": "p", "topic": "orders", "rate": 10, "record_size": "100KB"}}],
      "timeline": [{{"at": "50s", "expect": {{"partition": "orders-0", "unwritable_ms": {}}}}}]}})",
                          milliseconds, state));
  };
  with_delay(1000, "0");
  with_delay(60000, R"({"min": "20s"})");
}

TEST_CASE("A broker with a failed directory keeps its other replicas") {
  for (const char* mode : {"kraft", "zookeeper"}) {
    expect_ok(fmt::format(R"({{
      "kafka": "3.9", "duration": "20s", "cluster": {{"mode": "{}", "disk": {{"log_dirs": 2}}}},
      "topics": [{{"name": "a", "assignment": [[1, 2]]}}, {{"name": "b", "assignment": [[1, 2]]}}],
      "producers": [{{"name": "p", "topic": ["a", "b"], "rate": 10}}],
      "timeline": [{{"at": "5s", "do": "fail_disk", "nodes": 1, "dir": 1}},
                   {{"at": "10s", "expect": {{"partition": "a-0", "leader": 1, "isr": [1, 2]}}}},
                   {{"expect": {{"partition": "b-0", "leader": 2, "isr": [2]}}}}],
      "expect": {{"verdict": "no-loss"}}}})",
                          mode));
  }
}

TEST_CASE("A topic that is created again avoids the directory that failed with the old one") {
  expect_ok(R"({
    "duration": "20s", "cluster": {"disk": {"log_dirs": 2}},
    "topics": [{"name": "a", "assignment": [[1]]}, {"name": "b", "assignment": [[1]]}],
    "producers": [{"name": "p", "topic": "b", "rate": 0}],
    "timeline": [{"at": "1s", "do": "fail_disk", "nodes": 1, "dir": 1},
                 {"at": "8s", "do": "delete_topic", "topic": "b"},
                 {"do": "create_topic", "topic": {"name": "b", "assignment": [[1]]}},
                 {"at": "12s", "do": "produce", "producer": "p"},
                 {"at": "14s", "expect": {"producer": "p", "acked": 1}}]})");
}

TEST_CASE("Deleted records are not lost") {
  const auto after = [](std::string_view step, int deleted) {
    expect_ok(fmt::format(R"({{
      "duration": "10s", "topics": [{{"name": "orders", "assignment": [[1, 2, 3]]}}],
      "producers": [{{"name": "p", "topic": "orders", "rate": 100, "records": 100}}],
      "timeline": [{{"at": "5s", {}}}],
      "expect": {{"verdict": "no-loss", "acked": 100, "lost": 0, "deleted": {}}}}})",
                          step, deleted));
  };
  after(R"("do": "delete_records", "partition": "orders-0", "before": 40)", 40);
  after(R"("do": "delete_topic", "topic": "orders")", 100);
}

TEST_CASE("A broker can be removed once it has been drained") {
  const auto remove = [](std::string_view before, std::string_view expected) {
    expect_ok(fmt::format(R"({{
      "duration": "20s", "topics": [{{"name": "orders", "assignment": [[3]]}}],
      "producers": [{{"name": "p", "topic": "orders", "rate": 100, "records": 100}}],
      "timeline": [{{"at": "5s", {}}}, {{"do": "remove_broker", "id": 3}}], "expect": {{{}}}}})",
                          before, expected));
  };
  remove(R"("do": "reassign", "partition": "orders-0", "replicas": [1])",
         R"("verdict": "no-loss")");
  remove(R"("do": "describe")", R"("verdict": "permitted-loss", "lost": 100)");
}

// The reader starts while broker 2 is the only one, and does not ask again before that is removed.
TEST_CASE("A client that knows only a removed broker is cut off until the run settles") {
  const cluster::Result result = expect_ok(R"({
    "kafka": "3.9", "duration": "60s", "cluster": {"mode": "zookeeper"},
    "topics": [{"name": "orders", "assignment": [[2, 1, 3]]}],
    "producers": [{"name": "p", "topic": "orders", "rate": 1}],
    "consumers": [{"name": "c", "topic": "orders"}],
    "timeline": [{"at": "0s", "do": "stop", "nodes": "c", "for": "15s"},
                 {"at": "1s", "do": "stop", "nodes": [1, 3], "for": "19s"},
                 {"at": "30s", "do": "remove_broker", "id": 2}],
    "expect": {"verdict": "no-loss"}})");
  CHECK(json_result(result)["consumers"][0]["longest_stall_ms"] > 29'000);
}

// Broker 1 has no write of its own to make while its disk has that fault.
cluster::Result after_raft_fault(const std::string& fault, const std::string& steps) {
  return expect_ok(R"({
    "kafka": "3.3", "producers": [{"name": "p", "topic": "orders", "rate": 0}],
    "cluster": {"config": {"replica.high.watermark.checkpoint.interval.ms": 2000000000,
                           "log.flush.offset.checkpoint.interval.ms": 2000000000,
                           "log.flush.start.offset.checkpoint.interval.ms": 2000000000}},
    "topics": [{"name": "orders", "assignment": [[2, 3, 1]]}],
    "timeline": [{"at": "1s", "do": ")" +
                   fault + R"(", "nodes": 1, "for": "2s"}, )" + steps + "]}");
}

const ProcessEnded& first_exit(const cluster::Result& result) {
  const auto exit_in = [](const cluster::Happening& each) {
    return audit::fact_in<ProcessEnded>(each.moment);
  };
  const auto first = std::ranges::find_if(result.happenings, exit_in);
  REQUIRE(first != result.happenings.end());
  return *exit_in(*first);
}

TEST_CASE("A broker that has lost only its raft thread runs on, and shuts down cleanly") {
  const cluster::Result result =
      after_raft_fault(GENERATE("fill_disk", "fail_disk"),
                       R"({"at": "4s", "do": "describe"}, {"at": "5s", "do": "stop", "nodes": 1})");
  const auto broker = json_result(result)["snapshots"][0]["nodes"][0];
  CHECK(broker["state"] == "running");
  CHECK(broker.value("raft_thread_died", false));
  CHECK(first_exit(result).marker.has_value());
}

TEST_CASE("A broker that has outlived a full disk halts for its later fault") {
  const cluster::Result result = after_raft_fault(
      "fill_disk",
      R"({"at": "5s", "do": "fail_disk", "nodes": 1, "for": "2s"}, {"at": "5.5s", "do": "produce", "producer": "p"})");
  CHECK(first_exit(result).reason == ExitReason::disk_failure);
}

TEST_CASE("Eligible leader replicas count from when the feature is switched on") {
  expect_ok(R"({
    "duration": "40s", "cluster": {"features": {"eligible.leader.replicas.version": 0}},
    "topics": [{"name": "orders", "assignment": [[1, 2]], "config": {"min.insync.replicas": 2}}],
    "timeline": [{"at": "1s", "do": "stop", "nodes": 2, "for": "5s"},
                 {"at": "4s", "expect": {"partition": "orders-0", "isr": [1], "elr": []}},
                 {"at": "20s", "do": "set_feature", "feature": "eligible.leader.replicas.version", "level": 1},
                 {"at": "25s", "do": "stop", "nodes": 2},
                 {"at": "28s", "expect": {"partition": "orders-0", "isr": [1], "elr": [2]}}]})");
}

TEST_CASE("A client that commits only what has changed loses the offset of an idle partition") {
  const auto restart = [](std::string_view library, int reprocessed) {
    expect_ok(fmt::format(R"({{
      "kafka": "1.0", "duration": "150s",
      "cluster": {{"config": {{"offsets.retention.minutes": 1, "offsets.retention.check.interval.ms": 10000}}}},
      "topics": [{{"name": "orders"}}],
      "producers": [{{"name": "p", "topic": "orders", "rate": 10, "records": 50}}],
      "consumers": [{{"name": "c", "topic": "orders", "library": "{}",
                     "config": {{"group.id": "g", "auto.offset.reset": "earliest"}}}}],
      "timeline": [{{"at": "120s", "do": "stop", "nodes": "c", "for": "5s"}}],
      "expect": {{"reprocessed": {}}}}})",
                          library, reprocessed));
  };
  restart("java", 0);
  restart("librdkafka", 50);
}

TEST_CASE("A client whose brokers have all moved recovers only if it bootstraps again") {
  const auto with = [](std::string_view strategy, std::string_view acked) {
    expect_ok(fmt::format(R"({{
      "duration": "100s", "topics": [{{"name": "orders", "assignment": [[1, 2, 3]]}}],
      "producers": [{{"name": "p", "topic": "orders", "rate": 1, "records": 20,
                     "config": {{"metadata.recovery.strategy": "{}",
                                "metadata.recovery.rebootstrap.trigger.ms": 20000}}}}],
      "timeline": [{{"at": "4.5s", "do": "change_address", "nodes": "brokers"}},
                   {{"do": "crash", "nodes": "brokers", "for": "10s"}},
                   {{"at": "100s", "expect": {{"producer": "p", "acked": {}}}}}]}})",
                          strategy, acked));
  };
  with("none", "5");
  with("rebootstrap", "20");
}

// It may burst ten seconds' worth, and records have some overhead.
TEST_CASE("A quota holds a producer to its rate") {
  expect_ok(R"({
    "duration": "100s", "cluster": {"quotas": [{"client": "slow", "producer_byte_rate": "20KB/s"}]},
    "topics": [{"name": "orders"}],
    "producers": [{"name": "slow", "topic": "orders", "rate": 100}, {"name": "free", "topic": "orders", "rate": 100}],
    "timeline": [{"at": "100s", "expect": {"producer": "slow", "acked": {"min": 1800, "max": 2300}}},
                 {"expect": {"producer": "free", "acked": {"min": 9990}}}]})");
}

TEST_CASE("A consumer that is throttled holds up no other") {
  expect_ok(R"({
    "duration": "30s", "cluster": {"quotas": [{"client": "slow", "consumer_byte_rate": "1KB/s"}]},
    "topics": [{"name": "orders"}],
    "producers": [{"name": "p", "topic": "orders", "rate": 100}],
    "consumers": [{"name": "slow", "topic": "orders"}, {"name": "free", "topic": "orders"}],
    "timeline": [{"at": "30s", "expect": {"consumer": "slow", "consumed": {"max": 50}}},
                 {"expect": {"consumer": "free", "lag": {"max": 2}, "longest_stall_ms": {"max": 100}}}]})");
}

TEST_CASE("A migration to KRaft is refused by name") {
  CHECK_THAT(first_error_of(R"({"kafka": "3.9", "cluster": {"mode": "zookeeper"},
    "timeline": [{"at": "1s", "do": "rolling_restart", "kafka": "4.0"}]})"),
             ContainsSubstring("migration from ZooKeeper to KRaft"));
}

}  // namespace
}  // namespace highwater::test
