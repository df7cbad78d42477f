#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

constexpr std::string_view two_topics = R"("topics": [
  {"name": "orders", "assignment": [[1, 2]]}, {"name": "invoices", "assignment": [[2, 1]]},
  {"name": "__consumer_offsets", "assignment": [[2, 1]]},
  {"name": "__transaction_state", "assignment": [[3, 2, 1]]}])";

cluster::Result play_two_topics(std::string_view rest) {
  return expect_ok(fmt::format(R"({{"duration": "40s", {}, {}}})", two_topics, rest));
}

TEST_CASE("Each past bug of transactions is named by its fix, and cured by it") {
  const auto check = [](const std::string& name, scenario::Overrides broken, FindingKind kind,
                        Fix fix) {
    INFO(name);
    const cluster::Result result = cluster::run(valid(scenario::load(name, broken)));
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0].kind == kind);
    CHECK(result.known_bugs.at(0).value().fix == fix);
    broken.without.clear();
    broken.with = {std::string{name_of(fix)}};
    CHECK(cluster::run(valid(scenario::load(name, broken))).verdict == Verdict::no_loss);
  };
  check("hanging-transaction", {}, FindingKind::hanging_transaction, Fix::kip_890);
  check("delayed-end-txn", {}, FindingKind::aborted_read, Fix::kip_890_2);
  check("zombie-processor", {.kafka = "2.4"}, FindingKind::duplicate, Fix::kip_447);
}

TEST_CASE("An open transaction holds back the records of other producers until it times out") {
  play_two_topics(R"(
    "producers": [{"name": "slow", "topic": "orders", "rate": 1, "transaction": {"records": 100},
                   "config": {"transactional.id": "slow", "transaction.timeout.ms": 15000}},
                  {"name": "quick", "topic": "orders", "from": "1s", "rate": 10, "records": 50}],
    "consumers": [{"name": "c", "topic": "orders",
                   "config": {"isolation.level": "read_committed", "auto.offset.reset": "earliest"}}],
    "timeline": [{"at": "2500ms", "do": "crash", "nodes": "slow", "for": "35s"},
                 {"at": "14s", "expect": {"partition": "orders-0", "high_watermark": 53, "last_stable_offset": 0}},
                 {"expect": {"consumer": "c", "consumed": 0}},
                 {"at": "26s", "expect": {"partition": "orders-0", "last_stable_offset": 54}},
                 {"expect": {"consumer": "c", "consumed": 50}}],
    "expect": {"verdict": "no-loss", "aborted": 3, "aborted_read": 0})");
}

TEST_CASE("A commit is acknowledged before it can be read, and outlives its coordinator") {
  play_two_topics(R"(
    "producers": [{"name": "p", "topic": "orders", "from": "1s", "rate": 10, "records": 10,
                   "config": {"transactional.id": "p"}}],
    "timeline": [{"at": "1s", "do": "delay", "from": 3, "to": 1, "requests": "WriteTxnMarkers", "by": "1h"},
                 {"at": "5s", "expect": {"producer": "p", "acked": 10}},
                 {"expect": {"partition": "orders-0", "last_stable_offset": 0}},
                 {"do": "power_off", "nodes": 3},
                 {"at": "20s", "expect": {"partition": "orders-0", "last_stable_offset": 11}}],
    "expect": {"verdict": "no-loss"})");
}

TEST_CASE("A commit without an answer counts as failed, and may have happened") {
  play_two_topics(R"(
    "producers": [{"name": "p", "topic": "orders", "from": "1s", "rate": 10, "records": 10,
                   "config": {"transactional.id": "p"}}],
    "timeline": [{"when": {"sent": "EndTxn", "from": "p"}, "do": "crash", "nodes": "p", "for": "5s"}],
    "expect": {"verdict": "no-loss", "acked": 0, "aborted": 0, "failed": 10, "failed_but_written": 10})");
}

TEST_CASE("A processor's crash makes duplicates only without transactions") {
  const auto crash_with = [](std::string_view config) {
    return play_two_topics(fmt::format(R"(
      "producers": [{{"name": "p", "topic": "orders", "rate": 0}}],
      "processors": [{{"name": "b", "input": "orders", "output": "invoices", "processing_time": "100ms",
                       "config": {{"session.timeout.ms": 6000, {}}}}}],
      "timeline": [{{"at": "10s", "do": "produce", "producer": "p", "count": 10}},
                   {{"at": "10580ms", "do": "crash", "nodes": "b", "for": "1s"}}],
      "expect": {{"verdict": "no-loss", "processed": 10, "processor_missing": 0}})",
                                       config));
  };
  CHECK(crash_with("").processor_totals().duplicated == 5);
  const cluster::Result once = crash_with(R"("transactional.id": "b")");
  CHECK(once.processor_totals().duplicated == 0);
  CHECK(json_result(once)["processors"][0]["output"]["aborted"] == 5);
}

TEST_CASE("A second producer with the same transactional id fences the first") {
  const cluster::Result result = play_two_topics(R"(
    "producers": [{"name": "old", "topic": "orders", "rate": 1, "records": 8, "config": {"transactional.id": "x"}},
                  {"name": "new", "topic": "orders", "from": "3500ms", "records": 2, "config": {"transactional.id": "x"}}],
    "timeline": [{"at": "0s", "do": "crash", "nodes": "new", "for": "3400ms"}],
    "expect": {"verdict": "no-loss"})");
  const auto producers = json_result(result)["producers"];
  CHECK(producers[0]["aborted"] == 5);
  CHECK(producers[0]["errors"].contains("PRODUCER_FENCED"));
  CHECK(producers[1]["acked"] == 2);
}

TEST_CASE("Compaction leaves each key's last value, and a tombstone only for its time") {
  const auto read_late = [](int delete_retention) {
    return expect_ok(fmt::format(R"({{
      "duration": "60s", "cluster": {{"config": {{"log.cleaner.backoff.ms": 1000}}}},
      "topics": [{{"name": "t", "replication_factor": 3, "config": {{"cleanup.policy": "compact",
                   "segment.ms": 2000, "min.cleanable.dirty.ratio": 0.01, "delete.retention.ms": {}}}}}],
      "producers": [{{"name": "p", "topic": "t", "rate": 10, "records": 50, "keys": 1, "tombstone_every": 50}},
                    {{"name": "q", "topic": "t", "rate": 1, "records": 40}}],
      "consumers": [{{"name": "c", "topic": "t", "from": "50s", "config": {{"auto.offset.reset": "earliest"}}}}],
      "expect": {{"verdict": "no-loss", "skipped": 0}}}})",
                                 delete_retention))
        .records;
  };
  const audit::RecordCounts kept = read_late(3'600'000);
  CHECK(kept.consumed == 41);
  CHECK(kept.compacted == 49);
  const audit::RecordCounts gone = read_late(5000);
  CHECK(gone.consumed == 40);
  CHECK(gone.compacted == 50);
}

TEST_CASE("A replica that has missed a transaction's marker disagrees about its records") {
  const auto with = [](std::vector<std::string> fixes) {
    return cluster::run(parse(R"({
      "duration": "70s", "cluster": {"config": {"log.cleaner.backoff.ms": 1000}},
      "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"cleanup.policy": "compact",
                  "segment.ms": 2000, "min.cleanable.dirty.ratio": 0.01, "delete.retention.ms": 2000}},
                 {"name": "__transaction_state", "assignment": [[1, 2]]}],
      "producers": [{"name": "p", "topic": "t", "rate": 0.2, "records": 4, "keys": 1000,
                     "transaction": {"records": 4, "abort_every": 1}, "config": {"transactional.id": "p"}},
                    {"name": "q", "topic": "t", "rate": 2}],
      "timeline": [{"at": "7s", "do": "stop", "nodes": 3, "for": "50s"}]})",
                              {.with = std::move(fixes)}));
  };
  const cluster::Result result = with({});
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings[0].kind == FindingKind::hanging_transaction);
  CHECK(result.findings[0].broker == BrokerId{3});
  CHECK(with({"deleted-key-returns"}).verdict == Verdict::no_loss);
}

TEST_CASE("A replica that has missed an abort lets the next commit end that transaction") {
  const cluster::Result result = cluster::run(parse(R"({
    "duration": "70s", "cluster": {"config": {"log.cleaner.backoff.ms": 1000}},
    "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"cleanup.policy": "compact",
                "segment.ms": 2000, "min.cleanable.dirty.ratio": 0.01, "delete.retention.ms": 2000}},
               {"name": "__transaction_state", "assignment": [[1, 2]]}],
    "producers": [{"name": "p", "topic": "t", "from": "5s", "rate": 0.5, "transaction": {"records": 3},
                   "config": {"transactional.id": "p", "transaction.timeout.ms": 8000}},
                  {"name": "q", "topic": "t", "rate": 2}],
    "timeline": [{"at": "7500ms", "do": "stop", "nodes": 3, "for": "45s"},
                 {"at": "8s", "do": "crash", "nodes": "p", "for": "54s"}]})"));
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings[0].kind == FindingKind::aborted_read);
  CHECK(result.findings[0].broker == BrokerId{3});
}

TEST_CASE("A producer whose epochs run out goes on under a new id") {
  const cluster::Result result = expect_ok(R"({"duration": "20m",
    "cluster": {"brokers": 1, "controllers": 1, "config": {"transaction.state.log.replication.factor": 1,
                "transaction.state.log.min.isr": 1, "transaction.state.log.num.partitions": 1}},
    "topics": [{"name": "t", "replication_factor": 1}],
    "producers": [{"name": "p", "topic": "t", "rate": 30, "records": 33000, "transaction": {"records": 1},
                   "config": {"transactional.id": "p"}}]})");
  CHECK(result.records.acked == 33000);
  CHECK_FALSE(
      json_result(result)["producers"][0]["errors"].contains("INVALID_PRODUCER_ID_MAPPING"));
}

TEST_CASE("A processor whose every transaction times out is no stall of the cluster's") {
  const cluster::Result result = play_two_topics(R"(
    "cluster": {"config": {"transaction.abort.timed.out.transaction.cleanup.interval.ms": 500}},
    "producers": [{"name": "p", "topic": "orders", "rate": 1000, "records": 100}],
    "processors": [{"name": "b", "input": "orders", "output": "invoices", "from": "1s", "processing_time": "100ms",
                    "config": {"transactional.id": "b", "transaction.timeout.ms": 2000}}],
    "expect": {"verdict": "no-loss", "processed": 0})");
  CHECK(result.status.processors.at(0).consumer.lag > 0);
}

TEST_CASE("An abort waits for the markers of the transaction before") {
  const cluster::Result result = play_two_topics(R"(
    "producers": [{"name": "p", "topic": "orders", "from": "1s", "rate": 1, "records": 2, "transaction": {"records": 1},
                   "config": {"transactional.id": "p", "request.timeout.ms": 2000, "delivery.timeout.ms": 3000}}],
    "timeline": [{"at": "0s", "do": "delay", "from": 3, "to": 1, "requests": "WriteTxnMarkers", "by": "15s", "for": "10s"}],
    "expect": {"verdict": "no-loss", "acked": 1, "aborted": 1})");
  CHECK_FALSE(json_result(result)["producers"][0]["errors"].contains("PRODUCER_FENCED"));
}

TEST_CASE("A producer whose id has expired starts afresh before 4.0, and exits from then on") {
  const auto play_on = [](std::string_view release, std::string_view state) {
    play_two_topics(fmt::format(R"("kafka": "{}",
      "cluster": {{"config": {{"transactional.id.expiration.ms": 5000,
                   "transaction.remove.expired.transaction.cleanup.interval.ms": 1000}}}},
      "producers": [{{"name": "p", "topic": "orders", "rate": 0, "transaction": {{"records": 1}},
                     "config": {{"transactional.id": "p"}}}}],
      "timeline": [{{"at": "20s", "do": "produce", "producer": "p", "count": 1}},
                   {{"at": "20500ms", "expect": {{"node": "p", "state": "{}"}}}}],
      "expect": {{"verdict": "no-loss", "aborted": 1}})",
                                release, state));
  };
  play_on("3.9", "running");
  play_on("4.4", "down");
}

TEST_CASE("What transactions and processors cannot be is refused with its place") {
  const auto error_of = [](std::string_view rest) {
    const scenario::Reading reading =
        scenario::read(fmt::format("{{{}, {}}}", two_topics, rest), "t.json");
    REQUIRE_FALSE(reading.scenario.has_value());
    return to_text(*first_error(reading.diagnostics));
  };
  CHECK_THAT(error_of(R"("producers": [{"name": "p", "topic": "orders", "transaction": {}}])"),
             ContainsSubstring("needs a transactional.id"));
  CHECK_THAT(error_of(R"("producers": [{"name": "p", "topic": "orders", "tombstone_every": 2}])"),
             ContainsSubstring(R"(needs "keys")"));
  CHECK_THAT(error_of(R"("processors": [{"name": "b", "input": "orders", "output": "orders"}])"),
             ContainsSubstring("/processors/0/output") && ContainsSubstring("its own input"));
}

}  // namespace
}  // namespace highwater::test
