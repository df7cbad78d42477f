#include "kafka/coordinator/assignors.hpp"

#include <algorithm>
#include <set>

#include "kafka/protocol/names.hpp"
#include "sim/random.hpp"
#include "tests/support/catch.hpp"

namespace highwater::group {
namespace {

using Ids = std::vector<std::uint32_t>;

// Topic t has the partitions 10t, 10t + 1 and so on.
std::vector<TopicPartitions> topics_of(const Ids& sizes) {
  std::vector<TopicPartitions> topics;
  for (std::uint32_t topic = 0; topic < sizes.size(); ++topic) {
    topics.push_back({TopicId{topic}});
    for (std::uint32_t index = 0; index < sizes[topic]; ++index) {
      topics.back().partitions.push_back(PartitionId{10 * topic + index});
    }
  }
  return topics;
}

std::vector<Subscriber> members_of(std::uint32_t count) {
  std::vector<Subscriber> members;
  members.reserve(count);
  for (std::uint32_t place = 0; place < count; ++place) {
    members.push_back({.id = {place}, .topics = {TopicId{0}, TopicId{1}}});
  }
  return members;
}

std::vector<Ids> listed(const GroupAssignment& assignment) {
  std::vector<Ids> lists;
  for (const auto& [member, partitions] : assignment) {
    Ids& ids = lists.emplace_back();
    for (const PartitionId id : partitions) ids.push_back(raw(id));
  }
  return lists;
}

void hand_out(const GroupAssignment& assignment, std::vector<Subscriber>& members) {
  for (Subscriber& member : members) {
    member.owned = assignment.at(member.id);
    member.generation = Generation{1};
  }
}

TEST_CASE("Range favours the first member in every topic; round-robin does not") {
  CHECK(listed(assign(Assignor::range, members_of(2), topics_of({3, 3}))) ==
        std::vector<Ids>{{0, 1, 10, 11}, {2, 12}});
  CHECK(listed(assign(Assignor::round_robin, members_of(2), topics_of({3, 3}))) ==
        std::vector<Ids>{{0, 2, 11}, {1, 10, 12}});
}

TEST_CASE("A cooperative assignment gives nobody what another still owns") {
  const auto topics = topics_of({4, 0});
  std::vector<Subscriber> members = members_of(1);
  hand_out(assign(Assignor::cooperative_sticky, members, topics), members);
  members.push_back(members_of(2).back());

  const GroupAssignment first = assign(Assignor::cooperative_sticky, members, topics);
  CHECK(listed(first) == std::vector<Ids>{{0, 1}, {}});
  hand_out(first, members);
  CHECK(listed(assign(Assignor::cooperative_sticky, members, topics)) ==
        std::vector<Ids>{{0, 1}, {2, 3}});
}

TEST_CASE(
    "Every assignor hands out each partition once, and the sticky ones move no more than they "
    "must") {
  sim::Random random{5};
  const auto up_to = [&](std::int64_t most) {
    return static_cast<std::uint32_t>(random.below(most) + 1);
  };
  for (int round = 0; round < 50; ++round) {
    const Ids sizes{up_to(9), up_to(9)};
    const std::uint32_t count = up_to(5) + 1;
    for (const Assignor assignor :
         {Assignor::range, Assignor::round_robin, Assignor::sticky, Assignor::uniform}) {
      std::vector<Subscriber> members = members_of(count);
      hand_out(assign(assignor, members, topics_of(sizes)), members);
      members.pop_back();
      const GroupAssignment after = assign(assignor, members, topics_of(sizes));
      std::multiset<PartitionId> given;
      for (const Subscriber& member : members) {
        given.insert(after.at(member.id).begin(), after.at(member.id).end());
        if (assignor < Assignor::sticky) continue;
        REQUIRE(std::ranges::includes(after.at(member.id), member.owned));
        REQUIRE(after.at(member.id).size() - (sizes[0] + sizes[1]) / members.size() <= 1);
      }
      REQUIRE(given.size() == sizes[0] + sizes[1]);
      REQUIRE(std::ranges::adjacent_find(given) == given.end());
    }
  }
}

TEST_CASE("A group's partition of __consumer_offsets follows Java's String.hashCode") {
  CHECK(coordinator_partition_for("test", 50) == 48);
  CHECK(coordinator_partition_for("console-consumer-46965", 50) == 11);  // overflows, to 161351061
  CHECK(coordinator_partition_for("polygenelubricants", 50) == 0);       // hashes to the lowest int
  CHECK(coordinator_partition_for("\xC3\xA9", 50) == 33);
  CHECK(coordinator_partition_for("\xF0\x9F\x98\x80", 50) == 49);  // two UTF-16 units
}

}  // namespace
}  // namespace highwater::group
