#include <algorithm>

#include "tests/kraft/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::kraft::test {
namespace {

template <class T>
T one_of(sim::Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.index_in(choices)];
}

RigSpec random_cluster(std::uint64_t seed, sim::Random& random) {
  RigSpec spec{.seed = seed};
  spec.voters = one_of(random, {2, 3, 3, 3, 4, 5});
  spec.combined = one_of(random, {false, true});
  spec.settings.quorum.max_snapshot_interval = one_of<Duration>(random, {1ms, 3s, 1h});
  spec.settings.quorum.append_linger = one_of<Duration>(random, {0ms, 25ms});
  return spec;
}

void add_network_fault(Rig& rig, NodeId node, sim::Random& random) {
  using enum sim::LinkFault::Type;
  const std::vector<NodeId> nodes = rig.nodes();
  sim::LinkFault fault{.from = {node}, .to = {nodes[random.index_in(nodes)]}};
  fault.type = one_of(random, {cut, cut, delay, throttle});
  fault.opened_by_from = one_of(random, {false, true});
  fault.by = random.below(Duration{3s});
  fault.loss = sim::Chance{300'000};
  rig.add_fault(fault);
}

void play_random_step(Rig& rig, sim::Random& random, bool wipes_voters) {
  const std::vector<NodeId> nodes = rig.nodes();
  const NodeId node = random.below(3) == 0 ? rig.active() : nodes[random.index_in(nodes)];
  const bool may_act = !rig.world().is_paused(node);
  switch (random.below(16)) {
    case 0: rig.crash(node); break;
    case 1: rig.power_off(node, random.below(100)); break;
    case 2:
      if (may_act) rig.stop(node);
      break;
    case 3:
      if (wipes_voters || !contains(rig.voters(), node)) rig.wipe(node);
      break;
    case 4: rig.pause(node, may_act); break;
    case 5: rig.isolate(node); break;
    case 6: add_network_fault(rig, node, random); break;
    case 7: rig.slow_disk(node, one_of<Duration>(random, {0ms, 100ms, 700ms, 3s})); break;
    case 8: rig.fail_disk(node, random.below(3) == 0); break;
    case 9:
      if (const auto broker = rig[node].broker; broker && may_act) rig.propose(*broker, {*broker});
      break;
    case 10:
    case 11: rig.heal_network(); break;
    default:
      for (const NodeId any : nodes) rig.start(any);
  }
}

void play_random_faults(Rig& rig, sim::Random& random, bool wipes_voters, Duration longest_gap) {
  for (int step = 0; step < 40; ++step) {
    play_random_step(rig, random, wipes_voters);
    const auto gap = one_of<Duration>(random, {longest_gap / 500, longest_gap / 10, longest_gap});
    rig.run_for(random.below(gap));
    for (const NodeId node : rig.nodes()) {
      if (!wipes_voters) REQUIRE(rig[node].exit != ExitReason::metadata_fault);
    }
  }
}

// Heals everything, restarts whatever ends, and waits for every replica to commit something new
// and every broker to be unfenced.
bool recovers(Rig& rig) {
  rig.heal_network();
  const std::vector<NodeId> nodes = rig.nodes();
  for (const NodeId node : nodes) {
    rig.pause(node, false);
    rig.slow_disk(node, {});
    rig.fail_disk(node, false);
  }
  const MetadataOffset end = rig.committed().end_offset;
  const auto is_well = [&](NodeId node) {
    const Rig::Server& server = rig[node];
    return server.member && server.committed_end > end &&
           (!server.broker || (server.unfenced && rig.registration(*server.broker).is_active()));
  };
  for (int second = 0; second < 120; ++second) {
    for (const NodeId node : nodes) rig.start(node);
    rig.run_for(1s);
    if (std::ranges::all_of(nodes, is_well)) return true;
  }
  return false;
}

void check_safety_and_recovery(std::uint64_t seed) {
  CAPTURE(seed);
  sim::Random random{seed};
  Rig rig{random_cluster(seed, random)};
  play_random_faults(rig, random, false, 5s);
  CHECK(recovers(rig));
  CAPTURE(rig.violations());
  CHECK(rig.violations().empty());
}

// Nothing is promised here but that time goes on. The rig asserts if it does not.
void check_survival(std::uint64_t seed) {
  CAPTURE(seed);
  sim::Random random{seed};
  RigSpec spec = random_cluster(seed, random);
  spec.voters = one_of(random, {1, 2, 3});
  ServerSettings& settings = spec.settings;
  QuorumSettings& quorum = settings.quorum;
  for (Duration* setting :
       {&quorum.election_timeout, &quorum.election_backoff_max, &quorum.fetch_timeout,
        &quorum.request_timeout, &quorum.retry_backoff, &quorum.append_linger,
        &quorum.max_idle_interval, &quorum.max_snapshot_interval, &settings.heartbeat_interval,
        &settings.session_timeout, &settings.initial_registration_timeout,
        &settings.leader_imbalance_check_interval, &settings.unclean_election_interval,
        &settings.connection.connection_setup_timeout,
        &settings.connection.connection_setup_timeout_max}) {
    *setting = one_of<Duration>(random, {0ms, forever, *setting / 20, *setting / 20, *setting / 20,
                                         *setting / 20, *setting / 20, *setting});
  }
  if (random.below(2) == 0) {
    spec.network = {.latency = {}, .jitter = {}};
    spec.disk.fsync = {};
  }
  Rig rig{spec};
  CHECK_NOTHROW(play_random_faults(rig, random, true, 300ms));
}

}  // namespace

TEST_CASE("Under random faults an epoch has one leader, logs agree, and the cluster recovers") {
  check_safety_and_recovery(GENERATE(range<std::uint64_t>(0, 60)));
}

TEST_CASE("Extreme settings and wiped voters neither stop the clock nor trip an assertion") {
  check_survival(GENERATE(range<std::uint64_t>(0, 30)));
}

TEST_CASE("Random faults and settings over thousands of seeds", "[.][long]") {
  const auto seed = GENERATE(range<std::uint64_t>(0, 4000));
  check_safety_and_recovery(seed);
  if (seed % 2 == 0) check_survival(seed / 2);
}

TEST_CASE("A copy made in mid-fault goes on exactly as the original does") {
  sim::Random random{5};
  Rig original;
  play_random_faults(original, random, false, 5s);
  Rig copy = original;
  REQUIRE(recovers(original));
  const std::uint64_t digest = original.world().digest();
  original = Rig{};
  REQUIRE(recovers(copy));
  CHECK(copy.world().digest() == digest);
}

}  // namespace highwater::kraft::test
