// Real members of classic groups, and what an operator sees of them.
#include "tests/wire/groups_support.hpp"

namespace highwater::wire {
namespace {

TEST_CASE("A second member makes the first rejoin, and each gets the bytes that the leader wrote") {
  Rig rig;
  Client first = to_coordinator(rig);
  Client second = to_coordinator(rig);
  const auto leader = join_alone(first);

  second.send<JoinGroup>(joining(), 3);
  rig.wait(100ms);
  CHECK(first.ask<Heartbeat>({"billing", leader.generation, leader.member}).error ==
        Error::rebalance_in_progress);
  JoinGroup::Request again = joining();
  again.member = leader.member;
  const auto led = first.ask<JoinGroup>(again);
  const auto followed = second.receive<JoinGroup>().value();
  CHECK(led.generation == Generation{2});
  CHECK(followed.leader == leader.member);
  CHECK(followed.protocol == "mine");
  CHECK(followed.members.empty());
  REQUIRE(led.members.size() == 2);
  CHECK(led.members[1].metadata.bytes == subscription_for("orders").bytes);

  second.send<SyncGroup>({"billing", led.generation, followed.member});
  const auto own =
      first.ask<SyncGroup>({.group = "billing",
                            .generation = led.generation,
                            .member = led.member,
                            .shares = {{followed.member, {"b"}}, {led.member, {"a"}}}});
  CHECK(own.assignment.bytes == "a");
  CHECK(second.receive<SyncGroup>().value().assignment.bytes == "b");
  CHECK(first.ask<Heartbeat>({"billing", leader.generation, leader.member}).error ==
        Error::illegal_generation);
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE("A static member's id begins with its instance, and its successor fences it") {
  Rig rig;
  Client member = to_coordinator(rig);
  const auto before = join_alone(member, joining("consumer", "pod-7"));
  CHECK(before.member.starts_with("pod-7-"));

  const auto after = member.ask<JoinGroup>(joining("consumer", "pod-7"));
  CHECK(after.generation == before.generation);
  CHECK(after.skip_assignment);
  CHECK(member.ask<Heartbeat>({"billing", before.generation, before.member, "pod-7"}).error ==
        Error::fenced_instance_id);
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE("A group needs a name, and a member a protocol type") {
  Rig rig;
  Client member = to_coordinator(rig);
  CHECK(member.ask<JoinGroup>(joining("")).error == Error::inconsistent_group_protocol);
  CHECK(member.ask<JoinGroup>({}).error == Error::invalid_group_id);
  CHECK(member.ask<SyncGroup>({}).error == Error::invalid_group_id);
  CHECK(member.ask<Heartbeat>({}).error == Error::invalid_group_id);
  CHECK(member.ask<LeaveGroup>({}).error == Error::invalid_group_id);
  CHECK(member.ask<OffsetDelete>({}).error == Error::invalid_group_id);
  CHECK(member.ask<ConsumerGroupDescribe>({{""}}).groups.at(0).error == Error::invalid_group_id);
}

TEST_CASE("A group is listed and described, and can be deleted once it is empty") {
  Rig rig;
  Client admin = to_coordinator(rig);
  const auto joined = join_alone(admin);
  const auto described = admin.ask<DescribeGroups>({{"billing"}}).groups.at(0);
  CHECK(described.state == "Stable");
  CHECK(described.protocol == "mine");
  CHECK(described.members.at(0).assignment.bytes == "its share");
  CHECK(admin.ask<ListGroups>({{" stable"}, {"Classic"}}).groups.at(0).id == "billing");
  CHECK(admin.ask<ListGroups>({{"Empty"}}).groups.empty());
  CHECK(admin.ask<DeleteGroups>({{"billing"}}).groups.at(0).error == Error::non_empty_group);

  const auto left =
      admin.ask<LeaveGroup>({.group = "billing", .members = {{joined.member}, {"x"}}});
  CHECK(left.members.at(0).error == Error::none);
  CHECK(left.members.at(1).error == Error::unknown_member_id);
  CHECK(admin.ask<DeleteGroups>({{"billing"}}).groups.at(0).error == Error::none);
  CHECK(admin.ask<DescribeGroups>({{"billing"}}).groups.at(0).error == Error::group_id_not_found);
  CHECK(admin.ask<DescribeGroups>({{"billing"}}, 5).groups.at(0).state == "Dead");
}

TEST_CASE("A live group keeps the offsets of its topics, and all of them if it has no consumers") {
  Rig rig;
  Client admin = to_coordinator(rig);
  admin.ask<OffsetCommit>(committing(rig.topic("orders"), 0));
  admin.ask<OffsetCommit>(committing(rig.topic("stock"), 0));
  const OffsetDelete::Request both{"billing", {{{"orders"}, {{0}}}, {{"stock"}, {{0}}}}};
  SECTION("consumers") {
    join_alone(admin);
    const auto deleted = admin.ask<OffsetDelete>(both);
    CHECK(deleted.topics.at(0).partitions.at(0).error == Error::group_subscribed_to_topic);
    CHECK(deleted.topics.at(1).partitions.at(0).error == Error::none);
    CHECK(offsets_of(admin).topics.size() == 1);
  }
  SECTION("others") {
    join_alone(admin, joining("connect"));
    CHECK(admin.ask<OffsetDelete>(both).error == Error::non_empty_group);
    CHECK(offsets_of(admin).topics.size() == 2);
  }
}

}  // namespace
}  // namespace highwater::wire
