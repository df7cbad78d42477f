#include "tests/support/play.hpp"

namespace highwater::test {
namespace {

// A lone replica acknowledges 100 records in the first second or so, and then meets the fault.
std::int64_t lost_to(const std::string& fault, const std::string& config = "{}") {
  return expect_ok(R"({"duration": "50s", "cluster": {"config": )" + config + R"(},
    "topics": [{"name": "t", "assignment": [[1]]}],
    "producers": [{"name": "p", "topic": "t", "records": 100}],
    "timeline": [)" +
                   fault + R"(], "expect": {"acked": 100}})")
      .records.lost;
}

const std::string early_power_cut = R"({"at": "5s", "do": "power_off", "nodes": 1})";

TEST_CASE("Acknowledged records outlive a kill, but a power cut only once they are written back") {
  CHECK(lost_to(R"({"at": "5s", "do": "crash", "nodes": 1})") == 0);
  CHECK(lost_to(early_power_cut) == 100);
  CHECK(lost_to(R"({"at": "40s", "do": "power_off", "nodes": 1})") == 0);
}

TEST_CASE("flush.ms does nothing without the flush scheduler") {
  CHECK(lost_to(early_power_cut, R"({"log.flush.interval.ms": 1000})") == 100);
  CHECK(lost_to(early_power_cut, R"({"log.flush.interval.ms": 1000,
                                     "log.flush.scheduler.interval.ms": 500})") == 0);
}

TEST_CASE("A clean stop flushes the logs") {
  CHECK(lost_to(R"({"at": "2s", "do": "stop", "nodes": 1},
                   {"at": "15s", "do": "power_off", "nodes": 1})") == 0);
}

TEST_CASE("With flush.messages=1, what is acknowledged outlives a power cut of every replica") {
  expect_ok(R"({"duration": "6s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"flush.messages": 1}}],
    "producers": [{"name": "p", "topic": "t"}],
    "timeline": [{"at": "5.003s", "do": "power_off", "nodes": "brokers"}],
    "expect": {"lost": 0, "acked": {"min": 490}}})");
}

TEST_CASE("A power cut everywhere takes the records, and spares the metadata") {
  Recorder recorder;
  expect_ok(R"({"duration": "11s",
    "topics": [{"name": "t", "assignment": [[1, 2]]}],
    "producers": [{"name": "p", "topic": "t", "from": "7s", "records": 100}],
    "timeline": [{"at": "1s", "do": "stop", "nodes": 1},
                 {"at": "10s", "do": "power_off", "nodes": ["brokers", "controllers"]}],
    "expect": {"lost": 100}})",
            &recorder);
  const auto activations = recorder.all<ControllerActivated>();
  const auto restored =
      std::ranges::find_if(activations, [](const auto& each) { return each.at > time_zero + 10s; });
  REQUIRE(restored != activations.end());
  CHECK(restored->fact.image->find(PartitionId{0})->leader == BrokerId{2});
}

TEST_CASE("Committed records can vanish with unclean elections disabled") {
  expect_ok(R"({"duration": "6s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]],
                "config": {"min.insync.replicas": 2, "unclean.leader.election.enable": false}}],
    "producers": [{"name": "p", "topic": "t", "from": "1s", "records": 100}],
    "consumers": [{"name": "c", "topic": "t"}],
    "timeline": [{"at": "5s", "do": "power_off", "nodes": "brokers"}],
    "expect": {"verdict": "permitted-loss", "committed_lost": 100, "consumed_then_lost": 100}})");
}

TEST_CASE("A leader that lost its data makes healthy followers discard committed records") {
  expect_ok(R"({"duration": "70s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "records": 100}],
    "timeline": [{"at": "3s", "do": "stop", "nodes": [2, 3], "for": "45s"},
      {"at": "15s", "do": "power_off", "nodes": 1, "for": "1s"},
      {"at": "45s", "expect": {"partition": "t-0", "leader": 1,
                               "log_end": {"1": 0, "2": 100, "3": 100}}},
      {"at": "69s", "expect": {"partition": "t-0", "log_end": {"2": 0, "3": 0}}}],
    "expect": {"verdict": "permitted-loss", "committed_lost": 100}})");
}

TEST_CASE("A failed log directory halts its broker, and another replica takes over") {
  Recorder recorder;
  expect_ok(R"({"duration": "20s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
    "producers": [{"name": "p", "topic": "t", "rate": 20}],
    "timeline": [{"at": "2s", "do": "fail_disk", "nodes": 1},
                 {"at": "19s", "expect": {"partition": "t-0", "leader": 2, "isr": [2, 3]}}],
    "expect": {"verdict": "no-loss", "failed": 0}})",
            &recorder);
  const auto ended = recorder.all<ProcessEnded>().at(0);
  CHECK(ended.fact.reason == ExitReason::disk_failure);
  CHECK_FALSE(ended.fact.marker);
  CHECK(ended.at < time_zero + 2100ms);
}

TEST_CASE("A controlled shutdown hands over first, so writes hardly pause") {
  const bool controlled = GENERATE(true, false);
  Recorder recorder;
  const cluster::Result result =
      expect_ok(R"({"duration": "20s", "cluster": {"config": {"controlled.shutdown.enable": )" +
                    std::string{controlled ? "true" : "false"} + R"(}},
    "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
    "producers": [{"name": "p", "topic": "t", "rate": 20}],
    "timeline": [{"at": "2s", "do": "stop", "nodes": 1},
                 {"at": "19s", "expect": {"partition": "t-0", "leader": 2, "isr": [2, 3]}}],
    "expect": {"verdict": "no-loss", "failed": 0, "duplicated": 0}})",
                &recorder);
  const Duration stall = result.status.producers.at(0).account.longest_stall;
  CHECK((controlled ? stall < 1s : stall > 6s));
  CHECK(recorder.all<ProcessEnded>().at(0).fact.marker);
}

}  // namespace
}  // namespace highwater::test
