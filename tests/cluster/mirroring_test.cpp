// What MirrorMaker does to records, and what the audit makes of it.
#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

// `small` as the cluster east, mirrored to west, with a group that reads along. The mirror syncs
// that group's offsets every two seconds.
scenario::Scenario mirrored(std::string_view timeline, std::vector<std::string> set = {}) {
  auto json = nlohmann::json::parse(R"({
    "duration": "40s",
    "clusters": [{"name": "east"}, {"name": "west"}],
    "links": [{"between": ["east", "west"], "latency": "40ms"}],
    "topics": [{"name": "east/orders", "assignment": [[1, 2, 3]]},
               {"name": "west/orders", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "orders", "rate": 10}],
    "consumers": [{"name": "c", "topic": "orders", "config": {"group.id": "g",
                   "auto.offset.reset": "earliest", "auto.commit.interval.ms": 1000}}],
    "mirrors": [{"name": "mm2", "from": "east", "to": "west", "config": {
      "offset.flush.interval.ms": 10000, "refresh.groups.interval.seconds": 2,
      "emit.checkpoints.interval.seconds": 2,
      "sync.group.offsets.enabled": true, "sync.group.offsets.interval.seconds": 2}}]})");
  json["timeline"] = nlohmann::json::parse(fmt::format("[{}]", timeline));
  return parse(json.dump(), {.set = std::move(set)});
}

cluster::Result played(const scenario::Scenario& scenario) {
  cluster::Result result = cluster::Simulation{scenario}.finish();
  CHECK(result.settled);
  return result;
}

bool has_one_of_kind(const cluster::Result& result, FindingKind kind) {
  return std::ranges::count(result.findings, kind, &audit::Finding::kind) > 0;
}

constexpr std::string_view cut_then_fail_over = R"json(
    {"at": "20s", "do": "cut", "from": "cluster(east)", "to": "cluster(west)"},
    {"at": "25s", "do": "stop", "nodes": "p"},
    {"at": "28s", "do": "fail_over", "nodes": ["p", "c"], "to": "west"})json";

TEST_CASE("A killed mirror copies again what came after its last offset flush") {
  const auto duplicates_after = [](std::string_view action) {
    const std::string step =
        fmt::format(R"({{"at": "17s", "do": "{}", "nodes": "mm2", "for": "1s"}})", action);
    const cluster::CrossingTotals totals = played(mirrored(step)).crossing_totals();
    CHECK(totals.mirrored == 400);
    return totals.duplicated;
  };
  CHECK(duplicates_after("crash") == Approx(70).margin(2));
  CHECK(duplicates_after("stop") == 0);
}

const std::string exactly_once = "exactly.once.source.support=enabled";

TEST_CASE("In exactly-once mode a mirror may be killed at any step of a transaction") {
  const std::string api = GENERATE("Produce", "EndTxn");
  const std::string release = GENERATE("/kafka=3.9", "/kafka=4.4");
  const cluster::Result result = played(mirrored(fmt::format(R"({{"at": "17s", "do": "describe"}},
                     {{"when": {{"sent": "{}", "from": "mm2"}}, "do": "crash", "nodes": "mm2", "for": "1s"}})",
                                                             api),
                                                 {exactly_once, release}));
  CHECK(result.verdict == Verdict::no_loss);
  CHECK(result.crossing_totals().mirrored == 400);
  CHECK(result.crossing_totals().duplicated == 0);
}

TEST_CASE("An exactly-once task whose transaction times out copies no more") {
  const auto missing_after = [](std::string_view pause) {
    const std::string step = fmt::format(
        R"({{"when": {{"sent": "Produce", "from": "mm2"}}, "do": "pause", "nodes": "mm2", "for": "{}"}})",
        pause);
    scenario::Scenario scenario = mirrored(step, {exactly_once});
    scenario.mirrors[0].config.insert(scenario.mirrors[0].config.end(),
                                      {{"producer.transaction.timeout.ms", "5000"},
                                       {"session.timeout.ms", "60000"},
                                       {"emit.heartbeats.enabled", "false"}});
    return played(scenario).crossing_totals().missing;
  };
  CHECK(missing_after("3s") == 0);
  CHECK(missing_after("20s") == 400);
}

TEST_CASE("A mirror copies aborted records unless it reads with read_committed") {
  const auto with = [](const std::string& level) {
    scenario::Scenario scenario = mirrored("");
    scenario.producers[0].config.push_back({"transactional.id", "p"});
    scenario.producers[0].transaction = {.records = 10, .abort_every = 4};
    scenario.mirrors[0].config.push_back({"consumer.isolation.level", level});
    return played(scenario);
  };
  const cluster::Result careless = with("read_uncommitted");
  REQUIRE(careless.findings.size() == 1);
  CHECK(careless.findings[0].kind == FindingKind::aborted_copy);
  CHECK(careless.findings[0].permitted_by == Permit::read_uncommitted);
  CHECK(careless.findings[0].count == 100);

  const cluster::Result careful = with("read_committed");
  CHECK(careful.verdict == Verdict::no_loss);
  CHECK(careful.crossing_totals().mirrored == 300);
  CHECK(careful.crossing_totals().missing == 0);
}

TEST_CASE("A group that fails over skips no record by passing the markers of a mirror") {
  const cluster::Result result = played(mirrored(R"({"at": "25s", "do": "stop", "nodes": "p"},
                         {"at": "32s", "do": "fail_over", "nodes": "c", "to": "west"})",
                                                 {exactly_once, "isolation.level=read_committed"}));
  CHECK(result.verdict == Verdict::no_loss);
  CHECK(result.fail_overs.at(0).skipped == 0);
  CHECK(result.fail_overs.at(0).reread == 0);
}

TEST_CASE("What was written behind a cut link is left behind, and that is permitted") {
  const cluster::Result result = played(mirrored(cut_then_fail_over));
  CHECK(result.fail_overs.at(0).left_behind == Approx(50).margin(2));
  CHECK(result.verdict == Verdict::permitted_loss);
  CHECK(result.findings.at(0).permitted_by == Permit::asynchronous_mirroring);
  CHECK(result.records.lost == 0);
}

TEST_CASE("Without translated offsets a group goes by auto.offset.reset") {
  const auto move_with = [](const std::string& reset) {
    const cluster::Result result =
        played(mirrored(R"({"at": "20s", "do": "stop", "nodes": "c"},
                           {"at": "25s", "do": "stop", "nodes": "p"},
                           {"at": "30s", "do": "fail_over", "nodes": "c", "to": "west"})",
                        {"sync.group.offsets.enabled=false", "auto.offset.reset=" + reset}));
    CHECK(result.verdict == Verdict::no_loss);
    return result.fail_overs.at(0);
  };
  const audit::FailOverAccount earliest = move_with("earliest");
  CHECK(earliest.reread == Approx(200).margin(2));
  CHECK(earliest.skipped == 0);
  const audit::FailOverAccount latest = move_with("latest");
  CHECK(latest.reread == 0);
  CHECK(latest.skipped >= 49);
}

TEST_CASE("A group that fails back reads what was written while it was away") {
  const cluster::Result result = played(mirrored(
      R"({"at": "10s", "do": "fail_over", "nodes": ["p", "c"], "to": "west"},
         {"at": "20s", "do": "stop", "nodes": "c"},
         {"at": "30s", "do": "fail_over", "nodes": ["p", "c"], "to": "east"})",
      {R"(/mirrors/-={"name": "back", "from": "west", "to": "east"})"}));
  CHECK(result.records.consumed - result.records.reprocessed == result.records.acked);
  CHECK(result.records.skipped == 0);
}

TEST_CASE("What expires on a cluster is skipped only by a reader that is still there") {
  const auto skipped_after = [](std::string_view timeline) {
    return played(mirrored(timeline, {R"(/clusters/0/config={"log.retention.ms": 5000,
                    "log.roll.ms": 2000, "log.retention.check.interval.ms": 1000})"}))
        .records.skipped;
  };
  CHECK(skipped_after(R"({"at": "15s", "do": "fail_over", "nodes": "c", "to": "west"})") == 0);
  CHECK(skipped_after(R"({"at": "15s", "do": "stop", "nodes": "c"})") > 100);
}

TEST_CASE("A client that restarts after a fail-over stays where it is") {
  const cluster::Result result =
      played(mirrored(R"({"at": "10s", "do": "fail_over", "nodes": ["p", "c"], "to": "west"},
                         {"at": "20s", "do": "stop", "nodes": "clients", "for": "1s"})"));
  CHECK(result.verdict == Verdict::no_loss);
  CHECK(result.status.producers[0].account.records.reprocessed == result.records.reprocessed);
}

TEST_CASE("A record that the source loses after it was copied is an orphan in the target") {
  const cluster::Result result = played(mirrored(
      R"({"at": "10s", "do": "stop", "nodes": ["east/broker-2", "east/broker-3"], "for": "8s"},
                  {"at": "15s", "do": "wipe", "nodes": "east/broker-1", "for": "20s"})",
      {"unclean.leader.election.enable=true"}));
  REQUIRE(result.records.lost > 0);
  CHECK(result.crossing_totals().orphaned == Approx(result.records.lost).margin(2));
}

TEST_CASE("Before KAFKA-12635, an offset that no sync backs has a group skip records") {
  const auto skipped_with = [](const std::string& fixes) {
    const cluster::Result result = played(mirrored(
        R"({"at": "20s", "do": "stop", "nodes": "c"},
           {"at": "25s", "do": "produce", "producer": "p", "count": 100},
           {"at": "35s", "do": "fail_over", "nodes": "c", "to": "west"})",
        {fixes, "/producers/0/until=4s", "/mirrors/0/starts=5s",
         "mirror:consumer.auto.offset.reset=latest"}));
    CHECK(has_one_of_kind(result, FindingKind::translation_skip) == (result.records.skipped > 0));
    return result.records.skipped;
  };
  CHECK(skipped_with("/without=KAFKA-12635") == 40);
  CHECK(skipped_with("/without=[]") == 0);
}

TEST_CASE("What expires while a mirror is down is a gap, unless the mirror has yet to begin") {
  const auto has_gap = [](std::string_view timeline, std::vector<std::string> set) {
    set.insert(set.end(), {"/clusters/0/config/log.retention.check.interval.ms=1000",
                           R"(/topics/0/config={"retention.ms": 5000, "segment.ms": 1000})"});
    return has_one_of_kind(played(mirrored(timeline, set)), FindingKind::mirror_gap);
  };
  constexpr std::string_view early = R"({"at": "0s", "do": "crash", "nodes": "mm2", "for": "20s"})";
  constexpr std::string_view late = R"({"at": "19s", "do": "crash", "nodes": "mm2", "for": "15s"})";
  CHECK(has_gap(early, {}));
  CHECK_FALSE(has_gap("", {"/mirrors/0/starts=10s"}));
  CHECK(has_gap(late, {"/mirrors/0/starts=10s"}));
  CHECK_FALSE(has_gap(late, {"/mirrors/0/starts=10s", "/with=mirror-skips-silently"}));
}

TEST_CASE("Clusters of any mode and release can be mirrored, whichever comes first") {
  for (const char* cluster : {"/clusters/0", "/clusters/1"}) {
    const cluster::Result result =
        played(mirrored("", {cluster + std::string{"/kafka=2.8"}, "/mirrors/0/starts=5s"}));
    CHECK(result.verdict == Verdict::no_loss);
    CHECK(result.crossing_totals().mirrored == 400);
  }
}

TEST_CASE("A fork that fails over, and brings a new topic to mirror, ends as a fresh run does") {
  const scenario::Scenario whole =
      mirrored(std::string{cut_then_fail_over} +
               R"(, {"at": "30s", "do": "create_topic", "topic": {"name": "east/new"}})");
  cluster::Simulation fork{mirrored("")};
  fork.run_until(time_zero + 15s);
  for (const scenario::Step& step : whole.timeline) fork.add_step(step);
  CHECK(report::to_json(fork.finish()) == report::to_json(played(whole)));
}

TEST_CASE("A link between racks adds its round trip to each acknowledgement") {
  const auto median_with = [](std::string_view latency) {
    const std::string changes = fmt::format(
        R"({{"cluster": {{"racks": ["a", "a", "b"]}}, "links": [{{"between": ["a", "b"], "latency": "{}"}}]}})",
        latency);
    return play("", changes).status.producers[0].account.latency.percentile(50).value();
  };
  CHECK((median_with("21ms") - median_with("1ms")) / 1ms == Approx(40).margin(3));
}

}  // namespace
}  // namespace highwater::test
