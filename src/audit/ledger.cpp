// The ledger while the run goes on. Closing it is in ledger_close.cpp.
#include "audit/ledger.hpp"

#include <algorithm>

namespace highwater::audit {
namespace {

std::int64_t unanswered(const RecordCounts& counts) {
  return counts.sent - counts.acked - counts.failed - counts.aborted;
}

// Only a batch's first and last offer are known. Those between are taken as evenly spaced.
void add_latencies(LatencyHistogram& histogram, Instant now, const RecordsAcked& acked) {
  constexpr std::int64_t most_samples = 16;
  const std::int64_t count = acked.records.count;
  const std::int64_t samples = std::min(count, most_samples);
  const Duration span = acked.last_offered_at - acked.first_offered_at;
  for (std::int64_t sample = 0; sample < samples; ++sample) {
    const Instant offered =
        acked.first_offered_at + span * sample / std::max<std::int64_t>(samples - 1, 1);
    histogram.add(now - offered, count * (sample + 1) / samples - count * sample / samples);
  }
}

}  // namespace

void Ledger::note(Instant at, NodeId producer, const RecordsOffered& offered) {
  Client& client = clients_[raw(producer)];
  if (!client.acks) return;
  if (unanswered(client.account.records) == 0) client.waiting_since = at;
  client.account.records.sent += offered.count;
}

void Ledger::note(Instant /*at*/, NodeId producer, const RecordsUnsent& unsent) {
  if (clients_[raw(producer)].acks) counts_of(producer).unsent += unsent.count;
}

void Ledger::note(Instant at, NodeId producer, const RecordsAcked& acked) {
  Client& client = clients_[raw(producer)];
  if (!client.acks) return;
  Stream& stream = books_[raw(acked.partition)].streams[producer];
  HW_ASSERT(stream.acked.insert(acked.records) == 0);
  Account& account = client.account;
  account.records.acked += acked.records.count;
  add_latencies(account.latency, at, acked);
  const Instant since =
      stream.failing ? stream.last_ack : std::max(stream.last_ack, acked.first_offered_at);
  account.longest_stall = std::max({account.longest_stall, at - since, at - client.waiting_since});
  stream.last_ack = at;
  stream.failing = false;
  client.waiting_since = at;
}

void Ledger::note(Instant at, NodeId producer, const RecordsFailed& failed) {
  Client& client = clients_[raw(producer)];
  if (!client.acks) return;
  Account& account = client.account;
  account.longest_stall = std::max(account.longest_stall, at - client.waiting_since);
  if (failed.error == Error::transaction_aborted) {
    account.records.aborted += failed.records.count;
    client.waiting_since = at;
    if (failed.partition)
      books_[raw(*failed.partition)].streams[producer].aborted.insert(failed.records);
    return;
  }
  account.records.failed += failed.records.count;
  if (!failed.partition) return;
  Stream& stream = books_[raw(*failed.partition)].streams[producer];
  HW_ASSERT(stream.failed.insert(failed.records) == 0);
  if (failed.error == Error::producer_closed) return;  // no fault of the partition's
  if (stream.acked.empty() && !stream.failing) stream.last_ack = client.waiting_since;
  stream.failing = true;
}

void Ledger::note(Instant /*at*/, NodeId producer, const RecordsRenumbered& renumbered) {
  renumbered_.push_back(renumbered);
  if (renumbered.partition == renumbered.earlier_partition)
    books_[raw(renumbered.partition)].streams[producer].renumbered.push_back(renumbered);
}

void Ledger::note(Instant /*at*/, NodeId client, const ClientSawError& seen) {
  ++clients_[raw(client)].account.errors[seen.error];
}

void Ledger::add_member(NodeId consumer, NodeId first, const AuditSetup::Member& member) {
  clients_[raw(consumer)].group = member.group;
  clients_[raw(consumer)].reads_as = first;
  if (Client& own = clients_[raw(consumer)]; own.acks && !own.reading) own.reading.emplace();
  clients_[raw(first)].commits_first |= member.commits_first;
}

void Ledger::note_arrival(NodeId client) {
  clients_[raw(reader_of(client))].has_arrived = true;
  for (Book& book : books_) {
    const auto reader = book.readers.find(reader_of(client));
    if (reader != book.readers.end()) reader->second.is_arriving = true;
  }
}

void Ledger::note_departure(NodeId client) {
  Client& owner = clients_[raw(reader_of(client))];
  if (std::exchange(clients_[raw(client)].reads_here, false)) --owner.members_here;
  owner.has_left = owner.members_here == 0;
}

void Ledger::note(const GroupOffsetSynced& synced) {
  for (auto& [id, reader] : books_[raw(synced.partition)].readers) {
    if (clients_[raw(id)].group == synced.group)
      reader.passed_on_arrival.insert(reader.furthest.value, synced.downstream.value);
  }
}

void Ledger::note(const OffsetsChanged& changed) {
  if (changed.cause != OffsetsChanged::Cause::reset) return;
  for (const auto& [partition, committed] : changed.offsets) {
    Book& book = books_[raw(partition)];
    // It owes a partition that is younger than itself from the start, even if it has yet to read
    // there.
    for (const Client& client : clients_) {
      if (client.group == changed.group &&
          clients_[raw(*client.reads_as)].first_position_at < book.created_at)
        book.readers.try_emplace(*client.reads_as, Reader{.last_delivery = book.created_at});
    }
    for (auto& [id, reader] : book.readers) {
      if (clients_[raw(id)].group == changed.group)
        reader.reset_over.insert(reader.furthest.value, committed.offset.value);
    }
  }
}

void Ledger::note(Instant at, NodeId consumer, const PositionMoved& moved,
                  std::int64_t unreadable) {
  if (clients_[raw(consumer)].is_mirror || clients_[raw(consumer)].is_shared) return;
  Book& book = books_[raw(moved.partition)];
  Client& owner = clients_[raw(reader_of(consumer))];
  owner.first_position_at = std::min(owner.first_position_at, at);
  owner.has_left = false;
  if (!std::exchange(clients_[raw(consumer)].reads_here, true)) ++owner.members_here;
  // Since when a real one has wanted the topic, nobody knows.
  const bool was_waiting = owner.first_position_at < book.created_at && !owner.is_real;
  const Offset first = was_waiting ? Offset{} : moved.to;
  const auto [entry, is_new] =
      book.readers.try_emplace(reader_of(consumer), Reader{first, first, first});
  Reader& reader = entry->second;
  reader.is_arriving |= is_new && owner.has_arrived;
  const bool is_translated = moved.cause == PositionMoved::Cause::committed &&
                             reader.passed_on_arrival.overlaps(moved.to.value - 1, moved.to.value);
  if (reader.is_arriving || is_translated) {
    reader.passed_on_arrival.insert(reader.furthest.value, moved.to.value);
    reader.last_delivery = at;
  } else if (const std::int64_t jump = moved.to - reader.furthest - unreadable; jump > 0) {
    reader.jumped[consumer] += jump;
    reading_of(consumer).skipped += jump;
    if (moved.cause != PositionMoved::Cause::committed)
      reader.reset_over.insert(reader.furthest.value, moved.to.value);
    if (!reader.skipped)
      reader.skipped = {Episode::Kind::skipped, moved.partition, owner.group, 0, at, consumer,
                        reader.furthest};
  }
  reader.position = moved.to;
  reader.furthest = std::max(reader.furthest, moved.to);
  // A group's wait for a new owner is a stall, where a lone consumer's time down is not.
  if (is_new || (!owner.group && moved.cause == PositionMoved::Cause::first_position))
    reader.last_delivery = at;
}

// Its reader has had `known` of them before.
void Ledger::count_consumed(Instant at, NodeId consumer, const RecordsConsumed& consumed,
                            std::int64_t known, RecordCounts& producers) {
  Reader& reader = books_[raw(consumed.partition)].readers.at(reader_of(consumer));
  // A duplicate further on in the log is the producer's doing, and is counted as that.
  const std::int64_t again = consumed.base_offset < reader.furthest ? known : 0;
  if (again > 0 && !reader.reprocessed) {
    reader.reprocessed = {Episode::Kind::reprocessed,
                          consumed.partition,
                          clients_[raw(consumer)].group,
                          0,
                          at,
                          consumer,
                          consumed.base_offset};
  }
  if (again > 0) reader.reprocessed->count += again;
  for (RecordCounts* counts : {&producers, &reading_of(consumer)}) {
    counts->consumed += consumed.records.count;
    counts->reprocessed += again;
  }
}

void Ledger::note(Instant at, NodeId consumer, const RecordsConsumed& consumed, Instant sent_at) {
  const NodeId producer = consumed.records.producer;
  const bool has_producer = clients_[raw(producer)].acks.has_value();
  if (clients_[raw(consumer)].is_shared) {
    reading_of(consumer).consumed += consumed.records.count;
    (has_producer ? counts_of(producer) : backlog_).consumed += consumed.records.count;
    return;
  }
  Book& book = books_[raw(consumed.partition)];
  Reader& reader = book.readers[reader_of(consumer)];
  if (has_producer || consumed.base_offset < book.backlog_end) {
    RecordSet& read = has_producer ? book.streams[producer].shares[reader_of(consumer)].consumed
                                   : reader.read_of_backlog;
    count_consumed(at, consumer, consumed, read.insert(consumed.records),
                   has_producer ? counts_of(producer) : backlog_);
    Duration& longest = clients_[raw(consumer)].account.longest_stall;
    longest = std::max(longest, at - std::max(reader.last_delivery, sent_at));
  }
  reader.is_arriving = false;
  reader.position = consumed.base_offset + consumed.records.count;
  reader.furthest = std::max(reader.furthest, reader.position);
  reader.last_delivery = at;
}

Account Ledger::account(NodeId client, Instant now) const {
  const Client& known = clients_[raw(client)];
  Account account = known.account;
  if (unanswered(account.records) > 0) {
    account.longest_stall = std::max(account.longest_stall, now - known.waiting_since);
  }
  return account;
}

std::optional<Offset> Ledger::position(NodeId consumer, PartitionId partition) const {
  const auto& readers = books_[raw(partition)].readers;
  const auto reader = readers.find(reader_of(consumer));
  return reader == readers.end() ? std::nullopt : std::optional{reader->second.position};
}

Offset Ledger::furthest(NodeId consumer, PartitionId partition) const {
  const auto& readers = books_[raw(partition)].readers;
  const auto reader = readers.find(reader_of(consumer));
  return reader == readers.end() ? Offset{} : reader->second.furthest;
}

const Ledger::Fate& Ledger::fate_of(PartitionId partition, NodeId producer) const {
  static const Fate none;
  const auto& streams = books_[raw(partition)].streams;
  const auto stream = streams.find(producer);
  return stream == streams.end() ? none : stream->second;
}

RecordCounts Ledger::totals() const {
  RecordCounts totals = backlog_;
  for (const Client& client : clients_) {
    const RecordCounts& own = client.account.records;
    if (client.is_mirror) {
      totals += {.consumed = own.consumed, .reprocessed = own.reprocessed, .skipped = own.skipped};
    } else if (client.acks) {
      totals += own;
    }
  }
  return totals;
}

}  // namespace highwater::audit
