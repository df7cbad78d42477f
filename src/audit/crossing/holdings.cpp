#include "audit/crossing/holdings.hpp"

namespace highwater::audit {

Excuse Holdings::excuse_of(PartitionId partition) const {
  const CommittedLog::Break* last = log_of(partition).last_break();
  return last != nullptr ? last->excuse : audit_of(partition).metadata_loss();
}

std::int64_t Holdings::add(RecordBag& bag, PartitionId partition, NodeId producer,
                           const RecordSet& records) const {
  std::int64_t known = 0;
  for (const auto& [first, end] : records.runs()) {
    provenance_->for_each_origin({partition, producer, first, end},
                                 [&](const Origin& origin) { known += bag.insert(origin); });
  }
  return known;
}

RecordBag Holdings::below(PartitionId partition, Offset offset) const {
  RecordBag bag = kept(partition).records;
  const log::BatchList& batches = log_of(partition).batches();
  for (std::size_t index = 0; index < batches.size(); ++index) {
    const Batch& batch = batches[index].batch;
    if (batch.base_offset >= offset) break;
    Origin records = place_of(partition, batch.records);
    records.end = std::min(records.end, records.first + (offset - batch.base_offset));
    provenance_->for_each_origin(records, [&](const Origin& origin) { bag.insert(origin); });
  }
  return bag;
}

RecordBag Holdings::committed_on(SiteId site) const {
  RecordBag bag;
  for (PartitionId id{}; raw(id) < setup_->sites.size(); id = next(id)) {
    if (setup_->sites[raw(id)] == site) bag |= below(id, log_of(id).end());
  }
  return bag;
}

RecordBag Holdings::acked(PartitionId partition, std::optional<NodeId> mirror) const {
  RecordBag bag;
  audit_of(partition).ledger().for_each_fate(
      partition, [&](NodeId producer, const Ledger::Fate& fate) {
        if (mirror ? producer == mirror : setup_->clients.contains(producer))
          add(bag, partition, producer, fate.acked);
      });
  return bag;
}

Holdings::Kept Holdings::kept(PartitionId partition, std::optional<NodeId> only_by) const {
  Kept kept;
  audit_of(partition).ledger().for_each_fate(partition, [&](NodeId producer,
                                                            const Ledger::Fate& fate) {
    if (only_by.value_or(producer) == producer)
      kept.extra_copies += fate.extra_copies + add(kept.records, partition, producer, fate.kept);
  });
  return kept;
}

}  // namespace highwater::audit
