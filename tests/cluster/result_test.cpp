#include <algorithm>
#include <cmath>

#include "base/words.hpp"
#include "present/report/trace.hpp"
#include "run/cluster.hpp"
#include "tests/cluster/small.hpp"
#include "tests/support/source.hpp"

namespace highwater::test {
namespace {

void check_fields(const nlohmann::json& object, std::string_view names) {
  for (const std::string_view name : split(names, " ")) {
    INFO(name);
    CHECK(object.contains(std::string{name}));
  }
}

bool mentions(const cluster::Result& result, std::string_view words) {
  return report::to_text(result).find(words) != std::string::npos;
}

TEST_CASE("The result has the fields that scripts rely on") {
  const nlohmann::json json = json_result(cluster::run(
      valid(scenario::load("acks-1", {.set = {R"(/timeline/-={"at": "5s", "do": "describe"})",
                                              R"(/timeline/-={"do": "elect"})"}}))));
  const std::string counts =
      "sent acked failed lost committed_lost duplicated reordered failed_but_written consumed "
      "consumed_then_lost reprocessed skipped";
  check_fields(json, "format name kafka seed digest ok verdict");
  check_fields(json.at("records"), counts);
  check_fields(json.at("producers").at(0), counts + " name errors longest_stall_ms");
  check_fields(json.at("producers").at(0).at("latency_ms"), "p50 p99 max");
  check_fields(
      json.at("consumers").at(0),
      "name consumed reprocessed skipped errors lag longest_stall_ms assignment generation");
  check_fields(json.at("nodes").at(0), "name state reason");
  const nlohmann::json& partition = json.at("partitions").at(0);
  check_fields(partition,
               "name replicas leader leader_epoch partition_epoch isr elr last_known_elr "
               "high_watermark log_end high_watermarks offline_ms under_min_isr_ms");
  check_fields(partition.at("history").at(0), "at_ms leader leader_epoch isr elr reason");
  check_fields(json.at("snapshots").at(0), "at_ms partitions nodes producers consumers");
  check_fields(json.at("admin").at(0), "at_ms finished_ms do error message");
  check_fields(json.at("findings").at(0), "kind partition count permitted_by");
  check_fields(json.at("findings").at(0).at("story").at(0), "at_ms text");
  check_fields(json.at("expectations").at(0), "ok expected found");
  check_fields(json.at("stats"), "events simulated_ms");
  CHECK(json.at("findings").at(0).at("permitted_by") == "acks=1");
  CHECK(json.at("findings").at(0).at("count") == json.at("records").at("lost"));
}

TEST_CASE("Partitions and nodes are as at duration, and records as after settling") {
  const cluster::Result result = play(R"(
    {"at": "5s", "do": "stop", "nodes": [2, 3]},
    {"at": "10s", "do": "stop", "nodes": 1})");
  const nlohmann::json json = json_result(result);
  const nlohmann::json& partition = json.at("partitions").at(0);
  const nlohmann::json& history = partition.at("history");
  CHECK(partition.at("leader").is_null());
  CHECK(partition.at("high_watermark").is_null());
  CHECK(history.front().at("at_ms") == 0);
  CHECK(history.back().at("leader").is_null());
  const double offline = partition.at("offline_ms");
  CHECK(std::abs(offline + history.back().at("at_ms").get<double>() - 30'000) < 0.001);
  CHECK(std::abs(partition.at("under_min_isr_ms").get<double>() - 25'000) < 100);
  CHECK(json.at("nodes").at(0).at("state") == "down");
  CHECK(json.at("producers").at(0).at("acked") >= 100);  // about half of them after `duration`
  CHECK(result.records.acked == result.records.sent);
}

TEST_CASE("An expectation that fails says what was found") {
  const cluster::Result result = cluster::run(small(R"(
    {"at": "1s", "expect": {"partition": "orders-0", "leader": 2}})"));
  CHECK_FALSE(result.ok);
  CHECK(result.verdict == Verdict::no_loss);
  CHECK(mentions(result, "orders-0 leader: expected 2, found 1"));
  CHECK(mentions(result, "none held, 1 failed"));
}

TEST_CASE("An expect step with a note shows what it found") {
  const cluster::Result result = play(R"(
    {"at": "1s", "expect": {"partition": "orders-0", "leader": 1}, "note": "As at first."})");
  CHECK(mentions(result, "orders-0 leader is 1. As at first."));
}

TEST_CASE("Errors of one instant have no end time") {
  const cluster::Result result = play(R"(
    {"at": "5s", "do": "pause", "nodes": 1},
    {"at": "6s", "do": "crash", "nodes": 1})",
                                      R"({
    "cluster": {"network": {"jitter": 0}}})");
  CHECK(mentions(result, "p sees NETWORK_EXCEPTION (5 times)\n"));
}

TEST_CASE("A controller is said to resign only if it was active") {
  CHECK(
      mentions(play(R"({"at": "1s", "do": "isolate", "nodes": "active-controller"})"), "resigns"));
  CHECK_FALSE(mentions(play(R"({"at": "1s", "do": "crash", "nodes": "controllers"})"), "resigns"));
}

TEST_CASE("The report of a large cluster fits a screen") {
  const cluster::Result result = play(R"j(
    {"at": "2s", "do": "power_off", "nodes": "rack(a)", "for": "12s"})j",
                                      R"j({
    "cluster": {"brokers": 15, "racks": ["a", "b", "c"]},
    "topics": [{"name": "orders", "partitions": 100, "replication_factor": 3}]})j");
  CHECK(std::ranges::count(report::to_text(result), '\n') <= 45);
  CHECK(std::ranges::count(report::to_text(result, {.everything = true}), '\n') > 200);
}

TEST_CASE("A result and a trace are written as the JSON library would write them") {
  struct Checker final : cluster::Listener {
    [[nodiscard]] bool wants_detail() const override { return true; }
    void hear(const Observation& observation, const cluster::Cluster& cluster) override {
      const std::string line = report::trace_line(observation, cluster.layout());
      if (nlohmann::ordered_json::parse(line).dump() + "\n" != line) FAIL(line);
      has_seen_quota |= line.find(R"("client_id":"a \"\\ é")") != std::string::npos;
    }
    bool has_seen_quota = false;
  } checker;
  const scenario::Scenario scenario = small(
      R"({"at": "0s", "do": "set_quota", "producer_byte_rate": "1kB/s"}, {"at": "1s", "do": "describe"},
         {"at": "2s", "do": "crash", "nodes": 1})",
      R"({"duration": "3s", "producers": [{"name": "p", "topic": "orders", "rate": 20,
                                           "config": {"client.id": "a \"\\ é"}}]})");
  const std::string text =
      report::to_json(cluster::Simulation{scenario}.finish(&checker), {"two\nlines"});
  CHECK(checker.has_seen_quota);
  CHECK(nlohmann::ordered_json::parse(text).dump(2) + "\n" == text);
}

TEST_CASE("A follower that truncates in a loop makes one happening, not one for each turn") {
  cluster::Simulation simulation{
      valid(scenario::load(test::in_source("tests/cluster/truncation-loop.json")))};
  simulation.run_until(time_zero + 67s);
  const std::vector<cluster::Happening> happenings = simulation.so_far().happenings;
  CHECK(happenings.size() < 200);
  CHECK(std::ranges::any_of(happenings, [](const cluster::Happening& each) {
    return audit::fact_in<LogCut>(each.moment) != nullptr && each.count > 1000;
  }));
}

}  // namespace
}  // namespace highwater::test
