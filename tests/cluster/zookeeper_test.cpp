// ZooKeeper mode: the ensemble, sessions, and the controller.
#include <algorithm>

#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

// The small cluster, with broker 3 as its controller and sessions of 6 s.
scenario::Scenario on_zookeeper(std::string_view timeline, std::string_view changes = "{}") {
  auto json = nlohmann::json::parse(R"({"kafka": "3.9", "duration": "60s",
      "cluster": {"mode": "zookeeper", "config": {"zookeeper.session.timeout.ms": 6000}},
      "expect": {"verdict": "no-loss"}})");
  json.merge_patch(nlohmann::json::parse(changes));
  return small(timeline, json.dump());
}

std::size_t requests_of(const Recorder& recorder, Api api) {
  return static_cast<std::size_t>(std::ranges::count(
      recorder.all<MessageSent>(), api, [](const auto& seen) { return seen.fact.api; }));
}

TEST_CASE("A ZooKeeper server halts if it cannot write its transaction log") {
  const std::string server = GENERATE("zookeeper-1", "zookeeper-3");
  const cluster::Result result =
      expect_ok(on_zookeeper(R"({"at": "1s", "do": "fail_disk", "nodes": ")" + server + R"("},
         {"at": "2s", "do": "create_topic", "topic": {"name": "t"}})"));
  CHECK(std::ranges::any_of(result.happenings, [&](const cluster::Happening& each) {
    const auto* ended = audit::fact_in<ProcessEnded>(each.moment);
    return ended != nullptr && ended->reason == ExitReason::disk_failure &&
           result.layout->name_of(each.moment.node) == server;
  }));
}

TEST_CASE("An ensemble commits with a majority, and not with less") {
  const int servers = GENERATE(1, 3, 5);
  const int dead = GENERATE_COPY(servers / 2, servers / 2 + 1);
  INFO(dead << " of " << servers);
  std::string timeline;
  for (int server = servers; server > servers - dead; --server)
    timeline += fmt::format(R"({{"at": "2s", "do": "crash", "nodes": "zookeeper-{}"}},)", server);
  timeline += fmt::format(R"({{"at": "15s", "do": "crash", "nodes": 1}},
      {{"at": "59s", "expect": {{"partition": "orders-0", "leader": {}}}}})",
                          dead > servers / 2 ? 1 : 2);
  expect_ok(on_zookeeper(timeline, fmt::format(R"({{"cluster": {{"zookeepers": {}}}}})", servers)));
}

TEST_CASE("What an ensemble has committed survives a power cut of all its servers") {
  expect_ok(on_zookeeper(R"({"at": "2s", "do": "stop", "nodes": 1},
      {"when": {"partition": "orders-0", "leader": 2}, "do": "power_off", "nodes": "zookeepers", "for": "5s"},
      {"at": "30s", "do": "start", "nodes": 1},
      {"at": "50s", "expect": {"partition": "orders-0", "leader": 2, "isr": [1, 2, 3]}})"));
}

TEST_CASE("A session outlasts a pause shorter than its timeout, and not a longer one") {
  expect_ok(on_zookeeper(R"({"at": "5s", "do": "pause", "nodes": 1, "for": "3s"},
      {"at": "20s", "expect": {"partition": "orders-0", "leader": 1, "leader_epoch": 0}},
      {"do": "pause", "nodes": 1, "for": "9s"},
      {"at": "40s", "expect": {"partition": "orders-0", "leader": 2, "isr": [1, 2, 3]}})"));
}

TEST_CASE("ZooKeeper holds a session to twenty ticks") {
  expect_ok(on_zookeeper(R"({"at": "1s", "do": "crash", "nodes": 1},
      {"at": "25s", "expect": {"partition": "orders-0", "leader": 1}},
      {"at": "44s", "expect": {"partition": "orders-0", "leader": 2}})",
                         R"({"cluster": {"config": {"zookeeper.session.timeout.ms": 600000}}})"));
}

TEST_CASE("A broker that restarts within its session exits until that has expired") {
  Recorder recorder;
  expect_ok(on_zookeeper(R"({"at": "1s", "do": "crash", "nodes": 1, "for": "10ms"},
      {"at": "40s", "expect": {"partition": "orders-0", "leader": 2, "isr": [1, 2, 3]}})",
                         R"({"cluster": {"config": {"zookeeper.session.timeout.ms": 18000}}})"),
            &recorder);
  CHECK(std::ranges::any_of(recorder.all<ProcessEnded>(), [](const auto& seen) {
    return seen.fact.reason == ExitReason::already_registered;
  }));
}

TEST_CASE("Leaders write the ISR themselves before 2.7, and then need no controller for it") {
  const auto proposals_in = [](std::string_view release) {
    Recorder recorder;
    expect_ok(on_zookeeper(R"({"at": "1s", "do": "cut", "from": 1, "to": 2},
        {"at": "59s", "expect": {"partition": "orders-0", "isr": [1, 3], "leader_epoch": 0}})",
                           fmt::format(R"({{"kafka": "{}"}})", release)),
              &recorder);
    return requests_of(recorder, Api::alter_partition);
  };
  CHECK(proposals_in("2.6") == 0);
  CHECK(proposals_in("2.7") > 0);
}

TEST_CASE("A zombie leader cannot shrink the ISR, so it acknowledges nothing under acks=all") {
  const std::string release = GENERATE("2.0", "3.9");
  expect_ok(on_zookeeper(
      R"({"at": "5s", "do": "cut", "from": 1, "to": "zookeepers"},
      {"at": "59s", "expect": {"partition": "orders-0", "leader": 2, "isr": [2, 3]}})",
      fmt::format(R"({{"kafka": "{}", "topics": [{{"name": "orders", "assignment": [[1, 2, 3]]}}],
          "producers": [{{"name": "p", "topic": "orders", "rate": 10, "config": {{"acks": "all"}}}}]}})",
                  release)));
}

TEST_CASE("A paused controller is replaced in a later epoch, and undoes nothing when it wakes") {
  Recorder recorder;
  expect_ok(on_zookeeper(R"({"at": "1s", "do": "pause", "nodes": 4, "for": "30s"},
      {"at": "12s", "do": "crash", "nodes": 1
},
      {"at": "30s", "expect": {"partition": "orders-0", "leader": 2, "isr": [2, 3]}},
      {"at": "59s", "expect": {"partition": "orders-0", "leader": 2, "isr": [2, 3]}})",
                         R"({"cluster": {"brokers": 4}})"),
            &recorder);
  const auto terms = recorder.all<ControllerActivated>();
  REQUIRE(terms.size() >= 2);
  for (std::size_t index = 1; index < terms.size(); ++index) {
    CHECK(terms[index].fact.epoch == next(terms[index - 1].fact.epoch));
    CHECK(terms[index].node != terms[0].node);
  }
}

TEST_CASE("A new partition whose replicas are all down is led by the first to return") {
  expect_ok(on_zookeeper(R"({"at": "1s", "do": "stop", "nodes": [1, 2]},
      {"at": "20s", "do": "create_topic", "topic": {"name": "new", "assignment": [[1, 2]]}},
      {"at": "25s", "expect": {"partition": "new-0", "leader": null}}, {"do": "start", "nodes": 2},
      {"at": "35s", "expect": {"partition": "new-0", "leader": 2, "isr": [2]}})"));
}

TEST_CASE("Writes may commit between the steps that complete a reassignment") {
  expect_ok(on_zookeeper(
      R"({"at": "1s", "do": "reassign", "partition": "orders-0", "replicas": [1, 2, 4]})",
      R"({"cluster": {"brokers": 4, "network": {"latency": "20ms"}},
          "producers": [{"name": "p", "topic": "orders", "rate": 100, "until": "10s"}]})"));
}

TEST_CASE("The controller creates a topic, and moves a partition off its leader") {
  Recorder recorder;
  expect_ok(on_zookeeper(R"(
      {"at": "1s", "do": "create_topic", "topic": {"name": "new", "assignment": [[4, 2]]}},
      {"do": "reassign", "partition": "orders-0", "replicas": [2, 3, 4]},
      {"at": "20s", "expect": {"partition": "new-0", "leader": 4, "isr": [2, 4]}},
      {"expect": {"partition": "orders-0", "leader": 2, "replicas": [2, 3, 4], "isr": [2, 3, 4]}})",
                         R"({"cluster": {"brokers": 4}})"),
            &recorder);
  CHECK(requests_of(recorder, Api::stop_replica) > 0);
}

}  // namespace
}  // namespace highwater::test
