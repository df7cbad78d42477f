// What the habits of libraries other than Java's come to. tools/clients holds them against the
// real ones.
#include "present/report/summary.hpp"
#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

// Of a producer of 10 records a second.
audit::RecordCounts sent_with(std::string_view library, std::string_view config,
                              std::string_view timeline, std::string_view more = "") {
  return play(timeline, fmt::format(R"({{"duration": "60s", {}
      "producers": [{{"name": "p", "topic": "orders", "rate": 10, "library": "{}", "config": {{{}}}}}]}})",
                                    more, library, config))
      .records;
}

constexpr std::string_view one_replica = R"("topics": [{"name": "orders", "assignment": [[1]]}],)";

TEST_CASE("A library that dials for each attempt uses up its retries on a dead leader") {
  constexpr std::string_view crash = R"({"at": "5s", "do": "crash", "nodes": 1, "for": "30s"})";
  // The broker is fenced 7 to 10 s after it dies.
  const std::int64_t failed = sent_with("sarama", "", crash).failed;
  CHECK((failed > 60 && failed < 105));
  CHECK(sent_with("sarama", R"("Producer.Retry.Max": 200)", crash).failed == 0);
  CHECK(sent_with("librdkafka", R"("retries": 3)", crash).failed == 0);
  CHECK(sent_with("java", R"("retries": 3)", crash).failed == 0);
}

TEST_CASE("Without a leader, each library gives up in its own way") {
  constexpr std::string_view stop = R"({"at": "5s", "do": "stop", "nodes": 1, "for": "30s"})";
  const auto failed = [&](std::string_view library) {
    return sent_with(library, "", stop, one_replica).failed;
  };
  const auto is_about = [](std::int64_t count, std::int64_t least) {
    return count >= least && count < least * 3 / 2;
  };
  CHECK(failed("librdkafka") == 0);
  CHECK(failed("franz-go") == 0);
  CHECK(failed("kafka-python") == 0);
  CHECK(is_about(failed("sarama"), 300));    // all, until its breaker closes
  CHECK(is_about(failed("kafkajs"), 190));   // all but those of the last 9 s
  CHECK(is_about(failed("kafka-go"), 270));  // all, until it next happens to refresh
}

TEST_CASE("A broker that lacks an idempotent producer's records ends librdkafka, and no other") {
  // The unclean leader has the first of them only.
  constexpr std::string_view gap = R"(
      {"at": "3s", "do": "stop", "nodes": 2, "for": "10s"},
      {"at": "8s", "do": "stop", "nodes": 1, "for": "40s"})";
  constexpr std::string_view unclean = R"("topics": [{"name": "orders", "assignment": [[1, 2]],
      "config": {"unclean.leader.election.enable": true}}],)";
  CHECK(sent_with("librdkafka", R"("enable.idempotence": true)", gap, unclean).sent < 300);
  const audit::RecordCounts python = sent_with("kafka-python", "", gap, unclean);
  CHECK((python.sent == 600 && python.failed > 0));
  const audit::RecordCounts franz = sent_with("franz-go", "", gap, unclean);
  CHECK((franz.sent == 600 && franz.failed == 0));
}

constexpr std::string_view no_followers =
    R"({"at": "5s", "do": "crash", "nodes": [2, 3], "for": "25s"})";

TEST_CASE("The gap that its own expired batch leaves does not end librdkafka") {
  const audit::RecordCounts records = sent_with(
      "librdkafka", R"("enable.idempotence": true, "message.timeout.ms": 5000)", no_followers);
  CHECK((records.sent == 600 && records.failed > 0));
}

TEST_CASE("A request that kafkajs has given up leaves room for another") {
  const cluster::Result result = play(
      R"({"at": "10s", "do": "crash", "nodes": 3, "for": "30s"},
         {"at": "11s", "do": "power_off", "nodes": 1, "for": "20s"})",
      R"({"duration": "60s", "producers": [{"name": "p", "topic": "orders", "rate": 10,
          "library": "kafkajs", "config": {"maxInFlightRequests": 1}}]})");
  CHECK(result.settled);
}

TEST_CASE("franz-go lets no time limit end a batch that may have been written") {
  CHECK(sent_with("franz-go", R"("RecordDeliveryTimeout": "5s")", no_followers).duplicated == 0);
  constexpr std::string_view pause = R"({"at": "5s", "do": "pause", "nodes": [2, 3], "for": "5s"})";
  CHECK(sent_with("franz-go", R"("RecordDeliveryTimeout": "2s")", pause).failed_but_written == 0);
  CHECK(sent_with("librdkafka", R"("message.timeout.ms": 2000)", pause).failed_but_written > 0);
}

TEST_CASE("Beyond the end of a truncated log, kafka-go waits and skips what is written there") {
  const auto read_with = [](std::string_view library, std::string_view config) {
    return play(R"({"at": "3s", "do": "stop", "nodes": 2, "for": "22s"},
                   {"at": "23s", "do": "stop", "nodes": 1, "for": "35s"})",
                fmt::format(R"({{"duration": "60s",
        "topics": [{{"name": "orders", "assignment": [[1, 2]], "config": {{"unclean.leader.election.enable": true}}}}],
        "consumers": [{{"name": "c", "topic": "orders", "library": "{}", "config": {{{}}}}}]}})",
                            library, config))
        .records;
  };
  const audit::RecordCounts waiting = read_with("kafka-go", "");
  CHECK(waiting.lost > 150);
  CHECK(waiting.skipped == waiting.consumed_then_lost);
  CHECK(waiting.reprocessed == 0);
  const audit::RecordCounts rewinding = read_with("kafkajs", R"("fromBeginning": true)");
  CHECK((rewinding.skipped == 0 && rewinding.reprocessed > 0));
  const audit::RecordCounts validating = read_with("franz-go", "");
  CHECK((validating.skipped == 0 && validating.reprocessed == 0));
}

TEST_CASE("librdkafka and kafkajs read only committed records unless told otherwise") {
  const auto [library, config, sees_aborted] = GENERATE(table<std::string, std::string, bool>({
      {"librdkafka", "", false},
      {"librdkafka", R"("isolation.level": "read_uncommitted")", true},
      {"kafkajs", "", false},
      {"sarama", "", true},
      {"franz-go", R"j("FetchIsolationLevel": "kgo.ReadCommitted()")j", false},
  }));
  const cluster::Result result = play("", fmt::format(R"({{"duration": "10s",
      "producers": [{{"name": "p", "topic": "orders", "rate": 10, "config": {{"transactional.id": "t"}},
                     "transaction": {{"records": 5, "abort_every": 2}}}}],
      "consumers": [{{"name": "c", "topic": "orders", "library": "{}", "config": {{{}}}}}]}})",
                                                      library, config));
  CHECK((result.records.aborted_read > 0) == sees_aborted);
}

constexpr std::string_view deleted_for_45s = R"(
    {"at": "5s", "do": "delete_topic", "topic": "orders"},
    {"at": "50s", "do": "create_topic", "topic": {"name": "orders", "assignment": [[1, 2, 3]]}})";
constexpr std::string_view no_creation =
    R"("cluster": {"config": {"auto.create.topics.enable": false}},)";

TEST_CASE("Each library gives up a missing topic in its own time") {
  const auto [library, least, most] = GENERATE(table<std::string, int, int>({
      {"kafka-python", 0, 0},
      {"kafkajs", 330, 380},     // all but those of the last 9 s
      {"librdkafka", 290, 310},  // all that wait after 30 s
      {"franz-go", 510, 550},    // and those for the new topic too
  }));
  const std::int64_t failed = sent_with(library, "", deleted_for_45s, no_creation).failed;
  CHECK((failed >= least && failed <= most));
}

TEST_CASE("A batch of franz-go's that is in doubt when its topic goes is no stall") {
  const std::string then =
      GENERATE("", R"(, {"at": "20s", "do": "create_topic", "topic": {"name": "orders"}})");
  const cluster::Result result = play(
      R"({"at": "3s", "do": "delay", "from": 1, "to": "p", "by": "10s", "for": "5s"},
         {"at": "5s", "do": "delete_topic", "topic": "orders"},
         {"at": "5.5s", "do": "reset", "from": 1, "to": "p"})" +
          then,
      fmt::format(
          R"({{{} "producers": [{{"name": "p", "topic": "orders", "rate": 10, "library": "franz-go"}}]}})",
          no_creation));
  CHECK(result.settled);
  CHECK((result.records.acked + result.records.failed == result.records.sent) == !then.empty());
}

TEST_CASE("franz-go and kafka-go create no topic unless they are told to") {
  const std::string library = GENERATE("franz-go", "kafka-go");
  constexpr std::string_view no_topics = R"("topics": [],)";
  CHECK(sent_with(library, "", "", no_topics).acked == 0);
  CHECK(sent_with(library, R"("AllowAutoTopicCreation": true)", "", no_topics).acked > 500);
}

// Whether the consumer's process has met an error that ends it.
bool ends(std::string_view timeline, std::string_view consumer, std::string_view more = "") {
  const cluster::Result result = play(timeline, fmt::format(R"({{"duration": "60s", {}
      "consumers": [{{"name": "c", "topic": "orders", {}}}]}})",
                                                            more, consumer));
  return std::ranges::any_of(result.happenings, [](const cluster::Happening& each) {
    const auto* ended = audit::fact_in<ProcessEnded>(each.moment);
    return ended != nullptr && ended->reason == ExitReason::client_error;
  });
}

TEST_CASE("From 1.22, franz-go does not read a topic that was created again") {
  CHECK(ends(deleted_for_45s, R"("library": "franz-go")", no_creation));
  CHECK(!ends(deleted_for_45s, R"("library": "franz-go", "version": "1.21")", no_creation));
}

TEST_CASE("Only in a group does sarama recover from an offset out of range") {
  constexpr std::string_view overtaken = R"(
      {"at": "10s", "do": "pause", "nodes": "c", "for": "5s"},
      {"at": "14s", "do": "delete_records", "partition": "orders-0"})";
  CHECK(ends(overtaken, R"("library": "sarama")"));
  CHECK(!ends(overtaken, R"("library": "sarama", "config": {"group.id": "g"})"));
}

TEST_CASE("kafka-go's ReadMessage drops a record whose commit was stored and not answered") {
  const auto read_with = [](std::string_view commit) {
    return play(R"({"at": "10s", "do": "delay", "from": 2, "to": "c", "by": "1s", "for": "1s"},
                   {"at": "10.9s", "do": "reset", "from": 2, "to": "c"})",
                fmt::format(R"({{"topics": [{{"name": "orders", "assignment": [[1]]}},
                                           {{"name": "__consumer_offsets", "assignment": [[2]]}}],
        "consumers": [{{"name": "c", "topic": "orders", "library": "kafka-go", {}
                       "config": {{"GroupID": "g"}}}}]}})",
                            commit))
        .records;
  };
  CHECK(read_with("").skipped == 1);
  CHECK(read_with(R"("commit": "after-processing",)").skipped == 0);
}

TEST_CASE("kafkajs sends a retry without a key to another partition") {
  // One record has been replicated by the crash, though its leader has not heard so.
  const auto sent = [](std::string_view keys) {
    return play(R"({"at": "5s", "do": "delay", "from": [2, 3], "to": 1, "by": "10s", "for": "3s"},
                   {"at": "6.9s", "do": "crash", "nodes": 1, "for": "20s"})",
                fmt::format(R"({{
        "cluster": {{"config": {{"broker.session.timeout.ms": 18000}}}},
        "topics": [{{"name": "orders", "assignment": [[1, 2, 3], [2, 3, 1], [3, 2, 1]]}}],
        "producers": [{{"name": "p", "topic": "orders", "rate": 10, {} "library": "kafkajs"}}]}})",
                            keys))
        .records;
  };
  const audit::RecordCounts keyed = sent(R"("keys": 100,)");
  const audit::RecordCounts unkeyed = sent("");
  CHECK(keyed.failed > 15);
  CHECK(unkeyed.failed < 5);
  CHECK(unkeyed.acked + unkeyed.failed == unkeyed.sent);
  CHECK((unkeyed.lost == 0 && unkeyed.duplicated > 0));
}

TEST_CASE("The parts of a split batch of kafkajs's keep the partition that they were given") {
  const cluster::Result result = play(
      R"({"at": "5s", "do": "produce", "producer": "p", "count": 100},
         {"at": "5.005s", "do": "crash", "nodes": 1, "for": "20s"},
         {"at": "30s", "expect": {"partition": "orders-1", "high_watermark": 0}})",
      R"({"topics": [{"name": "orders", "assignment": [[1, 2, 3], [2, 3, 1]], "config": {"max.message.bytes": 2000}}],
          "producers": [{"name": "p", "topic": "orders", "partition": 0, "rate": 1, "record_size": 100,
                         "library": "kafkajs", "config": {"retry.retries": 10}}]})");
  CHECK(result.records.acked == 130);
}

TEST_CASE("The verdict names a client whose password is wrong") {
  const cluster::Result result = play("", R"({"cluster": {"sasl": "SCRAM-SHA-256"},
      "producers": [{"name": "good", "topic": "orders", "rate": 10},
                    {"name": "bad", "topic": "orders", "wrong_password": true}]})");
  CHECK(result.records.acked == 300);
  CHECK(report::verdict_summary(result).find("Authentication failed for bad.") !=
        std::string::npos);
}

}  // namespace
}  // namespace highwater::test
