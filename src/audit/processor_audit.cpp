#include "audit/processor_audit.hpp"

namespace highwater::audit {

namespace {

// The inputs whose output is in the log, and has no marker yet.
RecordSet undecided_in(const RecordsProcessed& run, const Ledger::Fate& fate) {
  const auto own = [&](const RecordSet& set) {
    return set.within(run.records.first, run.records.end());
  };
  const RecordSet open = own(fate.kept) - own(fate.visible) - own(fate.hidden);
  const std::int64_t shift = run.base_offset.value - run.records.first;
  RecordSet inputs;
  for (const auto& [first, end] : open.runs()) inputs.insert(first + shift, end + shift);
  return inputs;
}

}  // namespace

void ProcessorAudit::note(NodeId processor, const RecordsProcessed& processed, TopicUuid input) {
  std::vector<Run>& runs = runs_[{processors_.at(processor).group, processed.input, input}];
  if (!runs.empty() && runs.back().processor == processor) {
    RecordsProcessed& last = runs.back().records;
    if (last.partition == processed.partition && last.records.end() == processed.records.first &&
        last.base_offset + last.records.count == processed.base_offset) {
      last.records.count += processed.records.count;
      return;
    }
  }
  runs.push_back({processor, processed});
}

// A reset that takes a group beyond where it began passes over records that an aborted transaction
// had taken, or that a zombie still holds.
void ProcessorAudit::note(NodeId consumer, const PositionMoved& moved) {
  using enum PositionMoved::Cause;
  const auto processor = processors_.find(consumer);
  if (processor == processors_.end()) return;
  const std::pair reader{processor->second.group, moved.partition};
  const Offset first = first_positions_.try_emplace(reader, moved.to).first->second;
  if (moved.cause != committed && (moved.cause != first_position || moved.to > first))
    displaced_.insert(reader);
}

void ProcessorAudit::note(const OffsetsChanged& changed) {
  for (const auto& [partition, offset] : changed.offsets)
    displaced_.emplace(changed.group, partition);
}

RecordSet ProcessorAudit::count_outputs(const std::vector<Run>& runs, const Ledger& ledger,
                                        const auto& report) {
  RecordSet done;
  for (const Run& run : runs) {
    const auto& [input, base_offset, partition, records] = run.records;
    const Ledger::Fate& fate = ledger.fate_of(partition, run.processor);
    const RecordSet seen = processors_.at(run.processor).is_transactional
                               ? fate.committed(records.first, records.end())
                               : fate.kept.within(records.first, records.end());
    const std::int64_t shift = base_offset.value - records.first;
    for (const auto& [first, end] : seen.runs()) {
      const RecordSet again = done.within(first + shift, end + shift);
      done.insert(first + shift, end + shift);
      counts_[run.processor].processed += end - first - again.size();
      counts_[run.processor].duplicated += again.size();
      if (!again.empty()) report(FindingKind::duplicate, run, again);
    }
  }
  return done;
}

void ProcessorAudit::count_missing(const std::vector<Run>& runs, RecordSet accounted,
                                   Offset committed, const auto& report) {
  for (const Run& run : runs) {
    const Offset first = run.records.base_offset;
    RecordSet missing;
    missing.insert(first.value, std::min(first + run.records.records.count, committed).value);
    if (missing.empty()) continue;
    missing = missing - accounted.within(missing.front(), missing.end());
    counts_[run.processor].missing += missing.size();
    if (!missing.empty()) report(FindingKind::skipped_records, run, missing);
    accounted |= missing;
  }
}

void ProcessorAudit::close(Instant now, const MetadataImage& metadata,
                           std::span<const PartitionAudit> partitions, const GroupAudit& groups,
                           const Ledger& ledger, Excuse excuse, Findings& findings) {
  for (const auto& [source, runs] : runs_) {
    const auto& [group, partition, topic] = source;
    const bool is_present =
        metadata.find(partition) != nullptr && metadata.find(partition)->uuid == topic;
    // A broker that is behind can serve a deleted topic's records as if they were the new one's.
    const bool is_promised = is_present && !partitions[raw(partition)].was_deleted() &&
                             !displaced_.contains({group, partition});
    const auto report = [&, id = group](FindingKind kind, const Run& run,
                                        const RecordSet& offsets) {
      if (!is_promised || !processors_.at(run.processor).is_transactional) return;
      const Records& output = run.records.records;
      findings.add(
          {.kind = kind,
           .partition = run.records.partition,
           .permitted_by = excuse,
           .count = offsets.size(),
           .at = now,
           .record = Records{run.processor, 1,
                             output.first + (offsets.front() - run.records.base_offset.value)},
           .group = id,
           .processor = run.processor});
    };
    RecordSet done = count_outputs(runs, ledger, report);
    // An input that was taken by an aborted transaction may be gone or hidden when it is read
    // again.
    done |= partitions[raw(partition)].skippable_offsets();
    for (const auto& [processor, records] : runs)
      done |= undecided_in(records, ledger.fate_of(records.partition, processor));
    const CommittedOffsets& committed = groups.book(group).offsets;
    if (is_present && committed.contains(partition))
      count_missing(runs, done, committed.at(partition).offset, report);
  }
  for (const auto& [node, processor] : processors_) {
    counts_[node].missing += ledger.reading(node).skipped;
    counts_[node].duplicated += ledger.counts(node).duplicated;
  }
}

ProcessorCounts ProcessorAudit::counts(NodeId processor) const {
  const auto known = counts_.find(processor);
  return known == counts_.end() ? ProcessorCounts{} : known->second;
}

}  // namespace highwater::audit
