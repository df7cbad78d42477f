// Records that the audit did not see written, and those that an operator removes.
#include "audit/partition_audit.hpp"
#include "audit/reading.hpp"

namespace highwater::audit {

void PartitionAudit::begin_with(std::int64_t backlog) {
  backlog_end_ = Offset{backlog};
  committed_.begin_at(backlog_end_);
}

// A backlog is the same on every replica as far as it goes, so only its length can be lost.
void PartitionAudit::check_backlog(AuditContext& context, const log::StoredLog* stored,
                                   Excuse excuse) {
  const Offset held = std::max(backlog_start_, stored != nullptr ? stored->end_offset() : Offset{});
  if (held >= backlog_end_) return;
  const std::int64_t lost = std::exchange(backlog_end_, held) - held;
  context.ledger.note_lost_backlog(lost);
  context.findings.add({.kind = FindingKind::committed_loss,
                        .partition = id_,
                        .permitted_by = excuse,
                        .count = lost,
                        .at = context.now});
}

void PartitionAudit::note_purge(AuditContext& context, Offset below) const {
  const log::BatchList& batches = committed_.batches();
  for (std::size_t index = 0; index < batches.size() && batches[index].batch.base_offset < below;
       ++index)
    context.ledger.note_purged(id_, batches[index].batch, below);
}

void PartitionAudit::note_deletion(AuditContext& context) {
  for (std::size_t index = 0; index < committed_.batches().size(); ++index)
    context.ledger.note_deleted(id_, committed_.batches()[index].batch, true);
  for (const Replica& each : replicas_) {
    if (each.leads)
      for_each_batch(context.stored_files.stored_log(each.node, id_), each.matched,
                     Offset{unlimited}, [&](const Batch& batch) { note_leftover(context, batch); });
  }
  for (const auto& [producer, batches] : outcomes_.open()) {
    for (const Batch& batch : batches) context.ledger.note_deleted(id_, batch, false);
  }
  context.ledger.begin_anew(id_);
  PartitionAudit later{id_};
  later.committed_ = committed_.successor();
  later.ever_exceeded_budget_ = ever_exceeded_budget_;
  later.past_excuse_ = past_excuse_;
  later.was_deleted_ = true;
  *this = std::move(later);
}

void PartitionAudit::note_leftovers(AuditContext& context, NodeId broker,
                                    const log::StoredLog& stored) {
  if (stored.batches.empty()) return;
  Batch& last = last_leftovers_[broker];
  for_each_batch(&stored, holds(&stored, last) ? last.end_offset() : Offset{}, Offset{unlimited},
                 [&](const Batch& batch) { note_leftover(context, batch); });
  last = stored.batches.back().batch;
}

void PartitionAudit::note_leftover(AuditContext& context, const Batch& batch) const {
  if (!committed_.was_dropped(batch)) context.ledger.note_deleted(id_, batch, false);
}

}  // namespace highwater::audit
