// Which losses are permitted, and by what.
#include "tests/audit/witness.hpp"
#include "tests/support/play.hpp"

namespace highwater::audit::test {
namespace {

constexpr ChangeReason unclean{.elected_from = ElectedFrom::unclean};

// Broker 1, alone in the ISR, comes back from a power cut with nothing and leads again.
void lose_last_replica(Witness& cluster) {
  cluster.change(1, {1});
  cluster.power_off(1, 0);
  cluster.restart(1);
  cluster.change(2, {1});
  cluster.elect(1, {1});
  cluster.converge();
}

}  // namespace

TEST_CASE("acks=1 covers a record that was never committed") {
  Witness cluster{Acks::leader};
  cluster.append({1}, 0);
  cluster.ack(0);
  cluster.elect(2, {2, 3});
  cluster.cut(1, 0);
  const Conclusion conclusion = cluster.conclude();
  CHECK(summary(conclusion.findings) == "acked-loss by acks=1");
  CHECK(conclusion.verdict == Verdict::permitted_loss);
}

TEST_CASE("acks=1 does not cover a record that was committed") {
  Witness cluster{Acks::leader};
  cluster.commit(0);
  lose_last_replica(cluster);
  CHECK(summary(cluster.conclude().findings) == "acked-loss, committed-loss, incomplete-replica");
}

TEST_CASE_METHOD(Witness, "a second suspect replica exceeds the budget at min ISR 2") {
  commit(0);
  kill(2);
  lose_last_replica(*this);
  CHECK(summary(conclude().findings) ==
        "acked-loss by fault-budget, committed-loss by fault-budget, incomplete-replica by "
        "fault-budget");
}

TEST_CASE_METHOD(Witness, "a clean stop makes nobody suspect") {
  commit(0);
  say(node(2), ProcessEnded{ExitReason::stopped, BrokerEpoch{0}});
  lose_last_replica(*this);
  CHECK(conclude().verdict == Verdict::violation);
}

TEST_CASE_METHOD(Witness, "a replica that has caught up in the ISR is suspect no longer") {
  commit(0);
  kill(2);
  restart(2);
  lose_last_replica(*this);
  CHECK(conclude().verdict == Verdict::violation);
}

TEST_CASE_METHOD(Witness, "kills that destroy nothing are unlimited") {
  commit(0);
  for (const int broker : {1, 2, 3}) kill(broker);
  CHECK(audit.stayed_within_budget());
  power_off(3, 0);
  CHECK_FALSE(audit.stayed_within_budget());
}

TEST_CASE_METHOD(Witness, "a violation is not excused by faults that come after it") {
  commit(0);
  change(1, {1});
  power_off(1, 0);
  restart(1);
  kill(2);
  kill(3);
  change(2, {1});
  elect(1, {1});
  converge();
  CHECK(summary(conclude().findings) == "acked-loss, committed-loss, incomplete-replica");
}

TEST_CASE_METHOD(Witness,
                 "an invariant that breaks beyond the budget and costs nothing is a near miss") {
  commit(0);
  kill(2);
  power_off(3, 0);
  restart(3);
  converge();
  const Conclusion conclusion = conclude();
  CHECK(conclusion.verdict == Verdict::no_loss);
  CHECK(conclusion.findings.empty());
  CHECK(summary(conclusion.near_misses) == "incomplete-replica by fault-budget");
}

TEST_CASE("an unclean election covers what it drops, and what the old leader commits after it") {
  Witness cluster{Acks::all, {.min_insync_replicas = 1, .unclean_leader_election = true}};
  cluster.commit(0);
  cluster.change(1, {1});
  for (const int number : {1, 2}) {
    if (number == 2) cluster.elect(2, {2}, unclean);
    cluster.append({1}, number);
    cluster.raise(1, number + 1);
    cluster.ack(number);
  }
  SECTION("and nothing else") {
    cluster.lose_quietly(2);
    cluster.converge();
    CHECK(summary(cluster.conclude().findings) ==
          "acked-loss, acked-loss by unclean-election, committed-loss, committed-loss by "
          "unclean-election");
  }
  SECTION("record by record") {
    cluster.converge();
    CHECK(cluster.conclude().verdict == Verdict::permitted_loss);
    CHECK(cluster.audit.ledger().totals().lost == 2);
  }
}

TEST_CASE_METHOD(Witness, "an unclean election that nobody enabled or asked for covers nothing") {
  change(1, {1, 2});
  append({1, 2}, 0);
  raise(1, 1);
  ack(0);
  elect(3, {3}, unclean);
  converge();
  CHECK(summary(conclude().findings) == "acked-loss, committed-loss");
}

TEST_CASE_METHOD(Witness, "wiping a voter covers what follows, and cutting its power does not") {
  const bool wiped = GENERATE(true, false);
  say(controller, MetadataCommitted{{.epoch = QuorumEpoch{1}}});
  say(controller, PowerLost{wiped});
  say(NodeId{7}, MetadataCommitted{{.epoch = QuorumEpoch{2}}});
  CHECK(summary(audit.findings()) ==
        (wiped ? "metadata-divergence by controller-storage" : "metadata-divergence"));
}

TEST_CASE("a sole voter's power cut covers what follows, if it takes committed metadata") {
  // The disk is slow, so that the fencing of broker 3 is committed long before it is synced.
  const cluster::Result result = highwater::test::expect_ok(R"({
    "duration": "40s", "cluster": {"controllers": 1, "disk": {"fsync": "200ms"}},
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "timeline": [{"at": "5s", "do": "stop", "nodes": 3},
                 {"when": {"partition": "t-0", "isr": [1, 2]}, "after": "50ms",
                  "do": "power_off", "nodes": "controllers", "for": "1s"}]})");
  CHECK(summary(result.near_misses).find("metadata-divergence by controller-storage") !=
        std::string::npos);
  CHECK_FALSE(result.within_budget);
}

TEST_CASE("a quorum whose round trips outlast its timeouts never settles") {
  const cluster::Result result = highwater::test::expect_ok(R"({
    "duration": "20s", "cluster": {"network": {"latency": "5s"}},
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "timeline": [{"at": "1s", "do": "crash", "nodes": "all"}],
    "expect": {"verdict": "violation", "findings": ["stall"]}})");
  CHECK(summary(result.findings) == "stall");
}

}  // namespace highwater::audit::test
