#include "audit/crossing/holdings.hpp"

#include "audit/outcomes.hpp"

namespace highwater::audit {
namespace {

bool is_aborted_in(const log::BatchList& batches, std::size_t index) {
  const Batch& own = batches[index].batch;
  if (own.kind != Batch::Kind::transactional) return false;
  const Batch* marker = batches.next_marker(own.producer_id, index);
  return marker != nullptr && marker->kind == Batch::Kind::abort_marker;
}

}  // namespace

Offset next_to_copy(const CrossingSetup& setup, NodeId mirror, const CommittedLog& source,
                    Offset from) {
  const log::BatchList& batches = source.batches();
  for (std::size_t index = batches.find(from); index < batches.size(); ++index) {
    const Batch& batch = batches[index].batch;
    const bool is_passed_over =
        !batch.has_records() ||
        (contains(setup.reading_committed, mirror) && is_aborted_in(batches, index));
    if (!is_passed_over || batch.base_offset > from) break;
    from = batch.end_offset();
  }
  return from;
}

Excuse Holdings::excuse_of(PartitionId partition) const {
  const Audit& audit = audit_of(partition);
  if (const CommittedLog::Break* last = log_of(partition).last_break()) return last->excuse;
  return audit.transactions().has_producers() ? audit.excuse_for_transactions()
                                              : audit.metadata_loss();
}

void Holdings::add(Kept& kept, PartitionId partition, NodeId producer,
                   const RecordSet& records) const {
  for (const auto& [first, end] : records.runs()) {
    provenance_->for_each_origin({partition, producer, first, end}, [&](const Origin& origin) {
      kept.extra_copies += kept.records.insert(origin);
      if (kept.extra_copies > 0 && !kept.first_again) kept.first_again = origin;
    });
  }
}

RecordBag Holdings::unaborted(PartitionId partition) const {
  Kept kept;
  audit_of(partition).ledger().for_each_fate(
      partition, [&](NodeId producer, const Ledger::Fate& fate) {
        add(kept, partition, producer, fate.kept - fate.hidden);
      });
  return std::move(kept.records);
}

RecordBag Holdings::read(PartitionId partition, Offset from, Offset to, bool with_open) const {
  const CommittedLog& log = log_of(partition);
  RecordBag bag;
  if (from <= log.start()) bag = with_open ? unaborted(partition) : kept(partition).records;
  const auto take = [&](const Batch& batch, bool is_aborted) {
    if (is_aborted || batch.base_offset >= to) return;
    Origin records = place_of(partition, batch.records);
    records.end = std::min(records.end, records.first + (to - batch.base_offset));
    provenance_->for_each_origin(records, [&](const Origin& origin) { bag.insert(origin); });
  };
  Outcomes outcomes;
  for (std::size_t index = log.batches().find(from); index < log.batches().size(); ++index) {
    const Batch& batch = log.batches()[index].batch;
    if (batch.base_offset >= to && outcomes.open().empty()) break;
    if (batch.base_offset < to || batch.is_marker()) outcomes.read(batch, take);
  }
  for (const auto& [producer, open] : outcomes.open()) {
    for (const Batch& batch : open) take(batch, !with_open);
  }
  return bag;
}

RecordBag Holdings::between(PartitionId partition, Offset from, Offset to) const {
  return read(partition, from, to, true);
}

RecordBag Holdings::committed_on(SiteId site) const {
  RecordBag bag;
  for (PartitionId id{}; raw(id) < setup_->sites.size(); id = next(id)) {
    if (setup_->sites[raw(id)] == site) bag |= read(id, Offset{}, log_of(id).end(), false);
  }
  return bag;
}

RecordBag Holdings::acked(PartitionId partition, std::optional<NodeId> mirror) const {
  Kept acked;
  audit_of(partition).ledger().for_each_fate(
      partition, [&](NodeId producer, const Ledger::Fate& fate) {
        if (mirror ? producer == mirror : setup_->clients.contains(producer))
          add(acked, partition, producer, fate.acked);
      });
  return std::move(acked.records);
}

Holdings::Kept Holdings::kept(PartitionId partition, std::optional<NodeId> only_by) const {
  const Audit& audit = audit_of(partition);
  Kept kept;
  audit.ledger().for_each_fate(partition, [&](NodeId producer, const Ledger::Fate& fate) {
    if (only_by.value_or(producer) != producer) return;
    add(kept, partition, producer,
        audit.transactions().is_transactional(producer) ? fate.committed() : fate.kept);
    kept.extra_copies += fate.extra_copies;
  });
  return kept;
}

RecordBag Holdings::aborted() const {
  Kept aborted;
  for (PartitionId id{}; raw(id) < setup_->sites.size(); id = next(id)) {
    audit_of(id).ledger().for_each_fate(id, [&](NodeId producer, const Ledger::Fate& fate) {
      if (!setup_->clients.contains(producer)) return;
      add(aborted, id, producer, fate.hidden);
      add(aborted, id, producer, fate.aborted - fate.visible);
    });
  }
  return std::move(aborted.records);
}

}  // namespace highwater::audit
