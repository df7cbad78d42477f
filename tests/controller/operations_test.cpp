#include "kafka/controller/topics.hpp"
#include "tests/controller/bench.hpp"
#include "tests/support/catch.hpp"

namespace highwater::controller::test {
namespace {

Refusal create(Bench& bench, const std::string& name, CreateTopicsRequest::Topic topic = {}) {
  topic.topic = static_cast<TopicId>(bench.names.topics.size());
  const auto first = static_cast<std::uint32_t>(10 * bench.names.topics.size());
  bench.names.topics.push_back({name, {PartitionId{first}, PartitionId{first + 1}}});
  sim::Random random{1};
  return bench.carry_out(create_topics(bench.view(), bench.names, {2, 3}, {{topic}}, random));
}

Refusal grow(Bench& bench, std::int32_t count, const Assignment& assignment = {}) {
  sim::Random random{1};
  return bench.carry_out(
      create_partitions(bench.view(), bench.names, {orders, count, assignment}, random));
}

TEST_CASE(
    "A new topic takes the controller's defaults, and fenced replicas start outside its ISR") {
  Bench bench;
  bench.fence({b3, b4});
  REQUIRE(create(bench, "logs").error == Error::none);
  const Topic& logs = *bench.image.find(TopicId{1});
  REQUIRE(logs.partitions.size() == 2);
  for (const PartitionId id : logs.partitions) {
    CHECK(bench.partition(id).replicas.size() == 3);
    CHECK(bench.partition(id).isr.size() == 2);
    CHECK(bench.partition(id).leader == bench.partition(id).isr.front());
  }
}

// The texts are those that a 4.4.0 cluster gave.
TEST_CASE("A topic is refused in Kafka's words") {
  Bench bench;
  CHECK(create(bench, "bad name").message ==
        "Topic name is invalid: 'bad name' contains one or more characters other than ASCII "
        "alphanumerics, '.', '_' and '-'");
  CHECK(create(bench, "wide", {.replication_factor = 7})
            .message.starts_with(
                "Unable to replicate the partition 7 time(s): The target replication factor of 7 "
                "cannot be reached because only 4 broker(s) are registered"));
  CHECK(create(bench, "placed", {.assignment = {{b1, BrokerId{9}}}}).message ==
        "The manual partition assignment includes broker 9, but no such broker is registered.");
  CHECK(grow(bench, 1).message == "Topic already has 1 partition(s).");
}

TEST_CASE("Topic names have a length, and may not differ in dots and underscores alone") {
  Bench bench;
  CHECK(create(bench, std::string(249, 'x')).error == Error::none);
  CHECK(create(bench, "a.b").error == Error::none);
  for (const std::string& name : {std::string(250, 'x'), std::string{".."}, std::string{"a_b"}}) {
    CHECK(create(bench, name).error == Error::invalid_topic_exception);
  }
}

TEST_CASE("New partitions have as many replicas as the first") {
  Bench bench;
  CHECK(grow(bench, 2, {{b1, b2}}).error == Error::invalid_replica_assignment);
  CHECK(grow(bench, 3, {{b1, b2, b4}}).error == Error::invalid_replica_assignment);
  REQUIRE(grow(bench, 3).error == Error::none);
  CHECK(bench.partition(PartitionId{2}).replicas.size() == 3);
  CHECK(grow(bench, 2).error == Error::invalid_partitions);
}

TEST_CASE("A reassignment completes within the change that brings its last new replica in sync") {
  Bench bench;
  REQUIRE(bench.reassign(BrokerList{b4, b2, b3}) == Error::none);
  CHECK(bench.partition().replicas == BrokerList{b4, b2, b3, b1});
  CHECK(bench.partition().leader_epoch == LeaderEpoch{0});

  CHECK(bench.propose({b1, b2, b3, b4}) == Error::new_leader_elected);
  CHECK(bench.partition().replicas == BrokerList{b4, b2, b3});
  CHECK(bench.partition().leader == b4);
  CHECK(bench.partition().leader_epoch == LeaderEpoch{1});
  CHECK_FALSE(bench.partition().is_reassigning());
}

TEST_CASE("A reassignment that adds nothing completes at once, and a new order elects nobody") {
  Bench bench;
  bench.reassign(BrokerList{b3, b2, b1});
  CHECK(bench.partition().leader == b1);
  bench.reassign(BrokerList{b3, b2});
  CHECK(bench.partition().replicas == BrokerList{b3, b2});
  CHECK(bench.partition().leader == b3);
}

TEST_CASE("Only a reassignment that shrinks waits for the replicas that stay") {
  Bench bench;
  bench.fence(b2);
  const bool shrinks = GENERATE(true, false);
  bench.reassign(shrinks ? BrokerList{b2, b4} : BrokerList{b2, b3, b4});
  bench.propose({b1, b3, b4});
  CHECK(bench.partition().is_reassigning() == shrinks);
}

TEST_CASE("Cancelling keeps the new order, and is refused if only new replicas are in sync") {
  Bench bench{{b1, b2}};
  CHECK(bench.reassign(std::nullopt) == Error::no_reassignment_in_progress);
  bench.reassign(BrokerList{b2, b3, b4});
  bench.propose({b1, b2, b3});

  SECTION("with the originals in sync") {
    CHECK(bench.reassign(std::nullopt) == Error::none);
    CHECK(bench.partition().replicas == BrokerList{b2, b1});
    CHECK(bench.partition().isr == BrokerList{b1, b2});
  }
  SECTION("without them") {
    bench.fence({b1, b2});
    CHECK(bench.reassign(std::nullopt) == Error::invalid_replica_assignment);
    CHECK(bench.partition().leader == b3);
  }
}

TEST_CASE("Another min ISR clears the ELR, and the same one does not") {
  Bench bench;
  const auto set_min_isr = [&](const char* value) {
    return bench.configure({.topic = orders, .set = {{"min.insync.replicas", value}}});
  };
  set_min_isr("2");
  bench.fence({b3, b2});
  set_min_isr("2");
  CHECK(bench.partition().elr == BrokerList{b2});
  set_min_isr("1");
  CHECK(bench.partition().elr.empty());
}

TEST_CASE("With the ELR, min ISR cannot be set for one broker nor removed for all") {
  Bench bench;
  CHECK(bench.configure({.broker = b1, .set = {{"min.insync.replicas", "1"}}}) ==
        Error::invalid_config);
  CHECK(bench.configure({.deleted = {"min.insync.replicas"}}) == Error::invalid_config);
  CHECK(bench.configure({.set = {{"min.insync.replicas", "3"}}}) == Error::none);
  CHECK(bench.view().effective_min_isr({.topic = orders}) == 3);
}

}  // namespace
}  // namespace highwater::controller::test
