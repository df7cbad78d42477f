#include "explore/check/check.hpp"

#include "present/report/check.hpp"
#include "tests/support/play.hpp"

namespace highwater::check {
namespace {

using explore::Remedy;

Findings checked(const std::string& topic, const std::string& more = "", const Gate& gate = {}) {
  const std::string json =
      R"({"topics": [{"name": "orders", )" + topic + "}]" + (more.empty() ? "" : ", " + more) + "}";
  return run_check(test::parse(json), gate, 2, [](const Progress&) {});
}

// A letter for each hazard but the risks, in their order.
std::string outcomes_of(const Findings& findings, const Row& row) {
  std::string letters;
  for (const Hazard hazard : findings.hazards) {
    if (!is_risk(hazard)) letters += std::string_view{".uL"}[raw(row.harms[hazard].outcome)];
  }
  return letters;
}

std::string orders_in(const Findings& findings) {
  return outcomes_of(findings, *std::ranges::find(findings.matrix.topics, "orders", &Row::name));
}

std::vector<std::optional<Remedy>> remedies_in(const Findings& findings) {
  std::vector<std::optional<Remedy>> remedies;
  remedies.reserve(findings.causes.size());
  for (const Cause& cause : findings.causes) remedies.push_back(cause.remedy);
  std::ranges::sort(remedies);
  return remedies;
}

void check_advice(const Findings& findings, const std::vector<std::optional<Remedy>>& remedies) {
  CHECK(remedies_in(findings) == remedies);
  CHECK_FALSE(findings.ok());
  CHECK(findings.after_advice.passes({}));
}

// With all of them accepted, no time goes into advice.
std::vector<Gate::Waiver> everything() {
  std::vector<Gate::Waiver> waivers;
  waivers.reserve(all_hazards.size());
  for (const HazardInfo& hazard : all_hazards) waivers.push_back({hazard.value});
  return waivers;
}

constexpr const char* sound = R"("replication_factor": 3, "config": {"min.insync.replicas": 2})";

TEST_CASE("A sound topic goes down only to two faults at once, and gets no advice") {
  const Findings findings = checked(sound, R"("cluster": {"racks": ["a", "b", "c"]})");
  CHECK(orders_in(findings) == ".........uu");
  CHECK(findings.ok());
  CHECK(findings.causes.empty());
  CHECK_FALSE(findings.matrix.passes({.available = {Hazard::failure_during_restart}}));
}

TEST_CASE("A topic that is written in transactions is no safer than their coordinator's log") {
  const auto with_state_on = [](const std::string& replicas) {
    return run_check(test::parse(R"({"cluster": {"config": {"min.insync.replicas": 2}},
      "topics": [{"name": "in", "replication_factor": 3}, {"name": "orders", "replication_factor": 3},
                 {"name": "__consumer_offsets", "replication_factor": 3},
                 {"name": "__transaction_state", )" +
                                 replicas + R"(}],
      "processors": [{"name": "b", "input": "in", "output": "orders", "config": {"transactional.id": "b"}}]})"),
                     {.accepted = everything()}, 2, [](const Progress&) {});
  };
  const Findings weak =
      with_state_on(R"("replication_factor": 1, "config": {"min.insync.replicas": 1})");
  CHECK(orders_in(weak) == "uuLLuuuLL");
  CHECK(outcomes_of(weak, *std::ranges::find(weak.matrix.topics, "in", &Row::name)) == ".......uu");
  CHECK(orders_in(with_state_on(R"("replication_factor": 3)")) == ".......uu");
}

TEST_CASE("A processor is the producer of its output") {
  const Findings findings =
      run_check(test::parse(R"({"kafka": "4.4", "cluster": {"config": {"min.insync.replicas": 2}},
    "topics": [{"name": "in", "replication_factor": 3}, {"name": "orders", "replication_factor": 3}],
    "processors": [{"name": "b", "input": "in", "output": "orders", "config": {"acks": 1}}]})"),
                {}, 2, [](const Progress&) {});
  check_advice(findings, {Remedy::acks_all});
  CHECK(findings.causes.at(0).clients.at(0).name == "b");
}

TEST_CASE("One replica is lost with its page cache, and each bad outcome replays") {
  const Findings findings = checked(R"("replication_factor": 1)");
  CHECK(orders_in(findings) == "uuLLuuuLL");
  check_advice(findings, {Remedy::min_isr, Remedy::three_replicas});
  const std::map<std::string, std::string> files = report::witness_files(findings);
  CHECK(files.size() == 9);
  for (const auto& [name, text] : files) {
    const cluster::Result replay = test::expect_ok(text);
    CHECK((name.starts_with("loss") ? replay.records.lost > 0
                                    : replay.status.partitions.at(0).unreadable > 60s));
  }
}

TEST_CASE("A flush every few records does not hide a loss by its phase") {
  const Findings findings = checked(R"("replication_factor": 1, "config": {"flush.messages": 5})");
  CHECK(findings.matrix.topics.at(0).harms[Hazard::broker_power_loss].outcome == Outcome::loss);
}

TEST_CASE("A library's default of acks=1 loses to every hazard, at the worst moment") {
  const Findings findings = checked(
      sound,
      R"("producers": [{"name": "app", "topic": "orders", "rate": 1, "library": "sarama"}])");
  CHECK(orders_in(findings) == "LLLLLLLLL");
  check_advice(findings, {Remedy::acks_all});
  CHECK(
      report::tell_cause(findings, 0).commands.at(0).ends_with("Producer.RequiredAcks=WaitForAll"));
}

TEST_CASE("On two brokers, min ISR 2 is advised with what it costs") {
  const Findings findings = checked(R"("replication_factor": 2)", R"("cluster": {"brokers": 2})");
  check_advice(findings, {Remedy::min_isr});
  CHECK(findings.causes.at(0).worsens.contains(Hazard::broker_restart));
  CHECK(report::tell_cause(findings, 0).cost.ends_with("writes stop during every restart."));
}

TEST_CASE("Only the partition whose replicas share a rack is blamed, and moved") {
  const Findings findings =
      checked(R"("assignment": [[1, 2, 3], [1, 4, 7]], "config": {"min.insync.replicas": 2})",
              R"("cluster": {"brokers": 7, "racks": ["a", "b", "c"]})");
  CHECK(findings.matrix.topics.at(0).partitions[Hazard::rack_outage] == std::set{1});
  check_advice(findings, {Remedy::replicas_in_more_racks});
  REQUIRE(findings.causes.at(0).moves.size() == 1);
  CHECK(findings.causes.at(0).moves[0].partition == 1);
}

TEST_CASE("Unclean elections are shown by a risk of their own, even where brokers vote") {
  const Findings findings = checked(
      R"("replication_factor": 3, "config": {"min.insync.replicas": 2, "unclean.leader.election.enable": true})",
      GENERATE(std::string{}, std::string{R"("cluster": {"controllers": "combined"})"}));
  CHECK(findings.matrix.topics.at(0).harms[Hazard::unclean_election].outcome == Outcome::loss);
  check_advice(findings, {Remedy::clean_elections});
}

TEST_CASE("Before eligible leader replicas, the last one standing loses what it had in memory") {
  const Findings findings = checked(sound, R"("kafka": "3.9")");
  CHECK(orders_in(findings) == ".......uL");
  check_advice(findings, {Remedy::latest_release});
  const Findings waived =
      checked(sound, R"("kafka": "3.9")", {.accepted = {{Hazard::lag_then_power_loss, "ord*"}}});
  CHECK(waived.ok());
  CHECK(waived.causes.empty());
}

TEST_CASE("With ZooKeeper, a controller that is back just in time is never missed") {
  const Findings findings = checked(sound, R"("kafka": "3.9", "cluster": {"mode": "zookeeper"})");
  const Harm& harm = findings.matrix.topics.at(0).harms[Hazard::broker_power_loss];
  REQUIRE(harm.outcome == Outcome::loss);
  CHECK(report::tell_example(report::replay_of(harm, Hazard::broker_power_loss), harm)
            .find("zk-unseen-restart") != std::string::npos);
}

TEST_CASE("A failover that can outlast a session is tried until it fences the wrong broker first") {
  const auto in_rack_outage = [](int session_ms) {
    const std::string cluster =
        R"("kafka": "3.9", "cluster": {"punctual": false, "brokers": 4, "racks": ["a", "b", "c"],
      "config": {"broker.heartbeat.interval.ms": 666, "controller.quorum.fetch.timeout.ms": 4000,
                 "broker.session.timeout.ms": )" +
        std::to_string(session_ms) + "}}";
    const Findings findings =
        checked(R"("assignment": [[3, 4, 2]], "config": {"min.insync.replicas": 2})", cluster,
                {.accepted = everything()});
    return findings.matrix.topics.at(0).harms[Hazard::rack_outage].outcome;
  };
  CHECK(in_rack_outage(2000) == Outcome::loss);
  CHECK(in_rack_outage(18000) == Outcome::ok);
}

TEST_CASE("A coordinator's quick return is tried with the active controller in its rack") {
  const std::string active = GENERATE("1", "2");
  const Findings findings = run_check(test::parse(R"({
    "cluster": {"racks": ["a", "b", "c"], "punctual": true, "active_controller": )" +
                                                  active + R"(,
      "config": {"min.insync.replicas": 2, "log.flush.interval.messages": 50,
                 "group.consumer.session.timeout.ms": 10000, "group.consumer.min.session.timeout.ms": 10000,
                 "group.consumer.heartbeat.interval.ms": 2500, "group.consumer.min.heartbeat.interval.ms": 2500}},
    "topics": [{"name": "orders", "assignment": [[3, 1, 2]]}, {"name": "__consumer_offsets", "assignment": [[1, 2, 3]]}],
    "consumers": [{"name": "c", "topic": "orders",
      "config": {"group.id": "g", "group.protocol": "consumer", "auto.commit.interval.ms": 500}}]})"),
                                      {.accepted = everything()}, 2, [](const Progress&) {});
  CHECK(findings.matrix.groups.at(0).harms[Hazard::rack_outage].outcome == Outcome::loss);
}

TEST_CASE("acks=1 loses to a roll where the old leader is slow to hear of the new one") {
  const Findings findings =
      checked(R"("assignment": [[3, 1, 2]], "config": {"min.insync.replicas": 2})",
              R"("kafka": "3.5",
    "cluster": {"racks": ["a", "b", "c"], "controllers": 5, "active_controller": 2,
                "config": {"metadata.max.idle.interval.ms": 2000},
                "network": {"latency": "50us", "jitter": "75us", "cross_rack_latency": "100us"},
                "disk": {"fsync": "10ms"}, "startup_time": "100ms"},
    "producers": [{"name": "p", "topic": "orders", "rate": 5, "config": {"acks": 1}}])",
              {.accepted = everything()});
  CHECK(findings.matrix.topics.at(0).harms[Hazard::rolling_restart].outcome == Outcome::loss);
}

TEST_CASE("A lone controller's disk takes every topic with it") {
  const Findings findings = checked(sound, R"("cluster": {"controllers": 1})");
  CHECK(findings.matrix.quorums.at(0).harms[Hazard::disk_loss].outcome == Outcome::loss);
  CHECK(findings.matrix.quorums.at(0).harms[Hazard::broker_crash].outcome == Outcome::unavailable);
  check_advice(findings, {Remedy::three_voters});
}

TEST_CASE("A group loses its offsets with their topic, or skips what it commits too soon") {
  const auto group_with = [](const std::string& factor, const std::string& commit) {
    return checked(
        sound,
        R"("cluster": {"config": {"min.insync.replicas": 2, "offsets.topic.replication.factor": )" +
            factor +
            R"(}}, "consumers": [{"name": "a", "topic": "orders", "config": {"group.id": "g"}, "commit": ")" +
            commit + R"("}])");
  };
  const Findings lone = group_with("1", "auto");
  CHECK(outcomes_of(lone, lone.matrix.groups.at(0)) == "uuLLuuuLL");
  CHECK(lone.causes.at(0).topics() == std::set<std::string>{"__consumer_offsets"});
  const Findings hasty = group_with("3", "before-processing");
  CHECK(hasty.matrix.groups.at(0).harms[Hazard::consumer_crash].outcome == Outcome::loss);
  check_advice(hasty, {Remedy::commit_after_processing});
}

TEST_CASE("librdkafka's timer commits a record that is still being processed") {
  const Findings findings = checked(sound, R"("cluster": {"config": {"min.insync.replicas": 2}},
      "consumers": [{"name": "a", "topic": "orders", "library": "librdkafka", "config": {"group.id": "g"}}])");
  CHECK(findings.matrix.groups.at(0).harms[Hazard::consumer_crash].outcome == Outcome::loss);
  check_advice(findings, {Remedy::commit_after_processing});
  CHECK(report::tell_cause(findings, 0).commands.at(0).find("offset.store=false") !=
        std::string::npos);
}

TEST_CASE("Each cause has its own harm, and a plan on assumed replicas waits for a person") {
  const Findings findings = checked(
      R"("replication_factor": 2, "config": {"min.insync.replicas": 2})",
      R"("cluster": {"brokers": 2}, "producers": [{"name": "app", "topic": "orders", "rate": 1, "config": {"acks": 1}}])",
      {.available = {Hazard::broker_restart}});
  for (const Cause& cause : findings.causes)
    CHECK((cause.harms[Hazard::broker_crash].outcome == Outcome::loss) ==
          (cause.remedy == Remedy::acks_all));
  const std::string script =
      report::advice_script(checked(R"("replication_factor": 1)", R"("cluster": {"brokers": 1})"));
  INFO(script);
  CHECK(script.find("first 'start a new broker, with the id 4'") != std::string::npos);
  CHECK(script.find("first 'check this plan") < script.find("--execute"));
}

}  // namespace
}  // namespace highwater::check
