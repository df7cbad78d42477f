#include "audit/partition_audit.hpp"

#include <algorithm>

#include "audit/reading.hpp"

namespace highwater::audit {

bool PartitionAudit::knows(NodeId broker) const {
  return std::ranges::find(replicas_, broker, &Replica::node) != replicas_.end();
}

void PartitionAudit::enrol(BrokerId broker, NodeId node, bool current, LeaderEpoch epoch) {
  replicas_.push_back({.broker = broker,
                       .node = node,
                       .current = current,
                       .first_own_epoch = current ? std::optional{epoch} : std::nullopt});
}

void PartitionAudit::adopt(std::shared_ptr<const PartitionState> state) {
  state_ = std::move(state);
  highest_epoch_ = std::max(highest_epoch_, state_->leader_epoch);
  for (Replica& each : replicas_) {
    const bool stays = contains(state_->replicas, each.broker);
    if (stays != each.assigned) each.left_as_suspect = !stays && each.suspect;
    each.assigned = stays;
  }
}

void PartitionAudit::set_settings(const observer::DurabilitySettings& settings) {
  unclean_allowed_ = settings.unclean_leader_election;
  min_isr_ = settings.min_isr;
  promised_min_isr_ = std::min(promised_min_isr_, min_isr_);
  if (std::ssize(state_->isr) >= min_isr_) {
    promised_min_isr_ = min_isr_;
    for (Replica& each : replicas_) each.left_as_suspect = false;
  }
  check_budget();
}

void PartitionAudit::check_budget() {
  if (ever_exceeded_budget_ || !exceeds_budget()) return;
  ever_exceeded_budget_ = true;
  past_excuse_ = judge();
}

PartitionAudit::Replica& PartitionAudit::replica(NodeId broker) {
  const auto found = std::ranges::find(replicas_, broker, &Replica::node);
  HW_ASSERT(found != replicas_.end());
  return *found;
}

permits::Budget PartitionAudit::budget_after(std::span<const NodeId> brokers, bool destroys) const {
  const auto is_damaged = [&](const Replica& each) {
    return each.assigned && (each.damaged || (destroys && contains(brokers, each.node)));
  };
  const auto is_doubted = [&](const Replica& each) {
    return each.assigned ? each.suspect || contains(brokers, each.node) : each.left_as_suspect;
  };
  return {.has_damage = std::ranges::any_of(replicas_, is_damaged),
          .suspects = std::ranges::count_if(replicas_, is_doubted),
          .min_isr = promised_min_isr_,
          .has_removal = std::ranges::any_of(
              replicas_, [](const Replica& each) { return each.assigned && each.removed; })};
}

bool PartitionAudit::is_crippled() const {
  if (!exists() || !budget_after({}, false).has_removal) return false;
  const auto members = std::ranges::count_if(replicas_, [this](const Replica& each) {
    return !each.removed && contains(state_->isr, each.broker);
  });
  return !state_->leader || members < min_isr_ || state_->is_reassigning();
}

bool PartitionAudit::is_suspect(NodeId broker) const {
  return std::ranges::any_of(
      replicas_, [broker](const Replica& each) { return each.node == broker && each.suspect; });
}

void PartitionAudit::set_current(NodeId broker, bool current) {
  Replica& registered = replica(broker);
  registered.current = current;
  if (current && !registered.first_own_epoch) registered.first_own_epoch = state_->leader_epoch;
}

void PartitionAudit::note_process_ended(NodeId broker) {
  replica(broker).current = false;
  replica(broker).leads = false;
  replica(broker).first_own_epoch.reset();
}

void PartitionAudit::suspect(NodeId broker) {
  replica(broker).suspect = true;
  check_budget();
}

void PartitionAudit::cover(Excuse excuse) {
  if (exists()) cover_.begin(excuse, highest_epoch_);
}

// Each replica is in the ISR, runs as it registered, and holds all that is committed, and
// nothing else below its high watermark. The leader alone believes that it leads.
bool PartitionAudit::is_whole() const {
  return std::ranges::all_of(replicas_, [this](const Replica& each) {
    if (each.leads != (each.broker == state_->leader)) return false;
    return !each.assigned || (each.current && contains(state_->isr, each.broker) &&
                              each.matched >= std::max(committed_.end(), each.high_watermark));
  });
}

void PartitionAudit::report(AuditContext& context, FindingKind kind, Excuse excuse,
                            const Replica& replica) const {
  context.findings.add({.kind = kind,
                        .partition = id_,
                        .permitted_by = excuse,
                        .at = context.now,
                        .broker = replica.broker});
}

const log::StoredLog* PartitionAudit::update_match(const AuditContext& context,
                                                   Replica& replica) const {
  const log::StoredLog* stored = context.stored_files.stored_log(replica.node, id_);
  replica.matched = committed_.match(stored, replica.matched);
  if (const auto& tail = replica.doubtful_tail) {
    // Matched up to the committed log's start, it has only outlived what it could be compared with.
    const bool is_confirmed = replica.matched >= tail->end && committed_.start() <= tail->start;
    const bool has_expired = stored != nullptr && stored->first_offset() >= tail->end;
    if (is_confirmed || has_expired) replica.doubtful_tail.reset();
  }
  return stored;
}

void PartitionAudit::note(AuditContext& context, const ChangeReason& reason) {
  using enum ChangeReason::Trigger;
  // Kafka warns that another min ISR clears the ELR, and so does an unclean election. Only the ISR
  // is then known to be complete.
  if (reason.trigger == min_isr_change || permits::is_unclean(reason)) {
    promised_min_isr_ = std::min(promised_min_isr_, static_cast<std::int32_t>(state_->isr.size()));
  }
  if (!permits::is_unclean(reason)) return;
  const Excuse excuse = permits::for_unclean(reason, unclean_allowed_, judge());
  Replica& elected = *std::ranges::find(replicas_, state_->isr.front(), &Replica::broker);
  checked_epoch_ = state_->leader_epoch;
  break_committed_log(context, elected, {state_->leader_epoch, excuse});
}

void PartitionAudit::check_members(AuditContext& context) {
  // All are judged before any is cleared, so that the order of the replicas does not matter.
  for (Replica& each : replicas_) check_member(context, each);
  for (Replica& each : replicas_) {
    if (each.matched < committed_.end()) continue;
    each.shortfall.reset();
    each.shortfall_reported = false;
    if (!each.suspect || !each.current || !contains(state_->isr, each.broker)) continue;
    // Once retention has taken the whole committed log, an empty log holds all of it, yet is
    // behind.
    const log::StoredLog* stored = context.stored_files.stored_log(each.node, id_);
    if ((stored != nullptr ? stored->end_offset() : Offset{}) >= committed_.end()) {
      each.suspect = false;
      each.damaged = false;
    }
  }
  if (is_covered() && is_whole()) cover_.note_whole(state_->leader_epoch);
}

void PartitionAudit::check_member(AuditContext& context, Replica& replica) {
  if (!replica.current || !replica.assigned ||
      permits::may_be_incomplete(context.observer.setup().mode, *state_, replica.broker) ||
      !(contains(state_->isr, replica.broker) || contains(state_->elr, replica.broker))) {
    replica.shortfall_reported = false;
    return;
  }
  if (replica.matched < committed_.end()) update_match(context, replica);
  if (replica.matched >= committed_.end() || std::exchange(replica.shortfall_reported, true))
    return;
  const bool was_violation = replica.shortfall && !*replica.shortfall;
  if (!was_violation) replica.shortfall = judge(replica);
  report(context, FindingKind::incomplete_replica, *replica.shortfall, replica);
}

void PartitionAudit::note(AuditContext& context, NodeId broker, const RoleChanged& changed) {
  Replica& changer = replica(broker);
  highest_epoch_ = std::max(highest_epoch_, changed.epoch);
  changer.high_watermark = changed.high_watermark;
  changer.leads = changed.leads && changer.owns(changed.epoch, context);
  if (!changer.leads) {
    update_match(context, changer);
    return;
  }
  if (leaders_.try_emplace(changed.epoch, broker).first->second != broker) {
    report(context, FindingKind::two_leaders, context.metadata_loss, changer);
  }
  if (changed.epoch >= checked_epoch_ || context.metadata_loss) {
    take_over(context, changer, changed.epoch);
  }
}

void PartitionAudit::take_over(AuditContext& context, Replica& leader, LeaderEpoch epoch) {
  checked_epoch_ = epoch;
  heir_ = leader.node;
  inherited_.clear();
  const log::StoredLog* stored = update_match(context, leader);
  const bool continues = stored != nullptr && stored->first_offset() <= committed_.end() &&
                         committed_.end() <= stored->end_offset();
  if (leader.matched < committed_.end() || !continues) {
    const bool already_violated = std::ranges::any_of(
        replicas_, [](const Replica& each) { return each.shortfall && !*each.shortfall; });
    const Excuse excuse =
        already_violated
            ? std::nullopt
            : leader.shortfall.value_or(leader.doubtful_tail ? leader.excuse() : judge());
    break_committed_log(context, leader, {epoch, excuse});
    doubt_tails(context, leader, excuse);
  } else if (leader.damaged) {
    doubt_tails(context, leader, judge());
  }
  // After a break, the high watermark that a leader inherits can cover records that it alone has.
  const CommittedLog::Break* last = committed_.last_break();
  const Batch* beyond = batch_at(stored, leader.matched);
  if (last != nullptr && (beyond == nullptr || beyond->leader_epoch < last->epoch)) {
    for_each_batch(stored, leader.matched, leader.high_watermark, [&](const Batch& batch) {
      committed_.drop(batch, last->excuse);
      inherited_.push_back(batch);
    });
    check_members(context);
  } else {
    commit(context, leader, epoch, leader.matched);
  }
}

void PartitionAudit::write_off_destroyed(AuditContext& context) {
  if (!exceeds_budget()) return;
  for (Replica& each : replicas_) update_match(context, each);
  Replica& fullest = *std::ranges::max_element(replicas_, {}, &Replica::matched);
  if (fullest.matched < committed_.end())
    break_committed_log(context, fullest, {checked_epoch_, judge()});
}

void PartitionAudit::doubt_tails(const AuditContext& context, const Replica& leader,
                                 Excuse excuse) {
  if (!permits::is_budgets(excuse)) return;
  for (Replica& each : replicas_) {
    const log::StoredLog* own = context.stored_files.stored_log(each.node, id_);
    if (&each == &leader || own == nullptr || own->end_offset() <= committed_.end()) continue;
    // Records of an earlier epoch are the protocol's to find and truncate, whatever the faults.
    if (own->batches.empty() || own->batches.back().batch.leader_epoch < checked_epoch_) continue;
    const Offset start = each.doubtful_tail ? each.doubtful_tail->start : committed_.end();
    each.doubtful_tail = {std::min(start, committed_.end()), own->end_offset(), *excuse};
  }
}

void PartitionAudit::break_committed_log(AuditContext& context, Replica& leader,
                                         const CommittedLog::Break& cause) {
  const log::StoredLog* stored = update_match(context, leader);
  // A stale log start can have taken what it matched, and more.
  if (stored != nullptr && stored->first_offset() > leader.matched)
    leader.matched = committed_.start();
  // Holding none of the committed log, the leader's log may end before it starts, or start after
  // it.
  Offset resume = leader.matched;
  if (leader.matched == committed_.start()) {
    resume = stored == nullptr ? Offset{} : stored->offset_at(stored->batches.find(resume));
  }
  const Offset kept = std::min(leader.matched, resume);
  committed_.cut(leader.matched, resume, cause);
  rewind_contents(context, resume, cause.excuse);
  check_backlog(context, stored, cause.excuse);
  inherited_.clear();
  // A leader whose restart no controller saw breaks the committed log within its own epoch. What it
  // answered until then lies before the break.
  if (const auto own = answers_.find(cause.epoch); own != answers_.end()) {
    const Answers earlier = own->second;
    answers_.erase(own);
    answers_.try_emplace(LeaderEpoch{raw(cause.epoch) - 1}, earlier).first->second.last =
        earlier.last;
  }
  for (Replica& each : replicas_) {
    each.matched = std::min(each.matched, kept);
    each.known_mismatch.reset();
    const log::StoredLog* own = context.stored_files.stored_log(each.node, id_);
    if (own != nullptr && std::max(own->first_offset(), own->checkpoints.log_start) > resume) {
      each.stranded = cause.excuse;
      each.has_stale_start = false;
    }
  }
}

void PartitionAudit::note(AuditContext& context, NodeId broker, const HighWatermarkMoved& moved) {
  Replica& mover = replica(broker);
  const Offset before = std::exchange(mover.high_watermark, moved.high_watermark);
  end_stranding(context, mover);
  if (!moved.leads) {
    check_agreement(context, mover);
  } else if (mover.owns(moved.epoch, context)) {
    commit(context, mover, moved.epoch, before);
  }
}

// Whatever lies below a leader's high watermark is committed, a deposed leader's too.
void PartitionAudit::commit(AuditContext& context, Replica& leader, LeaderEpoch epoch,
                            Offset from) {
  const log::StoredLog* stored = update_match(context, leader);
  const CommittedLog::Break* later = committed_.break_after(epoch);
  const bool extends = later == nullptr && leader.matched == committed_.end();
  const Offset first = extends ? leader.matched : std::max(from, leader.matched);
  for_each_batch(stored, first, leader.high_watermark, [&](const Batch& batch) {
    if (extends && batch.base_offset == committed_.end()) {
      committed_.commit(batch);
      leader.matched = committed_.end();
    } else {
      committed_.drop(batch, later != nullptr ? later->excuse : judge());
      if (later == nullptr) report(context, FindingKind::divergence, judge(), leader);
    }
  });
  check_members(context);
}

// A replica that still holds dropped batches is part of that loss, not a finding of its own.
void PartitionAudit::check_agreement(AuditContext& context, Replica& replica) {
  if (replica.matched >= replica.high_watermark) return;
  const log::StoredLog* stored = update_match(context, replica);
  if (replica.matched >= replica.high_watermark || replica.known_mismatch == replica.matched)
    return;
  replica.known_mismatch = replica.matched;
  const Batch* differing = batch_at(stored, replica.matched);
  if (differing == nullptr || differing->is_backlog() || committed_.was_dropped(*differing)) return;
  report(context, FindingKind::divergence, judge(replica), replica);
}

void PartitionAudit::end_stranding(const AuditContext& context, Replica& replica) const {
  if (!replica.has_stale_start) return;
  const log::StoredLog* own = context.stored_files.stored_log(replica.node, id_);
  if (own != nullptr &&
      std::max(own->first_offset(), own->checkpoints.log_start) > committed_.start())
    return;
  replica.stranded.reset();
  replica.has_stale_start = false;
}

void PartitionAudit::note(AuditContext& context, NodeId broker, const LogCut& cut) {
  Replica& cutter = replica(broker);
  cutter.high_watermark = std::min(cutter.high_watermark, cut.to);
  cutter.known_mismatch.reset();
  if (auto& tail = cutter.doubtful_tail) {
    tail->end = std::min(tail->end, cut.to);
    if (tail->end <= tail->start) tail.reset();
  }
  if (cutter.stranded && cut.to <= committed_.start()) cutter.has_stale_start = true;
  end_stranding(context, cutter);
  if (cut.removed->empty()) return;
  cutter.matched = std::min(cutter.matched, cut.removed->front().base_offset);
  if (cut.cause == LogCut::Cause::power_cut || cut.cause == LogCut::Cause::wipe) {
    cutter.damaged = true;
    suspect(broker);
  }
  check_members(context);
}

void PartitionAudit::note(AuditContext& context, NodeId broker, const LogStartMoved& moved) {
  Replica& mover = replica(broker);
  if (broker == heir_ && mover.leads) commit_inherited(mover, moved.log_start);
  const Offset below = std::min(moved.log_start, mover.matched);
  backlog_start_ = std::max(backlog_start_, moved.log_start);
  if (moved.by_request) note_purge(context, below);
  while (!committed_.batches().empty() &&
         committed_.batches().front().batch.end_offset() <= below) {
    context.ledger.keep_expired(id_, committed_.batches().front().batch);
    read_contents(context, committed_.batches().front().batch, false);
    committed_.expire_first();
  }
  expire_contents(context, moved.log_start);
  // Retention can also strand a replica after the break, while it has yet to hear of that.
  if (const CommittedLog::Break* last = committed_.last_break()) {
    update_match(context, mover);
    if (mover.matched <= committed_.rewound_to() && mover.matched < moved.log_start)
      mover.stranded = last->excuse;
  }
}

// Retention can take what a leader has inherited before any high watermark moves. It has then
// expired, and is not lost.
void PartitionAudit::commit_inherited(Replica& leader, Offset below) {
  for (const Batch& batch : inherited_) {
    if (batch.end_offset() > below) return;
    if (batch.base_offset != committed_.end() || leader.matched != committed_.end()) continue;
    committed_.commit(batch);
    leader.matched = committed_.end();
  }
}

// A deposed leader may answer late, so answers are ordered by epoch first.
void PartitionAudit::note(AuditContext& context, NodeId broker,
                          const LatestOffsetAnswered& answer) {
  for (const auto& [epoch, earlier] : answers_) {
    const bool falls =
        epoch <= answer.epoch ? answer.offset < earlier.last : earlier.first < answer.offset;
    if (!falls) continue;
    const CommittedLog::Break* between = committed_.break_after(std::min(epoch, answer.epoch));
    const bool explained = between != nullptr && between->epoch <= std::max(epoch, answer.epoch);
    const bool is_first = !answers_.contains(answer.epoch);
    if (is_first || !explained) {
      report(context, FindingKind::offset_regression, explained ? between->excuse : judge(),
             replica(broker));
    }
    break;
  }
  answers_.try_emplace(answer.epoch, Answers{answer.offset}).first->second.last = answer.offset;
}

}  // namespace highwater::audit
