#include <algorithm>

#include "tests/kraft/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::kraft::test {
namespace {

Duration run_until_failover(Rig& rig) {
  const QuorumEpoch epoch = rig.active_epoch();
  return rig.run_until([&] { return rig.active_epoch() > epoch; });
}

Duration run_until_commit(Rig& rig) {
  const MetadataOffset end = rig.committed().end_offset;
  return rig.run_until([&] { return rig.committed().end_offset > end; });
}

bool catches_up(Rig& rig, NodeId node) {
  const MetadataOffset end = rig.committed().end_offset;
  return rig.run_until([&] { return rig[node].committed_end > end; }) < forever;
}

MetadataOffset stored_end(const Rig& rig, NodeId node) {
  return rig[node].store.log.end().offset;
}

}  // namespace

TEST_CASE("An idle cluster keeps its leader, commits two no-ops a second, and costs few events") {
  Rig rig;
  REQUIRE(rig.active() == rig.voters().back());
  const MetadataOffset start = rig.committed().end_offset;
  rig.run_for(60s + 100ms);
  CHECK(rig.active_epoch() == QuorumEpoch{1});
  for (const NodeId node : rig.nodes()) CHECK(rig[node].committed_end == start + 120);
  CHECK(rig.world().event_count() < 5000);
}

TEST_CASE("Without no-op records, long polls alone keep the leader in place") {
  RigSpec spec;
  spec.settings.quorum.max_idle_interval = {};
  Rig rig{spec};
  CHECK(run_until_commit(rig) == forever);
  CHECK(rig[rig.active()].standing.role == QuorumRole::leader);
}

TEST_CASE("A dead leader is replaced only after the fetch timeout, and the brokers follow") {
  Rig rig{{.seed = GENERATE(range<std::uint64_t>(0, 10))}};
  rig.run_for(1100ms);
  rig.power_off(rig.active());
  const Duration outage = run_until_failover(rig);
  CHECK(outage > 1500ms);  // the timeout runs from their last answer, up to a long poll earlier
  CHECK(outage < 8s);
  CHECK(catches_up(rig, rig.node_of(b1)));
}

TEST_CASE("A leader that is stopped hands over at once, and waits until it has") {
  Rig rig;
  rig.run_for(1100ms);
  const NodeId old_leader = rig.active();
  rig.stop(old_leader);
  CHECK(rig[old_leader].standing.role == QuorumRole::resigned);
  CHECK(run_until_failover(rig) < 100ms);
  rig.run_for(100ms);
  CHECK(rig[old_leader].exit == ExitReason::stopped);
}

TEST_CASE("A leader with nobody to hand over to stops after five seconds") {
  Rig rig;
  const NodeId leader = rig.active();
  rig.isolate(leader);
  rig.stop(leader);
  CHECK(rig.run_until([&] { return !rig[leader].member; }) == 5s);
}

TEST_CASE("A leader resigns after one and a half fetch timeouts without its majority") {
  Rig rig;
  const NodeId leader = rig.active();
  rig.isolate(leader);
  CHECK(rig.run_until([&] { return rig[leader].standing.role == QuorumRole::resigned; }) == 3s);
}

TEST_CASE("Pre-vote keeps a follower that is cut off from the leader from deposing it") {
  Rig rig;
  const NodeId follower = rig.voters()[0];
  rig.cut(follower, rig.active());
  CHECK(rig.run_until([&] { return rig[follower].standing.role == QuorumRole::prospective; }) ==
        2s);
  rig.run_for(30s);
  rig.heal_network();
  CHECK(catches_up(rig, follower));
  CHECK(rig.active_epoch() == QuorumEpoch{1});
}

TEST_CASE("A deposed leader's decision is truncated, and the broker's retry is decided afresh") {
  Rig rig;
  const NodeId old_leader = rig.active();
  rig.cut(old_leader, rig.voters()[0]);
  rig.cut(old_leader, rig.voters()[1]);
  rig.propose(b1, {b1, b2});
  rig.run_for(1900ms);
  CHECK(rig[b1].replies.empty());
  CHECK(rig[b1].image.partitions[0]->isr.size() == 3);

  REQUIRE(rig.run_until([&] { return !rig[b1].replies.empty(); }) < forever);
  CHECK(rig.active() != old_leader);
  CHECK(rig.partition().isr == BrokerList{b1, b2});
  CHECK(rig.partition().partition_epoch == PartitionEpoch{1});
  rig.heal_network();
  CHECK(catches_up(rig, old_leader));
  CHECK(rig.violations().empty());
}

TEST_CASE("A voter that lacks a committed entry cannot be elected") {
  Rig rig{{.seed = GENERATE(range<std::uint64_t>(0, 5))}};
  const NodeId behind = rig.voters()[0];
  rig.crash(behind);
  rig.run_for(3s);
  rig.crash(rig.active());
  rig.crash(rig.voters()[1]);
  rig.start(behind);
  rig.run_for(1500ms);  // so that it is the first to stand
  rig.start(rig.voters()[1]);
  REQUIRE(run_until_failover(rig) < forever);
  CHECK(rig.active() == rig.voters()[1]);
}

TEST_CASE("A restarted leader comes back resigned") {
  Rig rig;
  const NodeId leader = rig.active();
  rig.crash(leader);
  rig.start(leader);
  rig.run_for(5ms);
  CHECK(rig[leader].standing.role == QuorumRole::resigned);
  CHECK(run_until_failover(rig) < 5s);
}

TEST_CASE("Committed metadata survives a power cut of every machine, though brokers lose theirs") {
  Rig rig;
  rig.propose(b1, {b1, b3});
  rig.run_until([&] { return rig[b2].image.partitions[0]->isr.size() == 2; });
  for (const NodeId node : rig.nodes()) rig.power_off(node);
  CHECK(std::ranges::count_if(rig.voters(), [&](NodeId voter) {
          return stored_end(rig, voter) == rig.committed().end_offset;
        }) >= 2);
  CHECK(stored_end(rig, rig.node_of(b2)) < rig.committed().end_offset);

  for (const NodeId node : rig.nodes()) rig.start(node);
  REQUIRE(rig.run_until([&] { return !rig[b2].image.partitions.empty(); }) < forever);
  CHECK(rig[b2].image.partitions[0]->isr == BrokerList{b1, b3});
  CHECK(rig.violations().empty());
}

TEST_CASE("A commit waits for the linger and for an fsync on a majority") {
  Rig rig;
  rig.slow_disk(rig.voters()[0], 400ms);
  rig.slow_disk(rig.voters()[1], 200ms);
  rig.propose(b1, {b1, b3});
  const Duration took = rig.run_until([&] { return !rig[b1].replies.empty(); });
  CHECK(took > 225ms);
  CHECK(took < 240ms);
}

TEST_CASE("A vote is neither sent nor kept until its fsync is done") {
  Rig rig;
  const NodeId slow = rig.voters()[0];
  const NodeId candidate = rig.voters()[1];
  rig.slow_disk(slow, 300ms);
  rig.crash(slow);
  rig.run_for(1s);  // it falls behind, so only the other can win
  rig.crash(rig.active());
  rig.start(slow);
  REQUIRE(rig.run_until([&] { return rig[candidate].standing.role == QuorumRole::candidate; }) <
          forever);

  Rig cut_short = rig;
  cut_short.run_for(500ms);
  CHECK(cut_short[candidate].standing.role == QuorumRole::candidate);
  cut_short.power_off(slow);
  CHECK_FALSE(cut_short[slow].store.election.voted_for);

  rig.run_until([&] { return rig[candidate].standing.role == QuorumRole::leader; });
  rig.power_off(slow);
  CHECK(rig[slow].store.election.voted_for == candidate);
}

TEST_CASE("A failed disk ends the process, a voter's or an observer's") {
  Rig rig;
  const NodeId node = GENERATE(NodeId{0}, NodeId{2}, NodeId{3});
  rig.fail_disk(node, true);
  rig.run_for(1s);
  CHECK(rig[node].exit == ExitReason::disk_failure);
}

TEST_CASE("A sole voter leads again as soon as it restarts") {
  Rig rig{{.voters = 1, .combined = GENERATE(false, true)}};
  rig.run_for(1100ms);
  rig.crash(rig.active());
  rig.start(rig.active());
  CHECK(run_until_failover(rig) < 20ms);
  CHECK(catches_up(rig, rig.node_of(b3)));
}

TEST_CASE("A sole voter commits before its fsync, so a power cut can contradict the brokers") {
  Rig rig{{.voters = 1}};
  const NodeId voter = rig.active();
  rig.slow_disk(voter, 100ms);
  rig.run_until([&] { return rig[b1].committed_end > MetadataOffset{}; });
  rig.power_off(voter);
  CHECK(stored_end(rig, voter) < rig[b1].committed_end);

  rig.start(voter);
  rig.run_for(30s);
  CHECK(rig[b1].exit == ExitReason::metadata_fault);
  CHECK_FALSE(rig.violations().empty());
}

TEST_CASE("Snapshots keep the log short, and a restart reads the latest") {
  RigSpec spec;
  spec.settings.quorum.max_snapshot_interval = 10s;
  Rig rig{spec};
  rig.propose(b1, {b1, b3});
  rig.run_for(5min);
  const NodeId node = rig.node_of(b2);
  CHECK(rig[node].snapshots_loaded == 1);
  rig.crash(node);
  CHECK(stored_end(rig, node) - rig[node].store.log.start() <= 42);

  rig.start(node);
  rig.run_for(1s);
  CHECK(rig[node].image.partitions.at(0)->isr == BrokerList{b1, b3});
}

TEST_CASE("A replica that has fallen behind the leader's log is sent a snapshot") {
  RigSpec spec;
  spec.settings.quorum.max_snapshot_interval = 5s;
  Rig rig{spec};
  const NodeId node = rig.node_of(b3);
  rig.pause(node, true);
  rig.run_for(30s);
  rig.pause(node, false);
  REQUIRE(catches_up(rig, node));
  CHECK(rig[node].snapshots_loaded == 2);
  CHECK(rig[node].image.partitions[0]->isr == BrokerList{b1, b2});
}

TEST_CASE("Large snapshots and backlogs come in pieces that beat the request timeout") {
  // A mebibyte takes 1.3 s, and the request timeout is 2 s.
  RigSpec spec{.partitions = 70'000, .network = {.bandwidth = {800'000}}};
  spec.settings.session_timeout = 1h;
  SECTION("a snapshot") {
    Rig rig{spec};
    rig.wipe(rig.voters()[0]);
    rig.start(rig.voters()[0]);
    CHECK(catches_up(rig, rig.voters()[0]));
  }
  SECTION("a backlog") {
    spec.partitions = 1;
    spec.settings.quorum.max_idle_interval = 1ms;
    Rig rig{spec};
    rig.crash(rig.voters()[0]);
    rig.run_for(70s);
    rig.start(rig.voters()[0]);
    CHECK(catches_up(rig, rig.voters()[0]));
  }
}

TEST_CASE("A wiped leader that is told it still leads halts, and rejoins after the failover") {
  Rig rig;
  const NodeId wiped = rig.active();
  rig.wipe(wiped);
  rig.start(wiped);
  rig.run_for(100ms);
  CHECK(rig[wiped].exit == ExitReason::metadata_fault);

  REQUIRE(run_until_failover(rig) < forever);
  rig.start(wiped);
  CHECK(catches_up(rig, wiped));
  CHECK(rig.violations().empty());
}

TEST_CASE("If every voter is wiped, the new quorum starts over with no metadata") {
  Rig rig;
  rig.run_for(3s);
  for (const NodeId voter : rig.voters()) rig.wipe(voter);
  for (const NodeId voter : rig.voters()) rig.start(voter);
  rig.run_for(30s);
  CHECK_FALSE(rig.violations().empty());

  rig.wipe(rig.node_of(b1));
  rig.start(rig.node_of(b1));
  CHECK(rig.run_until([&] { return rig[b1].unfenced; }) < forever);
  CHECK(rig[b1].image.topics.empty());
}

}  // namespace highwater::kraft::test
