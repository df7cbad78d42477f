#include "kafka/replication/leadership.hpp"

#include <algorithm>

namespace highwater::broker {
namespace {

// Partition.isReplicaIsrEligible (KIP-841, KIP-903). A process that has yet to register passes.
bool is_isr_eligible(const FollowerProgress& follower, const LeaderView& view) {
  if (view.rules->bars_inactive_members && !view.metadata->is_active(follower.broker)) return false;
  return !view.rules->checks_member_epochs || follower.broker_epoch == no_broker_epoch ||
         (follower.broker_epoch &&
          view.metadata->has_epoch(follower.broker, *follower.broker_epoch));
}

bool exceeds_message_lag(const FollowerProgress& follower, const LeaderView& view) {
  return follower.log_end != FollowerProgress::unknown &&
         view.log_end - follower.log_end > view.settings->replica_lag_max_messages;
}

// In 0.8 any fetch was a sign of life, and one large burst could put every follower out of sync.
bool is_within_message_lag(const FollowerProgress& follower, const LeaderView& view) {
  return !exceeds_message_lag(follower, view) &&
         view.now - std::max(follower.last_fetch, follower.last_caught_up) <=
             view.settings->replica_lag_time_max;
}

}  // namespace

// Under steady writes a follower may never fetch at the very end of the log. It then counts as
// having been caught up when it last fetched, provided it now has all that the leader had then.
void FollowerProgress::record_fetch(Offset offset, BrokerEpoch epoch, const LeaderView& view) {
  if (offset >= view.log_end) {
    last_caught_up = view.now;
  } else if (offset >= leader_end_at_last_fetch && view.rules->credits_previous_fetch) {
    last_caught_up = std::max(last_caught_up, last_fetch);
  }
  log_end = offset;
  leader_end_at_last_fetch = std::max(leader_end_at_last_fetch, view.log_end);
  last_fetch = view.now;
  broker_epoch = epoch;
}

bool FollowerProgress::is_caught_up(const LeaderView& view) const {
  if (!view.rules->lags_by_time) return is_within_message_lag(*this, view);
  return (log_end == view.log_end && view.rules->keeps_idle_follower) ||
         view.now - last_caught_up <= view.settings->replica_lag_time_max;
}

void Leadership::adopt(const PartitionState& state) {
  replication_factor_ = state.replicas.size() - state.adding.size();
  SmallVector<FollowerProgress, 2> followers;
  for (const BrokerId replica : state.replicas) {
    if (replica == self_) continue;
    const FollowerProgress* known = follower(replica);
    followers.push_back(known != nullptr ? *known : FollowerProgress{.broker = replica});
  }
  followers_ = std::move(followers);
  commit(state.isr);
}

void Leadership::begin_epoch(Offset log_end, Instant grace_from, bool was_leader) {
  epoch_start_ = log_end;
  for (FollowerProgress& each : followers_) {
    each.last_caught_up = contains(isr_, each.broker) ? std::max(grace_from, each.last_caught_up)
                                                      : FollowerProgress::long_ago;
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

bool Leadership::has_follower(BrokerId broker) const {
  return std::ranges::count(followers_, broker, &FollowerProgress::broker) > 0;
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
  if (!caps_min_isr_) return min_insync_replicas_;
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
  const Rules& rules = *view.rules;
  if (rules.strict_min_isr && is_under_min_isr()) return view.high_watermark;
  Offset lowest = view.log_end;
  for (const FollowerProgress& each : followers_) {
    if (each.log_end >= lowest) continue;
    const bool is_member =
        rules.counts_pending_member ? in_maximal_isr(each.broker) : contains(isr_, each.broker);
    if (is_member ||
        (rules.credits_previous_fetch && each.is_caught_up(view) && is_isr_eligible(each, view)))
      lowest = each.log_end;
  }
  return std::max(lowest, view.high_watermark);
}

// A new leader's high watermark can trail what its predecessor committed, so reaching it is not
// enough: the follower must also have everything from before this epoch (KAFKA-7128).
std::optional<BrokerList> Leadership::expansion(const FollowerProgress& follower,
                                                const LeaderView& view) const {
  if (pending_ || contains(isr_, follower.broker)) return std::nullopt;
  if (follower.log_end < view.high_watermark) return std::nullopt;
  if (follower.log_end < epoch_start_ && view.rules->joins_within_epoch) return std::nullopt;
  if (!is_isr_eligible(follower, view)) return std::nullopt;
  BrokerList isr = isr_;
  isr.push_back(follower.broker);
  return isr;
}

std::optional<BrokerList> Leadership::shrinkage(const LeaderView& view) const {
  if (pending_) return std::nullopt;
  BrokerList isr = isr_;
  for (const FollowerProgress& each : followers_) {
    if (each.is_caught_up(view)) continue;
    isr.erase(std::remove(isr.begin(), isr.end(), each.broker), isr.end());
  }
  if (isr.size() == isr_.size()) return std::nullopt;
  return isr;
}

bool Leadership::drops_by_message_lag(const BrokerList& isr, const LeaderView& view) const {
  return !view.rules->lags_by_time && std::ranges::any_of(followers_, [&](const auto& each) {
    return contains(isr_, each.broker) && !contains(isr, each.broker) &&
           exceeds_message_lag(each, view);
  });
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
