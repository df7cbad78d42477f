#include <algorithm>

#include "tests/kraft/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::kraft::test {
namespace {

Duration run_until_fenced(Rig& rig, BrokerId broker) {
  return rig.run_until([&] { return rig.registration(broker).fenced; });
}

Duration run_until_down(Rig& rig, BrokerId broker) {
  return rig.run_until([&] { return !rig[broker].member; }, 10min);
}

Duration run_until_serving(Rig& rig, BrokerId broker) {
  return rig.run_until([&] { return rig[broker].unfenced; });
}

}  // namespace

TEST_CASE("A crash is noticed after seven to about ten seconds") {
  std::vector<Duration> delays;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Rig rig{{.seed = seed}};
    rig.run_for(2s + sim::Random{seed}.below(Duration{2s}));
    rig.crash(rig.node_of(b1));
    delays.push_back(run_until_fenced(rig, b1));
    CHECK(rig.partition().leader == b2);
  }
  const auto [quickest, slowest] = std::ranges::minmax(delays);
  // The session of 9 s, less up to a heartbeat interval, plus up to an eighth of it for the poll.
  CHECK(quickest > 7s);
  CHECK(quickest < 7600ms);
  CHECK(slowest > 9600ms);
  CHECK(slowest < 10'200ms);
}

TEST_CASE("A controller failover gives a dead broker a whole new session") {
  Rig rig;
  rig.crash(rig.node_of(b1));
  rig.run_for(6s);
  rig.stop(rig.active());
  rig.run_until([&] { return rig.active_epoch() > QuorumEpoch{1}; });
  CHECK(run_until_fenced(rig, b1) > 9s);
  CHECK(rig.registration(b1).fenced);
  CHECK(rig.registration(b2).is_active());
}

TEST_CASE("A quick restart cannot register until the old session has run out") {
  Rig rig;
  rig.run_for(3s);
  const BrokerEpoch old_epoch = rig.registration(b1).epoch;
  rig.crash(rig.node_of(b1));
  rig.start(rig.node_of(b1));
  rig.run_for(7s);
  CHECK(rig.registration(b1).epoch == old_epoch);
  CHECK_FALSE(rig[b1].caught_up);

  CHECK(run_until_serving(rig, b1) < 5s);
  CHECK(rig.registration(b1).epoch > old_epoch);
  CHECK(rig.partition().leader == b2);
  CHECK(rig.partition().isr == BrokerList{b2, b3});
}

TEST_CASE("Even after a controlled shutdown the old session must run out") {
  Rig rig;
  rig.stop(rig.node_of(b1));
  run_until_down(rig, b1);
  rig.start(rig.node_of(b1));
  const Duration took = run_until_serving(rig, b1);
  CHECK(took > 9s);
  CHECK(took < 11s);
}

TEST_CASE("A broker is caught up only when it has applied its own registration") {
  Rig rig;
  const NodeId node = rig.node_of(b1);
  rig.crash(node);
  run_until_fenced(rig, b1);
  const auto fetches = only(Api::quorum_fetch);
  rig.add_fault({.type = sim::LinkFault::Type::delay,
                 .from = {rig.active()},
                 .to = {node},
                 .by = 1s,
                 .kinds = fetches,
                 .holds_control = false});
  rig.start(node);
  rig.run_for(900ms);
  const std::optional<Member>& member = rig[b1].member;
  CHECK((member ? member->broker_epoch() : std::nullopt) == rig.registration(b1).epoch);
  CHECK_FALSE(rig[b1].caught_up);
  CHECK(rig.registration(b1).fenced);

  REQUIRE(rig.run_until([&] { return rig[b1].caught_up; }) < forever);
  CHECK(rig[b1].image.brokers.at(b1).epoch == rig.registration(b1).epoch);
}

TEST_CASE("A broker that is cut off believes it leads, and one heartbeat unfences it") {
  Rig rig;
  const BrokerEpoch epoch = rig.registration(b1).epoch;
  rig.isolate(rig.node_of(b1));
  rig.run_for(20s);
  CHECK(rig.partition().leader == b2);
  CHECK(rig[b1].image.partitions[0]->leader == b1);

  rig.heal_network();
  CHECK(rig.run_until([&] { return rig.registration(b1).is_active(); }) < forever);
  CHECK(rig.registration(b1).epoch == epoch);
}

TEST_CASE("Without a quorum nobody is fenced, and a new broker gives up after a minute") {
  Rig rig{{.combined = true}};
  rig.crash(rig.node_of(b1));
  rig.crash(rig.node_of(b2));
  rig.run_for(1min);
  CHECK(rig.partition().leader == b1);

  rig.crash(rig.node_of(b3));
  rig.start(rig.node_of(b3));
  CHECK(run_until_down(rig, b3) == 60s);
  CHECK(rig[b3].exit == ExitReason::registration_timeout);
}

TEST_CASE("A leader may stop only once every active broker has heard of its successor") {
  Rig rig;
  rig.run_for(3s);
  rig.pause(rig.node_of(b3), true);
  rig.stop(rig.node_of(b1));
  rig.run_for(5s);
  CHECK(rig.partition().leader == b2);
  CHECK(rig.registration(b1).in_controlled_shutdown);
  CHECK_FALSE(rig[b1].stopping);

  rig.pause(rig.node_of(b3), false);
  CHECK(run_until_down(rig, b1) < 5s);
  CHECK(rig.registration(b1).fenced);
}

TEST_CASE("A broker that leads nothing may stop at once") {
  Rig rig;
  rig.stop(rig.node_of(b3));
  CHECK(run_until_down(rig, b3) < 100ms);
  CHECK(rig.partition().isr == BrokerList{b1, b2});
}

TEST_CASE("Controlled shutdown gives up after five minutes") {
  Rig rig;
  rig.isolate(rig.node_of(b1));
  rig.stop(rig.node_of(b1));
  CHECK(rig.run_until([&] { return rig[b1].stopping; }, 10min) == 5min);
}

TEST_CASE("The clean-shutdown marker decides whether a returning broker is still eligible") {
  const bool clean = GENERATE(true, false);
  Rig rig;
  for (const BrokerId broker : {b3, b2, b1}) {
    if (broker == b2 && !clean) {
      rig.crash(rig.node_of(broker));
    } else {
      rig.stop(rig.node_of(broker));
    }
    run_until_fenced(rig, broker);
  }
  REQUIRE(rig.partition().elr == BrokerList{b1, b2});
  rig.start(rig.node_of(b2));
  REQUIRE(run_until_serving(rig, b2) < forever);
  CHECK(rig.partition().leader == (clean ? std::optional{b2} : std::nullopt));
}

TEST_CASE("Leadership returns to the preferred replica at the five-minute check") {
  RigSpec spec;
  spec.settings.auto_leader_rebalance = GENERATE(true, false);
  Rig rig{spec};
  rig.pause(rig.node_of(b1), true);
  rig.run_for(15s);
  rig.pause(rig.node_of(b1), false);
  rig.run_for(5s);
  rig.propose(b2, {b2, b3, b1});
  rig.run_for(time_zero + 5min - rig.now());
  CHECK(rig.partition().leader == b2);
  rig.run_for(100ms);
  CHECK(rig.partition().leader == (spec.settings.auto_leader_rebalance ? b1 : b2));
}

TEST_CASE("A forwarded request follows the controller, and is given up after a minute") {
  Rig rig;
  rig.crash(rig.active());
  rig.send(b1, ElectLeadersRequest{ElectionType::preferred, std::vector{PartitionId{0}}});
  REQUIRE(rig.run_until([&] { return !rig[b1].replies.empty(); }) < forever);
  CHECK(rig[b1].replies[0].token.index == 7);
  const auto response =
      std::get<ElectLeadersResponse>(rig[b1].replies[0].response.value_or(Message{}));
  CHECK(response.partitions.at(0).error == Error::election_not_needed);

  rig.crash(rig.active());
  rig.send(b2, ElectLeadersRequest{});
  rig.propose(b1, {b1});
  const Duration took = rig.run_until([&] { return !rig[b2].replies.empty(); }, 2min);
  CHECK(took >= 60s);
  CHECK(took < 61s);
  CHECK_FALSE(rig[b2].replies.at(0).response);
  CHECK(rig[b1].replies.size() == 1);  // AlterPartition is never given up
}

TEST_CASE("A combined server that leads both ways hands over both before it stops") {
  Rig rig{{.combined = true}};
  rig.stop(rig.node_of(b1));
  run_until_down(rig, b1);
  rig.start(rig.node_of(b1));
  rig.stop(rig.node_of(b2));
  run_until_down(rig, b2);
  rig.start(rig.node_of(b2));
  run_until_serving(rig, b2);
  REQUIRE(rig.partition().leader == b3);
  REQUIRE(rig.active() == rig.node_of(b3));

  rig.stop(rig.node_of(b3));
  CHECK(run_until_down(rig, b3) < 10s);
  CHECK(rig.partition().leader == b2);
  CHECK(rig.run_until([&] { return rig.active() != rig.node_of(b3); }) < 100ms);
}

}  // namespace highwater::kraft::test
