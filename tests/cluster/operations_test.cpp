#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

// Four brokers, and 10 MB in orders-0 after five seconds.
constexpr std::string_view loaded = R"({
  "duration": "90s", "cluster": {"brokers": 4},
  "producers": [{"name": "p", "topic": "orders", "rate": 100, "record_size": "20KB", "until": "5s"}]})";

Duration time_taken(const cluster::AdminResult& call) {
  return call.finished_at.value() - call.at;
}

TEST_CASE("A reassignment moves its data at the speed of the link, or of its throttle") {
  const auto move = [](std::string_view before, std::string_view more) {
    const cluster::Result result = play(fmt::format(R"({}
      {{"at": "6s", "do": "reassign", "partition": "orders-0", "replicas": [1, 2, 4]{}}},
      {{"expect": {{"partition": "orders-0", "isr": [1, 2, 4], "log_end": {{"4": 500}}}}}})",
                                                    before, more),
                                        loaded);
    return time_taken(result.admin.at(0));
  };
  CHECK(move("", "") < 2s);
  const Duration by_link =
      move(R"({"do": "throttle", "from": 1, "to": 4, "bandwidth": "1MB/s"},)", "");
  CHECK((by_link > 10s && by_link < 12s));
  // A quota is a mean over eleven seconds, so the first few megabytes are not held back.
  const Duration by_quota = move("", R"(, "throttle": "200KB/s")");
  CHECK((by_quota > 30s && by_quota < 60s));
}

TEST_CASE("A replica that was down when it was removed deletes its log when it is back") {
  const cluster::Result result = play(R"(
    {"at": "6s", "do": "stop", "nodes": 3, "for": "20s"},
    {"at": "12s", "do": "reassign", "partition": "orders-0", "replicas": [1, 2, 4]},
    {"at": "40s", "do": "cut", "from": 3, "to": 1, "for": "10s"},
    {"do": "reassign", "partition": "orders-0", "replicas": [1, 2, 3]},
    {"at": "45s", "expect": {"partition": "orders-0", "log_end": {"3": 0}}})",
                                      loaded);
  CHECK(result.verdict == Verdict::no_loss);
  CHECK(result.admin.at(1).finished_at > time_zero + 50s);
}

TEST_CASE("A reassignment finishes once the faults are over") {
  const cluster::Result result = play(R"(
    {"at": "6s", "do": "crash", "nodes": 4},
    {"at": "20s", "do": "reassign", "partition": "orders-0", "replicas": [4, 2, 3]})",
                                      loaded);
  CHECK(result.status.partitions.at(0).state->is_reassigning());
  CHECK(result.last_metadata[0]->find(PartitionId{0})->replicas.size() == 3);
  CHECK(result.verdict == Verdict::no_loss);
}

TEST_CASE("An altered min ISR holds for the next write") {
  play(R"(
    {"at": "1s", "do": "stop", "nodes": 3},
    {"at": "10s", "expect": {"producer": "p", "errors": {"NOT_ENOUGH_REPLICAS": 0}}},
    {"do": "alter_config", "topic": "orders", "config": {"min.insync.replicas": 3}},
    {"at": "15s", "expect": {"producer": "p", "acked": {"max": 102}}},
    {"do": "alter_config", "topic": "orders", "delete": ["min.insync.replicas"]},
    {"at": "20s", "expect": {"producer": "p", "acked": {"min": 199}}})");
}

TEST_CASE("A client creates its topic with the cluster's defaults, unless that is switched off") {
  const auto run = [](bool enabled) {
    return expect_ok(small("", fmt::format(R"({{"topics": [], "cluster": {{"config": {{
        "auto.create.topics.enable": {}, "num.partitions": 4, "default.replication.factor": 2}}}}}})",
                                           enabled)));
  };
  const cluster::Result created = run(true);
  REQUIRE(created.status.partitions.size() == 4);
  CHECK(created.status.partitions[0].state->replicas.size() == 2);
  CHECK(created.records.acked == 300);
  CHECK(run(false).records.acked == 0);
}

TEST_CASE("Kafka's refusal of an operation is a result, in its own words") {
  const nlohmann::json admin = json_result(expect_ok(small(
      R"({"at": "1s", "do": "create_topic", "topic": {"name": "wide", "replication_factor": 4}})")))
      ["admin"][0];
  CHECK(admin["error"] == "INVALID_REPLICATION_FACTOR");
  CHECK_THAT(admin["message"].get<std::string>(),
             ContainsSubstring("only 3 broker(s) are registered"));
}

// When each broker's process ended, in order.
std::vector<Instant> exits_in(std::string_view timeline, std::string_view changes) {
  Recorder recorder;
  expect_ok(small(timeline, changes), &recorder);
  std::vector<Instant> exits;
  for (const auto& ended : recorder.all<ProcessEnded>()) exits.push_back(ended.at);
  return exits;
}

TEST_CASE("The min-isr gate waits for a restarted broker only if the next cannot be spared") {
  const auto second_exit = [](std::string_view gate, int min_isr) {
    return exits_in(fmt::format(
                        R"({{"at": "5s", "do": "rolling_restart", "nodes": [1, 2], "gate": "{}"}})",
                        gate),
                    fmt::format(R"({{"topics": [{{"name": "orders", "assignment": [[3, 2, 1]],
                                                "config": {{"min.insync.replicas": {}}}}}]}})",
                                min_isr))
        .at(1);
  };
  CHECK(second_exit("min-isr", 1) == second_exit("started", 1));
  CHECK(second_exit("min-isr", 2) == second_exit("in-sync", 2));
  CHECK(second_exit("started", 2) < second_exit("in-sync", 2));
}

TEST_CASE("A roll by rack stops a rack's brokers together") {
  const std::vector<Instant> exits =
      exits_in(R"({"at": "1s", "do": "rolling_restart", "nodes": "brokers", "by": "rack"})",
               R"({"duration": "60s", "cluster": {"brokers": 6, "racks": ["a", "b", "c"]}})");
  REQUIRE(exits.size() == 6);
  for (const std::size_t first : {0U, 2U, 4U}) CHECK(exits[first + 1] - exits[first] < 2500ms);
  for (const std::size_t last : {1U, 3U}) CHECK(exits[last + 1] - exits[last] > 3s);
}

TEST_CASE("A fork may be given steps that name new topics and brokers") {
  cluster::Simulation fork{small("")};
  fork.run_until(time_zero + 5s);
  const scenario::Scenario later = small(R"(
    {"at": "6s", "do": "add_broker", "id": 4},
    {"at": "15s", "do": "create_topic", "topic": {"name": "late", "assignment": [[4, 1]]}},
    {"at": "17s", "expect": {"partition": "late-0", "leader": 4}})");
  for (const scenario::Step& step : later.timeline) fork.add_step(step);
  const cluster::Result result = fork.finish();
  CHECK(result.ok);
  CHECK(result.digest == cluster::Simulation{later}.finish().digest);
}

}  // namespace
}  // namespace highwater::test
