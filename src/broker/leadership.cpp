#include "broker/leadership.hpp"

#include <algorithm>

namespace highwater::broker {
namespace {

// Partition.isReplicaIsrEligible (KIP-841, KIP-903). A process that has yet to register passes.
bool is_isr_eligible(const FollowerProgress& follower, const MetadataImage& metadata) {
  const BrokerRegistration* registration = metadata.find(follower.broker);
  return registration != nullptr && registration->is_active() &&
         (follower.broker_epoch == registration->epoch || follower.broker_epoch == no_broker_epoch);
}

}  // namespace

// Under steady writes a follower may never fetch at the very end of the log. It then counts as
// having been caught up when it last fetched, provided it now has all that the leader had then.
void FollowerProgress::record_fetch(Offset offset, BrokerEpoch epoch, Offset leader_end,
                                    Instant now) {
  if (offset >= leader_end) {
    last_caught_up = now;
  } else if (offset >= leader_end_at_last_fetch) {
    last_caught_up = std::max(last_caught_up, last_fetch);
  }
  log_end = offset;
  leader_end_at_last_fetch = std::max(leader_end_at_last_fetch, leader_end);
  last_fetch = now;
  broker_epoch = epoch;
}

void Leadership::adopt(const PartitionState& state) {
  SmallVector<FollowerProgress, 2> followers;
  for (const BrokerId replica : state.replicas) {
    if (replica == self_) continue;
    const FollowerProgress* known = follower(replica);
    followers.push_back(known != nullptr ? *known : FollowerProgress{.broker = replica});
  }
  followers_ = std::move(followers);
  commit(state.isr);
}

void Leadership::begin_epoch(Offset log_end, Instant now, bool was_leader) {
  epoch_start_ = log_end;
  for (FollowerProgress& each : followers_) {
    each.last_caught_up = contains(isr_, each.broker) ? now : FollowerProgress::long_ago;
    if (was_leader) {
      each.leader_end_at_last_fetch = log_end;
      each.last_fetch = each.last_caught_up;
    }
  }
}

FollowerProgress* Leadership::follower(BrokerId broker) {
  const auto found = std::ranges::find(followers_, broker, &FollowerProgress::broker);
  return found == followers_.end() ? nullptr : &*found;
}

std::optional<BrokerId> Leadership::reader_in(RackId rack, Offset offset,
                                              const MetadataImage& metadata) const {
  const auto is_in_rack = [&](BrokerId broker) {
    const BrokerRegistration* registration = metadata.find(broker);
    return registration != nullptr && !registration->fenced && registration->rack == rack;
  };
  if (is_in_rack(self_)) return std::nullopt;
  const FollowerProgress* best = nullptr;
  for (const FollowerProgress& each : followers_) {
    if (!contains(isr_, each.broker) || each.log_end < offset || !is_in_rack(each.broker)) continue;
    if (best == nullptr || each.log_end > best->log_end) best = &each;
  }
  return best != nullptr ? std::optional{best->broker} : std::nullopt;
}

std::int64_t Leadership::min_isr() const {
  return std::min<std::int64_t>(min_insync_replicas_, std::ssize(followers_) + 1);
}

// The controller may have committed a pending addition already, and may yet refuse a pending
// removal. Either broker could be elected, so the leader waits for both (KIP-497).
bool Leadership::in_maximal_isr(BrokerId broker) const {
  return contains(isr_, broker) ||
         (pending_ &&
          std::ranges::count(pending_->isr, broker, &AlterPartitionRequest::Member::broker) > 0);
}

bool Leadership::is_maximal_isr_under_min() const {
  const std::size_t size = std::max(isr_.size(), pending_ ? pending_->isr.size() : 0);
  return static_cast<std::int64_t>(size) < min_isr();
}

// Partition.maybeIncrementLeaderHW. Below min ISR nothing commits, whatever the acks: that is what
// keeps an eligible leader replica complete (KAFKA-15583). The leader also waits for a follower
// that is about to join, which could otherwise never reach a high watermark that keeps moving.
Offset Leadership::next_high_watermark(const LeaderView& view) const {
  if (is_under_min_isr()) return view.high_watermark;
  Offset lowest = view.log_end;
  for (const FollowerProgress& each : followers_) {
    if (each.log_end >= lowest) continue;
    const bool awaited =
        in_maximal_isr(each.broker) || (each.is_caught_up(view.log_end, view.now, view.max_lag) &&
                                        is_isr_eligible(each, *view.metadata));
    if (awaited) lowest = each.log_end;
  }
  return std::max(lowest, view.high_watermark);
}

// A new leader's high watermark can trail what its predecessor committed, so reaching it is not
// enough: the follower must also have everything from before this epoch (KAFKA-7128).
std::optional<BrokerList> Leadership::expansion(const FollowerProgress& follower,
                                                const LeaderView& view) const {
  if (pending_ || contains(isr_, follower.broker)) return std::nullopt;
  if (follower.log_end < view.high_watermark || follower.log_end < epoch_start_) return {};
  if (!is_isr_eligible(follower, *view.metadata)) return std::nullopt;
  BrokerList isr = isr_;
  isr.push_back(follower.broker);
  return isr;
}

std::optional<BrokerList> Leadership::shrinkage(const LeaderView& view) const {
  if (pending_) return std::nullopt;
  BrokerList isr = isr_;
  for (const FollowerProgress& each : followers_) {
    if (each.is_caught_up(view.log_end, view.now, view.max_lag)) continue;
    isr.erase(std::remove(isr.begin(), isr.end(), each.broker), isr.end());
  }
  if (isr.size() == isr_.size()) return std::nullopt;
  return isr;
}

const IsrProposal& Leadership::propose(IsrProposal proposal, const BrokerList& isr,
                                       BrokerEpoch own_epoch) {
  for (const BrokerId member : isr) {
    const FollowerProgress* progress = follower(member);
    const auto epoch = progress != nullptr ? progress->broker_epoch : own_epoch;
    proposal.isr.push_back({member, epoch == no_broker_epoch ? std::nullopt : epoch});
  }
  // Kafka keeps them in a hash set, which puts small ids in order.
  std::ranges::sort(proposal.isr, {}, &AlterPartitionRequest::Member::broker);
  return pending_.emplace(std::move(proposal));
}

void Leadership::commit(BrokerList isr) {
  isr_ = std::move(isr);
  pending_.reset();
}

}  // namespace highwater::broker
