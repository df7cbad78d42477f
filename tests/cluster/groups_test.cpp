

#include "tests/cluster/small.hpp"

#include <algorithm>

namespace highwater::test {
namespace {

// The small cluster with a second partition, a coordinator on broker 3, and the members c-0 and
// c-1 of group g. `consumer` is a JSON merge patch on them.
scenario::Scenario with_group(std::string_view timeline, std::string_view consumer = "{}",
                              std::string_view changes = "{}") {
  auto json = nlohmann::json::parse(R"({
    "duration": "40s",
    "topics": [{"name": "orders", "assignment": [[1, 2], [2, 1]]},
               {"name": "__consumer_offsets", "assignment": [[3, 1, 2]]}],
    "producers": [{"name": "p", "topic": "orders", "rate": 20, "keys": 100}],
    "consumers": [{"name": "c", "count": 2, "topic": "orders",
                   "config": {"group.id": "g", "auto.offset.reset": "earliest"}}]})");
  json["consumers"][0].merge_patch(nlohmann::json::parse(consumer));
  json.merge_patch(nlohmann::json::parse(changes));
  return small(timeline, json.dump());
}

std::vector<Instant> times_of(const Recorder& recorder, Api api) {
  std::vector<Instant> times;
  for (const auto& sent : recorder.all<MessageSent>()) {
    if (sent.fact.api == api && sent.fact.is_request) times.push_back(sent.at);
  }
  return times;
}

TEST_CASE("Automatic commits are made by poll(), and by no timer") {
  // One poll of 500 records keeps the application busy from 3 s to 28 s.
  Recorder recorder;
  expect_ok(
      with_group(R"({"do": "produce", "producer": "p", "count": 500})",
                 R"({"count": null, "processing_time": "50ms"})",
                 R"({"producers": [{"name": "p", "topic": "orders", "rate": 0, "partition": 0}]})"),
      &recorder);
  CHECK(times_of(recorder, Api::offset_commit).at(0) > time_zero + 28s);
  CHECK(times_of(recorder, Api::heartbeat).at(0) < time_zero + 7s);
}

TEST_CASE("A coordinator's failover is no rebalance, under either protocol") {
  const std::string protocol = GENERATE("classic", "consumer");
  const cluster::Result result = expect_ok(with_group(
      R"json({"at": "15s", "do": "describe"}, {"do": "crash", "nodes": "coordinator(g)"})json",
      fmt::format(R"({{"config": {{"group.protocol": "{}"}}}})", protocol)));
  const cluster::GroupStatus& after = result.status.groups.at(0);
  CHECK(after.coordinator == BrokerId{1});
  CHECK(after.book.generation == result.snapshots.at(0).groups.at(0).book.generation);
  CHECK(after.book.offsets.begin()->second.offset > Offset{200});
  CHECK(result.records.reprocessed == 0);
}

TEST_CASE("A member that has been put out reads on, while it cannot reach its coordinator") {
  const cluster::Result result =
      expect_ok(with_group(R"(
    {"at": "10s", "do": "cut", "from": "c-1", "to": 3},
    {"at": "30s", "expect": {"consumer": "c-0", "assignment": {"size": 2}, "generation": 2}},
    {"expect": {"consumer": "c-1", "assignment": ["orders-1"], "generation": 1, "lag": {"max": 1}}})",
                           R"({"config": {"session.timeout.ms": 10000}})"));
  CHECK(result.records.reprocessed > 100);
  CHECK(result.records.skipped == 0);
}

TEST_CASE("A paused member is put out, and rejoins when it wakes") {
  expect_ok(with_group(R"(
    {"at": "10s", "do": "pause", "nodes": "c-1", "for": "20s"},
    {"at": "29s", "expect": {"consumer": "c-0", "assignment": {"size": 2}}},
    {"at": "39s", "expect": {"consumer": "c-*", "assignment": {"size": 1}, "generation": 3}})",
                       R"({"config": {"session.timeout.ms": 10000}})"));
}

TEST_CASE("A member that is stopped commits and leaves, so that nothing waits or is done twice") {
  const std::string protocol = GENERATE("classic", "consumer");
  const cluster::Result result =
      expect_ok(with_group(R"(
    {"at": "18s", "do": "stop", "nodes": "c-1"},
    {"at": "24s", "expect": {"consumer": "c-0", "assignment": {"size": 2}, "lag": {"max": 1}}})",
                           fmt::format(R"({{"config": {{"group.protocol": "{}"}}}})", protocol)));
  CHECK(result.records.reprocessed == 0);
}

TEST_CASE("A crash in mid-poll repeats or skips records, as the commit comes after or before") {
  const auto crash = [](std::string_view commit) {
    return expect_ok(
               with_group(R"({"at": "8s", "do": "crash", "nodes": "c", "for": "1s"})",
                          fmt::format(R"({{"count": null, "processing_time": "45ms", "commit": "{}",
                                                "config": {{"session.timeout.ms": 6000}}}})",
                                      commit)))
        .records;
  };
  const audit::RecordCounts after = crash("after-processing");
  CHECK((after.reprocessed > 0 && after.skipped == 0));
  const audit::RecordCounts before = crash("before-processing");
  CHECK((before.reprocessed == 0 && before.skipped > 0));
}

TEST_CASE("Below min ISR a commit times out, and yet takes effect once the ISR is back") {
  const cluster::Result result =
      expect_ok(with_group(R"(
    {"at": "8s", "do": "stop", "nodes": 3, "for": "15s"},
    {"at": "20s", "do": "crash", "nodes": "c"},
    {"at": "21s", "do": "describe"})",
                           R"({"count": null})",
                           R"({"topics": [{"name": "orders", "assignment": [[1, 2]]},
                     {"name": "__consumer_offsets", "assignment": [[1, 3]], "config": {"min.insync.replicas": 2}}]})"));
  const auto committed = [](const cluster::ClusterStatus& status) {
    return status.groups.at(0).book.offsets.at(PartitionId{0}).offset;
  };
  CHECK(committed(result.status) > committed(result.snapshots.at(0)));
  CHECK(result.status.consumers.at(0).account.errors.contains(Error::coordinator_not_available));
}

TEST_CASE("The eager sticky assignor leaves the others their partitions when a member goes") {
  const cluster::Result result = expect_ok(with_group(
      R"(
    {"at": "10s", "do": "describe"}, {"do": "stop", "nodes": "c-0"})",
      R"({"count": 3, "config": {"partition.assignment.strategy": "org.apache.kafka.clients.consumer.StickyAssignor"}})",
      R"({"topics": [{"name": "orders", "partitions": 6}]})"));
  const auto& before = result.snapshots.at(0).groups.at(0).book.members;
  for (const auto& member : result.status.groups.at(0).book.members) {
    CHECK(member.assignment.size() == 3);
    CHECK(std::ranges::includes(
        member.assignment,
        std::ranges::find(before, member.id, &audit::GroupBook::Member::id)->assignment));
  }
}

TEST_CASE("Member ids come from the seed alone") {
  scenario::Scenario scenario = with_group("");
  std::vector<std::uint64_t> uuids;
  for (const std::uint64_t seed : {1U, 1U, 2U}) {
    scenario.seed = seed;
    uuids.push_back(expect_ok(scenario).status.groups.at(0).book.members.at(0).id.uuid);
  }
  CHECK(uuids[0] == uuids[1]);
  CHECK(uuids[0] != uuids[2]);
}

TEST_CASE("__consumer_offsets is made when a group first needs it, once there are brokers enough") {
  const cluster::Result result = expect_ok(with_group(
      R"(
    {"at": "10s", "expect": {"consumer": "c-*", "consumed": 0}},
    {"do": "add_broker", "id": 3},
    {"at": "39s", "expect": {"consumer": "c-*", "assignment": {"size": 1}}})",
      "{}",
      R"({"cluster": {"brokers": 2}, "topics": [{"name": "orders", "assignment": [[1, 2], [2, 1]]}]})"));
  CHECK(result.status.partitions.size() == 52);
}

TEST_CASE("Reprocessing has a story, and describe shows the group as Kafka's tool does") {
  const cluster::Result result = cluster::run(valid(scenario::load("consumer-crash", {})));
  const std::string text = report::to_text(result, {});
  CHECK_THAT(text,
             ContainsSubstring(
                 "GROUP           TOPIC           PARTITION  CURRENT-OFFSET  LOG-END-OFFSET  LAG"));
  CHECK_THAT(text, ContainsSubstring("billing-0 takes up orders-2 at the committed offset"));

  const nlohmann::json json = json_result(result);
  std::int64_t count = 0;
  for (const auto& episode : json["episodes"]) count += episode["count"].get<std::int64_t>();
  CHECK(count == result.records.reprocessed);
}

}  // namespace
}  // namespace highwater::test
