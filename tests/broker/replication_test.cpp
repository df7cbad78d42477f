#include <set>

#include "tests/support/play.hpp"

namespace highwater::test {
namespace {

TEST_CASE("acks=all waits for the whole ISR, not for min.insync.replicas of it") {
  expect_ok(R"({"duration": "10s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
    "producers": [{"name": "p", "topic": "t", "from": "2s", "rate": 1}],
    "timeline": [{"at": "0s", "do": "lag", "nodes": 3, "by": "200ms"},
                 {"at": "9.9s", "expect": {"producer": "p", "latency_ms": {"p50": {"min": 190}}}},
                 {"expect": {"partition": "t-0", "isr": [1, 2, 3]}}]})");
}

TEST_CASE("A follower learns of a commit one long poll after the leader") {
  expect_ok(R"({"duration": "3s",
    "topics": [{"name": "t", "assignment": [[1, 2]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 0}],
    "timeline": [{"at": "2s", "do": "produce", "producer": "p"},
      {"at": "2.45s", "expect": {"partition": "t-0", "log_end": {"2": 1},
                                 "high_watermarks": {"1": 1, "2": 0}}},
      {"at": "2.7s", "expect": {"partition": "t-0", "high_watermarks": {"2": 1}}}]})");
}

TEST_CASE("A silent follower stays in the ISR of an idle partition, until the first write") {
  expect_ok(R"({"duration": "120s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 0}],
    "timeline": [{"at": "2s", "do": "cut", "from": 2, "to": 1},
                 {"at": "100s", "expect": {"partition": "t-0", "isr": [1, 2, 3]}},
                 {"do": "produce", "producer": "p"},
                 {"at": "115.3s", "expect": {"partition": "t-0", "isr": [1, 3]}}]})");
}

TEST_CASE("A lagging follower is evicted after 30 to 45 s, from every partition on one tick") {
  scenario::Scenario scenario = parse(R"({"duration": "51s",
    "topics": [{"name": "t", "assignment": [[1, 2], [1, 2]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 20, "keys": 10, "config": {"acks": 1}}],
    "timeline": [{"at": "5s", "do": "cut", "from": 2, "to": 1}]})");
  std::set<Instant> ticks;
  for (scenario.seed = 1; scenario.seed <= 4; ++scenario.seed) {
    Recorder recorder;
    expect_ok(scenario, &recorder);
    const auto proposals = recorder.all<IsrProposed>();
    REQUIRE(proposals.size() >= 2);
    CHECK(proposals[0].at == proposals[1].at);
    CHECK(proposals[0].at > time_zero + 34500ms);
    CHECK(proposals[0].at <= time_zero + 50s);
    ticks.insert(proposals[0].at);
  }
  CHECK(ticks.size() > 1);
}

TEST_CASE("An isolated leader cannot shrink its ISR: acks=all waits, and acks=1 is lost") {
  Recorder recorder;
  expect_ok(R"({"duration": "56s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "careful", "topic": "t", "rate": 10},
                  {"name": "hasty", "topic": "t", "rate": 10, "config": {"acks": 1}}],
    "timeline": [{"at": "4.95s", "do": "isolate", "nodes": 1, "except": "clients"},
      {"at": "30s", "expect": {"partition": "t-0", "leader": 2}},
      {"expect": {"producer": "careful", "acked": 50}},
      {"at": "55s", "expect": {"partition": "t-0", "high_watermarks": {"1": 100}}},
      {"expect": {"producer": "hasty", "acked": 550}}],
    "expect": {"verdict": "permitted-loss", "lost": {"min": 500, "max": 510}, "committed_lost": 0}})",
            &recorder);
  CHECK(recorder.all<IsrProposed>().at(0).fact.to == BrokerList{BrokerId{1}});
  CHECK(recorder.all<LogCut>().at(0).fact.to.value == 100);
}

TEST_CASE("A fenced broker goes on serving as leader") {
  expect_ok(R"({"duration": "31s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 10, "config": {"acks": 1}}],
    "timeline": [{"at": "2s", "do": "cut", "from": 1, "to": "controllers"},
      {"at": "30s", "expect": {"partition": "t-0", "leader": 2,
                               "log_end": {"1": 300, "2": {"max": 130}}}},
      {"expect": {"producer": "p", "acked": 300}}],
    "expect": {"verdict": "permitted-loss", "committed_lost": 0}})");
}

TEST_CASE("Below min ISR, acks=all is refused, and acks=1 succeeds unseen") {
  expect_ok(R"({"duration": "40s",
    "topics": [{"name": "t", "assignment": [[1, 2]], "config": {"min.insync.replicas": 2}}],
    "producers": [{"name": "careful", "topic": "t", "from": "10s", "records": 1},
                  {"name": "hasty", "topic": "t", "from": "10s", "records": 100,
                   "config": {"acks": 1}}],
    "consumers": [{"name": "c", "topic": "t"}],
    "timeline": [{"at": "2s", "do": "stop", "nodes": 2, "for": "18s"},
      {"at": "19s", "expect": {"producer": "hasty", "acked": 100, "consumed": 0}},
      {"expect": {"producer": "careful", "acked": 0, "errors": {"NOT_ENOUGH_REPLICAS": {"min": 1}}}},
      {"at": "39s", "expect": {"consumer": "c", "consumed": 101}}]})");
}

TEST_CASE("A write that is parked when the ISR falls below its minimum waits, without an error") {
  expect_ok(R"({"duration": "30s",
    "topics": [{"name": "t", "assignment": [[1, 2]], "config": {"min.insync.replicas": 2}}],
    "producers": [{"name": "p", "topic": "t", "from": "3s", "records": 1}],
    "timeline": [{"at": "2s", "do": "crash", "nodes": 2},
      {"at": "29s", "expect": {"partition": "t-0", "isr": [1], "log_end": {"1": 1},
                               "high_watermark": 0}},
      {"expect": {"producer": "p", "acked": 0, "errors": {"NOT_ENOUGH_REPLICAS_AFTER_APPEND": 0}}}]})");
}

TEST_CASE("A write whose answer is lost still commits") {
  const auto records_with = [](const std::string& config) {
    return expect_ok(R"({"duration": "10s",
      "topics": [{"name": "t", "assignment": [[1, 2]]}],
      "producers": [{"name": "p", "topic": "t", "from": "2s", "records": 1,
                     "config": {"request.timeout.ms": 1000, )" +
                     config + R"(}}],
      "timeline": [{"at": "1s", "do": "delay", "from": 1, "to": "p", "requests": "Produce",
                    "by": "5s", "for": "2.5s"}]})")
        .records;
  };
  CHECK(records_with(R"("retries": 0)").failed_but_written == 1);
  CHECK(records_with(R"("enable.idempotence": false)").duplicated == 1);
  CHECK(records_with(R"("enable.idempotence": true)").duplicated == 0);
}

TEST_CASE("A new leader knows a retry of what it copied as a follower") {
  const std::string idempotent = GENERATE("true", "false");
  const cluster::Result result = expect_ok(R"({"duration": "30s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "from": "2s", "records": 3, "rate": 10,
                   "config": {"enable.idempotence": )" +
                                           idempotent + R"(}}],
    "timeline": [{"at": "1s", "do": "delay", "from": 1, "to": "p", "requests": "Produce", "by": "9s"},
                 {"at": "3s", "do": "crash", "nodes": 1},
                 {"do": "reset", "from": 1, "to": "p"},
                 {"expect": {"producer": "p", "acked": 0}},
                 {"at": "29s", "expect": {"producer": "p", "acked": 3}}],
    "expect": {"verdict": "no-loss"}})");
  CHECK(result.records.duplicated == (idempotent == "true" ? 0 : 3));
}

TEST_CASE("One parked produce stalls the healthy partitions of the same producer") {
  expect_ok(R"({"duration": "20s",
    "topics": [{"name": "stuck", "assignment": [[1, 2]]}, {"name": "free", "assignment": [[1]]}],
    "producers": [{"name": "both", "topic": ["stuck", "free"], "rate": 10},
                  {"name": "other", "topic": "free", "rate": 10}],
    "timeline": [{"at": "4.95s", "do": "cut", "from": 2, "to": 1},
                 {"at": "19s", "expect": {"producer": "both", "acked": {"min": 50, "max": 55}}},
                 {"expect": {"producer": "other", "acked": 190}}]})");
}

TEST_CASE("Neither a restart nor a promotion truncates to the high watermark") {
  Recorder recorder;
  expect_ok(R"({"duration": "45s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 3}}],
    "producers": [{"name": "p", "topic": "t", "from": "6s", "records": 100, "config": {"acks": 1}}],
    "timeline": [{"at": "1s", "do": "stop", "nodes": 3},
      {"at": "10s", "do": "crash", "nodes": 2, "for": "1s"},
      {"at": "35s", "do": "stop", "nodes": 1},
      {"at": "44s", "expect": {"partition": "t-0", "leader": 2, "high_watermark": 0,
                               "log_end": {"2": 100}}}],
    "expect": {"lost": 0}})",
            &recorder);
  CHECK(recorder.all<LogCut>().empty());
}

TEST_CASE("A new leader's high watermark can be lower, and it withholds the latest offset") {
  const cluster::Result result = expect_ok(R"({"duration": "30s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "from": "2s", "records": 1}],
    "timeline": [{"at": "2.3s", "expect": {"partition": "t-0", "high_watermark": 1}},
      {"do": "crash", "nodes": 1},
      {"do": "cut", "from": 2, "to": 3, "for": "16s"},
      {"at": "15s", "expect": {"partition": "t-0", "leader": 2, "high_watermark": 0}},
      {"do": "list_offsets", "partition": "t-0"}],
    "expect": {"verdict": "no-loss"}})");
  CHECK(result.admin.at(0).finished_at > time_zero + 18s);
  CHECK(result.admin.at(0).answer.offset == Offset{1});
}

TEST_CASE("Shrinking and expanding the ISR raise the partition epoch, not the leader epoch") {
  expect_ok(R"({"duration": "30s", "cluster": {"config": {"replica.lag.time.max.ms": 4000}},
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 10}],
    "timeline": [{"at": "2s", "do": "cut", "from": 2, "to": 1, "for": "8s"},
      {"at": "9s", "expect": {"partition": "t-0", "isr": [1, 3], "leader_epoch": 0,
                              "partition_epoch": 1}},
      {"at": "29s", "expect": {"partition": "t-0", "isr": [1, 2, 3], "leader_epoch": 0,
                               "partition_epoch": 2}}]})");
}

TEST_CASE("The first replica in the ISR is elected, though another has a longer log") {
  expect_ok(R"({"duration": "20s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "from": "2s", "records": 100, "config": {"acks": 1}}],
    "timeline": [{"at": "1s", "do": "cut", "from": 2, "to": 1},
      {"at": "5s", "expect": {"partition": "t-0", "log_end": {"2": 0, "3": 100}}},
      {"do": "crash", "nodes": 1},
      {"at": "19s", "expect": {"partition": "t-0", "leader": 2, "log_end": {"3": 0}}}],
    "expect": {"lost": 100, "committed_lost": 0}})");
}

TEST_CASE("A follower that retention has left behind starts again at the leader's log start") {
  Recorder recorder;
  expect_ok(R"({"duration": "45s",
    "cluster": {"config": {"log.retention.check.interval.ms": 1000}},
    "topics": [{"name": "t", "assignment": [[1, 2]],
                "config": {"segment.ms": 2000, "retention.ms": 5000}}],
    "producers": [{"name": "p", "topic": "t", "rate": 10}],
    "timeline": [{"at": "2s", "do": "stop", "nodes": 2, "for": "28s"},
                 {"at": "44s", "expect": {"partition": "t-0", "isr": [1, 2]}}],
    "expect": {"verdict": "no-loss"}})",
            &recorder);
  const LogCut cut = recorder.all<LogCut>().at(0).fact;
  CHECK(cut.cause == LogCut::Cause::out_of_range);
  CHECK(cut.to.value > 240);
}

}  // namespace
}  // namespace highwater::test
