#include <nlohmann/json.hpp>

#include "scenario/json/write.hpp"
#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

std::string two_clusters(std::string_view changes = "{}") {
  auto json = nlohmann::json::parse(R"({
    "clusters": [{"name": "east"}, {"name": "west", "kafka": "3.9", "mode": "zookeeper"}],
    "links": [{"between": ["east", "west"], "latency": "40ms", "bandwidth": "10MB/s"}],
    "topics": [{"name": "orders"}, {"name": "orders", "cluster": "west"}, {"name": "west/audit"}],
    "producers": [{"name": "checkout", "topic": "orders"}],
    "mirrors": [{"name": "mm2", "from": "east", "to": "west"}]})");
  json.merge_patch(nlohmann::json::parse(changes));
  return json.dump();
}

std::string two_clusters_with(const std::string& step) {
  return two_clusters(R"({"timeline": [)" + step + "]}");
}

TEST_CASE("names get their cluster where only one can be meant, and are written back") {
  const Scenario pair = accepted(two_clusters_with(R"json(
    {"at": "1s", "do": "crash", "nodes": ["leader(audit-0)", "west/broker-1", "mm2"]},
    {"at": "2s", "do": "cut", "from": "cluster(east)", "to": "cluster(west)"},
    {"at": "3s", "do": "fail_over", "nodes": "checkout", "to": "west"})json"));
  CHECK(pair.topics[0].name == "east/orders");
  CHECK(pair.producers[0].cluster == "east");
  CHECK(to_text(std::get<Crash>(pair.timeline[0].action).nodes[0]) == "leader(west/audit-0)");
  CHECK(accepted(write(pair)) == pair);
}

TEST_CASE("what is wrong between clusters is refused by name") {
  CHECK(refused(two_clusters(R"({"mirrors": [{"name": "m", "from": "east", "to": "wset"}]})"),
                R"(there is no cluster "wset"; did you mean "west"?)"));
  CHECK(refused(two_clusters(R"({"mirrors": [{"name": "m", "from": "east", "to": "east"}]})"),
                "cannot copy a cluster to itself"));
  CHECK(refused(two_clusters(R"({"cluster": {"brokers": 3}})"), R"("clusters")"));
  CHECK(refused(two_clusters_with(R"({"do": "crash", "nodes": "broker-1"})"),
                "ambiguous; write east/broker-1 or west/broker-1"));
  CHECK(refused(two_clusters_with(R"json({"do": "crash", "nodes": "leader(orders-0)"})json"),
                "ambiguous; write east/orders or west/orders"));
  CHECK(refused(two_clusters_with(R"({"do": "fail_over", "nodes": "east/brokers", "to": "west"})"),
                "only clients fail over"));
  CHECK(refused(two_clusters(R"({"links": [{"between": ["east", "east"]}]})"), "must be apart"));
  CHECK(refused(with_steps(R"({"do": "fail_over", "nodes": "checkout", "to": "west"})"),
                R"(there is no cluster "west")"));
}

TEST_CASE("a mirror's keys are checked against its release") {
  CHECK(refused(two_clusters(), "a mirror has one direction", {.set = {"mirror:a->b.topics=x"}}));
  CHECK(refused(two_clusters(), "offset.lag.max must be", {.set = {"offset.lag.max=many"}}));
  CHECK(refused(two_clusters(), "only errors.tolerance=none",
                {.set = {"mirror:errors.tolerance=all"}}));
  CHECK(refused(two_clusters(), "needs MirrorMaker 3.9",
                {.set = {"/mirrors/0/kafka=3.8", "emit.offset-syncs.enabled=true"}}));
}

}  // namespace
}  // namespace highwater::scenario
