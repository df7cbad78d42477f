// Holds a partition's final log against what it has committed.
#include <algorithm>
#include <set>

#include "audit/partition_audit.hpp"
#include "audit/reading.hpp"

namespace highwater::audit {
namespace {

constexpr Offset no_end{unlimited};

// Below `from`, retention has been at work. Each replica applies it by itself, and may still have
// batches there that no fetch can reach, and that no leader has therefore made it truncate.
bool agree_wholly(const log::StoredLog* one, const log::StoredLog* other, Offset from) {
  if (one == nullptr || other == nullptr) return one == other;
  std::size_t left = one->batches.find(from);
  std::size_t right = other->batches.find(from);
  if (one->batches.size() - left != other->batches.size() - right) return false;
  for (; left < one->batches.size(); ++left, ++right) {
    if (one->batches[left].batch != other->batches[right].batch) return false;
  }
  return true;
}

}  // namespace

// Without a settled leader, the replica that has kept the most speaks for the partition. Of one
// that the metadata has forgotten, clients can read only what a broker still serves from memory of
// it.
const log::StoredLog* PartitionAudit::final_log(const AuditContext& context, Ending ending) {
  const log::StoredLog* best = nullptr;
  std::optional<std::tuple<Offset, bool, Offset>> best_merit;
  for (Replica& each : replicas_) {
    const bool is_leader = each.broker == state_->leader;
    if ((ending == Ending::settled && !is_leader) || (ending == Ending::forgotten && !each.leads))
      continue;
    const log::StoredLog* stored = update_match(context, each);
    const std::tuple merit{each.matched, is_leader,
                           stored != nullptr ? stored->end_offset() : Offset{}};
    if (merit <= best_merit) continue;
    best = stored;
    best_merit = merit;
  }
  return best;
}

void PartitionAudit::check_final_agreement(AuditContext& context,
                                           const log::StoredLog* final_log) const {
  for (const Replica& each : replicas_) {
    if (!each.assigned || each.removed ||
        agree_wholly(final_log, context.stored_files.stored_log(each.node, id_),
                     committed_.start()))
      continue;
    report(context, FindingKind::divergence, each.excuse() ? each.excuse() : cover_.excuse(), each);
  }
}

Excuse PartitionAudit::close(AuditContext& context, Ending ending, const Names& names) {
  const log::StoredLog* kept = final_log(context, ending);
  if (ending == Ending::settled) check_final_agreement(context, kept);
  // Below the committed log's start lies what has been counted as expired, and what a break has
  // left.
  for (const DroppedBatch& each : committed_.dropped()) {
    if (each.batch.end_offset() <= committed_.start() && holds(kept, each.batch))
      context.ledger.keep_once(id_, each.batch);
  }
  for_each_batch(kept, committed_.start(), no_end, [&](const Batch& batch) {
    context.ledger.keep_final(id_, batch, context.now, context.metadata_loss, context.findings);
  });
  close_contents(context, kept, ending);
  const Excuse excuse = ending == Ending::forgotten ? context.metadata_loss : judge();
  check_backlog(context, kept, excuse);
  if (names.is_internal(state_->topic)) report_lost_writes(context, kept, excuse);
  return excuse;
}

// The records of the internal topics are outside the ledger.
void PartitionAudit::report_lost_writes(AuditContext& context, const log::StoredLog* final_log,
                                        Excuse otherwise) const {
  const bool holds_groups = state_->topic == context.observer.setup().names->offsets_topic;
  std::set<std::pair<NodeId, std::int64_t>> reported;
  const auto check = [&](const Batch& batch, Excuse excuse) {
    const Records& records = batch.records;
    if (batch.is_marker() || holds(final_log, batch) ||
        !reported.emplace(records.producer, records.first).second)
      return;
    context.findings.add({.kind = FindingKind::committed_loss,
                          .partition = id_,
                          .permitted_by = excuse,
                          .count = records.count,
                          .at = context.now,
                          .record = Records{records.producer, 1, records.first},
                          .group = holds_groups
                                       ? std::optional{context.stored_files.payload_of(batch).group}
                                       : std::nullopt});
  };
  for (const DroppedBatch& each : committed_.dropped()) {
    if (!each.has_expired) check(each.batch, each.excuse);
  }
  for (std::size_t index = 0; index < committed_.batches().size(); ++index)
    check(committed_.batches()[index].batch, otherwise);
}

}  // namespace highwater::audit
