#include "kafka/replication/isr_changes.hpp"

#include <algorithm>

#include "kafka/replication/replica_manager.hpp"

namespace highwater::replication {
namespace {

constexpr Duration alter_partition_backoff = 50ms;

// Partition.handleAlterPartitionError. Only these two refusals prove that the controller still
// holds the old ISR. After any other the change stays pending.
bool leaves_isr_as_it_was(Error error) {
  return error == Error::ineligible_replica || error == Error::operation_not_attempted;
}

// The leader's state is out of date, and only new metadata can settle the change.
bool awaits_metadata(Error error) {
  return error == Error::fenced_leader_epoch || error == Error::invalid_update_version ||
         error == Error::invalid_request || error == Error::unknown_topic_or_partition ||
         error == Error::unknown_topic_id || error == Error::new_leader_elected;
}

}  // namespace

// --- 1. The leader proposes

// Partition.maybeShrinkIsr, every isr_check_interval. Until the controller agrees, the high
// watermark still waits for those that it wants to drop.
void IsrChanges::maybe_shrink(Context& context, Partition& partition, const LeaderView& view) {
  const Leader& leader = *partition.as_leader();
  if (leader.pending()) return;
  IsrProposed change{.partition = partition.id, .from = leader.isr(), .to = leader.isr()};
  for (const FollowerProgress& follower : leader.followers()) {
    const Lag lag = view.setup->algorithms.lag_of(follower, view);
    if (lag == Lag::none || !leader.in_isr(follower.broker)) continue;
    change.to.erase(std::ranges::find(change.to, follower.broker));
    change.by_message_lag |= lag == Lag::in_messages;
  }
  if (view.setup->rules.has(Fix::zk_last_replica_standing) &&
      std::ssize(change.to) < leader.min_isr())
    return;
  if (change.to != change.from) propose(context, partition, change, view.setup->epoch);
}

// Partition.maybeExpandIsr, at each fetch.
void IsrChanges::maybe_expand(Context& context, Partition& partition,
                              const FollowerProgress& follower, const LeaderView& view) {
  const Leader& leader = *partition.as_leader();
  if (leader.pending() || leader.in_isr(follower.broker)) return;
  if (!view.setup->algorithms.may_join_isr(leader, follower, view)) return;
  IsrProposed change{.partition = partition.id, .from = leader.isr(), .to = leader.isr()};
  change.to.push_back(follower.broker);
  propose(context, partition, change, view.setup->epoch);
}

void IsrChanges::propose(Context& context, Partition& partition, const IsrProposed& change,
                         BrokerEpoch own_epoch) {
  // An earlier proposal is still out, though metadata has overtaken it: OPERATION_NOT_ATTEMPTED.
  if (proposals_.contains(partition.id)) return;
  context.observe(change);
  const IsrProposal proposal{partition.id, *partition.leader_epoch, partition.partition_epoch,
                             {},           partition.topic_uuid(),  partition.place.topic};
  proposals_.emplace(partition.id, partition.as_leader()->propose(proposal, change.to, own_epoch));
}

// --- 2. The broker asks the controller, which decides in controller/alter_partition.cpp

std::optional<AlterPartitionRequest> IsrChanges::next_request(const BrokerSetup& setup) {
  if (proposals_.empty() || !in_flight_.empty() || backing_off_) return std::nullopt;
  for (const auto& [partition, proposal] : proposals_) in_flight_.push_back(proposal);
  return AlterPartitionRequest{setup.id, setup.epoch, in_flight_};
}

void IsrChanges::handle_reply(Context& context, const std::optional<Message>& reply,
                              ReplicaManager& replicas) {
  const std::vector<IsrProposal> sent = std::exchange(in_flight_, {});
  const auto* response = reply ? &std::get<AlterPartitionResponse>(*reply) : nullptr;
  if (response == nullptr || response->error != Error::none) {
    backing_off_ = true;
    context.set_timer(context.now() + alter_partition_backoff, token);
    return;
  }
  HW_ASSERT(response->partitions.size() == sent.size());
  for (std::size_t index = 0; index < sent.size(); ++index) {
    const IsrProposal& proposal = sent[index];
    proposals_.erase(proposal.partition);
    Partition& partition = replicas.partitions()[*replicas.slot_of(proposal.partition)];
    if (!partition.leads() || partition.as_leader()->pending() != proposal) continue;
    const bool asks_again = replicas.algorithms().take_isr_answer(context, replicas, partition,
                                                                  response->partitions[index]);
    if (asks_again) proposals_.emplace(proposal.partition, proposal);
  }
}

// --- 3. The leader takes the answer, unless the metadata has reached become_leader first

// Partition.handleAlterPartitionUpdate. Returns whether to send the same proposal again.
bool take_isr_answer(Context& context, ReplicaManager& replicas, Partition& partition,
                     const AlterPartitionResponse::Partition& answer) {
  Leader& leader = *partition.as_leader();
  if (answer.error != Error::none) {
    context.observe(IsrProposalRefused{partition.id, answer.error});
    if (leaves_isr_as_it_was(answer.error)) {
      leader.withdraw();
      if (replicas.setup().rules.has(Fix::refusal_strands_watermark))
        advance_high_watermark(context, replicas, partition);
    } else if (!awaits_metadata(answer.error)) {
      return true;
    }
  } else if (answer.min_isr > leader.min_isr() && answer.isr.size() < leader.isr().size()) {
    // Only with Fix::answer_before_configs. The metadata will bring that min ISR and this ISR.
  } else if (answer.leader_epoch == partition.leader_epoch &&
             answer.partition_epoch >= partition.partition_epoch) {
    if (context.wants_detail())
      context.observe(IsrProposalAccepted{partition.id, answer.isr.size() > leader.isr().size()});
    leader.commit(answer.isr);
    partition.partition_epoch = answer.partition_epoch;
    report_isr(context, partition);
    replicas.mark_changed(partition);
    advance_high_watermark(context, replicas, partition);
  }
  return false;
}

void report_isr(Context& context, const Partition& partition) {
  const Leader& leader = *partition.as_leader();
  context.observe(IsrTakenUp{partition.id, leader.isr(), leader.is_under_min_isr()});
}

}  // namespace highwater::replication
