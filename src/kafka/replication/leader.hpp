// What a partition's leader remembers: its ISR, and how far each follower has got. What it decides
// from that is in isr.cpp and high_watermark.cpp.
#pragma once

#include <optional>
#include <span>

#include "kafka/protocol/broker_messages.hpp"
#include "kafka/protocol/controller_messages.hpp"
#include "kafka/protocol/metadata.hpp"

namespace highwater::replication {

struct BrokerSetup;

using IsrProposal = AlterPartitionRequest::Partition;

// What a leader's decisions may look at, besides its own state.
struct LeaderView {
  Instant now;
  Offset log_end;
  Offset high_watermark;
  bool awaits_controller = false;  // to answer a change of this ISR. Only history/ asks
  const BrokerSetup* setup = nullptr;
  const MetadataImage* metadata = nullptr;  // this broker's copy, however stale
};

// What the leader knows of one follower. Kafka's ReplicaState.
struct FollowerProgress {
  static constexpr Offset unknown{-1};
  static constexpr Instant long_ago = time_zero - forever;

  BrokerId broker{};
  Offset log_end = unknown;  // the offset of its latest fetch
  Offset log_start;
  Offset leader_end_at_last_fetch = unknown;
  Instant last_fetch = long_ago;
  Instant last_caught_up = long_ago;
  std::optional<BrokerEpoch> broker_epoch;
};

// The ISR is committed, or has one change pending with the controller:
//
//   committed -> pending     the leader proposes to add one follower, or to drop some
//   pending   -> committed   the controller accepts, or says that nothing has changed; or new
//                            metadata arrives
//
// The leader is in both.
class Leader {
 public:
  explicit Leader(BrokerId self) : self_(self) {}

  [[nodiscard]] BrokerId self() const { return self_; }

  // Takes the controller's list of replicas, and keeps what it knows of those that stay.
  void assign(const PartitionState& state);
  // Gives each ISR member a lag period from `grace_from` to show up in the new epoch.
  void begin_epoch(Offset log_end, Instant grace_from, bool was_leader);
  [[nodiscard]] Offset epoch_start() const { return epoch_start_; }

  // --- Followers

  [[nodiscard]] std::span<const FollowerProgress> followers() const {
    return {followers_.data(), followers_.size()};
  }
  // Null for a broker that is not a replica.
  [[nodiscard]] const FollowerProgress* follower(BrokerId broker) const;
  void record_fetch(const FetchRequest::Replica& replica, Offset offset, Offset log_start,
                    const LeaderView& view);
  // To save time, the simulated broker does not look at an idle follower's fetches: see
  // may_skip_fetches. This makes up for them. The last came at `at`.

  void record_skipped_fetches(const FetchRequest::Replica& replica, Instant at);

  // --- The ISR

  [[nodiscard]] const BrokerList& isr() const { return isr_; }
  [[nodiscard]] const std::optional<IsrProposal>& pending() const { return pending_; }
  [[nodiscard]] bool in_isr(BrokerId broker) const { return contains(isr_, broker); }
  // In the ISR, or about to be added to it.
  [[nodiscard]] bool in_maximal_isr(BrokerId broker) const;

  // Fills in the proposal's members, each with the broker epoch it last fetched with (KIP-903).
  const IsrProposal& propose(IsrProposal proposal, const BrokerList& isr, BrokerEpoch own_epoch);
  void commit(BrokerList isr);
  void withdraw() { pending_.reset(); }

  void set_min_isr(std::int32_t count) { min_isr_ = count; }
  [[nodiscard]] std::int32_t min_isr() const { return min_isr_; }
  [[nodiscard]] bool is_under_min_isr() const { return std::ssize(isr_) < min_isr_; }
  [[nodiscard]] bool is_at_min_isr() const { return std::ssize(isr_) == min_isr_; }
  [[nodiscard]] bool is_maximal_isr_under_min() const;
  [[nodiscard]] bool is_under_replicated() const { return isr_.size() < replication_factor_; }

 private:
  FollowerProgress* find(BrokerId broker);

  BrokerId self_;
  std::int32_t min_isr_ = 1;
  std::size_t replication_factor_ = 0;  // without the replicas that are being added
  Offset epoch_start_;
  BrokerList isr_;
  std::optional<IsrProposal> pending_;
  SmallVector<FollowerProgress, 2> followers_;
};

}  // namespace highwater::replication
