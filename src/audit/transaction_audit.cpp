#include "audit/transaction_audit.hpp"

namespace highwater::audit {

namespace {

void report_records(Finding finding, FindingKind kind, NodeId producer, const RecordSet& records,
                    Findings& findings) {
  if (records.empty()) return;
  finding.kind = kind;
  finding.count = records.size();
  finding.record = Records{producer, 1, records.front()};
  findings.add(finding);
}

}  // namespace

void TransactionAudit::note(const TransactionEnded& ended) {
  if (ended.outcome == TransactionEnded::Outcome::in_doubt) in_doubt_.push_back(ended);
}

void TransactionAudit::note(NodeId consumer, const RecordsConsumed& consumed) {
  if (transactional_.contains(consumed.records.producer))
    read_[{consumed.partition, consumed.records.producer}][consumer].insert(consumed.records);
}

void TransactionAudit::note_open(PartitionId partition, const std::vector<Batch>& batches,
                                 std::optional<BrokerId> replica) {
  const Records& first = batches.front().records;
  Open& open = open_.emplace_back(Open{partition, {first.producer, 1, first.first}, 0, replica});
  for (const Batch& batch : batches) {
    open.records += batch.records.count;
    if (!replica) undecided_[{partition, batch.records.producer}].insert(batch.records);
  }
}

void TransactionAudit::close(Instant now, std::size_t partitions, bool had_time, Excuse excuse,
                             Ledger& ledger, Findings& findings) const {
  for (PartitionId id{}; raw(id) < partitions; id = next(id)) {
    for (const NodeId producer : transactional_)
      check_stream({.partition = id, .permitted_by = excuse, .at = now}, producer, ledger,
                   findings);
  }
  for (const TransactionEnded& each : in_doubt_)
    check_doubt({.permitted_by = excuse, .at = now}, each, ledger, findings);
  if (!had_time) return;
  for (const auto& [partition, first, records, replica] : open_) {
    findings.add({.kind = FindingKind::hanging_transaction,
                  .partition = partition,
                  .permitted_by = excuse,
                  .count = records,
                  .at = now,
                  .record = first,
                  .broker = replica});
  }
}

void TransactionAudit::check_stream(Finding finding, NodeId producer, Ledger& ledger,
                                    Findings& findings) const {
  const Stream stream{*finding.partition, producer};
  const Ledger::Fate& fate = ledger.fate_of(stream.first, producer);
  const RecordSet withdrawn = fate.acked & fate.hidden;
  ledger.add(producer, {.lost = withdrawn.size()});
  report_records(finding, FindingKind::torn_transaction, producer, withdrawn, findings);

  RecordSet exposed = fate.aborted & fate.visible;
  if (const auto readers = read_.find(stream); readers != read_.end()) {
    RecordSet aborted = fate.aborted;
    aborted |= fate.hidden;
    for (const auto& [consumer, records] : readers->second) {
      const RecordSet seen = records & aborted;
      ledger.add_aborted_reads(consumer, producer, seen.size());
      if (reading_committed_.contains(consumer)) exposed |= seen;
    }
  }
  report_records(finding, FindingKind::aborted_read, producer, exposed, findings);
}

// A commit without an answer may have gone either way, but only one.
void TransactionAudit::check_doubt(Finding finding, const TransactionEnded& ended,
                                   const Ledger& ledger, Findings& findings) const {
  const auto is_seen = [&](const TransactionEnded::Part& part) {
    return ledger.fate_of(part.partition, part.records.producer)
        .visible.overlaps(part.records.first, part.records.end());
  };
  if (std::ranges::none_of(ended.parts, is_seen)) return;
  for (const auto& [partition, records] : ended.parts) {
    const Ledger::Fate& fate = ledger.fate_of(partition, records.producer);
    RecordSet unseen;
    unseen.insert(records);
    unseen = unseen - fate.visible - fate.deleted;
    if (const auto open = undecided_.find({partition, records.producer}); open != undecided_.end())
      unseen = unseen - open->second;
    finding.partition = partition;
    report_records(finding, FindingKind::torn_transaction, records.producer, unseen, findings);
  }
}

}  // namespace highwater::audit
