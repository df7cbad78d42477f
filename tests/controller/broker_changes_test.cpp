#include "tests/controller/bench.hpp"
#include "tests/support/catch.hpp"

namespace highwater::controller::test {

using Trigger = ChangeReason::Trigger;

TEST_CASE("The order of the assignment chooses the next leader, not the order of the ISR") {
  Bench bench{{b1, b3, b2}};
  REQUIRE(bench.propose({b1, b2, b3}) == Error::none);
  bench.fence(b1);
  CHECK(bench.partition().leader == b3);
  CHECK(bench.partition().isr == BrokerList{b2, b3});
  CHECK(bench.reason.trigger == Trigger::broker_fenced);
  CHECK(bench.reason.broker == b1);
  CHECK(bench.reason.elected_from == ElectedFrom::isr);
}

TEST_CASE("Every change raises the partition epoch, and only a change of leader the leader epoch") {
  Bench bench;
  const auto epochs = [&] {
    return std::pair{raw(bench.partition().leader_epoch), raw(bench.partition().partition_epoch)};
  };
  bench.fence(b3);
  CHECK(epochs() == std::pair{0, 1});
  CHECK_FALSE(bench.reason.elected_from);
  bench.fence(b1);
  CHECK(epochs() == std::pair{1, 2});
  bench.fence(b2);  // to no leader
  CHECK(epochs() == std::pair{2, 3});
  bench.fence(b4);  // not a replica
  CHECK(epochs() == std::pair{2, 3});
  bench.unfence(b2);
  CHECK(epochs() == std::pair{3, 4});
}

TEST_CASE("A replica that left while the rest of the ISR met min ISR is not in the ELR") {
  Bench bench;
  bench.fence(b3);
  CHECK(bench.partition().elr.empty());
  bench.fence(b2);
  CHECK(bench.partition().elr == BrokerList{b2});
  bench.fence(b1);
  CHECK(bench.partition().isr.empty());
  CHECK(bench.partition().elr == BrokerList{b1, b2});
  CHECK(bench.partition().last_known_elr == BrokerList{b1});

  bench.unfence(b3);
  CHECK_FALSE(bench.partition().leader);
}

TEST_CASE("An elected ELR member becomes the whole ISR, and the others stay eligible") {
  Bench bench;
  bench.fence({b3, b2, b1});
  bench.return_cleanly(b2);
  CHECK(bench.partition().leader == b2);
  CHECK(bench.reason.elected_from == ElectedFrom::elr);
  CHECK(bench.partition().isr == BrokerList{b2});
  CHECK(bench.partition().elr == BrokerList{b1});
  CHECK(bench.partition().last_known_elr.empty());
  CHECK_FALSE(bench.partition().recovering);

  bench.unfence(b3);
  REQUIRE(bench.propose({b2, b3}) == Error::none);
  CHECK(bench.partition().elr.empty());
}

TEST_CASE("A live ELR member takes over in the same record that fences the last ISR member") {
  Bench bench;
  REQUIRE(bench.propose({b1, b3}) == Error::none);
  REQUIRE(bench.propose({b1}) == Error::none);
  bench.fence(b1);
  CHECK(bench.partition().leader == b3);
  CHECK(bench.partition().elr == BrokerList{b1});
}

TEST_CASE("Min ISR is capped by the number of replicas, and a topic's own value wins") {
  Bench bench{{b1, b2}};
  bench.defaults.min_insync_replicas = 3;
  CHECK(bench.view().effective_min_isr({.topic = TopicId{0}}) == 2);

  bench.configure({.topic = orders, .set = {{"min.insync.replicas", "1"}}});
  bench.fence(b2);
  CHECK(bench.partition().elr.empty());
}

TEST_CASE("A broker that returns without the marker of its registered epoch leaves the ELR") {
  const auto marker = GENERATE(std::optional<BrokerEpoch>{}, std::optional{BrokerEpoch{0}});
  Bench bench;
  bench.fence({b3, b2, b1});
  const RecordList records = bench.register_with(b1, marker);
  CHECK_FALSE(std::get<RegisterBrokerRecord>(records.back()).after_clean_shutdown);
  CHECK(bench.reason.trigger == Trigger::unclean_registration);
  CHECK(bench.partition().elr == BrokerList{b2});

  bench.unfence(b1);
  CHECK_FALSE(bench.partition().leader);
}

TEST_CASE("A broker that registers while still in the ISR enters the ELR only if it was clean") {
  Bench bench{{b1, b2}};
  SECTION("clean") {
    bench.register_with(b1, BrokerEpoch{1});
    CHECK(bench.reason.trigger == Trigger::clean_registration);
    CHECK(bench.partition().elr == BrokerList{b1});
  }
  SECTION("unclean") {
    bench.register_with(b1, std::nullopt);
    CHECK(bench.partition().elr.empty());
  }
  CHECK(bench.partition().leader == b2);
  CHECK(bench.partition().isr == BrokerList{b2});
}

TEST_CASE("The last known leader wins uncleanly although unclean elections are disabled") {
  Bench bench;
  bench.fence({b3, b2, b1});
  bench.return_uncleanly(b2);
  bench.register_with(b1, std::nullopt);
  CHECK(bench.partition().elr.empty());
  CHECK_FALSE(bench.partition().leader);  // it is still fenced, and nobody else will do

  bench.unfence(b1);
  CHECK(bench.partition().leader == b1);
  CHECK(bench.reason.elected_from == ElectedFrom::last_known_leader);
  CHECK(bench.partition().isr == BrokerList{b1});
  CHECK(bench.partition().recovering);
}

TEST_CASE("The last known leader is elected as soon as the last ELR member proves unclean") {
  Bench bench;
  bench.fence({b3, b2, b1});
  bench.return_uncleanly(b1);
  bench.register_with(b2, std::nullopt);
  CHECK(bench.partition().leader == b1);
  CHECK(bench.reason.broker == b2);
}

TEST_CASE("Without KIP-966 the last ISR member stays listed, and leads again whatever it lost") {
  Bench bench;
  bench.rules.eligible_leader_replicas = false;
  bench.fence({b3, b2, b1});
  CHECK(bench.partition().isr == BrokerList{b1});
  CHECK(bench.partition().elr.empty());
  CHECK(bench.partition().last_known_elr.empty());

  bench.return_cleanly(b2);
  CHECK_FALSE(bench.partition().leader);
  bench.return_uncleanly(b1);
  CHECK(bench.partition().leader == b1);
  CHECK(bench.reason.elected_from == ElectedFrom::isr);
  CHECK_FALSE(bench.partition().recovering);
}

TEST_CASE("With unclean elections enabled, any active replica wins when no complete one can") {
  Bench bench;
  bench.defaults.unclean_leader_election = true;
  bench.rules.eligible_leader_replicas = GENERATE(true, false);
  REQUIRE(bench.propose({b1, b2}) == Error::none);
  bench.fence({b2, b1});
  CHECK(bench.partition().leader == b3);
  CHECK(bench.reason.elected_from == ElectedFrom::unclean);
  CHECK(bench.partition().isr == BrokerList{b3});
  CHECK(bench.partition().elr.empty());
  CHECK(bench.partition().recovering);

  REQUIRE(bench.propose({b3}) == Error::none);
  CHECK_FALSE(bench.partition().recovering);
}

TEST_CASE("Unfencing restores no ISR membership") {
  Bench bench;
  bench.fence(b1);
  CHECK(bench.unfence(b1).size() == 1);
  CHECK(bench.partition().isr == BrokerList{b2, b3});
}

TEST_CASE("Controlled shutdown takes a leadership even where there is no successor") {
  Bench bench{{b1}};
  const RecordList records = bench.apply(begin_controlled_shutdown(bench.view(), b1));
  CHECK(std::holds_alternative<BrokerChangeRecord>(records.front()));
  CHECK(bench.reason.trigger == Trigger::controlled_shutdown);
  CHECK_FALSE(has_leaderships(bench.image, b1));
  CHECK(bench.partition().elr == BrokerList{b1});
  CHECK(begin_controlled_shutdown(bench.view(), b1).empty());
}

TEST_CASE("Fencing and registration are recorded after their partitions, unfencing before") {
  Bench bench{{b1}};
  CHECK(std::holds_alternative<PartitionRecord>(bench.fence(b1).at(0)));
  CHECK(std::holds_alternative<PartitionRecord>(bench.unfence(b1).at(1)));
  CHECK(std::holds_alternative<PartitionRecord>(bench.register_with(b1, std::nullopt).at(0)));
}

}  // namespace highwater::controller::test
