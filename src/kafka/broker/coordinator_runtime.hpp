// Runs a coordinator for each partition of __consumer_offsets and __transaction_state that the
// broker leads: it loads the log, routes requests, and keeps time.
#pragma once

#include <map>
#include <variant>

#include "kafka/broker/partition_writer.hpp"
#include "kafka/coordinator/coordinator.hpp"
#include "kafka/runtime/alarm.hpp"

namespace highwater::broker {

class CoordinatorRuntime {
 public:
  using Parts = PartitionWriter::Parts;

  // Loads the partition or lets go of it, if it is an internal topic's.
  void follow_role(Context& context, PartitionId id, const Parts& parts);
  void forget_offsets(Context& context, const Topic& deleted, const Parts& parts);
  // The channel's request is for a coordinator.
  void serve(Context& context, ChannelId channel, const Parts& parts,
             std::optional<log::VerificationGuard> guard = {});
  // For inputs whose owner is Owner::coordinators.
  void handle(Context& context, const Input& input, const Parts& parts);
  void recheck(Context& context, Slot slot, const Parts& parts) {
    if (!shards_.empty()) advance(context, slot, parts);
  }

  [[nodiscard]] ListGroupsResponse list_groups() const;

  // All that are wanted, in flight or not.
  [[nodiscard]] std::vector<transaction::Marker> markers() const;
  bool take_marker_news() { return std::exchange(has_marker_news_, false); }
  void on_marker(Context& context, const transaction::Marker& marker, Error error,
                 const Parts& parts);

  // These are empty unless this broker is the coordinator, and has loaded it.
  [[nodiscard]] std::optional<group::State> state_of(GroupId group, const Names& names,
                                                     const ReplicaManager& replicas) const;
  [[nodiscard]] const TransactionRecord* find(TransactionalId id, const Names& names,
                                              const ReplicaManager& replicas) const;

 private:
  struct Loading {};
  struct Shard {
    std::variant<Loading, group::Coordinator, transaction::Coordinator> coordinator;
    LeaderEpoch epoch{};
    Alarm alarm;
    Instant thawed_at;  // when its timeouts ran again after the process was last frozen
    Offset marked;      // a group coordinator has been shown the markers below it
  };

  static void load(Context& context, Shard& shard, const Partition& partition,
                   const ReplicaManager& replicas);
  static void unload(Context& context, Shard& shard, Slot slot, const Parts& parts);
  static void show_markers(Shard& shard, const log::Log& log, const Rules& rules);
  void advance(Context& context, Slot slot, const Parts& parts);
  void advance(Context& context, Shard& shard, Slot slot, const Parts& parts, auto& coordinator);
  template <class Coordinator>
  [[nodiscard]] const Coordinator* coordinator_of(auto key, const Names& names,
                                                  const ReplicaManager& replicas) const;

  std::map<Slot, Shard> shards_;
  bool has_marker_news_ = false;
};

using CoordinatorKey = std::variant<GroupId, TransactionalId>;

[[nodiscard]] TopicId topic_of(CoordinatorKey key, const Names& names);
// The partition of that topic that holds it. None if there is no such topic.
[[nodiscard]] std::optional<PartitionId> partition_of(CoordinatorKey key, const Names& names,
                                                      const MetadataImage& metadata);

}  // namespace highwater::broker
