// A loss must be real, and what is blamed for it must be a cause.
#include <fmt/format.h>

#include "present/report/narrator.hpp"
#include "present/report/summary.hpp"
#include "scenario/settings.hpp"
#include "tests/audit/witness.hpp"
#include "tests/support/play.hpp"

namespace highwater::audit::test {
namespace {

using highwater::test::parse;

template <class Check>
void for_seeds(scenario::Scenario scenario, std::uint64_t seeds, Check check) {
  for (scenario.seed = 1; scenario.seed <= seeds; ++scenario.seed) {
    const cluster::Result result = cluster::run(scenario);
    INFO(report::to_text(result));
    check(result);
  }
}

std::string settings_of_first(const cluster::Result& result) {
  return report::tell_settings(result, report::by_gravity(result.findings).at(0)).value_or("");
}

TEST_CASE("Wiping a broker and one controller of three loses no commit and no expired record") {
  const std::string rest = GENERATE(
      R"("topics": [{"name": "t", "assignment": [[1, 2, 3], [2, 3, 1]]}],
         "consumers": [{"name": "c", "topic": "t", "config": {"group.id": "g"}}],
         "timeline": [{"at": "20s", "do": "stop", "nodes": [2, 3]},
                      {"at": "40s", "do": "wipe", "nodes": [1, "controller-1"]}]})",
      R"("topics": [{"name": "t", "assignment": [[2, 3, 1]], "config": {"retention.ms": 3000, "segment.ms": 1000}}],
         "producers": [{"name": "p", "topic": "t", "rate": 5}],
         "timeline": [{"at": "40s", "do": "wipe", "nodes": [2, "controller-2"]}]})");
  for_seeds(parse(R"({"duration": "40s", "cluster": {"config": {"min.insync.replicas": 2,
    "offsets.topic.num.partitions": 2, "log.retention.check.interval.ms": 1000}},)" +
                  rest),
            24, [](const cluster::Result& result) {
              CHECK(result.verdict == Verdict::no_loss);
              CHECK(summary(result.near_misses).empty());
            });
}

TEST_CASE("A wiped controller that the others make up for excuses nothing") {
  // Back within 100 ms, the active controller still hears that it leads, and halts.
  const std::string wipe = fmt::format(
      R"(/timeline/-={{"at": "1s", "do": "wipe", "nodes": "controller-{}", "for": "{}"}})",
      GENERATE(1, 2, 3), GENERATE("100ms", "1s"));
  const auto with_wipe = [&](const std::string& name, scenario::Overrides overrides) {
    overrides.set.push_back(wipe);
    return summary(cluster::run(highwater::test::valid(scenario::load(name, overrides))).findings);
  };
  CHECK(with_wipe("zombie-leader", {}) == "acked-loss by acks=1");
  CHECK(with_wipe("last-replica-standing", {.without = {"KIP-966"}}) ==
        "acked-loss, committed-loss, incomplete-replica");
}

TEST_CASE("Lost metadata is not blamed for records whose only disk was wiped") {
  for_seeds(parse(R"({"topics": [{"name": "t", "assignment": [[2]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 1, "until": "30s"}],
    "timeline": [{"at": "40s", "do": "wipe", "nodes": [2, "controllers"], "for": "5s"}]})"),
            4, [](const cluster::Result& result) {
              CHECK(result.records.lost == 30);
              CHECK_THAT(summary(result.findings), ContainsSubstring("acked-loss by fault-budget"));
              CHECK_THAT(summary(result.findings), !ContainsSubstring("loss by controller"));
            });
}

TEST_CASE("Lost metadata covers a partition only until it is whole again in a later epoch") {
  Witness cluster;
  cluster.say(Witness::controller, MetadataCommitted{{.epoch = QuorumEpoch{1}}});
  cluster.say(Witness::controller, PowerLost{true});
  cluster.say(NodeId{7}, MetadataCommitted{{.epoch = QuorumEpoch{2}}});
  const bool has_recovered = GENERATE(false, true);
  if (has_recovered) cluster.elect(2, {1, 2, 3});
  cluster.append({1, 2, 3}, 0);
  cluster.raise(has_recovered ? 2 : 1, 1);
  cluster.cut(3, 0);
  CHECK(summary(cluster.audit.findings()) ==
        fmt::format("incomplete-replica{}, metadata-divergence by controller-storage",
                    has_recovered ? "" : " by controller-storage"));
}

TEST_CASE("A wipe does not excuse the harm that came before it") {
  Witness cluster;
  cluster.say(NodeId{7}, ProcessEnded{ExitReason::metadata_fault});
  cluster.say(Witness::controller, PowerLost{true});
  CHECK(summary(cluster.conclude({Witness::partition}).findings) == "stall");
}

TEST_CASE("Only the removal of a voter excuses a quorum that has no leader") {
  Witness cluster;
  const bool is_voter = GENERATE(false, true);
  cluster.say(Witness::controller, PowerLost{.wiped = true});
  cluster.say(is_voter ? NodeId{7} : NodeId{0}, PowerLost{.wiped = true, .for_good = true});
  const Conclusion end = cluster.audit.conclude(time_zero + 1h, cluster.observer, cluster,
                                                {.stalls = {std::nullopt}}, false);
  CHECK(summary(end.findings) == (is_voter ? "stall by controller-storage" : "stall"));
}

TEST_CASE("In ZooKeeper mode the controller may not add a broker whose death it has acted on") {
  AuditSetup setup = Witness::audit_setup(Acks::all, {.min_insync_replicas = 2}, false);
  setup.cluster.mode = Mode::zookeeper;
  Witness cluster{setup};
  using Change = BrokerChangeRecord::Change;
  const bool has_restarted_before = GENERATE(false, true);
  if (has_restarted_before) {
    cluster.change(1, {1, 2}, {ChangeReason::Trigger::controlled_shutdown, BrokerId{3}});
    cluster.record(BrokerChangeRecord{.broker = BrokerId{3}, .change = Change::fenced_on_request});
    cluster.restart(3);
    cluster.change(1, {1, 2, 3}, {ChangeReason::Trigger::alter_partition});
  }
  const bool has_acted = GENERATE(false, true);
  cluster.record(BrokerChangeRecord{.broker = BrokerId{3},
                                    .change = BrokerChangeRecord::Change::fenced_by_timeout});
  using enum ChangeReason::Trigger;
  cluster.change(1, {1, 2}, {has_acted ? broker_fenced : alter_partition, BrokerId{3}});
  cluster.change(1, {1, 2, 3}, {alter_partition});
  CHECK(summary(cluster.audit.findings()) == (has_acted ? "ineligible-isr" : ""));
}

TEST_CASE("Lost metadata is not blamed for what acks=1 has let go") {
  Witness cluster{Acks::leader};
  cluster.say(Witness::controller, MetadataCommitted{{.epoch = QuorumEpoch{1}}});
  cluster.say(Witness::controller, PowerLost{true});
  cluster.say(NodeId{7}, MetadataCommitted{{.epoch = QuorumEpoch{2}}});
  cluster.append({1}, 0);
  cluster.ack(0);
  cluster.elect(2, {2, 3});
  cluster.cut(1, 0);
  CHECK(summary(cluster.conclude().findings) ==
        "acked-loss by acks=1, metadata-divergence by controller-storage");
}

// Earlier releases have bugs of their own, which the same faults can bring out.
TEST_CASE("A power cut of everything is beyond the budget, with all that follows from it") {
  const std::string kafka = GENERATE("2.0.1", "2.3", "2.8", "3.9", "4.4");
  const scenario::Scenario scenario = parse(R"({"duration": "60s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
    "producers": [{"name": "p", "topic": "t", "rate": 20, "config": {"acks": "all"}}],
    "timeline": [{"at": "20s", "do": "power_off", "nodes": "all", "lose": "random", "for": "20s"}]})",
                                            {.kafka = kafka});
  for_seeds(scenario, 16, [](const cluster::Result& result) {
    CHECK(result.records.lost > 0);
    for (std::size_t index = 0; index < result.findings.size(); ++index) {
      // A new controller can leave the last broker in the ISR after the others have recovered.
      const bool is_left_in_isr = result.findings[index].kind == FindingKind::incomplete_replica &&
                                  !rules_of(*result.scenario).failover_evicts_dead;
      CHECK((result.findings[index].permitted_by == Permit::fault_budget || is_left_in_isr));
      CHECK(std::ranges::any_of(result.stories.at(index), fact_in<StepPlayed>));
    }
  });
}

TEST_CASE("A topic that the metadata has forgotten has no leader, and its records are lost") {
  const bool is_kraft = GENERATE(false, true);
  const std::string voters = is_kraft ? "controllers" : "zookeepers";
  const scenario::Scenario scenario = parse(
      R"({"duration": "90s", "cluster": {"config": {"auto.create.topics.enable": false}},
    "topics": [{"name": "t", "replication_factor": 3}],
    "producers": [{"name": "p", "topic": "t", "rate": 10, "until": "10s", "config": {"acks": "all"}}],
    "timeline": [{"at": "45s", "do": "power_off", "nodes": "brokers", "for": "15s"},
                 {"at": "45s", "do": "wipe", "nodes": ")" +
          voters + R"(", "for": "10s"},
                 {"at": "85s", "expect": {"partition": "t-0", "leader": null, "isr": []}}],
    "expect": {"verdict": "permitted-loss", "lost": 100}})",
      {.kafka = is_kraft ? "4.4" : "2.1"});
  for_seeds(scenario, 2, [](const cluster::Result& result) {
    CHECK(result.ok);
    CHECK(result.status.partitions[0].unreadable == 45s);
    CHECK_THAT(report::verdict_summary(result), ContainsSubstring("has forgotten t-0"));
    CHECK(settings_of_first(result).empty());
    for (const Story& story : result.stories)
      CHECK(std::ranges::any_of(story, fact_in<StepPlayed>));
  });
}

TEST_CASE("Records that brokers still serve are not lost with ZooKeeper's disk") {
  const cluster::Result result = cluster::run(parse(R"({"kafka": "2.1", "duration": "30s",
    "cluster": {"zookeepers": 1}, "topics": [{"name": "t", "replication_factor": 3}],
    "producers": [{"name": "p", "topic": "t", "rate": 10, "config": {"acks": "all"}}],
    "timeline": [{"at": "5s", "do": "wipe", "nodes": "zookeepers", "for": "1s"}]})"));
  INFO(report::to_text(result));
  CHECK(result.records.acked == 300);
  CHECK(result.records.lost == 0);
}

TEST_CASE("A stall for want of a controller blames the disks that cause it, and not the topic") {
  const std::string text = R"({"cluster": {"disk": {"fsync": "2s"}}, "topics": [{"name": "t"}],
    "timeline": [{"at": "0s", "do": "fail_disk", "nodes": "brokers"}]})";
  const cluster::Result result = cluster::run(parse(text));
  CHECK(settings_of_first(result) == "Settings that bear on it: the disks' fsync of 2s.");
  CHECK_THAT(report::Narrator{result}.tell(result.findings[0]),
             ContainsSubstring("no active controller"));
  CHECK(cluster::run(parse(text, {.set = {"/cluster/disk/fsync=10ms"}})).settled);
}

TEST_CASE("A loss that acks=1 permits blames neither the replicas nor min ISR") {
  CHECK(settings_of_first(cluster::run(highwater::test::valid(scenario::load("zombie-leader")))) ==
        "Settings that bear on it: acks=1, broker.session.timeout.ms=9000.");
}

TEST_CASE("A broker's own min ISR bears only on the partitions that it holds") {
  const cluster::Result result = cluster::run(parse(R"({"kafka": "2.8", "duration": "30s",
    "cluster": {"brokers": [{"id": 1}, {"id": 2}, {"id": 3, "config": {"min.insync.replicas": 1}}],
                "config": {"min.insync.replicas": 2}},
    "topics": [{"name": "t", "assignment": [[1, 2], [3, 2]]}],
    "timeline": [{"at": "5s", "do": "stop", "nodes": 2}]})"));
  CHECK(result.status.partitions.at(0).under_min_isr > 20s);
  CHECK(result.status.partitions.at(1).under_min_isr == 0s);
}

TEST_CASE("In 0.8 a shrinking ISR names the limit that was passed") {
  const auto history_with = [](const std::string& fault) {
    return report::to_text(cluster::run(
        parse(R"({"kafka": "0.8.2", "duration": "30s",
      "cluster": {"config": {"replica.lag.max.messages": 5000}},
      "topics": [{"name": "t", "assignment": [[1, 2, 3]]}], "timeline": [)" +
              fault + "]," +
              R"("producers": [{"name": "p", "topic": "t", "rate": 10, "record_size": 10}]})")));
  };
  CHECK_THAT(history_with(R"({"at": "1s", "do": "cut", "from": 1, "to": 3})"),
             ContainsSubstring("to [1,2] (replica.lag.time.max.ms)"));
  CHECK_THAT(history_with(R"({"at": "1s", "do": "lag", "nodes": 3, "by": "9s"},
                             {"at": "1s", "do": "produce", "producer": "p", "count": 6000},
                             {"at": "9s", "do": "produce", "producer": "p", "count": 6000})"),
             ContainsSubstring("to [1,2] (replica.lag.max.messages)"));
}

}  // namespace
}  // namespace highwater::audit::test
