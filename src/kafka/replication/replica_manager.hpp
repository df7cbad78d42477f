#pragma once

#include <map>
#include <vector>

#include "kafka/replication/partition.hpp"
#include "kafka/replication/replication_quota.hpp"
#include "kafka/replication/setup.hpp"

namespace highwater::broker {

// A hosted partition's place in its ReplicaManager.
using Slot = std::uint32_t;

enum class Round : std::uint64_t {};

// The partitions that a broker hosts, and its own copy of the cluster's metadata.
class ReplicaManager {
 public:
  // Opens the directory's logs. No partition has a role until `assume_role`.
  ReplicaManager(Context& context, BrokerSetup setup, MetadataImage metadata,
                 log::LogDirectory directory);

  [[nodiscard]] const BrokerSetup& setup() const { return setup_; }
  void set_broker_epoch(BrokerEpoch epoch) { setup_.epoch = epoch; }
  [[nodiscard]] const ServerSettings& settings() const { return *setup_.settings; }
  [[nodiscard]] const Rules& rules() const { return setup_.rules; }
  [[nodiscard]] const MetadataImage& metadata() const { return metadata_; }
  MetadataImage& metadata() { return metadata_; }

  std::vector<Partition>& partitions() { return partitions_; }
  [[nodiscard]] const std::vector<Partition>& partitions() const { return partitions_; }
  // Null if it is not hosted here.
  Partition* find(PartitionId id) { return hosts(id) ? &partitions_[slots_[raw(id)]] : nullptr; }
  [[nodiscard]] const Partition* find(PartitionId id) const {
    return hosts(id) ? &partitions_[slots_[raw(id)]] : nullptr;
  }
  [[nodiscard]] Slot slot_of(const Partition& partition) const {
    return static_cast<Slot>(&partition - partitions_.data());
  }
  // Also of one that has been removed.
  [[nodiscard]] std::optional<Slot> slot_of(PartitionId id) const;
  [[nodiscard]] Error not_hosted(PartitionId id) const;
  // For a client that has come to the wrong broker.
  [[nodiscard]] std::optional<LeaderHint> leader_hint(PartitionId id, Error error) const;

  // A new one has an empty log and no role.
  Partition& find_or_create(Context& context, PartitionId id);
  // Leads or follows, as the state says. Returns whether the leader epoch is new.
  bool assume_role(Context& context, Partition& partition, const PartitionState& state);
  // Deletes its log.
  void remove(Context& context, Partition& partition);
  // Takes up the metadata's configs, of topics and of this broker.
  void reconfigure(Context& context);

  ReplicationQuota& leader_quota() { return leader_quota_; }
  ReplicationQuota& follower_quota() { return follower_quota_; }

  // A leader's duties.
  static log::AppendResult append(Context& context, Partition& partition, const Batch& batch,
                                  Acks acks);
  void advance_high_watermark(Context& context, Partition& partition);
  Error record_fetch(Context& context, Partition& partition, const FetchRequest::Replica& replica,
                     Offset offset);
  void shrink_isrs(Context& context);
  void apply_isr_answer(Context& context, const IsrProposal& proposal,
                        const AlterPartitionResponse::Partition& answer);

  // Starts the disk work that an append left. Returns how many inputs with `tag` to wait for.
  static int start_disk_work(Context& context, Partition& partition, const log::DiskWork& work,
                             Tag tag);

  // Proposals that the controller has not yet answered, at most one per partition.
  [[nodiscard]] const std::map<PartitionId, IsrProposal>& proposals() const { return proposals_; }
  // Those partitions stand still meanwhile, if it is the leader that writes them to ZooKeeper.
  [[nodiscard]] bool is_writing_isr() const {
    return !rules().alter_partition && !proposals_.empty();
  }

  // Partitions whose parked requests deserve another look. The caller empties it.
  std::vector<Slot>& changed() { return changed_; }
  void mark_changed(const Partition& partition) { changed_.push_back(slot_of(partition)); }

  // Within one round no partition changes, so a parked request needs one look, however many of its
  // partitions are among the changed.
  [[nodiscard]] Round round() const { return round_; }
  void begin_round() { round_ = next(round_); }

  log::LogDirectory release_logs() &&;

 private:
  static constexpr Slot no_slot = ~0U;

  [[nodiscard]] bool hosts(PartitionId id) const {
    return slots_[raw(id)] != no_slot && !partitions_[slots_[raw(id)]].removed;
  }
  Partition& host(PartitionId id, TopicPartition place, log::Log log);
  [[nodiscard]] TopicSettings topic_settings(TopicId topic) const;
  void configure(Partition& partition) const;
  [[nodiscard]] LeaderView view(const Context& context, const Partition& partition) const;
  void propose(Context& context, Partition& partition, const BrokerList& isr);

  BrokerSetup setup_;
  MetadataImage metadata_;
  std::vector<Partition> partitions_;
  std::vector<Slot> slots_;  // by partition
  std::map<PartitionId, IsrProposal> proposals_;
  std::vector<Slot> changed_;
  Round round_{};
  ReplicationQuota leader_quota_;
  ReplicationQuota follower_quota_;
};

}  // namespace highwater::broker
