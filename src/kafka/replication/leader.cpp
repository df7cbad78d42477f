#include "kafka/replication/leader.hpp"

#include <algorithm>

#include "kafka/replication/setup.hpp"

namespace highwater::replication {

void Leader::assign(const PartitionState& state) {
  HW_ASSERT(state.leader == self_);
  replication_factor_ = state.replicas.size() - state.adding.size();
  SmallVector<FollowerProgress, 2> followers;
  for (const BrokerId replica : state.replicas) {
    if (replica == self_) continue;
    const FollowerProgress* known = follower(replica);
    followers.push_back(known != nullptr ? *known : FollowerProgress{.broker = replica});
  }
  followers_ = std::move(followers);
}

// Replica.resetReplicaState
void Leader::begin_epoch(Offset log_end, Instant grace_from, bool was_leader) {
  epoch_start_ = log_end;
  for (FollowerProgress& each : followers_) {
    each.last_caught_up = in_isr(each.broker) ? std::max(grace_from, each.last_caught_up)
                                              : FollowerProgress::long_ago;
    if (was_leader) {
      each.leader_end_at_last_fetch = log_end;
      each.last_fetch = each.last_caught_up;
    }
  }
}

const FollowerProgress* Leader::follower(BrokerId broker) const {
  const auto found = std::ranges::find(followers_, broker, &FollowerProgress::broker);
  return found == followers_.end() ? nullptr : &*found;
}

FollowerProgress* Leader::find(BrokerId broker) {
  const auto found = std::ranges::find(followers_, broker, &FollowerProgress::broker);
  return found == followers_.end() ? nullptr : &*found;
}

// Replica.updateFetchStateOrThrow
void Leader::record_fetch(const FetchRequest::Replica& replica, Offset offset, Offset log_start,
                          const LeaderView& view) {
  FollowerProgress* progress = find(replica.broker);
  HW_ASSERT(progress != nullptr && progress->last_fetch <= view.now);
  progress->last_caught_up = view.setup->algorithms.caught_up_at(*progress, offset, view);
  progress->log_end = offset;
  progress->log_start = log_start;
  progress->leader_end_at_last_fetch = std::max(progress->leader_end_at_last_fetch, view.log_end);
  progress->last_fetch = view.now;
  progress->broker_epoch = replica.epoch;
}

// The skipped fetches were all at the recorded offset, so they show only that the follower lives.
void Leader::record_skipped_fetches(const FetchRequest::Replica& replica, Instant at) {
  FollowerProgress* progress = find(replica.broker);
  if (progress == nullptr) return;
  progress->last_fetch = std::max(progress->last_fetch, at);
  progress->last_caught_up = std::max(progress->last_caught_up, at);
}

bool Leader::in_maximal_isr(BrokerId broker) const {
  return in_isr(broker) ||
         (pending_ &&
          std::ranges::count(pending_->isr, broker, &AlterPartitionRequest::Member::broker) > 0);
}

bool Leader::is_maximal_isr_under_min() const {
  return is_under_min_isr() && (!pending_ || std::ssize(pending_->isr) < min_isr_);
}

const IsrProposal& Leader::propose(IsrProposal proposal, const BrokerList& isr,
                                   BrokerEpoch own_epoch) {
  HW_ASSERT(!pending_ && contains(isr, self_));
  for (const BrokerId member : isr) {
    const FollowerProgress* progress = follower(member);
    const auto epoch = progress != nullptr ? progress->broker_epoch : own_epoch;
    proposal.isr.push_back({member, epoch == no_broker_epoch ? std::nullopt : epoch});
  }
  // Kafka keeps them in a hash set, which puts small ids in order.
  std::ranges::sort(proposal.isr, {}, &AlterPartitionRequest::Member::broker);
  return pending_.emplace(std::move(proposal));
}

void Leader::commit(BrokerList isr) {
  HW_ASSERT(contains(isr, self_));
  isr_ = std::move(isr);
  pending_.reset();
}

}  // namespace highwater::replication
