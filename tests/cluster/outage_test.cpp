// What clients saw: time without writes or reads, rolls that wait, and records never sent.
#include "present/report/summary.hpp"
#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

bool is_about(Duration found, Duration expected, Duration tolerance = 200ms) {
  UNSCOPED_INFO("found " << found / 1ms << " ms, expected " << expected / 1ms);
  return std::chrono::abs(found - expected) <= tolerance;
}

TEST_CASE("An outage that no controller can see is timed all the same") {
  const std::string kafka = GENERATE("2.1", "3.9", "4.4");
  const cluster::Result result =
      play(fmt::format(R"({{"at": "10s", "do": "power_off", "nodes": [1, "{}"]}})",
                       kafka == "2.1" ? "zookeepers" : "controllers"),
           fmt::format(R"({{"kafka": "{}"}})", kafka));
  const cluster::PartitionStatus& partition = result.status.partitions[0];
  CHECK(partition.offline == 0s);
  CHECK(partition.unwritable == 20s);
  CHECK(partition.unreadable == 20s);
  CHECK_THAT(report::verdict_summary(result),
             ContainsSubstring("Writes were impossible for 20.0s on orders-0. Reads were"));
  CHECK(json_result(result)["partitions"][0]["unwritable_ms"] == 20'000);
}

TEST_CASE("Each fault stops what it would stop in Kafka, for as long as it lasts") {
  struct Case {
    const char* fault;
    Duration unwritable;
    Duration unreadable;
  };
  // None lasts long enough for a broker to be fenced, or dropped from the ISR.
  const Case each = GENERATE(
      Case{R"("pause", "nodes": 1)", 5s, 5s}, Case{R"("pause", "nodes": 2)", 5s, 0s},
      Case{R"("pause", "nodes": "controllers")", 0s, 0s}, Case{R"("pause", "nodes": "p")", 0s, 0s},
      Case{R"("cut", "from": 1, "to": "clients")", 5s, 5s},
      Case{R"("cut", "from": 1, "to": "p")", 0s, 0s}, Case{R"("cut", "from": 2, "to": 3)", 0s, 0s},
      Case{R"("lag", "nodes": 2, "by": "1s")", 0s, 0s},
      Case{R"("slow_disk", "nodes": 1, "by": "1m")", 0s, 0s});
  INFO(each.fault);
  const cluster::Result result =
      play(fmt::format(R"({{"at": "10s", "for": "5s", "do": {}}})", each.fault));
  CHECK(is_about(result.status.partitions[0].unwritable, each.unwritable));
  CHECK(is_about(result.status.partitions[0].unreadable, each.unreadable));
}

TEST_CASE("The time without writes is what the most eager producer waits") {
  const std::string fault = GENERATE(
      R"("crash", "nodes": 1)", R"("power_off", "nodes": 2)",
      R"("stop", "nodes": [2, 3], "for": "8s")", R"("isolate", "nodes": 1, "except": "clients")",
      R"("cut", "from": 1, "to": 2, "for": "4s")", R"("lag", "nodes": 2, "by": "25s")");
  const std::string kafka = GENERATE("1.1", "2.8", "4.4");
  scenario::Scenario scenario = small(fmt::format(R"({{"at": "5s", "do": {}}})", fault),
                                      fmt::format(R"({{"kafka": "{}", "duration": "50s",
    "cluster": {{"config": {{"replica.lag.time.max.ms": 10000}}}},
    "producers": [{{"name": "p", "topic": "orders", "rate": 20, "config": {{"acks": "all", "retries": 10000,
      "request.timeout.ms": 500, "metadata.max.age.ms": 100, "reconnect.backoff.max.ms": 50}}}}]}})",
                                                  kafka));
  for (scenario.seed = 1; scenario.seed <= 2; ++scenario.seed) {
    INFO(fault << " on " << kafka << ", seed " << scenario.seed);
    const cluster::Result result = cluster::Simulation{scenario}.finish();
    const Duration waited = result.status.producers[0].account.longest_stall;
    CHECK(waited > 3s);
    CHECK(is_about(result.status.partitions[0].unwritable, waited, 1500ms));
  }
}

TEST_CASE("A deposed leader's waiting records are no outage once its successor takes writes") {
  const cluster::Result result =
      play(R"({"at": "5s", "do": "isolate", "nodes": 1, "except": "clients"})",
           R"({"duration": "80s", "producers": [{"name": "p", "topic": "orders", "rate": 10,
               "config": {"request.timeout.ms": 60000}}]})");
  CHECK(is_about(result.status.partitions[0].unwritable, 10s, 2s));
}

TEST_CASE("A hung disk, a leader's or a follower's, stops the writes that wait for it") {
  const cluster::Result result = play(
      fmt::format(R"({{"at": "10s", "do": "slow_disk", "nodes": {}, "by": "1m"}})", GENERATE(1, 2)),
      R"({"cluster": {"config": {"log.flush.interval.messages": 1,
                                      "broker.session.timeout.ms": 60000}}})");
  CHECK(is_about(result.status.partitions[0].unwritable, 20s, 500ms));
}

TEST_CASE("A min ISR that the replicas cannot meet, or that is raised, stops writes at once") {
  play(
      R"({"at": "29s", "expect": {"partition": "orders-0", "unwritable_ms": 29000, "unreadable_ms": 0}})",
      R"({"kafka": "2.4", "topics": [{"name": "orders", "assignment": [[1]], "config": {"min.insync.replicas": 2}}]})");
  play(R"({"at": "1s", "do": "stop", "nodes": 3},
          {"at": "10s", "do": "alter_config", "topic": "orders", "config": {"min.insync.replicas": 3}},
          {"at": "20s", "expect": {"partition": "orders-0", "unwritable_ms": {"min": 9500, "max": 10100}}})",
       R"({"producers": null})");
}

TEST_CASE("A stuck roll says what it waits for") {
  const auto summary_of = [](std::string_view timeline) {
    return report::verdict_summary(play(timeline, R"({"duration": "90s",
      "topics": [{"name": "orders", "assignment": [[2]]}, {"name": "wide", "assignment": [[1, 2, 3]]}]})"));
  };
  const std::string gated =
      summary_of(R"({"at": "5s", "do": "rolling_restart", "gate": "min-isr"})");
  CHECK_THAT(gated, ContainsSubstring("The rolling_restart is stuck, waiting since"));
  CHECK_THAT(gated, ContainsSubstring("to stop broker-2, which would take orders-0 below min ISR"));
  CHECK_THAT(
      summary_of(
          R"({"at": "1s", "do": "crash", "nodes": 3}, {"at": "20s", "do": "rolling_restart"})"),
      ContainsSubstring("for the ISR of wide-0 to be full"));
  CHECK_THAT(summary_of(R"({"at": "89s", "do": "rolling_restart"})"),
             ContainsSubstring("The rolling_restart has not finished"));
  CHECK_THAT(summary_of(R"({"at": "5s", "do": "rolling_restart"})"),
             !ContainsSubstring("rolling_restart"));
}

TEST_CASE("Every record that falls due is sent or unsent, and a longer block looks no better") {
  const auto blocked_by = [](std::string_view delay) {
    return play(
        fmt::format(R"({{"at": "5s", "do": "lag", "nodes": 2, "by": "{}"}})", delay),
        R"({"producers": [{"name": "p", "topic": "orders", "rate": 200, "record_size": "10KB",
                                   "config": {"buffer.memory": 200000}}]})");
  };
  Duration p99{};
  std::int64_t unsent = -1;
  for (const char* delay : {"1ms", "100ms", "1s"}) {
    INFO(delay);
    const cluster::Result result = blocked_by(delay);
    CHECK(result.records.sent + result.records.unsent == 6000);
    CHECK(result.records.unsent > unsent);
    CHECK(result.status.producers[0].account.latency.percentile(99).value() > p99);
    CHECK((report::verdict_summary(result).find("unsent") != std::string::npos) == (unsent >= 0));
    unsent = result.records.unsent;
    p99 = result.status.producers[0].account.latency.percentile(99).value();
  }
}

TEST_CASE("Records that a crash leaves unsent are not sent later as well") {
  const cluster::Result result =
      play(R"({"at": "0s", "do": "lag", "nodes": 2, "by": "1s", "for": "10s"},
              {"at": "10s", "do": "crash", "nodes": "p", "for": "1s"})",
           R"({"producers": [{"name": "p", "topic": "orders", "rate": 200, "records": 2500,
               "record_size": "10KB", "config": {"buffer.memory": 200000}}]})");
  CHECK(result.records.unsent > 1000);
  CHECK(result.records.sent + result.records.unsent == 2500);
}

TEST_CASE("What falls due while a producer is down is not unsent") {
  const cluster::Result result = play(R"({"at": "10s", "do": "crash", "nodes": "p", "for": "5s"},
                                         {"at": "25s", "do": "pause", "nodes": "p"})");
  CHECK(result.records.sent < 300);
  CHECK(result.records.unsent == 0);
}

}  // namespace
}  // namespace highwater::test
