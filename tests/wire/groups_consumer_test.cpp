// Real members of groups under KIP-848.
#include "tests/wire/groups_support.hpp"

namespace highwater::wire {
namespace {

using Beat = ConsumerGroupHeartbeat;
using Shares = std::map<Uuid, std::vector<std::int32_t>>;

Beat::Request first_beat(std::vector<Text> topics, const MaybeText& pattern = {}) {
  return {.group = "billing",
          .member = "m",
          .rebalance_timeout_ms = 30'000,
          .topics = std::move(topics),
          .regex = pattern,
          .owned = ByTopic<std::int32_t, 0>{}};
}

// Later than the coordinator waits between two assignments.
Beat::Response next_beat(Rig& rig, Client& member, const Beat::Response& last) {
  rig.wait(2s);
  return member.ask<Beat>({"billing", *last.member, last.epoch});
}

Shares shares_in(const Beat::Response& response) {
  REQUIRE(response.error == Error::none);
  REQUIRE(response.assignment);
  Shares shares;
  for (const auto& [topic, indexes] : response.assignment->topics) shares[topic.id] = indexes;
  return shares;
}

void make_topic(Rig& rig, Client& admin, const Text& name, std::int32_t partitions) {
  REQUIRE(admin.ask<CreateTopics>({{{name, partitions}}}).topics.at(0).error == Error::none);
  rig.wait(1s);
}

TEST_CASE("A partition goes to a new member only once the old one has let go") {
  Rig rig;
  Client member = to_coordinator(rig);
  const TopicRef orders = rig.topic("orders");
  const auto first = member.ask<Beat>(first_beat({"orders"}));
  CHECK(shares_in(first) == Shares{{orders.id, {0, 1}}});
  CHECK_FALSE(next_beat(rig, member, first).assignment);

  Beat::Request other = first_beat({"orders"});
  other.member = "n";
  const auto second = member.ask<Beat>(other);
  CHECK(shares_in(second).empty());
  const auto kept = shares_in(next_beat(rig, member, first)).at(orders.id);
  REQUIRE(kept.size() == 1);
  CHECK_FALSE(next_beat(rig, member, second).assignment);
  member.ask<Beat>({.group = "billing",
                    .member = "m",
                    .epoch = first.epoch,
                    .owned = ByTopic<std::int32_t, 0>{{orders, kept}}});
  CHECK(shares_in(next_beat(rig, member, second)) == Shares{{orders.id, {1 - kept[0]}}});
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE("A pattern takes in the topics whose whole name matches, now and later") {
  Rig rig;
  Client member = to_coordinator(rig);
  make_topic(rig, member, "old-orders", 1);
  const auto first = member.ask<Beat>(first_beat({"stock"}, "ord.*"));
  Shares expected{{rig.topic("orders").id, {0, 1}}, {rig.topic("stock").id, {0}}};
  CHECK(shares_in(first) == expected);

  make_topic(rig, member, "orders-v2", 1);
  expected[rig.topic("orders-v2").id] = {0};
  CHECK(shares_in(next_beat(rig, member, first)) == expected);
  const auto described = member.ask<ConsumerGroupDescribe>({{"billing"}}).groups.at(0);
  CHECK(described.members.at(0).regex == "ord.*");
  CHECK(described.members.at(0).topics == std::vector<Text>{"stock"});
  CHECK(member.ask<Beat>(first_beat({}, "(?=x)")).error == Error::invalid_regular_expression);
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE("A first member stays one while its subscription comes to nothing") {
  Rig rig;
  Client member = to_coordinator(rig);
  const auto first = member.ask<Beat>(first_beat({}, "later.*"));
  CHECK(shares_in(first).empty());
  CHECK(next_beat(rig, member, first).error == Error::none);
  make_topic(rig, member, "later", 1);
  CHECK(shares_in(next_beat(rig, member, first)) == Shares{{rig.topic("later").id, {0}}});
}

TEST_CASE("A member hears the new id of a topic that was replaced between two heartbeats") {
  Rig rig;
  Client member = to_coordinator(rig);
  const auto first = member.ask<Beat>(first_beat({"orders"}));
  member.ask<DeleteTopics>({{{"orders"}}});
  make_topic(rig, member, "orders", 2);
  const Shares shares = shares_in(next_beat(rig, member, first));
  CHECK(shares == Shares{{rig.topic("orders").id, {0, 1}}});
  CHECK(shares != shares_in(first));
}

TEST_CASE("Two groups that give one client.id a partition are known to share it") {
  Rig rig;
  Client member = to_coordinator(rig);
  Beat::Request request = first_beat({"orders"});
  member.ask<Beat>(request);
  const NodeId machine = rig.cluster.roster.machine("app");
  const PartitionId first = *rig.cluster.roster.find(rig.topic("orders"), 0);
  CHECK(!rig.cluster.words.is_shared(machine, first));
  for (const char* group : {"audit", "search"}) {
    request.group = group;
    member.ask<Beat>(request);
  }
  CHECK(rig.cluster.words.is_shared(machine, first));
}

TEST_CASE("A heartbeat that Kafka finds malformed is refused") {
  Rig rig;
  Client member = to_coordinator(rig);
  Beat::Request request = first_beat({"orders"});
  SECTION("no member") {
    request.member = "";
  }
  SECTION("an empty instance") {
    request.instance = " ";
  }
  SECTION("no timeout") {
    request.rebalance_timeout_ms = -1;
  }
  SECTION("no subscription") {
    request.topics.reset();
  }
  SECTION("partitions from before") {
    request.owned->push_back({rig.topic("orders"), {0}});
  }
  SECTION("a pause without an instance") {
    request.epoch = static_leaving_epoch;
  }
  CHECK(member.ask<Beat>(request).error == Error::invalid_request);
}

TEST_CASE("A group that has members refuses those of the other protocol") {
  Rig rig;
  Client member = to_coordinator(rig);
  SECTION("classic") {
    join_alone(member);
    const auto refused = member.ask<Beat>(first_beat({"orders"}));
    CHECK(refused.error == Error::group_id_not_found);
    CHECK(refused.message.value_or("").find("classic members") != Text::npos);
  }
  SECTION("consumer") {
    member.ask<Beat>(first_beat({"orders"}));
    CHECK(member.ask<JoinGroup>(joining()).error == Error::inconsistent_group_protocol);
  }
}

}  // namespace
}  // namespace highwater::wire
