// A partition leader's rules: which followers are in sync, and how far the high watermark may go.
#pragma once

#include <optional>

#include "kafka/protocol/controller_messages.hpp"
#include "kafka/protocol/metadata.hpp"

namespace highwater::broker {

using IsrProposal = AlterPartitionRequest::Partition;

// What the rules below may look at, besides the leader's own state.
struct LeaderView {
  Instant now;
  Offset log_end;
  Offset high_watermark;
  const ServerSettings* settings = nullptr;
  const Rules* rules = nullptr;
  const MetadataImage* metadata = nullptr;  // this broker's copy, however stale
};

// What the leader knows of one follower. Kafka's ReplicaState.
struct FollowerProgress {
  static constexpr Offset unknown{-1};
  static constexpr Instant long_ago = time_zero - forever;

  BrokerId broker{};
  Offset log_end = unknown;  // the offset of its latest fetch
  Offset leader_end_at_last_fetch = unknown;
  Instant last_fetch = long_ago;
  Instant last_caught_up = long_ago;
  std::optional<BrokerEpoch> broker_epoch;

  void record_fetch(Offset offset, BrokerEpoch epoch, const LeaderView& view);
  [[nodiscard]] bool is_caught_up(const LeaderView& view) const;
};

// The ISR is committed, or has one change pending with the controller:
//
//   committed -> pending     the leader proposes to add one follower, or to drop some
//   pending   -> committed   the controller accepts or refuses, or new metadata arrives
class Leadership {
 public:
  // Since KAFKA-15583 min ISR is capped by the number of replicas.
  Leadership(BrokerId self, std::int32_t min_insync_replicas, bool caps_min_isr)
      : self_(self), min_insync_replicas_(min_insync_replicas), caps_min_isr_(caps_min_isr) {}

  // Adopts the controller's replicas and ISR, and forgets any pending change.
  void adopt(const PartitionState& state);
  // Gives each ISR member a lag period from `grace_from` to show up in the new epoch.
  void begin_epoch(Offset log_end, Instant grace_from, bool was_leader);

  void set_min_insync_replicas(std::int32_t count) { min_insync_replicas_ = count; }

  [[nodiscard]] Offset epoch_start() const { return epoch_start_; }
  [[nodiscard]] const BrokerList& isr() const { return isr_; }
  [[nodiscard]] const std::optional<IsrProposal>& pending() const { return pending_; }
  // Null for a broker that is not a replica.
  FollowerProgress* follower(BrokerId broker);
  [[nodiscard]] bool has_follower(BrokerId broker) const;

  // RackAwareReplicaSelector: the in-sync follower in that rack that is furthest on, if the leader
  // is elsewhere and the follower has got to `offset`.
  [[nodiscard]] std::optional<BrokerId> reader_in(RackId rack, Offset offset,
                                                  const MetadataImage& metadata) const;

  [[nodiscard]] bool is_under_min_isr() const { return std::ssize(isr_) < min_isr(); }
  [[nodiscard]] bool is_at_min_isr() const { return std::ssize(isr_) == min_isr(); }
  [[nodiscard]] bool is_under_replicated() const { return isr_.size() < replication_factor_; }
  [[nodiscard]] bool in_maximal_isr(BrokerId broker) const;
  [[nodiscard]] bool is_maximal_isr_under_min() const;
  [[nodiscard]] Offset next_high_watermark(const LeaderView& view) const;

  // The ISR to propose, if a change is due.
  [[nodiscard]] std::optional<BrokerList> expansion(const FollowerProgress& follower,
                                                    const LeaderView& view) const;
  [[nodiscard]] std::optional<BrokerList> shrinkage(const LeaderView& view) const;
  [[nodiscard]] bool drops_by_message_lag(const BrokerList& isr, const LeaderView& view) const;

  // Fills in the proposal's members, each with the broker epoch it last fetched with (KIP-903).
  const IsrProposal& propose(IsrProposal proposal, const BrokerList& isr, BrokerEpoch own_epoch);
  void commit(BrokerList isr);
  void withdraw() { pending_.reset(); }

 private:
  [[nodiscard]] std::int64_t min_isr() const;

  BrokerId self_;
  std::int32_t min_insync_replicas_;
  bool caps_min_isr_;
  std::size_t replication_factor_ = 0;  // without the replicas that are being added
  Offset epoch_start_;
  BrokerList isr_;
  std::optional<IsrProposal> pending_;
  SmallVector<FollowerProgress, 2> followers_;
};

}  // namespace highwater::broker
