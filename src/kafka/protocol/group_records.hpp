// What group coordinators store in __consumer_offsets.
#pragma once

#include <variant>

#include "base/shared.hpp"
#include "kafka/protocol/group_messages.hpp"
#include "kafka/protocol/payloads.hpp"

namespace highwater {

// A classic group, when a rebalance has ended or a static member has a new id.
struct ClassicGroupRecord {
  struct Member {
    Subscriber subscriber;
    Duration session_timeout{};
    Duration rebalance_timeout{};
    PartitionSet assignment;
    Opaque as_written{};
  };
  Generation generation{};
  Assignor assignor{};
  std::optional<MemberId> leader;
  std::vector<Member> members;
  Instant emptied_at;  // if it has no members
};

// A group of KIP-848: whole, where Kafka stores what has changed.
struct ConsumerGroupRecord {
  // Each partition with the member epoch in which it was assigned.
  using Held = boost::container::flat_map<PartitionId, Generation>;

  struct Member {
    MemberId id;
    std::optional<InstanceId> instance;
    TopicList topics;
    Duration rebalance_timeout{};
    std::optional<Assignor> assignor;
    Generation epoch{};
    Generation previous_epoch = no_generation;
    PartitionSet target;
    Held assigned;
    Held revoking;                // it has yet to say that it has let go of these
    bool awaits_release = false;  // another member still holds some of its target
    bool operator==(const Member&) const = default;
  };

  Generation epoch{1};
  Generation assignment_epoch{1};  // the group epoch that the targets were made for
  std::optional<Instant> assigned_at;
  std::uint64_t metadata_hash = 0;      // of the subscribed topics
  std::vector<Shared<Member>> members;  // most of them with the group's earlier records
  bool operator==(const ConsumerGroupRecord&) const = default;
};

// A group as its coordinator has it now. One that has only ever committed has neither protocol.
struct GroupContents {
  std::variant<std::monostate, ClassicGroupRecord, ConsumerGroupRecord> record;
};

// Tombstones.
struct DeletedOffsets {
  PartitionSet partitions;
  bool ends_group = false;
};

// What one batch of __consumer_offsets holds.
struct GroupWrite {
  GroupId group{};
  std::variant<CommittedOffsets, ClassicGroupRecord, ConsumerGroupRecord, DeletedOffsets> content;
  std::optional<ProducerIdentity> transaction;  // the offsets count once that is committed

  // One for each offset, and one for the group itself.
  [[nodiscard]] std::int32_t record_count() const;
  // What those of its records say.
  [[nodiscard]] GroupWrite part(std::int32_t first, std::int32_t count) const;
};

using GroupWrites = Payloads<GroupWrite>;

}  // namespace highwater
