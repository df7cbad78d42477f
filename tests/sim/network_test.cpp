#include <numeric>

#include "tests/sim/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::sim::test {

// The kernel's timers fire late, by up to an eighth.
bool is_a_timer_of(Duration nominal, Duration taken) {
  return nominal < taken && taken <= nominal + nominal / 8;
}

TEST_CASE("an ended process's peer hears nothing until the teardown is over, even if it sends") {
  Rig rig;
  rig.connect();
  rig.world.end_process(rig.server, 50ms);
  rig.send(rig.near, 1);
  rig.run_for(50ms);
  CHECK(rig.heard.empty());
  rig.run_for(2ms);
  CHECK(rig.heard.at(0).cause == Cause::disconnected);
}

TEST_CASE("a connection takes one round trip to open") {
  Rig rig;
  rig.dial();
  rig.run_for(1s);
  REQUIRE(rig.heard.size() == 2);
  CHECK((rig.heard[0].cause == Cause::accepted && rig.heard[0].at == 1ms));
  CHECK((rig.heard[1].cause == Cause::connected && rig.heard[1].at == 2ms));
}

TEST_CASE("a machine with no listener refuses at once") {
  Rig rig;
  rig.world.end_process(rig.server);
  rig.dial();
  rig.run_for(1s);
  REQUIRE(rig.heard.size() == 1);
  CHECK((rig.heard[0].cause == Cause::disconnected && rig.heard[0].at == 2ms));
  CHECK(rig.world.network().connection_count() == 0);
}

TEST_CASE("connecting to a machine without power backs off as Linux does") {
  Rig rig;
  rig.world.power_off(rig.server);
  rig.dial();
  SECTION("and gives up after 131 seconds, or an eighth more") {
    rig.run_for(200s);
    REQUIRE(rig.heard.size() == 1);
    CHECK(rig.heard[0].cause == Cause::disconnected);
    CHECK(is_a_timer_of(131s, rig.heard[0].at - 1ms));
  }
  SECTION("and gets through on the next attempt after it is back") {
    const auto [back, attempt] = GENERATE(std::pair{1500ms, 2s}, std::pair{8000ms, 11s});
    rig.run_for(back);
    rig.world.start_process(rig.server);
    rig.world.network().listen(rig.server, Rig::port, {});
    rig.run_for(10s);
    CHECK(is_a_timer_of(attempt, rig.heard.at(0).at - 1ms));
  }
}

TEST_CASE("jitter never reorders a connection") {
  Rig rig{{.latency = 1ms, .jitter = 3ms}};
  rig.connect();
  std::vector<int> numbers(200);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (const int number : numbers) rig.send(rig.near, number);
  rig.run_for(1s);
  CHECK(rig.payloads() == numbers);
}

TEST_CASE("messages queue for a link's bandwidth") {
  Rig rig{{.latency = 1ms, .jitter = 0ms, .bandwidth = {1'000'000}}};
  rig.connect();
  rig.send(rig.near, 1, 100'000);
  rig.send(rig.near, 2, 100'000);
  rig.run_for(1s);
  CHECK(rig.heard.at(0).at == 111ms);
  CHECK(rig.heard.at(1).at == 211ms);
}

TEST_CASE("racks are further apart than machines in one rack") {
  World<int> world{1, {.latency = 1ms, .jitter = 0ms, .cross_rack_latency = 9ms}};
  const NodeId here = world.add_machine("here", {.rack = 0});
  const NodeId there = world.add_machine("there", {.rack = GENERATE(0U, 1U)});
  const NodeId away = world.add_machine("away", {.rack = 2});
  world.network().connect(world.agenda(), here, away, Rig::port, {});
  CHECK(world.next_time() == time_zero + 9ms);
  world.network().connect(world.agenda(), there, world.add_machine("anywhere"), Rig::port, {});
  CHECK(world.next_time() == time_zero + 1ms);
}

TEST_CASE("a cut is silent, and what it held arrives with a retransmission") {
  Rig rig;
  rig.connect();
  const FaultId cut = rig.add({.type = LinkFault::Type::cut});
  rig.send(rig.near, 1);
  rig.send(rig.near, 2);
  rig.run_for(2s);
  CHECK(rig.heard.empty());
  rig.remove(cut);
  rig.run_for(5s);
  CHECK(rig.payloads() == std::vector{1, 2});
  CHECK(is_a_timer_of(202ms * (1 + 2 + 4 + 8), rig.heard.at(0).at - 11ms));
}

TEST_CASE("a cut that lasts a quarter of an hour ends the connection") {
  Rig rig;
  rig.connect();
  rig.add({.type = LinkFault::Type::cut});
  rig.send(rig.near, 1);
  rig.run_for(1h);
  REQUIRE(rig.heard.size() == 1);
  CHECK(rig.heard[0].cause == Cause::disconnected);
  CHECK(is_a_timer_of(924s, rig.heard[0].at));
  CHECK(rig.world.undelivered_count() == 0);
}

TEST_CASE("a one-way cut spares connections that the other side opens") {
  Rig rig;
  rig.connect();
  const bool client_is_blocked = GENERATE(true, false);
  rig.world.network().add_fault({.from = {client_is_blocked ? rig.client : rig.server},
                                 .to = {client_is_blocked ? rig.server : rig.client},
                                 .opened_by_from = true});
  rig.send(rig.near, 1);
  rig.send(rig.far, 2);
  rig.run_for(1s);
  CHECK(rig.payloads().size() == (client_is_blocked ? 0 : 2));
}

TEST_CASE("a selective delay holds its kind and what queues behind it, until it ends") {
  Rig rig;
  rig.connect();
  const FaultId delay = rig.add({.type = LinkFault::Type::delay, .by = 1h, .kinds = 1U << 3U});
  rig.send(rig.near, 1, 0, MessageKind{2});
  rig.send(rig.near, 2, 0, MessageKind{3});
  rig.send(rig.near, 3, 0, MessageKind{2});
  rig.send(rig.far, 4, 0, MessageKind{3});
  rig.run_for(1s);
  CHECK(rig.payloads() == std::vector{1, 4});
  rig.remove(delay);
  rig.run_for(0s);
  CHECK(rig.payloads() == std::vector{1, 4, 2, 3});
}

TEST_CASE("delays add up") {
  Rig rig;
  rig.connect();
  rig.add({.type = LinkFault::Type::delay, .by = 100ms});
  rig.add({.type = LinkFault::Type::delay, .by = 200ms});
  rig.send(rig.near, 1);
  rig.run_for(1s);
  CHECK(rig.heard.at(0).at == 311ms);
}

TEST_CASE("of faults that are alike, each ends by itself") {
  Rig rig;
  rig.connect();
  const FaultId shorter = rig.add({.type = LinkFault::Type::delay, .by = 100ms});
  rig.add({.type = LinkFault::Type::delay, .by = 200ms});
  const FaultId one_cut = rig.add({.type = LinkFault::Type::cut});
  const FaultId other_cut = rig.add({.type = LinkFault::Type::cut});
  rig.remove(shorter);
  rig.remove(one_cut);
  const bool is_cut = GENERATE(true, false);
  if (!is_cut) rig.remove(other_cut);
  rig.send(rig.near, 1);
  rig.run_for(1s);
  REQUIRE(rig.heard.empty() == is_cut);
  if (!is_cut) CHECK(rig.heard.at(0).at == 211ms);
}

TEST_CASE("the tightest throttle wins, and ending it frees the backlog") {
  Rig rig;
  rig.connect();
  rig.add({.type = LinkFault::Type::throttle, .bandwidth = Bandwidth{1000}});
  const FaultId tightest = rig.add({.type = LinkFault::Type::throttle, .bandwidth = Bandwidth{1}});
  rig.send(rig.near, 1, 1000);
  rig.run_for(10s);
  CHECK(rig.heard.empty());
  rig.remove(tightest);
  rig.run_for(10s);
  CHECK(rig.heard.at(0).at == 11s + 11ms);
}

TEST_CASE("a killed process's peers get what it sent, then hear that it is gone") {
  Rig rig;
  rig.connect();
  rig.send(rig.far, 1);
  rig.world.end_process(rig.server);
  rig.run_for(1s);
  REQUIRE(rig.heard.size() == 2);
  CHECK(rig.heard[0].payload == 1);
  CHECK(rig.heard[1].cause == Cause::disconnected);
  CHECK(rig.world.network().connection_count() == 0);
}

TEST_CASE("a power cut is noticed only by sending to the machine once it is back") {
  Rig rig;
  rig.connect();
  rig.world.power_off(rig.server);
  rig.run_for(1s);
  rig.world.start_process(rig.server);
  rig.run_for(1h);
  CHECK(rig.heard.empty());
  rig.send(rig.near, 1);
  rig.run_for(1s);
  REQUIRE(rig.heard.size() == 1);
  CHECK((rig.heard[0].node == rig.client && rig.heard[0].cause == Cause::disconnected));
}

TEST_CASE("a reset drops what was not delivered, and tells both ends") {
  Rig rig;
  rig.connect();
  rig.send(rig.near, 1);
  CHECK(rig.world.network().reset(rig.world.agenda(), {rig.server}, {rig.client}) == 1);
  rig.run_for(1s);
  CHECK(rig.payloads().empty());
  CHECK(rig.heard.size() == 2);
  CHECK(rig.world.undelivered_count() == 0);
}

TEST_CASE("a process never hears of a connection that was reset before it could accept it") {
  Rig rig;
  rig.world.set_paused(rig.server, true);
  rig.dial();
  rig.run_for(1s);
  rig.world.network().reset(rig.world.agenda(), {rig.server}, {rig.client});
  rig.world.set_paused(rig.server, false);
  rig.run_for(1s);
  CHECK(std::ranges::count(rig.heard, rig.server, &Heard::node) == 0);
  CHECK(rig.world.network().connection_count() == 0);
}

TEST_CASE("a paused process's kernel takes packets, so a later cut does not touch them") {
  Rig rig;
  rig.connect();
  rig.world.set_paused(rig.server, true);
  rig.send(rig.near, 1);
  rig.send(rig.near, 2);
  rig.run_for(1s);
  CHECK(rig.heard.empty());
  rig.add({.type = LinkFault::Type::cut});
  rig.world.set_paused(rig.server, false);
  rig.run_for(0s);
  CHECK(rig.payloads() == std::vector{1, 2});
}

TEST_CASE("a reader that does not read holds the writer back") {
  Rig rig;
  rig.connect();
  rig.world.network().mute(rig.far);
  rig.send(rig.near, 1, Network::socket_buffers);
  CHECK(rig.world.network().await_written(rig.near));
  rig.send(rig.near, 2, 1);
  CHECK_FALSE(rig.world.network().await_written(rig.near));
  rig.run_for(1s);
  CHECK(rig.heard.empty());
  rig.world.network().unmute(rig.world.agenda(), rig.far);
  rig.run_for(1s);
  CHECK(rig.payloads() == std::vector{1, 2});
  CHECK(std::ranges::count(rig.heard, Cause::written, &Heard::cause) == 1);
}

TEST_CASE("a server learns of a closed client only from its second write") {
  Rig rig;
  rig.connect();
  rig.world.network().mute(rig.far);
  rig.world.network().close(rig.world.agenda(), rig.near);
  rig.run_for(1s);
  CHECK(rig.send(rig.far, 1));
  rig.run_for(1s);
  CHECK_FALSE(rig.send(rig.far, 2));
  rig.run_for(1s);
  CHECK(rig.heard.at(0).cause == Cause::disconnected);
}

}  // namespace highwater::sim::test
