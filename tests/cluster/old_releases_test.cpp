// Where an old release answers otherwise than a new one, on both sides of each change.
#include <algorithm>
#include <utility>

#include "kafka/broker/auto_topic_creation.hpp"
#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

// Hands the result of each of a few seeds to `check`. The scenario's expectations must hold.
void in_release(std::string_view release, std::string_view json, const auto& check) {
  for (int seed = 1; seed <= 3; ++seed) {
    INFO("Kafka " << release << ", seed " << seed);
    auto scenario = nlohmann::json::parse(json);
    scenario["kafka"] = release;
    scenario["seed"] = seed;
    check(json_result(expect_ok(scenario.dump())));
  }
}

std::string patched(std::string_view json, std::string_view changes) {
  auto scenario = nlohmann::json::parse(json);
  scenario.merge_patch(nlohmann::json::parse(changes));
  return scenario.dump();
}

std::string remarks_in(std::string_view release, std::string_view json) {
  std::string remarks;
  const std::string text = patched(json, fmt::format(R"({{"kafka": "{}"}})", release));
  for (const auto& each : scenario::read(text, "test.json", {}).diagnostics)
    remarks += each.cause + "\n";
  return remarks;
}

int errors_of(const nlohmann::json& client, const char* name) {
  return client.at("errors").value(name, 0);
}

bool finds(const nlohmann::json& result, std::string_view kind) {
  return std::ranges::any_of(result.at("findings"),
                             [&](const auto& each) { return each.at("kind") == kind; });
}

// --- Groups

TEST_CASE("Before 2.5 a member reads nothing while it has no coordinator") {
  const auto outage = [](std::string_view lag) {
    return fmt::format(R"({{"duration": "60s", "cluster": {{"brokers": 2}},
      "topics": [{{"name": "t", "assignment": [[1]]}}, {{"name": "__consumer_offsets", "assignment": [[2]]}}],
      "producers": [{{"name": "p", "topic": "t", "rate": 10}}],
      "consumers": [{{"name": "c", "topic": "t", "config": {{"group.id": "g", "auto.offset.reset": "earliest"}}}}],
      "timeline": [{{"at": "19s", "expect": {{"consumer": "c", "lag": {{"max": 2}}}}}},
                   {{"at": "20s", "do": "crash", "nodes": 2, "for": "35s"}},
                   {{"at": "50s", "expect": {{"consumer": "c", "lag": {}}}}}]}})",
                       lag);
  };
  const auto reads_all_in_the_end = [](const nlohmann::json& result) {
    CHECK(result.at("settled") == true);
    CHECK(result.at("consumers")[0].at("consumed") >= 600);
  };
  // Until its ZooKeeper session ends, the dead broker is still named as the coordinator.
  for (const char* release : {"0.9.0", "1.1", "2.4"})
    in_release(release, outage(R"({"min": 200})"), reads_all_in_the_end);
  in_release("2.5.0", outage(R"({"max": 2})"), reads_all_in_the_end);
}

TEST_CASE("Before 0.11 the offsets topic makes do with the brokers that there are") {
  constexpr std::string_view two_brokers = R"({"duration": "10s", "cluster": {"brokers": 2},
    "topics": [{"name": "t", "replication_factor": 2}],
    "producers": [{"name": "p", "topic": "t", "rate": 10}],
    "consumers": [{"name": "c", "topic": "t", "config": {"group.id": "g", "auto.offset.reset": "earliest"}}]})";
  in_release("0.10.2", patched(two_brokers, R"({"timeline": [{"at": "5s",
      "expect": {"partition": "__consumer_offsets-0", "replicas": {"size": 2}}}]})"),
             [](const auto& result) { CHECK(result.at("consumers")[0].at("consumed") == 100); });
  in_release("0.11.0", two_brokers,
             [](const auto& result) { CHECK(result.at("consumers")[0].at("consumed") == 0); });
  CHECK_THAT(remarks_in("0.10.2", two_brokers), ContainsSubstring("leaves it at 2"));
  CHECK_THAT(remarks_in("0.11.0", two_brokers), ContainsSubstring("no group has a coordinator"));
}

TEST_CASE("Before 0.11 a broker that creates the offsets topic counts only live brokers") {
  Names names;
  names.topics = {{std::string{offsets_topic_name}}};
  names.offsets_topic = TopicId{};
  MetadataImage metadata;
  metadata.brokers[BrokerId{1}].fenced = false;
  metadata.brokers[BrokerId{2}].fenced = true;
  metadata.brokers[BrokerId{3}].fenced = false;
  const auto replicas_in = [&](std::string_view release) {
    const auto request = broker::AutoTopicCreation{}.request(
        TopicId{}, names, {.coordinator = {.offsets_replication_factor = 3}},
        rules_of(release_named(release).value(), Mode::zookeeper), metadata);
    return request.value().topics.front().replication_factor;
  };
  CHECK(replicas_in("0.10.2") == 2);
  CHECK(replicas_in("0.11.0.0") == 3);
}

// --- Messages above the fetch size

// t-0 gets one such record at 5 s. u-0 has the same leader, and so the same fetchers.
constexpr std::string_view one_large_record = R"({"duration": "30s",
  "cluster": {"config": {"replica.lag.max.messages": 50}},
  "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"max.message.bytes": 5000000}},
             {"name": "u", "assignment": [[1, 2, 3]]}],
  "producers": [{"name": "small", "topic": ["t", "u"], "rate": 10},
                {"name": "big", "topic": "t", "from": "5s", "records": 1, "record_size": "2MB",
                 "config": {"max.request.size": 5000000}}]})";

TEST_CASE("Before 0.10.1 a record above replica.fetch.max.bytes stops its partition's followers") {
  for (const char* release : {"0.8.2", "0.9.0", "0.10.0"}) {
    in_release(release, one_large_record, [](const auto& result) {
      CHECK(result.at("partitions")[0].at("isr") == nlohmann::json{1});
      CHECK(result.at("partitions")[1].at("isr").size() == 3);
      CHECK(result.at("settled") == false);
      CHECK(result.at("records").at("lost") == 0);
    });
  }
  in_release("0.10.1.0", one_large_record, [](const auto& result) {
    CHECK(result.at("partitions")[0].at("isr").size() == 3);
    CHECK(result.at("settled") == true);
  });
  CHECK_THAT(remarks_in("0.10.0", one_large_record),
             ContainsSubstring("no follower of t gets past"));
  CHECK_THAT(remarks_in("0.10.1", one_large_record), !ContainsSubstring("no follower"));
}

TEST_CASE("A larger replica.fetch.max.bytes lets such a record through") {
  const std::string roomy =
      patched(one_large_record, R"({"cluster": {"config": {"replica.fetch.max.bytes": 3000000}}})");
  in_release("0.10.0", roomy, [](const auto& result) { CHECK(result.at("settled") == true); });
  CHECK_THAT(remarks_in("0.10.0", roomy), !ContainsSubstring("no follower"));
}

TEST_CASE("Before 0.10.1 a broker's own limits must allow it to replicate") {
  constexpr std::string_view narrow =
      R"({"duration": "1s", "cluster": {"config": {"replica.fetch.max.bytes": 4000}}})";
  CHECK_THAT(remarks_in("0.10.0", narrow), ContainsSubstring("refuses to start"));
  CHECK_THAT(remarks_in("0.10.1", narrow), !ContainsSubstring("refuses to start"));
}

TEST_CASE(
    "Before 0.10.1 a message above its fetch size ends a consumer, and a batch is one if "
    "compressed") {
  const auto batch_of_ten = [](std::string_view compression) {
    return fmt::format(R"({{"duration": "5s", "topics": [{{"name": "t", "assignment": [[1]]}}],
      "producers": [{{"name": "p", "topic": "t", "records": 10, "record_size": 1000,
                      "config": {{"linger.ms": 1000, "compression.type": "{}"}}}}],
      "consumers": [{{"name": "c", "topic": "t",
                      "config": {{"max.partition.fetch.bytes": 2000, "auto.offset.reset": "earliest"}}}}]}})",
                       compression);
  };
  const auto reads_all = [](const auto& result) {
    CHECK(result.at("consumers")[0].at("consumed") == 10);
  };
  in_release("0.10.0", batch_of_ten("none"), reads_all);
  in_release("0.10.1", batch_of_ten("gzip"), reads_all);
  in_release("0.10.0", batch_of_ten("gzip"), [](const auto& result) {
    CHECK(result.at("consumers")[0].at("consumed") == 0);
    CHECK(errors_of(result.at("consumers")[0], "RECORD_TOO_LARGE") == 1);
    CHECK(result.at("settled") == true);
  });
}

TEST_CASE("A leader does not wait for a follower that has left the ISR in a controlled shutdown") {
  for (const char* release : {"0.10.2", "1.1", "2.0.1"}) {
    in_release(
        release, R"({"duration": "5s", "topics": [{"name": "t", "assignment": [[1, 2]]}],
      "producers": [{"name": "p", "topic": "t", "rate": 0, "config": {"acks": "all"}}],
      "timeline": [{"at": "2s", "do": "stop", "nodes": 2}, {"at": "3s", "do": "produce", "producer": "p"}]})",
        [](const auto& result) { CHECK(result.at("partitions")[0].at("high_watermark") == 1); });
  }
}

// --- Idempotence

// Broker 2 stops at `stop_at`, and is elected without what was written after that. The producer
// writes one record at each of 2 s, 17 s, 40 s and 45 s. Before KAFKA-7415 the logs may diverge.
std::string unclean_election_after(std::string_view stop_at) {
  return fmt::format(R"({{"duration": "50s", "cluster": {{"brokers": 3}},
    "topics": [{{"name": "t", "assignment": [[1, 2]], "config": {{"unclean.leader.election.enable": true}}}}],
    "producers": [{{"name": "p", "topic": "t", "rate": 0,
                    "config": {{"enable.idempotence": true, "metadata.max.age.ms": 1000}}}}],
    "timeline": [{{"at": "2s", "do": "produce", "producer": "p"}},
                 {{"at": "{}", "do": "stop", "nodes": 2}},
                 {{"at": "17s", "do": "produce", "producer": "p"}},
                 {{"at": "18s", "do": "crash", "nodes": 1}}, {{"at": "20s", "do": "start", "nodes": 2}},
                 {{"at": "40s", "do": "produce", "producer": "p"}},
                 {{"at": "45s", "do": "produce", "producer": "p"}}],
    "expect": {{"verdict": ["permitted-loss", "violation"]}}}})",
                     stop_at);
}

auto fails_one_batch_with(const char* error) {
  return [error](const nlohmann::json& result) {
    const nlohmann::json& producer = result.at("producers")[0];
    CHECK(producer.at("failed") == 1);
    CHECK(producer.at("acked") == 3);
    CHECK(errors_of(producer, error) == 1);
    CHECK(result.at("settled") == true);
  };
}

void fails_nothing(const nlohmann::json& result) {
  CHECK(result.at("producers")[0].at("failed") == 0);
  CHECK(result.at("producers")[0].at("acked") == 4);
}

TEST_CASE("Before 2.5 a gap fails one batch, and the producer goes on under a new id") {
  for (const char* release : {"0.11.0", "1.0", "2.4"})
    in_release(release, unclean_election_after("5s"),
               fails_one_batch_with("OUT_OF_ORDER_SEQUENCE_NUMBER"));
  in_release("2.5.0", unclean_election_after("5s"), fails_nothing);
}

TEST_CASE("Before 2.5 a leader refuses a producer of which it has nothing") {
  in_release("0.11.0", unclean_election_after("1s"),
             fails_one_batch_with("OUT_OF_ORDER_SEQUENCE_NUMBER"));
  for (const char* release : {"1.0", "2.4"})
    in_release(release, unclean_election_after("1s"), fails_one_batch_with("UNKNOWN_PRODUCER_ID"));
  in_release("2.5.0", unclean_election_after("1s"), fails_nothing);
}

TEST_CASE("Before 2.4 retention takes a producer's state, which from 1.0 costs it only a retry") {
  constexpr std::string_view idle_producer = R"({"duration": "60s",
    "cluster": {"config": {"log.retention.check.interval.ms": 1000}},
    "topics": [{"name": "t", "assignment": [[1]], "config": {"retention.ms": 5000}}],
    "producers": [{"name": "p", "topic": "t", "rate": 0, "config": {"enable.idempotence": true}}],
    "timeline": [{"at": "1s", "do": "produce", "producer": "p"}, {"at": "2s", "do": "produce", "producer": "p"},
                 {"at": "50s", "do": "produce", "producer": "p"}, {"at": "51s", "do": "produce", "producer": "p"}]})";
  in_release("0.11.0", idle_producer, fails_one_batch_with("OUT_OF_ORDER_SEQUENCE_NUMBER"));
  for (const auto& [release, refusals] : {std::pair{"1.0", 1}, {"2.3", 1}, {"2.4.0", 0}}) {
    in_release(release, idle_producer, [expected = refusals](const auto& result) {
      fails_nothing(result);
      CHECK(errors_of(result.at("producers")[0], "UNKNOWN_PRODUCER_ID") == expected);
      CHECK(result.at("verdict") == "no-loss");
    });
  }
}

TEST_CASE("Before 2.5 a batch that is written and times out leaves its sequence to the next") {
  // The follower holds up the first record beyond its delivery timeout, which ends in its first
  // attempt because it has waited for a connection.
  constexpr std::string_view late_answer = R"({"duration": "30s",
    "topics": [{"name": "t", "assignment": [[1, 2]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 0,
                   "config": {"enable.idempotence": true, "linger.ms": 1000, "request.timeout.ms": 2000,
                              "delivery.timeout.ms": 3000}}],
    "timeline": [{"at": "1s", "do": "produce", "producer": "p"},
                 {"at": "5s", "do": "pause", "nodes": 2, "for": "5s"},
                 {"at": "5s", "do": "produce", "producer": "p"},
                 {"at": "15s", "do": "produce", "producer": "p"}]})";
  for (const auto& [release, lost] : {std::pair{"2.1", 1}, {"2.4", 1}, {"2.5.0", 0}}) {
    const auto result = json_result(
        cluster::run(parse(patched(late_answer, fmt::format(R"({{"kafka": "{}"}})", release)))));
    INFO(release);
    CHECK(result.at("records").at("failed_but_written") == 1);
    CHECK(result.at("records").at("lost") == lost);
  }
}

// --- The message format

constexpr std::string_view old_format =
    R"({"cluster": {"config": {"log.message.format.version": "0.10.2-IV0"}}})";

// Both followers have the record when the leader dies, and neither knows that it is committed.
// Broker 2 takes over, and dies too, before broker 3 has heard from it.
constexpr std::string_view two_failovers = R"({"duration": "30s",
  "cluster": {"brokers": 4, "mode": "zookeeper", "active_controller": 4,
              "config": {"zookeeper.session.timeout.ms": 6000}},
  "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
  "producers": [{"name": "p", "topic": "t", "rate": 0, "config": {"acks": "all", "enable.idempotence": false}}],
  "timeline": [{"at": "5s", "do": "produce", "producer": "p"},
               {"at": "5.2s", "do": "crash", "nodes": 1}, {"do": "cut", "from": 2, "to": 3},
               {"when": {"partition": "t-0", "leader": 2}, "after": "1s", "do": "crash", "nodes": 2}],
  "expect": {"verdict": ["no-loss", "violation"]}})";

auto loses(int records) {
  return [records](const nlohmann::json& result) {
    CHECK(result.at("records").at("lost") == records);
  };
}

TEST_CASE("A message format below 0.11 undoes KIP-101") {
  for (const char* release : {"2.1.1", "2.3", "2.8"}) {
    in_release(release, two_failovers, loses(0));
    in_release(release, patched(two_failovers, old_format), loses(1));
  }
  in_release("2.8",
             patched(two_failovers,
                     R"({"cluster": {"config": {"log.message.format.version": "0.11.0"}}})"),
             loses(0));
  CHECK_THAT(remarks_in("2.8", patched(two_failovers, old_format)),
             ContainsSubstring("undoes KIP-101"));
}

TEST_CASE("A topic's own message format beats the brokers'") {
  auto scenario = nlohmann::json::parse(two_failovers);
  scenario["topics"][0]["config"]["message.format.version"] = "0.9.0.1";
  in_release("2.8", scenario.dump(), loses(1));
  scenario["topics"][0]["config"]["message.format.version"] = "2.8";
  in_release("2.8", patched(scenario.dump(), old_format), loses(0));
}

TEST_CASE("From 3.0 the message format counts only under an older protocol") {
  const std::string asked = patched(two_failovers, old_format);
  in_release("3.0.0", asked, loses(0));
  CHECK_THAT(remarks_in("3.0.0", asked), ContainsSubstring("unless inter.broker.protocol.version"));
  in_release("3.9",
             patched(asked, R"({"cluster": {"config": {"inter.broker.protocol.version": "2.8"}}})"),
             loses(1));
  in_release("3.9",
             patched(asked, R"({"cluster": {"config": {"inter.broker.protocol.version": "3.0"}}})"),
             loses(0));
}

TEST_CASE(
    "Before 2.1.1 a follower with the old format truncates only once its leader has answered") {
  auto reachable = nlohmann::json::parse(patched(two_failovers, old_format));
  reachable["timeline"].erase(3);
  reachable["timeline"].erase(2);
  for (const char* release : {"0.11.0", "2.1.0"}) {
    in_release(release, patched(two_failovers, old_format), loses(0));
    in_release(release, reachable.dump(),
               [](const auto& result) { CHECK(finds(result, "incomplete-replica")); });
  }
}

TEST_CASE(
    "In 2.0.1 and 2.1.0 a leader's own epochs make a follower with the old format cut far back") {
  // Broker 1 leads, then broker 2, then broker 1 again. Nothing is written near a change.
  const std::string back_and_forth = patched(R"({"duration": "30s",
    "topics": [{"name": "t", "assignment": [[1, 2]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 10, "from": "10s", "until": "15s", "config": {"acks": "all"}}],
    "timeline": [{"at": "1s", "do": "produce", "producer": "p"},
                 {"at": "2s", "do": "stop", "nodes": 1, "for": "2s"}, {"at": "20s", "do": "elect", "type": "preferred"}],
    "expect": {"verdict": ["no-loss", "violation"]}})",
                                             old_format);
  for (const auto& [release, cuts] :
       {std::pair{"2.0.0", false}, {"2.0.1", true}, {"2.1.0", true}, {"2.1.1", false}}) {
    in_release(release, back_and_forth, [expected = cuts](const auto& result) {
      CHECK(finds(result, "incomplete-replica") == expected);
    });
  }
}

TEST_CASE("A log with the old format refuses idempotent writes") {
  const std::string idempotent = patched(R"({"duration": "2s", "topics": [{"name": "t"}],
    "producers": [{"name": "p", "topic": "t", "rate": 10, "config": {"enable.idempotence": true}}]})",
                                         old_format);
  for (const char* release : {"0.11.0", "2.4", "2.8"}) {
    in_release(release, idempotent, [](const auto& result) {
      CHECK(result.at("records").at("failed") == 20);
      CHECK(errors_of(result.at("producers")[0], "UNSUPPORTED_FOR_MESSAGE_FORMAT") > 0);
      CHECK(result.at("settled") == true);
    });
  }
  in_release("3.0", idempotent,
             [](const auto& result) { CHECK(result.at("records").at("acked") == 20); });
  CHECK_THAT(remarks_in("2.8", idempotent), ContainsSubstring("t refuses its records"));
}

TEST_CASE("A consumer of the old format has no epoch by which to detect truncation") {
  // It has read 50 records that the next leader lacks, and is paused until that one has more.
  constexpr std::string_view overtaken = R"({"duration": "45s",
    "topics": [{"name": "t", "assignment": [[1, 2]], "config": {"unclean.leader.election.enable": true}}],
    "producers": [{"name": "first", "topic": "t", "rate": 10, "from": "5s", "records": 50},
                  {"name": "second", "topic": "t", "rate": 10, "from": "25s", "records": 80}],
    "consumers": [{"name": "c", "topic": "t", "config": {"auto.offset.reset": "earliest"}}],
    "timeline": [{"at": "2s", "do": "stop", "nodes": 2}, {"at": "12s", "do": "pause", "nodes": "c", "for": "25s"},
                 {"at": "13s", "do": "crash", "nodes": 1}, {"at": "18s", "do": "start", "nodes": 2}]})";
  const auto consumes = [](int records) {
    return [records](const auto& result) {
      CHECK(result.at("consumers")[0].at("consumed") == records);
    };
  };
  in_release("2.8", overtaken, consumes(50 + 80));
  // The old leader comes back, keeps all below its high watermark, and so differs for good.
  in_release(
      "2.8",
      patched(
          patched(overtaken, old_format),
          R"({"expect": {"findings": ["acked-loss", "committed-loss", "divergence", "incomplete-replica"], "verdict": "violation"}})"),
      consumes(50 + 30));
}

TEST_CASE("A message format must name a release") {
  CHECK_THAT(
      remarks_in(
          "2.8",
          R"({"duration": "1s", "cluster": {"config": {"log.message.format.version": "v1"}}})"),
      ContainsSubstring("must name a release"));
}

}  // namespace
}  // namespace highwater::test
