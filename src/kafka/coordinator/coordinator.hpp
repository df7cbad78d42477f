// The groups of one partition of __consumer_offsets, on its leader: Kafka's GroupCoordinatorShard.
// It knows what that log holds and no more, so groups lose commits exactly when the log does.
#pragma once

#include <map>

#include "kafka/coordinator/classic_group.hpp"
#include "kafka/coordinator/consumer_group.hpp"

namespace highwater::group {

class Coordinator {
 public:
  explicit Coordinator(const CoordinatorSettings& settings, Instant now = time_zero)
      : settings_(settings), next_check_(now + settings.offsets_retention_check_interval) {}

  // The whole log, committed or not, in order and before anything else.
  void replay(const GroupWrite& write, Instant now, Offset at = {});
  // For each marker in the log, from first_pending() on.
  void end_transaction(const Batch& marker);
  // Where the earliest offsets lie whose transaction is open.
  [[nodiscard]] std::optional<Offset> first_pending() const {
    return pending_.empty() ? std::nullopt : std::optional{pending_.front().at};
  }
  [[nodiscard]] std::vector<GroupId> groups() const;

  // `request` is of an Api that is_for_coordinator.
  void serve(Context& context, Host& host, Caller caller, const Message& request);
  // Does what time and the high watermark have made due. Call it after serve() too.
  void advance(Context& context, Host& host);
  [[nodiscard]] Instant next_deadline() const;
  // The broker leads the partition no more. Whoever waits is sent away.
  void unload(Context& context, Host& host);
  // Their topic has been deleted.
  void forget_offsets(Context& context, Host& host, const std::vector<PartitionId>& partitions);

  [[nodiscard]] State state_of(GroupId group) const;
  void list_groups(ListGroupsResponse& list) const;

 private:
  struct PendingOffsets {
    ProducerId producer{};
    GroupId group{};
    CommittedOffsets offsets;
    Offset at;
  };

  void join(Turn& turn, Caller caller, const JoinGroupRequest& request);
  void heartbeat(Turn& turn, Caller caller, const ConsumerGroupHeartbeatRequest& request);
  void commit(Turn& turn, Caller caller, const OffsetCommitRequest& request);
  void fetch(Turn& turn, Caller caller, const OffsetFetchRequest& request);
  void complete(Turn& turn, Deferred deferred, Error error);
  [[nodiscard]] bool needs_no_member(const Credentials& from) const;
  // Those of partitions that the broker knows, with the time.
  [[nodiscard]] static CommittedOffsets stamped(CommittedOffsets offsets, const Turn& turn);

  // In transactional_offsets.cpp
  void commit(Turn& turn, Caller caller, const TxnOffsetCommitRequest& request);
  [[nodiscard]] Error admit(const TxnOffsetCommitRequest& request);
  [[nodiscard]] bool is_pending(GroupId group, PartitionId partition) const;
  [[nodiscard]] PartitionSet pending_of(GroupId group) const;

  // In group_admin.cpp
  [[nodiscard]] bool exists(GroupId id) const;
  [[nodiscard]] DescribeGroupsResponse describe(GroupId id) const;
  [[nodiscard]] Error delete_group(Turn& turn, GroupId id);
  [[nodiscard]] OffsetDeleteResponse delete_offsets(Turn& turn, const OffsetDeleteRequest& request);
  [[nodiscard]] Error erase(Turn& turn, GroupId id, const DeletedOffsets& tombstones);

  // In offset_expiry.cpp
  [[nodiscard]] std::optional<Instant> retained_since(GroupId id, TopicId topic,
                                                      Instant committed_at) const;
  void expire_offsets(Turn& turn);
  void delete_offsets(Turn& turn, const OffsetsChanged& deleted);
  void apply(GroupId id, const DeletedOffsets& deleted);

  CoordinatorSettings settings_;
  Instant next_check_;  // for offsets that have expired
  std::map<GroupId, ClassicGroup> classic_groups_;
  std::map<GroupId, ConsumerGroup> consumer_groups_;
  std::map<GroupId, CommittedOffsets> offsets_;  // from 4.0 as written: answers wait for the rest
  sim::Fifo<Deferred> deferred_;
  std::vector<PendingOffsets> pending_;  // in the order of the log
};

}  // namespace highwater::group
