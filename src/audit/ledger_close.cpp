// Holds the ledger against what the logs have kept.
#include <algorithm>
#include <map>
#include <ranges>

#include "audit/ledger.hpp"
#include "audit/permits.hpp"

namespace highwater::audit {
namespace {

// A producer's committed records, by the excuse for losing them.
std::map<Excuse, RecordSet> committed_by_excuse(const CommittedLog& committed_log, NodeId producer,
                                                Excuse otherwise) {
  std::map<Excuse, RecordSet> committed;
  RecordSet assigned;
  const auto assign = [&](const Batch& batch, Excuse excuse) {
    if (batch.records.producer != producer) return;
    RecordSet records;
    records.insert(batch.records);
    committed[excuse] |= records - assigned;
    assigned |= records;
  };
  // A record can be dropped, committed again and dropped again. A violation is never excused
  // afterwards; apart from that, it is the last time that counts.
  const auto& dropped = committed_log.dropped();
  for (const DroppedBatch& each : dropped) {
    if (!each.excuse) assign(each.batch, each.excuse);
  }
  for (std::size_t index = 0; index < committed_log.batches().size(); ++index) {
    assign(committed_log.batches()[index].batch, otherwise);
  }
  for (auto each = dropped.rbegin(); each != dropped.rend(); ++each) {
    assign(each->batch, each->excuse);
  }
  return committed;
}

}  // namespace

Ledger::Stream* Ledger::stream_of(PartitionId partition, const Batch& batch) {
  if (!clients_[raw(batch.records.producer)].acks || batch.is_hole) return nullptr;
  return &books_[raw(partition)].streams[batch.records.producer];
}

bool Ledger::goes_by_sequence(const Batch& batch) const {
  return clients_[raw(batch.records.producer)].is_real && batch.producer_id != no_producer_id;
}

Ledger::Kept Ledger::keep(PartitionId partition, const Batch& batch) {
  using enum SequenceOrder::Place;
  const Records& records = batch.records;
  Stream* const found = stream_of(partition, batch);
  if (found == nullptr) return {};
  Stream& stream = *found;
  const auto place =
      goes_by_sequence(batch) ? stream.order.note(batch, stream.renumbered) : in_turn;
  const bool is_late =
      goes_by_sequence(batch) ? place != in_turn : records.first < stream.kept.end();
  const std::int64_t copies = stream.kept.insert(records);
  if (stream.was_aborted(records)) return {&stream, place};
  stream.extra_copies += copies;
  counts_of(records.producer).duplicated += copies;
  if (is_late) counts_of(records.producer).reordered += records.count - copies;
  return {&stream, place};
}

void Ledger::keep_expired(PartitionId partition, const Batch& batch) {
  Stream* stream = keep(partition, batch).stream;
  if (stream == nullptr) return;
  for (const auto& [consumer, reader] : books_[raw(partition)].readers) {
    if (batch.base_offset >= reader.first && !reader.is_arriving &&
        !clients_[raw(consumer)].has_left &&
        !reader.passed_on_arrival.overlaps(batch.base_offset.value, batch.end_offset().value))
      stream->shares[consumer].passed.insert(batch.records);
  }
}

void Ledger::keep_once(PartitionId partition, const Batch& batch) {
  if (!clients_[raw(batch.records.producer)].acks) return;
  books_[raw(partition)].streams[batch.records.producer].kept.insert(batch.records);
}

void Ledger::keep_cleaned(PartitionId partition, const Batch& batch) {
  if (Stream* stream = keep(partition, batch).stream) stream->cleaned.insert(batch.records);
}

void Ledger::note_readable(PartitionId partition, const Batch& batch) {
  if (Stream* stream = stream_of(partition, batch)) note_passed(partition, batch, *stream);
}

void Ledger::note_uncompacted(PartitionId partition, const Batch& batch) {
  if (Stream* stream = stream_of(partition, batch)) stream->uncompacted.insert(batch.records);
}

void Ledger::unkeep(PartitionId partition, const Batch& batch) {
  Stream* stream = stream_of(partition, batch);
  if (stream == nullptr) return;
  RecordSet gone;
  gone.insert(batch.records);
  stream->kept = stream->kept - gone;
  stream->uncompacted |= gone;
}

void Ledger::note_outcome(PartitionId partition, const Batch& batch, bool is_aborted) {
  if (Stream* stream = stream_of(partition, batch))
    (is_aborted ? stream->hidden : stream->visible).insert(batch.records);
}

void Ledger::add_aborted_reads(NodeId consumer, NodeId producer, std::int64_t count) {
  reading_of(consumer).aborted_read += count;
  counts_of(producer).aborted_read += count;
}

void Ledger::note_purged(PartitionId partition, const Batch& batch, Offset below) {
  const Records& records = batch.records;
  if (!clients_[raw(records.producer)].acks) return;
  books_[raw(partition)].streams[records.producer].purged.insert(
      records.first, std::min(records.end(), records.first + (below - batch.base_offset)));
}

void Ledger::note_deleted(PartitionId partition, const Batch& batch, bool was_committed) {
  if (!clients_[raw(batch.records.producer)].acks) return;
  Stream& stream = books_[raw(partition)].streams[batch.records.producer];
  stream.deleted.insert(batch.records);
  if (was_committed) note_passed(partition, batch, stream);
}

void Ledger::begin_anew(PartitionId partition) {
  Book& book = books_[raw(partition)];
  book.was_deleted = true;
  close_backlog(partition);
  for (auto& [id, reader] : book.readers) {
    reader.first = reader.position = reader.furthest = {};
    reader.reset_over = {};
  }
}

void Ledger::note_passed(PartitionId partition, const Batch& batch, Stream& stream) {
  const Records& records = batch.records;
  for (const auto& [consumer, reader] : books_[raw(partition)].readers) {
    // The last of a group to be heard of may be one that has lost its place, and lags behind.
    const Offset end = clients_[raw(consumer)].group ? reader.furthest : reader.position;
    const Offset from = std::max(reader.first, batch.base_offset);
    const Offset to = std::min(end, batch.end_offset());
    if (to <= from) continue;
    const std::int64_t shift = records.first - batch.base_offset.value;
    Share& share = stream.shares[consumer];
    RecordSet offsets;
    offsets.insert(from.value, to.value);
    if (!reader.passed_on_arrival.empty()) offsets = offsets - reader.passed_on_arrival;
    for (const auto& [first, last] : offsets.runs()) {
      share.passed.insert(first + shift, last + shift);
      if (!reader.reset_over.overlaps(first, last)) share.owed.insert(first + shift, last + shift);
    }
  }
}

void Ledger::keep_final(PartitionId partition, const Batch& batch, Instant now, Excuse excuse,
                        Findings& findings) {
  const auto [stream, place] = keep(partition, batch);
  if (stream == nullptr) return;
  const Records& records = batch.records;
  note_passed(partition, batch, *stream);
  // Brokers compare sequences only within one producer id and epoch, so only there is it promised.
  if (batch.producer_id == no_producer_id || stream->was_aborted(records)) return;
  const std::pair session{batch.producer_id, batch.producer_epoch};
  if (std::exchange(stream->session, session) != session) stream->in_session = {};
  const bool is_late = goes_by_sequence(batch) ? place == SequenceOrder::Place::late_in_epoch
                                               : records.first < stream->in_session.end();
  const std::int64_t copies = stream->in_session.insert(records);
  if (!is_late && copies == 0) return;
  findings.add({.kind = copies > 0 ? FindingKind::duplicate : FindingKind::reordering,
                .partition = partition,
                .permitted_by = excuse,
                .count = copies > 0 ? copies : records.count,
                .at = now,
                .record = Records{records.producer, 1, records.first}});
}

// A record with several numbers is there if any of them is, and twice if two are.
void Ledger::join_renumbered() {
  const auto stream_in = [&](PartitionId partition, const Records& records) -> Stream& {
    return books_[raw(partition)].streams[records.producer];
  };
  for (const auto& [partition, records, earlier, earlier_partition] : renumbered_) {
    const RecordSet before =
        stream_in(earlier_partition, records).surviving_as(earlier, records.count, records.first);
    Stream& stream = stream_in(partition, records);
    counts_of(records.producer).duplicated +=
        (before & stream.kept.within(records.first, records.end())).size();
    stream.kept_as_other |= before;
  }
  for (const auto& [partition, records, earlier, earlier_partition] :
       renumbered_ | std::views::reverse) {
    const RecordSet after =
        stream_in(partition, records).surviving_as(records.first, records.count, earlier);
    stream_in(earlier_partition, records).kept_as_other |= after;
  }
}

RecordSet Ledger::Stream::surviving_as(std::int64_t first, std::int32_t count,
                                       std::int64_t other) const {
  RecordSet found;
  for (const RecordSet* each : {&kept, &kept_as_other}) {
    const RecordSet part = each->within(first, first + count);
    for (const auto& [from, to] : part.runs())
      found.insert(from - first + other, to - first + other);
  }
  return found;
}

void Ledger::close(PartitionId partition, const CommittedLog& committed_log, Instant now,
                   const Excuses& excuses, Findings& findings) {
  Book& book = books_[raw(partition)];
  for (auto& [producer, stream] : book.streams) {
    if (!stream.deleted.empty() || !stream.purged.empty()) {
      stream.purged |= stream.deleted - stream.surviving();
      counts_of(producer).deleted += (stream.purged & stream.acked).size();
      stream.kept |= stream.purged;
    }
    stream.hidden = stream.hidden - stream.visible;
    const RecordSet surviving = stream.surviving();
    counts_of(producer).failed_but_written += ((stream.failed & surviving) - stream.hidden).size();
    counts_of(producer).compacted += (stream.cleaned - stream.uncompacted - stream.hidden).size();
    count_reading(partition, producer, stream);
    // Every committed record was answered in the end, one way or the other, unless the run stalled.
    const bool all_kept = (stream.acked - surviving).empty() &&
                          (stream.failed - surviving).empty() && committed_log.dropped().empty();
    if (all_kept) continue;
    count_losses({.partition = partition, .at = now}, producer, stream, committed_log, excuses,
                 findings);
  }
  close_backlog(partition);
  const bool has_lost = committed_log.last_break() != nullptr || !committed_log.dropped().empty() ||
                        excuses.committed || book.was_deleted;
  for (const auto& [id, reader] : book.readers)
    close_reader(partition, id, now, has_lost, findings);
}

// A group that commits only what it has processed can skip nothing but by a reset, unless the
// partition has lost records, or been deleted.
void Ledger::close_reader(PartitionId partition, NodeId id, Instant now, bool may_skip,
                          Findings& findings) {
  const Book& book = books_[raw(partition)];
  const Reader& reader = book.readers.at(id);
  if (reader.reprocessed) episodes_.push_back(*reader.reprocessed);
  // What the final log shows to be skipped is charged to those that jumped.
  std::int64_t uncharged = reader.skipped ? reader.skipped->count : 0;
  if (uncharged > 0) episodes_.push_back(*reader.skipped);
  for (const auto& [consumer, jumped] : reader.jumped) {
    reading_of(consumer).skipped += std::min(jumped, uncharged) - jumped;
    uncharged -= std::min(jumped, uncharged);
  }
  if (uncharged > 0) reading_of(reader.skipped->consumer).skipped += uncharged;

  const Client& owner = clients_[raw(id)];
  if (!owner.group || owner.commits_first || may_skip) return;
  for (const auto& [producer, stream] : book.streams) {
    const auto share = stream.shares.find(id);
    if (share == stream.shares.end()) continue;
    const RecordSet missed =
        share->second.owed - share->second.consumed - stream.hidden - stream.aborted;
    if (missed.empty()) continue;
    findings.add({.kind = FindingKind::skipped_records,
                  .partition = partition,
                  .count = missed.size(),
                  .at = reader.skipped ? reader.skipped->at : now,
                  .record = Records{producer, 1, missed.front()},
                  .group = owner.group});
  }
}

void Ledger::count_skipped(PartitionId partition, NodeId consumer, std::int64_t skipped) {
  if (skipped == 0) return;
  // Without a jump, the log has changed beneath the reader, or retention has overtaken it.
  Book& book = books_[raw(partition)];
  Reader& reader = book.readers.at(consumer);
  if (!reader.skipped) {
    reader.skipped = {Episode::Kind::skipped,
                      partition,
                      clients_[raw(consumer)].group,
                      0,
                      reader.last_delivery,
                      consumer,
                      book.was_deleted ? Offset{} : reader.position};
  }
  reader.skipped->count += skipped;
}

void Ledger::close_backlog(PartitionId partition) {
  Book& book = books_[raw(partition)];
  const Offset end = std::exchange(book.backlog_end, Offset{});
  for (const auto& [consumer, reader] : book.readers) {
    RecordSet passed;
    passed.insert(reader.first.value, std::min(reader.furthest, end).value);
    const std::int64_t skipped = (passed - reader.read_of_backlog).size();
    backlog_.skipped += skipped;
    count_skipped(partition, consumer, skipped);
  }
}

void Ledger::count_reading(PartitionId partition, NodeId producer, const Stream& stream) {
  RecordSet consumed;
  for (const auto& [consumer, share] : stream.shares) {
    const std::int64_t skipped =
        (share.passed - share.consumed - stream.hidden - stream.aborted).size();
    counts_of(producer).skipped += skipped;
    consumed |= share.consumed;
    count_skipped(partition, consumer, skipped);
  }
  counts_of(producer).consumed_then_lost += (consumed - stream.surviving() - stream.aborted).size();
}

void Ledger::count_losses(Finding finding, NodeId producer, const Stream& stream,
                          const CommittedLog& committed_log, const Excuses& excuses,
                          Findings& findings) {
  const auto committed = committed_by_excuse(committed_log, producer, excuses.committed);
  const Client& client = clients_[raw(producer)];
  const Excuse uncommitted = permits::for_uncommitted(
      *client.acks,
      client.is_transactional && !excuses.unseen ? excuses.transactional : excuses.unseen);
  const auto report = [&](FindingKind kind, const RecordSet& records, Excuse excuse) {
    if (records.empty()) return std::int64_t{0};
    finding.kind = kind;
    finding.permitted_by = excuse;
    finding.count = records.size();
    finding.record = Records{producer, 1, records.front()};
    findings.add(finding);
    return finding.count;
  };
  RecordCounts& counts = counts_of(producer);
  const RecordSet surviving = stream.surviving();
  RecordSet never_committed = stream.acked - surviving;
  for (const auto& [excuse, records] : committed) {
    const RecordSet gone = records - surviving - stream.aborted;
    counts.lost += report(FindingKind::acked_loss, gone & stream.acked, excuse);
    counts.committed_lost += report(FindingKind::committed_loss, gone, excuse);
    never_committed = never_committed - gone;
  }
  counts.lost += report(FindingKind::acked_loss, never_committed, uncommitted);
}

}  // namespace highwater::audit
