#include "explore/check/one_cluster.hpp"
#include "explore/check/outage_advice.hpp"
#include "explore/check/outage_trials.hpp"
#include "present/report/check.hpp"
#include "run/layout.hpp"
#include "tests/support/play.hpp"

namespace highwater::check {
namespace {

using Fate = FailOverHarm::Kind;

struct TwoClusters {
  std::string mirror = R"("topics": "orders")";
  std::string consumer;  // the rest of its config. Empty: there is none
  std::string link = R"("latency": "40ms")";
  std::string west;
  std::string topics;

  [[nodiscard]] scenario::Scenario placed() const {
    const std::string config = R"("controllers": "combined", "config": {"min.insync.replicas": 2,
        "offsets.topic.num.partitions": 1, "default.replication.factor": 3)";
    const std::string consumers =
        R"("consumers": [{"name": "app", "topic": "east/orders", "config": {"group.id": "billing", )" +
        consumer + "}}],";
    return cluster::with_placement(test::parse(
        R"({"clusters": [{"name": "east", )" + config + R"(}}, {"name": "west", )" + config + west +
        R"(}}], "links": [{"between": ["east", "west"], )" + link + R"(}],
        "topics": [{"name": "east/orders", "replication_factor": 3})" +
        topics + R"(],
        "producers": [{"name": "checkout", "topic": "east/orders", "rate": 100}],)" +
        (consumer.empty() ? "" : consumers) +
        R"("mirrors": [{"name": "mm2", "from": "east", "to": "west",
                        "config": {"replication.factor": 3, )" +
        mirror + "}}]}"));
  }
};

// The loss of east, and the advice against it.
struct LostEast {
  explicit LostEast(const TwoClusters& setup, const Gate& gate = {}) {
    OutageExaminer examiner{gate.max_lag, 2, [] {}};
    const scenario::Scenario scenario = setup.placed();
    outage = examiner.examine(scenario, {});
    for (const Cause& cause : advise_on_outage(scenario, {}, gate, examiner))
      remedies.push_back(cause.mirror_remedy);
  }

  [[nodiscard]] const Harm& orders() const { return outage.topics.at("east/orders"); }
  [[nodiscard]] const Harm& billing() const { return outage.groups.at("east/billing"); }

  Outage outage;
  std::vector<std::optional<MirrorRemedy>> remedies;
};

bool fails_outage(const Harm& harm, const Gate& gate = {}) {
  return gate.fails(Hazard::cluster_outage, "east/orders", harm);
}

constexpr const char* syncing = R"("sync.group.offsets.enabled": true,
    "sync.group.offsets.interval.seconds": 2, "emit.checkpoints.interval.seconds": 2)";
constexpr const char* from_latest = R"("auto.offset.reset": "latest")";
constexpr const char* from_earliest = R"("auto.offset.reset": "earliest")";

TEST_CASE("What a healthy mirror leaves behind is a loss that grows with the link, and passes") {
  const LostEast near{{}};
  const LostEast far{{.link = R"("latency": "400ms", "window": "10MB")"}};
  CHECK(near.orders().outcome == Outcome::loss);
  CHECK(near.orders().fail_over->kind == Fate::latest_records);
  CHECK(near.orders().fail_over->rate == 100);
  CHECK(near.orders().fail_over->left_behind > 0);
  CHECK(far.orders().fail_over->left_behind >= 30);  // most of what one crossing takes
  CHECK(near.orders().fail_over->left_behind < 30);
  CHECK(near.orders().fail_over->recovery < 5s);
  CHECK_FALSE(fails_outage(near.orders(), {.available = {Hazard::cluster_outage}}));
  CHECK(near.remedies.empty());
  CHECK(fails_outage(LostEast{{}, {.max_lag = 10ms}}.orders()));
}

TEST_CASE("A mirror that cannot keep up fails, and larger batches are advised only if they help") {
  const LostEast thin{{.link = R"("latency": "40ms", "bandwidth": "50KB/s")"}};
  CHECK(thin.orders().fail_over->kind == Fate::old_records);
  CHECK(fails_outage(thin.orders()));
  CHECK(thin.remedies == std::vector<std::optional<MirrorRemedy>>{std::nullopt});
  const LostEast small{{.mirror = R"("producer.override.batch.size": 0)",
                        .west = R"(}, "network": {"latency": "10ms")"}};
  CHECK(small.remedies == std::vector<std::optional<MirrorRemedy>>{MirrorRemedy::larger_batches});
}

TEST_CASE("A topic that no mirror copies is lost whole, unless that is accepted") {
  const TwoClusters setup{.mirror = R"("topics.exclude": "log.*")",
                          .topics = R"(, {"name": "east/logs"}, {"name": "west/orders"})"};
  const LostEast lost{setup};
  CHECK(lost.outage.topics.at("east/logs").fail_over->kind == Fate::all_records);
  CHECK(lost.orders().is_only_lag());
  CHECK(lost.remedies == std::vector<std::optional<MirrorRemedy>>{MirrorRemedy::copy_topics});
  CHECK(LostEast{setup, {.accepted = {{Hazard::cluster_outage, "east/logs"}}}}.remedies.empty());
  // West has only a copy, and a topic that waits for a fail-over.
  CHECK(OutageExaminer{10s, 1, [] {}}.examine(setup.placed(), SiteId{1}).topics.empty());
}

TEST_CASE("Topics that are copied in a circle are not taken for mere copies") {
  const scenario::Scenario circle = test::parse(R"({
      "clusters": [{"name": "a"}, {"name": "b"}], "topics": [{"name": "a/t"}, {"name": "b/t"}],
      "mirrors": [
        {"name": "ab", "from": "a", "to": "b", "config": {"replication.policy.class": "IdentityReplicationPolicy"}},
        {"name": "ba", "from": "b", "to": "a", "config": {"replication.policy.class": "IdentityReplicationPolicy"}}]})");
  CHECK(topics_at_stake(circle, {}) == std::vector<std::string>{"a/t"});
}

TEST_CASE("Producers that find no topic after a fail-over fail only if it must be available") {
  const LostEast lost{{.west = R"(, "auto.create.topics.enable": false)"}};
  CHECK_FALSE(lost.orders().fail_over->recovery);
  CHECK_FALSE(fails_outage(lost.orders()));
  CHECK(fails_outage(lost.orders(), {.available = {Hazard::cluster_outage}}));
}

TEST_CASE("Without synced offsets, a group skips records or starts over") {
  const LostEast latest{{.mirror = R"("replication.policy.class": "IdentityReplicationPolicy",
      "sync.group.offsets.interval.seconds": 2, "emit.checkpoints.interval.seconds": 2)",
                         .consumer = from_latest}};
  CHECK(latest.billing().outcome == Outcome::loss);
  CHECK(latest.billing().fail_over->skipped > 0);
  // The producers go on in the copy, so its offsets are all that the group needs.
  CHECK(latest.remedies == std::vector<std::optional<MirrorRemedy>>{MirrorRemedy::sync_offsets});

  const LostEast earliest{
      {.mirror = std::string{syncing} + R"(, "groups": "other")", .consumer = from_earliest}};
  CHECK(earliest.billing().fail_over->kind == Fate::starts_over);
  CHECK(earliest.billing().fail_over->reread > 5000);
  CHECK(earliest.remedies == std::vector<std::optional<MirrorRemedy>>{MirrorRemedy::sync_offsets});
}

TEST_CASE("With synced offsets a group rereads little, but can skip what is written anew") {
  const LostEast earliest{{.mirror = syncing, .consumer = from_earliest}};
  CHECK(earliest.billing().fail_over->kind == Fate::goes_on);
  CHECK(earliest.billing().fail_over->reread > 0);
  CHECK(earliest.billing().fail_over->reread < 2000);
  CHECK(earliest.remedies.empty());
  const LostEast latest{
      {.mirror = syncing, .consumer = from_latest, .topics = R"(, {"name": "west/orders"})"}};
  CHECK(latest.billing().fail_over->kind == Fate::skips);
  CHECK(latest.remedies ==
        std::vector<std::optional<MirrorRemedy>>{MirrorRemedy::start_at_earliest});
}

TEST_CASE("Each cluster answers for its own topics, with commands for it, and replays") {
  const TwoClusters setup{.mirror = R"("producer.acks": 1)"};
  const Findings findings = run_check(setup.placed(), {}, 2, [](const Progress&) {});
  const auto outcome = [&](const char* topic) {
    return std::ranges::find(findings.matrix.topics, topic, &Row::name)
        ->harms[Hazard::broker_crash]
        .outcome;
  };
  CHECK(outcome("east/orders") == Outcome::ok);
  CHECK(outcome("west/east.orders") == Outcome::loss);
  REQUIRE(findings.causes.size() == 1);
  CHECK(report::tell_cause(findings, 0).commands ==
        std::vector<std::string>{"# In the mirror mm2: east->west.producer.acks=all"});
  CHECK(findings.after_advice.passes({}));
  const std::map<std::string, std::string> files = report::witness_files(findings);
  CHECK(test::expect_ok(files.at("loss-west-east.orders-broker-crash.json")).records.lost > 0);
  CHECK(test::expect_ok(files.at("loss-east-cluster-outage.json")).crossing_totals().left_behind ==
        findings.matrix.left_behind);
}

TEST_CASE("Remedies reach every cluster, each on its own brokers") {
  const scenario::Scenario mended = explore::with_remedies(
      cluster::with_placement(test::parse(R"({"clusters": [{"name": "east", "controllers": 1},
        {"name": "west", "brokers": [7, 8], "controllers": 1}],
        "topics": [{"name": "east/a"}, {"name": "west/b"}]})")),
      std::array{explore::Remedy::three_replicas, explore::Remedy::three_voters});
  BrokerList replicas = std::get<Assignment>(mended.topics.at(1).layout).at(0);
  std::ranges::sort(replicas);
  CHECK(replicas == BrokerList{BrokerId{7}, BrokerId{8}, BrokerId{9}});
  CHECK(mended.cluster.brokers.size() == 3);
  for (const SiteId site : mended.sites()) CHECK(mended.at(site).voters().size() == 3);
}

TEST_CASE("The classes of a stretch cluster keep its links, and tell its racks apart") {
  const std::vector<Examined> classes = classes_in(test::parse(R"({
      "cluster": {"racks": ["a", "b", "c"]}, "links": [{"between": ["a", "c"], "latency": "80ms"}],
      "topics": [{"name": "t", "assignment": [[1, 2], [1, 3], [3, 1]]}]})"));
  REQUIRE(classes.size() == 2);
  CHECK(classes[1].members.partitions.size() == 2);
  CHECK(classes[1].members.representative.links.at(0).latency == 80ms);
}

}  // namespace
}  // namespace highwater::check
