#pragma once

#include <vector>

#include "kafka/replication/partition.hpp"
#include "kafka/replication/setup.hpp"
#include "kafka/runtime/quota.hpp"

namespace highwater::replication {

// A hosted partition's place in its ReplicaManager.
using Slot = std::uint32_t;

// Counts the times that parked requests are looked at: see begin_round.
enum class Round : std::uint64_t {};

// The partitions that a broker hosts, and its own copy of the cluster's metadata.
class ReplicaManager {
 public:
  // Opens the directory's logs. No partition has a role until take_role.
  ReplicaManager(Context& context, BrokerSetup setup, MetadataImage metadata,
                 log::LogDirectory directory);

  [[nodiscard]] const BrokerSetup& setup() const { return setup_; }
  void set_broker_epoch(BrokerEpoch epoch) { setup_.epoch = epoch; }
  [[nodiscard]] const ServerSettings& settings() const { return *setup_.settings; }
  [[nodiscard]] const Algorithms& algorithms() const { return setup_.algorithms; }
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

  // A new one has an empty log and no role. It must not be offline.
  Partition& find_or_create(Context& context, PartitionId id, const PartitionState& state);
  // One that has no log is taken to be in one of the `offline` directories.
  void host_offline(Context& context, PartitionId id, const PartitionState& state,
                    VolumeSet offline);
  [[nodiscard]] bool is_offline(PartitionId id) const {
    return has_slot(id) && partitions_[slots_[raw(id)]].is_offline();
  }
  void close_directory(Volume volume) { setup_.directories.online &= ~sim::only(volume); }
  // Whoever meets one says so, and the broker then finds out where it was.
  void note_io_error() { met_io_error_ = true; }
  bool take_io_error() { return std::exchange(met_io_error_, false); }
  [[nodiscard]] bool has_io_error() const { return met_io_error_; }
  void adopt_rules(const Rules& rules, const Algorithms& algorithms) {
    setup_.rules = rules;
    setup_.algorithms = algorithms;
  }
  // Takes up the metadata's configs, of topics and of this broker.
  void reconfigure(Context& context);
  void update_min_isr(Partition& led) const;

  Quota& leader_quota() { return leader_quota_; }
  Quota& follower_quota() { return follower_quota_; }

  [[nodiscard]] LeaderView view(Instant now, const Partition& partition) const {
    return {.now = now,
            .log_end = partition.log.end_offset(),
            .high_watermark = partition.log.high_watermark(),
            .awaits_controller = isr_changes_.proposals().contains(partition.id),
            .setup = &setup_,
            .metadata = &metadata_};
  }
  IsrChanges& isr_changes() { return isr_changes_; }
  [[nodiscard]] const IsrChanges& isr_changes() const { return isr_changes_; }

  // The requests that are parked on it deserve another look.
  void mark_changed(const Partition& partition) { changed_.push_back(slot_of(partition)); }

  // --- The rest is for broker/ alone

  // Those that have been marked. The caller empties it.
  std::vector<Slot>& changed() { return changed_; }

  // Partitions with new records that are still to be marked as changed. A fetch that arrives
  // meanwhile reads them. The caller empties it.
  std::vector<Slot>& appended() { return appended_; }

  // Within one round no partition changes, so a parked request needs one look, however many of its
  // partitions are among the changed.
  [[nodiscard]] Round round() const { return round_; }
  void begin_round() { round_ = next(round_); }

  log::LogDirectory release_logs() &&;

 private:
  static constexpr Slot no_slot = ~0U;

  // A real client can name a new partition at any time.
  [[nodiscard]] bool has_slot(PartitionId id) const {
    return raw(id) < slots_.size() && slots_[raw(id)] != no_slot;
  }
  [[nodiscard]] bool hosts(PartitionId id) const {
    if (!has_slot(id)) return false;
    const Partition& partition = partitions_[slots_[raw(id)]];
    return !partition.is_removed() && !partition.is_offline();
  }
  Partition& host(PartitionId id, TopicPartition place, log::Log log);
  [[nodiscard]] TopicSettings topic_settings(TopicId topic) const;
  void configure(Partition& partition) const;
  [[nodiscard]] Volume directory_for(const PartitionState& state) const;

  BrokerSetup setup_;
  MetadataImage metadata_;
  std::vector<Partition> partitions_;
  std::vector<Slot> slots_;  // by partition
  IsrChanges isr_changes_;
  std::vector<Slot> changed_;
  std::vector<Slot> appended_;
  Round round_{};
  bool met_io_error_ = false;
  Quota leader_quota_;
  Quota follower_quota_;
};

}  // namespace highwater::replication
