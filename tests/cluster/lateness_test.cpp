// What comes of processes not being on time. Each outcome was seen on real Kafka.
#include <set>

#include "scenario/json/write.hpp"
#include "tests/cluster/small.hpp"

namespace highwater {
namespace {

// What `measure` gives for the seeds 1 to 20.
template <class Measure>
auto over_seeds(scenario::Scenario scenario, bool punctual, Measure measure) {
  std::set<decltype(measure(cluster::Result{}))> values;
  scenario.cluster.punctual = punctual;
  for (scenario.seed = 1; scenario.seed <= 20; ++scenario.seed)
    values.insert(measure(cluster::Simulation{scenario}.finish()));
  return values;
}

TEST_CASE("Of sessions that expire together, any may be fenced last") {
  const scenario::Scenario scenario =
      test::small(R"({"at": "1s", "do": "crash", "nodes": ["brokers", "active-controller"]})",
                  R"({"duration": "20s", "without": ["KIP-966"]})");
  const auto last_in_isr = [](const cluster::Result& result) {
    return test::json_result(result)["partitions"][0]["isr"].dump();
  };
  CHECK(over_seeds(scenario, false, last_in_isr) == std::set<std::string>{"[1]", "[2]", "[3]"});
  CHECK(over_seeds(scenario, true, last_in_isr) == std::set<std::string>{"[3]"});
}

TEST_CASE("Before 4.0, sessions that a failover began end in the order of a hash table") {
  const scenario::Scenario scenario = test::small(
      R"({"at": "1s", "do": "crash", "nodes": [1, 2, "active-controller"]})",
      R"({"duration": "20s", "kafka": "3.9", "topics": [{"name": "orders", "assignment": [[1, 2]]}]})");
  const auto last_in_isr = [](const cluster::Result& result) {
    return test::json_result(result)["partitions"][0]["isr"].dump();
  };
  CHECK(over_seeds(scenario, false, last_in_isr) == std::set<std::string>{"[1]"});
}

TEST_CASE("A heartbeat that has waited out its coordinator's pause may still save the member") {
  const scenario::Scenario scenario =
      test::small(R"({"at": "5s", "do": "pause", "nodes": 1, "for": "3s"})",
                  R"({"duration": "12s",
          "cluster": {"config": {"group.min.session.timeout.ms": 2000, "group.initial.rebalance.delay.ms": 0}},
          "topics": [{"name": "orders", "assignment": [[2]]}, {"name": "__consumer_offsets", "assignment": [[1]]}],
          "consumers": [{"name": "c", "topic": "orders",
            "config": {"group.id": "g", "session.timeout.ms": 2000, "heartbeat.interval.ms": 500}}]})");
  const auto stays = [](const cluster::Result& result) {
    return test::json_result(result)["groups"][0]["history"].size() == 1;
  };
  CHECK(over_seeds(scenario, false, stays) == std::set{false, true});
  CHECK(over_seeds(scenario, true, stays) == std::set{false});
}

TEST_CASE("A producer notices a timeout only when something wakes its thread") {
  // The second record, which cannot be sent, wakes it at 4.5 s. It then sleeps for a whole timeout.
  const scenario::Scenario scenario = test::small(
      R"({"at": "0s", "do": "produce", "producer": "p"},
         {"at": "1.9s", "do": "pause", "nodes": 1, "for": "4s"},
         {"at": "2s", "do": "produce", "producer": "p"},
         {"at": "4.5s", "do": "produce", "producer": "p"})",
      R"({"duration": "10s", "producers": [{"name": "p", "topic": "orders", "rate": 0,
          "config": {"request.timeout.ms": 3000, "max.in.flight.requests.per.connection": 1}}]})");
  const auto errors = [](const cluster::Result& result) {
    return test::json_result(result)["producers"][0]["errors"].contains("REQUEST_TIMED_OUT");
  };
  CHECK(over_seeds(scenario, false, errors) == std::set{false});
  CHECK(over_seeds(scenario, true, errors) == std::set{true});
}

// The broker answers nothing more, and the first retry holds back the batch behind it.
TEST_CASE("A producer whose retry holds back a batch notices each timeout at once") {
  const scenario::Scenario scenario = test::small(
      R"({"at": "0s", "do": "produce", "producer": "p"},
         {"at": "1s", "do": "delay", "from": "p", "requests": "Produce", "by": "1h", "for": "60s"},
         {"at": "2s", "do": "produce", "producer": "p"}, {"at": "2.1s", "do": "produce", "producer": "p"})",
      R"({"duration": "62s", "producers": [{"name": "p", "topic": "orders", "rate": 0,
          "config": {"request.timeout.ms": 3000, "retry.backoff.max.ms": 100}}]})");
  const auto timeouts = [](const cluster::Result& result) {
    return test::json_result(result)["producers"][0]["errors"].value("REQUEST_TIMED_OUT", 0);
  };
  // One every 3.1 s. A thread that slept through some would have fewer.
  CHECK(*over_seeds(scenario, false, timeouts).begin() >= 18);
}

TEST_CASE("A producer asks about its topic only with its first record") {
  const scenario::Scenario scenario = test::small(
      R"({"at": "1s", "do": "isolate", "nodes": "p"}, {"at": "2s", "do": "produce", "producer": "p"})",
      R"({"duration": "10s", "producers": [{"name": "p", "topic": "orders", "rate": 0,
          "config": {"max.block.ms": 1000}}]})");
  const auto blocks = [](const cluster::Result& result) {
    return test::json_result(result)["producers"][0]["errors"].contains("MAX_BLOCK_TIMEOUT");
  };
  CHECK(over_seeds(scenario, false, blocks) == std::set{true});
  CHECK(over_seeds(scenario, true, blocks) == std::set{false});
}

TEST_CASE("Static members that start together can make the first generation together") {
  const scenario::Scenario scenario = test::small("", R"({"duration": "3s",
      "cluster": {"config": {"group.initial.rebalance.delay.ms": 0, "offsets.topic.num.partitions": 1}},
      "consumers": [
        {"name": "a", "topic": "orders", "config": {"group.id": "g", "group.instance.id": "a"}},
        {"name": "b", "topic": "orders", "config": {"group.id": "g", "group.instance.id": "b"}}]})");
  const auto both = [](const cluster::Result& result) {
    const nlohmann::json first = test::json_result(result)["groups"][0]["history"][0];
    return first["generation"] == 1 && first["members"].size() == 2;
  };
  CHECK(over_seeds(scenario, false, both) == std::set{false, true});
}

TEST_CASE("A producer that is late still offers every record of its rate") {
  for (const char* until : {"2s", "3s"}) {
    const scenario::Scenario scenario = test::small("", fmt::format(R"({{"duration": "3s",
        "cluster": {{"lateness": {{"pause": "900ms"}}}},
        "producers": [{{"name": "p", "topic": "orders", "from": "1s", "until": "{}"}}]}})",
                                                                    until));
    const auto sent = [](const cluster::Result& result) { return result.records.sent; };
    CHECK(over_seeds(scenario, false, sent) == over_seeds(scenario, true, sent));
  }
}

TEST_CASE("A finding that does not say is punctual, and one that is not says so") {
  scenario::Scenario finding =
      test::parse_as_given(R"({"description": "Shrunk by Highwater. The finding: stall."})");
  CHECK(finding.cluster.punctual);
  finding.cluster.punctual = false;
  CHECK(test::parse_as_given(scenario::write(finding)) == finding);
  CHECK_FALSE(test::parse_as_given("{}").cluster.punctual);
}

}  // namespace
}  // namespace highwater
