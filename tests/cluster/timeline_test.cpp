#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

std::vector<Duration> snapshot_times(const cluster::Result& result) {
  std::vector<Duration> times;
  times.reserve(result.snapshots.size());
  for (const cluster::ClusterStatus& each : result.snapshots) times.push_back(each.at - time_zero);
  return times;
}

TEST_CASE("Steps go by time, and a step without one follows the step before it") {
  const cluster::Result result = play(R"(
    {"at": "9s", "do": "describe"},
    {"after": "2s", "do": "describe"},
    {"at": "3s", "do": "describe"},
    {"do": "describe"},
    {"at": "30s", "do": "describe"},
    {"do": "describe"})");
  CHECK(snapshot_times(result) == std::vector<Duration>{3s, 3s, 9s, 11s, 30s, 30s});
}

TEST_CASE("Ties go in file order, after the holds that end then") {
  play(R"(
    {"at": "5s", "expect": {"node": 3, "state": "running"}},
    {"at": "5s", "do": "crash", "nodes": 3, "for": "1s"},
    {"at": "5s", "expect": {"node": 3, "state": "down"}},
    {"at": "6s", "expect": {"node": 3, "state": "starting"}})");
}

TEST_CASE("when waits for a condition, and after counts from there") {
  const cluster::Result result = play(R"(
    {"at": "1s", "when": {"node": 3, "state": "down"}, "after": "500ms", "do": "describe"},
    {"at": "4s", "do": "crash", "nodes": 3},
    {"at": "8s", "when": {"node": 3, "state": "down"}, "do": "describe"})");
  CHECK(snapshot_times(result) == std::vector<Duration>{4500ms, 8s});
}

// Most conditions are not looked at after every event.
TEST_CASE("when holds in the very microsecond in which its condition comes true") {
  const std::string condition = GENERATE(
      R"("partition": "orders-0", "leader": 2)", R"("partition": "orders-0", "isr": [2, 3])",
      R"("partition": "orders-0", "high_watermark": {"min": 20})",
      R"("partition": "orders-0", "log_end": {"3": {"min": 20}})",
      R"("partition": "orders-0", "leader": 2, "high_watermark": {"min": 60})",
      R"("producer": "p", "acked": {"min": 60})",
      R"("producer": "p", "errors": {"NETWORK_EXCEPTION": {"min": 1}})");
  const std::string seed = fmt::format(R"({{"seed": {}}})", GENERATE(1, 2, 3));
  const auto run_with = [&](const std::string& step) {
    return cluster::run(small(R"({"at": "5s", "do": "crash", "nodes": 1}, )" + step, seed));
  };
  const Instant came_true =
      run_with(fmt::format(R"({{"at": "0s", "when": {{{}}}, "do": "describe"}})", condition))
          .snapshots.at(0)
          .at;
  const auto holds_at = [&](Instant at) {
    return run_with(fmt::format(R"({{"at": "{}us", "expect": {{{}}}}})", (at - time_zero) / 1us,
                                condition))
        .ok;
  };
  CHECK(!holds_at(came_true));
  CHECK(holds_at(came_true + 1us));
}

TEST_CASE("when waits for a message between the nodes that it names") {
  const cluster::Result result = play(R"(
    {"at": "1s", "do": "stop", "nodes": 3, "for": "1s"},
    {"when": {"sent": "AlterPartition", "from": 1, "to": "controllers"}, "do": "crash", "nodes": 1},
    {"expect": {"partition": "orders-0", "isr": [1, 2], "log_end": {"3": {"min": 40}}}},
    {"at": "0s", "when": {"sent": "Produce", "from": "p", "to": 3}, "do": "describe", "optional": true})");
  CHECK(result.snapshots.empty());
}

TEST_CASE("A node runs only when nothing holds it down") {
  const cluster::Result result = play(R"(
    {"at": "5s", "do": "crash", "nodes": 3, "for": "5s"},
    {"at": "6s", "do": "power_off", "nodes": 3, "for": "2s"},
    {"at": "7s", "expect": {"node": 3, "state": "down", "reason": "powered off"}},
    {"at": "9s", "expect": {"node": 3, "state": "down", "reason": "crashed"}},
    {"at": "10s", "expect": {"node": 3, "state": "starting"}})");
  CHECK(report::to_text(result).find("gets power back") == std::string::npos);
}

TEST_CASE("start and resume release every hold of their kind") {
  play(R"(
    {"at": "5s", "do": "crash", "nodes": 3, "for": "20s"},
    {"at": "5s", "do": "wipe", "nodes": 3},
    {"at": "5s", "do": "pause", "nodes": 2, "for": "20s"},
    {"at": "5s", "do": "pause", "nodes": 2},
    {"at": "6s", "do": "start", "nodes": ["down", 2]},
    {"expect": {"node": 3, "state": "starting"}},
    {"expect": {"node": 2, "state": "paused"}},
    {"do": "resume", "nodes": 2},
    {"expect": {"node": 2, "state": "running"}})");
}

TEST_CASE("for releases its own hold alone") {
  play(R"(
    {"at": "5s", "do": "pause", "nodes": 3, "for": "1s"},
    {"at": "5s", "do": "pause", "nodes": 3, "for": "3s"},
    {"at": "7s", "expect": {"node": 3, "state": "paused"}},
    {"at": "8s", "expect": {"node": 3, "state": "running"}})");
}

TEST_CASE("for releases the nodes that were hit, whoever leads by then") {
  play(R"j(
    {"at": "1s", "do": "crash", "nodes": "leader(orders-0)", "for": "15s"},
    {"at": "15s", "expect": {"partition": "orders-0", "leader": 2}},
    {"at": "16s", "expect": {"node": 1, "state": "starting"}},
    {"expect": {"node": "leader(orders-0)", "state": "running"}})j");
}

TEST_CASE("A broker whose hold ends while it is still stopping starts once it has exited") {
  play(R"(
    {"at": "5s", "do": "stop", "nodes": 1, "for": "1ms"},
    {"at": "5.002s", "expect": {"node": 1, "state": "stopping"}},
    {"at": "20s", "expect": {"partition": "orders-0", "leader": 2, "isr": [1, 2, 3]}})");
}

TEST_CASE("Selectors") {
  const auto hit_by = [](std::string_view selector) {
    const cluster::Result result =
        play(fmt::format(R"({{"at": "1s", "do": "crash", "nodes": {}}})", selector), R"({
      "duration": "1s",
      "cluster": {"brokers": 4, "racks": ["a", "b"], "active_controller": 2},
      "consumers": [{"name": "c", "topic": "orders", "rack": "b"}]})");
    std::string names;
    for (const cluster::NodeStatus& node : result.status.nodes) {
      if (node.state == cluster::NodeState::down) names += result.layout->name_of(node.id) + " ";
    }
    return names;
  };
  CHECK(hit_by(R"([1, "broker-4", "controller-1", "c"])") == "broker-1 broker-4 controller-1 c ");
  CHECK(hit_by(R"("brokers")") == "broker-1 broker-2 broker-3 broker-4 ");
  CHECK(hit_by(R"("controllers")") == "controller-1 controller-2 controller-3 ");
  CHECK(hit_by(R"("clients")") == "p c ");
  CHECK(hit_by(R"("active-controller")") == "controller-2 ");
  CHECK(hit_by(R"j("leader(orders-0)")j") == "broker-1 ");
  CHECK(hit_by(R"j("followers(orders-0)")j") == "broker-2 broker-3 ");
  CHECK(hit_by(R"j("rack(b)")j") == "broker-2 broker-4 controller-2 c ");
  CHECK(hit_by(R"("all")") == hit_by(R"(["brokers", "controllers", "clients"])"));
}

TEST_CASE("A selector that matches nothing fails, and so does a step still waiting") {
  const cluster::Result result = cluster::run(small(R"(
    {"at": "1s", "do": "start", "nodes": "down"},
    {"at": "2s", "when": {"node": 1, "state": "paused"}, "do": "describe"},
    {"do": "describe"})"));
  CHECK_FALSE(result.ok);
  REQUIRE(result.expectations.size() == 3);
  CHECK(std::holds_alternative<cluster::MatchedNothing>(result.expectations[0].what));
  CHECK(std::holds_alternative<cluster::NeverHappened>(result.expectations[1].what));
  CHECK(std::holds_alternative<cluster::NeverHappened>(result.expectations[2].what));
}

TEST_CASE("Neither fails if the step is optional") {
  const cluster::Result result = play(R"(
    {"at": "1s", "do": "start", "nodes": "down", "optional": true},
    {"do": "describe"},
    {"at": "2s", "when": {"node": 1, "state": "paused"}, "do": "describe", "optional": true})");
  CHECK(snapshot_times(result) == std::vector<Duration>{1s});
}

TEST_CASE("A step that changes nothing gets a warning") {
  const cluster::Result result = expect_ok(small(R"(
    {"at": "1s", "do": "start", "nodes": 1},
    {"do": "resume", "nodes": 1},
    {"do": "heal"},
    {"do": "crash", "nodes": 3},
    {"do": "crash", "nodes": 3},
    {"do": "pause", "nodes": 3})"));
  std::vector<std::uint32_t> steps;
  steps.reserve(result.idle_steps.size());
  for (const cluster::IdleStep& idle : result.idle_steps) steps.push_back(idle.step);
  CHECK(steps == std::vector<std::uint32_t>{0, 1, 2, 4, 5});
  CHECK(report::to_text(result).find("is resumed, which changes nothing") != std::string::npos);
}

}  // namespace
}  // namespace highwater::test
