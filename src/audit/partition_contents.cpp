// What a partition's readers get: which transactions count, and what the cleaner has left.
//
// Replicas that have been cleaned differ from batch to batch, and rightly so. So what any of them
// has cleaned leaves the committed log, as by retention, and is held against them key by key.
#include <algorithm>

#include "audit/partition_audit.hpp"
#include "audit/reading.hpp"

namespace highwater::audit {

namespace {

// By the partition's history, whatever one replica's markers make of it.
bool was_aborted(const Ledger& ledger, PartitionId partition, const Batch& batch) {
  if (batch.kind != Batch::Kind::transactional) return false;
  const Ledger::Fate& fate = ledger.fate_of(partition, batch.records.producer);
  const auto has = [&](const RecordSet& set) {
    return set.overlaps(batch.records.first, batch.records.end());
  };
  return has(fate.hidden) && !has(fate.visible);
}

}  // namespace

void PartitionAudit::note(AuditContext& context, NodeId broker, const LogCleaned& cleaned) {
  const Offset below = std::min(cleaned.up_to, replica(broker).matched);
  if (!keys_) keys_.emplace();
  cleaned_below_ = std::max(cleaned_below_, cleaned.up_to);
  while (!committed_.batches().empty() &&
         committed_.batches().front().batch.end_offset() <= below) {
    context.ledger.keep_cleaned(id_, committed_.batches().front().batch);
    read_contents(context, committed_.batches().front().batch, true);
    committed_.expire_first();
  }
}

std::vector<Offset> PartitionAudit::expired_and_open() const {
  std::vector<Offset> firsts;
  for (const auto& [producer, batches] : outcomes_.open()) {
    if (committed_.batches().next_marker(producer, 0) == nullptr)
      firsts.push_back(batches.front().base_offset);
  }
  return firsts;
}

RecordSet PartitionAudit::skippable_offsets() const {
  if (!keys_) return aborted_offsets_;
  RecordSet cleaned;
  cleaned.insert(0, cleaned_below_.value);
  RecordSet last_values;
  for (const Batch& value : keys_->values())
    last_values.insert(value.base_offset.value, value.end_offset().value);
  cleaned = cleaned - last_values;
  return cleaned |= aborted_offsets_;
}

void PartitionAudit::read_contents(AuditContext& context, const Batch& batch, bool is_kept) {
  if (batch.kind == Batch::Kind::plain && !(keys_ && is_kept)) return;
  if (!is_kept) expired_below_ = std::max(expired_below_, batch.end_offset());
  outcomes_.read(batch, [&](const Batch& decided, bool is_aborted) {
    if (decided.kind == Batch::Kind::transactional)
      context.ledger.note_outcome(id_, decided, is_aborted);
    if (is_aborted) aborted_offsets_.insert(decided.base_offset.value, decided.end_offset().value);
    if (keys_ && !is_aborted && decided.base_offset >= expired_below_)
      keys_->enter(decided, context.stored_files.keys_in(id_));
  });
}

void PartitionAudit::expire_contents(AuditContext& context, Offset log_start) {
  expired_below_ = std::max(expired_below_, log_start);
  if (!keys_) return;
  for (const Batch& batch : keys_->forget_below(log_start))
    context.ledger.note_uncompacted(id_, batch);
}

void PartitionAudit::rewind_contents(AuditContext& context, Offset resume, Excuse excuse) {
  if (excuse) past_excuse_ = excuse;
  if (!keys_) return;
  for (const Batch& batch : keys_->forget_from(resume)) write_off(context, batch, excuse);
}

void PartitionAudit::write_off(AuditContext& context, const Batch& batch, Excuse excuse) {
  committed_.drop(batch, excuse);
  context.ledger.unkeep(id_, batch);
}

void PartitionAudit::close_contents(AuditContext& context, const log::StoredLog* final_log,
                                    Ending ending) {
  for_each_batch(final_log, committed_.start(), Offset{unlimited},
                 [&](const Batch& batch) { read_contents(context, batch, true); });
  for (const auto& [producer, batches] : outcomes_.open())
    context.transactions.note_open(id_, batches, std::nullopt);
  if (!keys_ || final_log == nullptr) return;
  for_each_batch(final_log, Offset{}, committed_.start(),
                 [&](const Batch& batch) { context.ledger.note_uncompacted(id_, batch); });
  for (const Replica& each : replicas_) {
    const log::StoredLog* stored = context.stored_files.stored_log(each.node, id_);
    const bool is_in_sync = ending == Ending::settled && each.assigned && !each.removed;
    if (stored != nullptr && (stored == final_log || is_in_sync))
      check_keys(context, each, *stored, stored == final_log);
  }
}

// Reads the replica's log as a read_committed consumer would, were it to lead.
void PartitionAudit::check_keys(AuditContext& context, const Replica& replica,
                                const log::StoredLog& stored, bool is_final) {
  const Excuse excuse = past_excuse_ ? past_excuse_ : context.metadata_loss;
  const auto find = [&](FindingKind kind, const Batch& about) {
    context.findings.add({.kind = kind,
                          .partition = id_,
                          .permitted_by = excuse,
                          .at = context.now,
                          .record = Records{about.records.producer, 1, about.records.first},
                          .broker = replica.broker});
  };
  const RecordKeys keys = context.stored_files.keys_in(id_);
  Outcomes outcomes;
  KeyBook seen;
  RecordSet offsets;
  for_each_batch(&stored, Offset{}, Offset{unlimited}, [&](const Batch& each) {
    outcomes.read(each, [&](const Batch& batch, bool is_aborted) {
      if (is_aborted) return;
      if (was_aborted(context.ledger, id_, batch)) find(FindingKind::aborted_read, batch);
      seen.enter(batch, keys);
      offsets.insert(batch.base_offset.value, batch.end_offset().value);
    });
  });
  for (const auto& [key, own] : seen.keyed()) {
    const auto known = keys_->keyed().find(key);
    if (known == keys_->keyed().end() || known->second.record.base_offset < own.record.base_offset)
      continue;
    if (known->second.is_tombstone && !own.is_tombstone)
      find(FindingKind::resurrected_key, known->second.record);
  }
  for (const auto& [producer, batches] : outcomes.open()) {
    if (!outcomes_.open().contains(producer))
      context.transactions.note_open(id_, batches, replica.broker);
  }
  for (const Batch& value : keys_->values()) {
    if (value.base_offset >= committed_.start()) break;
    const bool is_there = offsets.overlaps(value.base_offset.value, value.end_offset().value);
    if (is_there && is_final) context.ledger.note_readable(id_, value);
    if (!is_there)
      is_final ? write_off(context, value, excuse) : find(FindingKind::divergence, value);
  }
}

}  // namespace highwater::audit
