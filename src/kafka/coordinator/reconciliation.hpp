// The rules by which a group of KIP-848 changes.
#pragma once

#include "kafka/protocol/group_records.hpp"
#include "kafka/protocol/metadata.hpp"

namespace highwater::group {

// Raises the group's epoch if its members have changed, or else the topics that they want.
void update_epoch(ConsumerGroupRecord& group, const MetadataImage& metadata, bool members_changed);

// Gives every member a target for the group's epoch.
void update_targets(ConsumerGroupRecord& group, const MetadataImage& metadata, Instant now);

// CurrentAssignmentBuilder. A member first lets go of its surplus, then moves to the target's
// epoch, and gets each new partition once its last owner has let go. `owned` is what it says it
// has, if it says.
void reconcile(const ConsumerGroupRecord& group, ConsumerGroupRecord::Member& member,
               const std::optional<PartitionSet>& owned);

[[nodiscard]] bool is_reconciled(const ConsumerGroupRecord& group,
                                 const ConsumerGroupRecord::Member& member);

}  // namespace highwater::group
