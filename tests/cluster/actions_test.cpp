#include <algorithm>
#include <set>

#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

TEST_CASE("stop hands leadership over and flushes, so that a later power cut takes nothing") {
  play(R"(
    {"at": "5s", "do": "stop", "nodes": 1},
    {"expect": {"node": 1, "state": "stopping"}},
    {"at": "6s", "expect": {"partition": "orders-0", "leader": 2}},
    {"at": "10s", "expect": {"node": 1, "state": "down", "reason": "stopped"}},
    {"do": "power_off", "nodes": 1},
    {"expect": {"partition": "orders-0", "log_end": {"1": {"min": 50}}}})");
}

TEST_CASE("crash resets connections and spares the page cache, until the power goes too") {
  play(R"(
    {"at": "5s", "do": "crash", "nodes": 1},
    {"expect": {"node": 1, "state": "down", "reason": "crashed"}},
    {"at": "6s", "expect": {"partition": "orders-0", "leader": 1, "log_end": {"1": 50}}},
    {"expect": {"consumer": "c", "errors": {"NETWORK_EXCEPTION": 1}}},
    {"do": "power_off", "nodes": 1},
    {"expect": {"partition": "orders-0", "log_end": {"1": 0}}})",
       R"({
    "consumers": [{"name": "c", "topic": "orders", "config": {"auto.offset.reset": "earliest"}}]})");
}

TEST_CASE("Peers hear nothing of a power cut") {
  play(R"(
    {"at": "5s", "do": "power_off", "nodes": 1},
    {"expect": {"node": 1, "state": "down", "reason": "powered off"}},
    {"at": "10s", "expect": {"consumer": "c", "errors": {"NETWORK_EXCEPTION": 0}}})",
       R"({
    "consumers": [{"name": "c", "topic": "orders", "config": {"auto.offset.reset": "earliest"}}]})");
}

TEST_CASE("lose says how much of the unsynced data goes") {
  play(R"(
    {"at": "10s", "do": "power_off", "nodes": 1, "lose": "all"},
    {"do": "power_off", "nodes": 2, "lose": "none"},
    {"do": "power_off", "nodes": 3, "lose": {"records": 7}},
    {"expect": {"partition": "orders-0", "log_end": {"1": 0, "2": 100, "3": 93}}})");
}

TEST_CASE("A random tail depends on the seed, and is never more than was unsynced") {
  scenario::Scenario scenario = small(R"(
    {"at": "5s", "do": "stop", "nodes": 3, "for": "1s"},
    {"at": "20s", "do": "power_off", "nodes": 3, "lose": "random"},
    {"expect": {"partition": "orders-0", "log_end": {"3": {"min": 50, "max": 200}}}})");
  std::set<Offset> ends;
  for (scenario.seed = 1; scenario.seed <= 4; ++scenario.seed) {
    ends.insert(expect_ok(scenario).status.partitions[0].log_ends.at(BrokerId{3}));
  }
  CHECK(ends.size() > 1);
}

TEST_CASE("wipe takes synced records too, and the broker copies them back") {
  play(R"(
    {"at": "5s", "do": "stop", "nodes": 3},
    {"at": "8s", "do": "wipe", "nodes": 3},
    {"expect": {"node": 3, "state": "down", "reason": "wiped"}},
    {"expect": {"partition": "orders-0", "log_end": {"3": 0}}},
    {"at": "10s", "do": "start", "nodes": 3},
    {"expect": {"node": 3, "state": "starting"}},
    {"at": "30s", "expect": {"partition": "orders-0", "isr": [1, 2, 3], "log_end": {"3": 300}}})");
}

TEST_CASE("A paused leader answers nothing, and finds its requests waiting when it resumes") {
  play(R"(
    {"at": "5s", "do": "pause", "nodes": 1},
    {"expect": {"node": 1, "state": "paused"}},
    {"at": "8s", "expect": {"producer": "p", "acked": 50}},
    {"do": "resume", "nodes": 1},
    {"at": "9s", "expect": {"producer": "p", "acked": 90, "errors": {"NETWORK_EXCEPTION": 0}}})");
}

TEST_CASE("A paused process sees SIGTERM when it resumes") {
  play(R"(
    {"at": "5s", "do": "pause", "nodes": 3, "for": "2s"},
    {"at": "6s", "do": "stop", "nodes": 3},
    {"at": "6.9s", "expect": {"node": 3, "state": "paused"}},
    {"at": "12s", "expect": {"node": 3, "state": "down"}})");
}

TEST_CASE("lag slows a follower's fetches, and not its heartbeats") {
  play(R"(
    {"at": "5s", "do": "lag", "nodes": 3, "by": "1m"},
    {"at": "25s", "expect": {"partition": "orders-0", "isr": [1, 2, 3], "log_end": {"3": {"min": 50, "max": 51}}}},
    {"do": "heal", "nodes": 3},
    {"at": "26s", "expect": {"producer": "p", "acked": 260}})");
}

TEST_CASE("cut drops packets both ways") {
  play(R"(
    {"at": "5s", "do": "cut", "from": 1, "to": "p"},
    {"at": "10s", "expect": {"producer": "p", "acked": 50}},
    {"expect": {"partition": "orders-0", "log_end": {"1": 50}}})");
}

TEST_CASE("A one-way cut spares the connections that the other side opens") {
  play(R"(
    {"at": "5s", "do": "cut", "from": 1, "to": "p", "one_way": true},
    {"at": "10s", "expect": {"producer": "p", "acked": 100}},
    {"do": "cut", "from": "p", "to": 1, "one_way": true},
    {"at": "15s", "expect": {"producer": "p", "acked": 100}})");
}

TEST_CASE("isolate spares what except names") {
  play(R"(
    {"at": "1s", "do": "isolate", "nodes": 3, "except": "controllers"},
    {"at": "1s", "do": "isolate", "nodes": 2},
    {"at": "15s", "expect": {"partition": "orders-0", "isr": [1, 3], "log_end": {"2": {"max": 11}, "3": {"max": 11}}}})");
}

TEST_CASE("Delays add up, and each ends alone") {
  play(R"(
    {"at": "0s", "do": "delay", "from": "p", "to": 1, "by": "100ms", "requests": ["Produce"]},
    {"at": "0s", "do": "delay", "from": "p", "to": 1, "by": "200ms", "requests": ["Produce"], "for": "5s"},
    {"at": "5s", "expect": {"producer": "p", "latency_ms": {"p50": {"min": 300, "max": 320}}}},
    {"at": "30s", "expect": {"producer": "p", "latency_ms": {"p50": {"min": 100, "max": 120}}}})");
}

TEST_CASE("A delay holds only the requests that it names, and releases them when it ends") {
  play(R"(
    {"at": "1s", "do": "delay", "from": "brokers", "by": "1h", "requests": ["AlterPartition"], "for": "19s"},
    {"at": "2s", "do": "stop", "nodes": 3, "for": "1s"},
    {"at": "19s", "expect": {"partition": "orders-0", "isr": [1, 2]}},
    {"expect": {"producer": "p", "acked": 190}},
    {"at": "22s", "expect": {"partition": "orders-0", "isr": [1, 2, 3]}})");
}

TEST_CASE("The tightest throttle wins") {
  play(R"(
    {"at": "0s", "do": "throttle", "from": "p", "to": 1, "bandwidth": "20KB/s"},
    {"at": "0s", "do": "throttle", "from": "p", "to": 1, "bandwidth": "1MB/s"},
    {"at": "10s", "expect": {"producer": "p", "latency_ms": {"p50": {"min": 50, "max": 80}}}})");
}

TEST_CASE("A lossy link costs retransmissions, and no records") {
  play(R"(
    {"at": "1s", "do": "throttle", "from": "p", "to": 1, "loss": "20%"},
    {"at": "30s", "expect": {"producer": "p", "latency_ms": {"max": {"min": 200}}}})",
       R"({
    "expect": {"acked": 300, "duplicated": 0}})");
}

TEST_CASE("reset breaks connections, and what they held is gone") {
  play(R"(
    {"at": "5s", "do": "delay", "from": "p", "to": 1, "by": "1h", "requests": ["Produce"]},
    {"at": "6s", "do": "reset", "from": "p", "to": 1},
    {"at": "7s", "expect": {"producer": "p", "errors": {"NETWORK_EXCEPTION": 5}}},
    {"expect": {"partition": "orders-0", "log_end": {"1": 50}}})",
       R"({
    "expect": {"acked": 300, "duplicated": 0}})");
}

TEST_CASE("Slow disks add up, and outlive a restart") {
  play(R"(
    {"at": "0s", "do": "slow_disk", "nodes": 1, "by": "20ms"},
    {"at": "0s", "do": "slow_disk", "nodes": 1, "by": "30ms"},
    {"at": "0s", "do": "stop", "nodes": 1, "for": "1s"},
    {"at": "30s", "expect": {"producer": "p", "latency_ms": {"p50": {"min": 55, "max": 70}}}})",
       R"({
    "topics": [{"name": "orders", "assignment": [[1]], "config": {"flush.messages": 1}}],
    "producers": [{"name": "p", "topic": "orders", "rate": 10, "from": "15s"}]})");
}

TEST_CASE("A network fault outlives a restart") {
  play(R"(
    {"at": "1s", "do": "cut", "from": 3, "to": 1},
    {"at": "2s", "do": "stop", "nodes": 3, "for": "1s"},
    {"at": "20s", "expect": {"partition": "orders-0", "isr": [1, 2]}},
    {"expect": {"node": 3, "state": "running"}})");
}

TEST_CASE("Healing one node leaves the fault between the others") {
  play(R"(
    {"at": "5s", "do": "cut", "from": 1, "to": [2, 3]},
    {"at": "6s", "do": "heal", "nodes": 2},
    {"at": "12s", "expect": {"partition": "orders-0", "log_end": {"2": 120, "3": {"max": 51}}}},
    {"do": "heal"},
    {"at": "30s", "expect": {"partition": "orders-0", "high_watermark": 300}})",
       R"({
    "producers": [{"name": "p", "topic": "orders", "rate": 10, "config": {"acks": 1}}]})");
}

TEST_CASE("The supervisor restarts a broker whose disk has failed, ever more slowly") {
  Recorder recorder;
  expect_ok(small(R"(
    {"at": "5s", "do": "fail_disk", "nodes": 3, "for": "35s"},
    {"when": {"node": 3, "state": "down"}, "expect": {"node": 3, "reason": "disk failure"}},
    {"at": "75s", "expect": {"partition": "orders-0", "isr": [1, 2, 3]}})",
                  R"({"duration": "75s"})"),
            &recorder);
  const auto exits = recorder.all<ProcessEnded>();
  std::vector<Duration> waits;
  for (const auto& start : recorder.all<ProcessStarted>()) {
    if (start.fact.by_supervisor) waits.push_back(start.at - exits.at(waits.size()).at);
  }
  REQUIRE(waits.size() >= 3);
  CHECK((waits[0] >= 500ms && waits[0] <= 1s));
  CHECK((waits[1] >= 1s && waits[1] <= 2s));
  CHECK((waits[2] >= 2s && waits[2] <= 4s));
}

TEST_CASE("produce offers records at once") {
  play(R"(
    {"at": "5s", "expect": {"producer": "p", "acked": 0}},
    {"do": "produce", "producer": "p", "count": 25},
    {"expect": {"producer": "p", "sent": 25, "acked": 0}},
    {"at": "6s", "expect": {"producer": "p", "acked": 25}})",
       R"({
    "producers": [{"name": "p", "topic": "orders", "rate": 0}]})");
}

TEST_CASE("An admin step is done once it is answered, and an error does not end the run") {
  const cluster::Result result = play(R"(
    {"at": "1s", "do": "elect", "partition": "orders-0"},
    {"do": "stop", "nodes": 1, "for": "1s"},
    {"at": "15s", "do": "elect", "partition": "orders-0"},
    {"expect": {"partition": "orders-0", "leader": 1}},
    {"at": "20.05s", "do": "list_offsets", "partition": "orders-0"})");
  const nlohmann::json admin = json_result(result).at("admin");
  REQUIRE(admin.size() == 3);
  CHECK(admin[0].at("error") == "ELECTION_NOT_NEEDED");
  CHECK(admin[1].at("error").is_null());
  CHECK(admin[1].at("finished_ms") > admin[1].at("at_ms"));
  CHECK(admin[2].at("do") == "list_offsets");
  CHECK(admin[2].at("offset") == 201);
}

TEST_CASE("An operator can force an unclean election") {
  const cluster::Result result = play(R"(
    {"at": "1s", "do": "stop", "nodes": 2, "for": "10s"},
    {"at": "5s", "do": "stop", "nodes": 1},
    {"at": "20s", "expect": {"partition": "orders-0", "leader": null, "high_watermark": null}},
    {"do": "elect", "type": "unclean"},
    {"expect": {"partition": "orders-0", "leader": 2}})",
                                      R"({
    "topics": [{"name": "orders", "assignment": [[1, 2]]}],
    "expect": {"verdict": "permitted-loss"}})");
  CHECK(result.findings.at(0).permitted_by == Permit::unclean_election);
}

TEST_CASE("A producer that is stopped flushes first") {
  play(R"(
    {"at": "5.05s", "do": "stop", "nodes": "p"},
    {"at": "6s", "expect": {"node": "p", "state": "down"}},
    {"expect": {"producer": "p", "sent": 51, "acked": 51}})",
       R"({
    "producers": [{"name": "p", "topic": "orders", "rate": 10, "config": {"linger.ms": 2000}}]})");
}

TEST_CASE("A producer that crashes fails what is unanswered, and returns with a new id") {
  Recorder recorder;
  expect_ok(small(R"(
    {"at": "5s", "do": "pause", "nodes": 1, "for": "2s"},
    {"at": "5.95s", "do": "crash", "nodes": "p", "for": "2s"},
    {"expect": {"producer": "p", "acked": 50, "failed": 10}})"),
            &recorder);
  const auto appends = recorder.all<BatchAppended>();
  const Batch& first = appends.front().fact.batch;
  const auto last =
      std::ranges::find_if(appends, [](const auto& each) { return each.at > time_zero + 20s; });
  REQUIRE(last != appends.end());
  CHECK(last->fact.batch.records.producer == first.records.producer);
  CHECK(last->fact.batch.producer_id != first.producer_id);
}

TEST_CASE("A consumer that crashes has no committed offsets, and reads again") {
  play(R"(
    {"at": "5s", "do": "crash", "nodes": "c", "for": "1s"},
    {"at": "10s", "expect": {"consumer": "c", "reprocessed": 50, "lag": 0, "assignment": ["orders-0"]}})",
       R"({
    "consumers": [{"name": "c", "topic": "orders", "config": {"auto.offset.reset": "earliest"}}]})");
}

TEST_CASE("The end of a fault does not start a consumer before its time") {
  play(R"(
    {"at": "1s", "do": "power_off", "nodes": "c", "for": "1s"},
    {"at": "9s", "expect": {"node": "c", "state": "down"}},
    {"at": "11s", "expect": {"node": "c", "state": "running"}})",
       R"({
    "consumers": [{"name": "c", "topic": "orders", "from": "10s", "config": {"auto.offset.reset": "earliest"}}]})");
}

}  // namespace
}  // namespace highwater::test
