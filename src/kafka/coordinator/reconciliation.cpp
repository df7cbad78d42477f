#include "kafka/coordinator/reconciliation.hpp"

#include <algorithm>
#include <set>

#include "kafka/coordinator/assignors.hpp"
#include "sim/random.hpp"

namespace highwater::group {
namespace {

using GroupMember = ConsumerGroupRecord::Member;
using Held = ConsumerGroupRecord::Held;

// Those that exist, by name.
std::vector<TopicPartitions> subscribed_topics(const ConsumerGroupRecord& group,
                                               const MetadataImage& metadata) {
  std::set<TopicId> ids;
  for (const auto& member : group.members) ids.insert(member->topics.begin(), member->topics.end());
  std::vector<TopicPartitions> topics;
  for (const TopicId id : ids) {
    if (const Topic* topic = metadata.find(id)) topics.push_back({id, topic->partitions});
  }
  std::ranges::sort(topics, {}, [&](const TopicPartitions& each) -> const std::string& {
    return metadata.find(each.topic)->name;
  });
  return topics;
}

// Utils.computeTopicHash, which takes in the racks of each partition's replicas.
std::uint64_t hash_of(const std::vector<TopicPartitions>& topics, const MetadataImage& metadata) {
  std::uint64_t hash = 0;
  for (const TopicPartitions& topic : topics) {
    for (const PartitionId id : topic.partitions) {
      std::uint64_t racks = 0;
      for (const BrokerId replica : metadata.find(id)->replicas) {
        const BrokerRegistration* broker = metadata.find(replica);
        if (broker != nullptr && broker->rack) racks += sim::fold(0, raw(*broker->rack));
      }
      hash = sim::fold(sim::fold(hash, raw(id)), racks);
    }
  }
  return hash;
}

// The one that most members ask for.
Assignor preferred_assignor(const ConsumerGroupRecord& group) {
  const auto votes = [&](Assignor assignor) {
    return std::ranges::count(group.members, std::optional{assignor}, &GroupMember::assignor);
  };
  return votes(Assignor::range) > votes(Assignor::uniform) ? Assignor::range : Assignor::uniform;
}

bool may_own_any(const std::optional<PartitionSet>& owned, const Held& partitions) {
  return std::ranges::any_of(
      partitions, [&](const auto& entry) { return !owned || owned->contains(entry.first); });
}

bool is_held_by_another(const ConsumerGroupRecord& group, const GroupMember& member,
                        PartitionId id) {
  return std::ranges::any_of(group.members, [&](const Shared<GroupMember>& other) {
    return other->id != member.id && (other->assigned.contains(id) || other->revoking.contains(id));
  });
}

}  // namespace

void update_epoch(ConsumerGroupRecord& group, const MetadataImage& metadata, bool members_changed) {
  const std::uint64_t hash = hash_of(subscribed_topics(group, metadata), metadata);
  if (std::exchange(group.metadata_hash, hash) != hash || members_changed)
    group.epoch = next(group.epoch);
}

void update_targets(ConsumerGroupRecord& group, const MetadataImage& metadata, Instant now) {
  std::vector<Subscriber> subscribers;
  subscribers.reserve(group.members.size());
  for (const auto& member : group.members)
    subscribers.push_back({member->id, member->instance, member->topics, member->target});
  GroupAssignment targets =
      assign(preferred_assignor(group), std::move(subscribers), subscribed_topics(group, metadata));
  for (auto& member : group.members) {
    PartitionSet& target = targets[member->id];
    if (target != member->target) member.change().target = std::move(target);
  }
  group.assignment_epoch = group.epoch;
  group.assigned_at = now;
}

bool is_reconciled(const ConsumerGroupRecord& group, const GroupMember& member) {
  return member.epoch == group.assignment_epoch && member.revoking.empty() &&
         !member.awaits_release;
}

void reconcile(const ConsumerGroupRecord& group, GroupMember& member,
               const std::optional<PartitionSet>& owned) {
  if (is_reconciled(group, member) || may_own_any(owned, member.revoking)) return;
  Held kept;
  Held surplus;
  for (const auto& entry : member.assigned)
    (member.target.contains(entry.first) ? kept : surplus).insert(entry);
  member.assigned = std::move(kept);
  member.previous_epoch = member.epoch;
  member.awaits_release = false;
  member.revoking = may_own_any(owned, surplus) ? std::move(surplus) : Held{};
  if (!member.revoking.empty()) return;

  member.epoch = group.assignment_epoch;
  for (const PartitionId id : member.target) {
    if (member.assigned.contains(id)) continue;
    if (is_held_by_another(group, member, id)) {
      member.awaits_release = true;
    } else {
      member.assigned.emplace(id, member.epoch);
    }
  }
}

}  // namespace highwater::group
