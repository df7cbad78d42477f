#include <algorithm>

#include "tests/sim/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::sim::test {

TEST_CASE("events leave in order of time, and ties in the order they came") {
  // Within the wheel, all round it, and on both sides of its edge with ties between the two.
  const auto [step, steps] = GENERATE(table<std::int64_t, std::int64_t>(
      {{1, 40}, {1, 4096}, {1, 10'000}, {1024, 8}, {4095, 3}, {1'000'000, 5}}));
  const std::int64_t pops_in_100 = GENERATE(33, 100);
  Random random{7};
  EventQueue<int> queue;
  std::vector<std::pair<Instant, int>> expected;
  std::vector<std::pair<Instant, int>> popped;
  const auto pop = [&] {
    const int event = queue.pop();
    popped.emplace_back(queue.now(), event);
  };
  for (int event = 0; event < 5000; ++event) {
    expected.emplace_back(queue.now() + Duration{step * random.below(steps)}, event);
    queue.schedule(expected.back().first, event);
    if (event >= 5 && random.below(100) < pops_in_100) pop();
  }
  while (queue.next_time() < never) pop();
  std::ranges::sort(expected);
  CHECK(popped == expected);
}

TEST_CASE("nothing can be scheduled in the past") {
  EventQueue<int> queue;
  queue.advance_to(time_zero + 1s);
  CHECK_THROWS_AS(queue.schedule(time_zero, 0), AssertionFailure);
}

TEST_CASE("a random stream is SplitMix64") {
  Random random{1234567};
  CHECK(random.next() == 6457827717110365317U);
  CHECK(random.next() == 3203168211198807973U);
}

TEST_CASE("a machine's dice do not depend on which other machines exist") {
  World<int> small{5, {}};
  World<int> large{5, {}};
  const NodeId other = large.add_machine("other");
  const std::uint64_t alone = small.random(small.add_machine("mine")).next();
  CHECK(large.random(other).next() != alone);
  CHECK(large.random(large.add_machine("mine")).next() == alone);
}

TEST_CASE("a paused process gets its timers when it resumes") {
  Rig rig;
  rig.world.set_timer(rig.client, time_zero + 1s, {.index = 1});
  rig.world.set_paused(rig.client, true);
  rig.run_for(5s);
  CHECK(rig.heard.empty());
  rig.world.set_paused(rig.client, false);
  rig.run_for(1s);
  REQUIRE(rig.heard.size() == 1);
  CHECK(rig.heard[0].at == 5s);
}

TEST_CASE("a new process does not get the timers of the one before") {
  Rig rig;
  rig.world.set_timer(rig.client, time_zero + 1s, {});
  rig.world.end_process(rig.client);
  rig.world.start_process(rig.client);
  rig.run_for(5s);
  CHECK(rig.heard.empty());
}

TEST_CASE("a copy of the world goes on as the original does") {
  Rig original{{.latency = 1ms, .jitter = 1ms}};
  original.connect();
  original.add({.type = LinkFault::Type::throttle, .loss = {300'000}});
  for (int number = 0; number < 50; ++number) original.send(original.near, number, 1000);
  original.run_for(300ms);
  Rig copy = original;
  Rig changed = original;
  changed.send(changed.near, 50);
  for (Rig* rig : {&original, &copy, &changed}) rig->run_for(10min);
  CHECK(original.payloads().size() == 50);
  CHECK(copy.world.digest() == original.world.digest());
  CHECK(changed.world.digest() != original.world.digest());
}

}  // namespace highwater::sim::test
