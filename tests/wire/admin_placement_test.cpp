// What kafka-reassign-partitions.sh and kafka-leader-election.sh ask.
#include "tests/wire/support.hpp"
#include "wire/errors.hpp"

namespace highwater::wire {
namespace {

using Brokers = std::vector<BrokerId>;

// It has a topic whose only partition is on brokers 1 and 2.
struct PlacementTool {
  PlacementTool() {
    const CreateTopics::Wanted wanted{.name = "pair", .assignment = {{0, {one, two}}}};
    REQUIRE(admin.ask<CreateTopics>({{wanted}}).topics.at(0).error == Error::none);
    rig.wait(1s);
  }

  Error reassign(std::optional<Brokers> target, bool may_change_factor = true,
                 const Text& topic = "pair") {
    const auto response = admin.ask<AlterPartitionReassignments>(
        {0, may_change_factor, {{{topic}, {{0, std::move(target)}}}}});
    rig.wait(5s);
    return only_partition(response).error;
  }
  Error move_to(BrokerId broker, const Text& path) {
    Client own{rig, broker};
    return only_partition(own.ask<AlterReplicaLogDirs>({{{path, {{{"pair"}, {0}}}}}})).error;
  }
  DescribeLogDirs::Directory directory_of(BrokerId broker) {
    Client own{rig, broker};
    return own.ask<DescribeLogDirs>({ByTopic<std::int32_t>{{{"pair"}, {0}}}}).directories.at(0);
  }

  static constexpr BrokerId one{1};
  static constexpr BrokerId two{2};
  static constexpr BrokerId three{3};
  Rig rig;
  Client admin{rig, one};
};

TEST_CASE_METHOD(PlacementTool, "A reassignment that cannot end is listed, and can be cancelled") {
  rig.play(scenario::Crash{nodes("3")});
  CHECK(reassign(Brokers{one, three}) == Error::none);
  const auto move = only_partition(admin.ask<ListPartitionReassignments>({}));
  CHECK(move.replicas == Brokers{one, three, two});
  CHECK(move.adding == Brokers{three});
  CHECK(move.removing == Brokers{two});
  CHECK(admin.ask<ListPartitionReassignments>({0, ByTopic<std::int32_t>{{{"orders"}, {0}}}})
            .topics.empty());
  CHECK(reassign(std::nullopt) == Error::none);
  CHECK(reassign(std::nullopt) == Error::no_reassignment_in_progress);
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE_METHOD(PlacementTool, "An unsound reassignment is refused for its own reason") {
  CHECK(reassign(Brokers{}) == Error::invalid_replica_assignment);
  CHECK(reassign(Brokers{one, BrokerId{9}}) == Error::invalid_replica_assignment);
  CHECK(reassign(Brokers{one}, false) == Error::invalid_replication_factor);
  admin.ask<DeleteTopics>({{{"stock"}}});
  CHECK(reassign(Brokers{one}, false, "stock") == Error::unknown_topic_or_partition);
}

TEST_CASE_METHOD(PlacementTool, "An election answers for each partition as often as it is named") {
  REQUIRE(reassign(Brokers{two, one}) == Error::none);
  const ElectLeaders::Request request{false, ByTopic<std::int32_t>{{{"pair"}, {0, 0, 1}}}};
  CHECK(admin.ask<ElectLeaders>(request).topics.at(0).partitions.at(0).error == Error::none);
  CHECK(rig.leader_of("pair") == two);
  const auto again = admin.ask<ElectLeaders>(request).topics.at(0).partitions;
  CHECK(again.at(0).error == Error::election_not_needed);
  CHECK(again.at(1).error == Error::election_not_needed);
  CHECK(again.at(2).error == Error::unknown_topic_or_partition);
}

TEST_CASE_METHOD(PlacementTool, "A log directory has a replica's bytes once it has moved there") {
  const std::string batch = batch_of({"a", "b"});
  REQUIRE(write(admin, rig.topic("pair"), batch).error == Error::none);
  const auto first = directory_of(one);
  CHECK(only_partition(first).size == std::ssize(batch));
  CHECK(directory_of(three).topics.empty());
  CHECK(move_to(three, first.path) == replica_not_available);

  REQUIRE(reassign(Brokers{one, three}) == Error::none);
  CHECK(only_partition(directory_of(three)).size == std::ssize(batch));
  CHECK(directory_of(two).topics.empty());
  CHECK(move_to(three, first.path) == Error::none);
  CHECK(raw(move_to(three, "/elsewhere")) == 57);  // LOG_DIR_NOT_FOUND
}

}  // namespace
}  // namespace highwater::wire
