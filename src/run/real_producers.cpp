#include "run/real_producers.hpp"

namespace highwater::cluster {
namespace {

audit::RecordSet numbers_from(std::int64_t first, std::int64_t count) {
  audit::RecordSet numbers;
  numbers.insert(first, first + count);
  return numbers;
}

}  // namespace

void RealProducers::note_sent(Context& context, BrokerId broker, const ProduceRequest& request,
                              const std::vector<scenario::BatchNotes>& notes) {
  for (std::size_t index = 0; index < request.partitions.size(); ++index) {
    const auto& [partition, batch, topic] = request.partitions[index];
    note_batch(context, partition, batch.records, notes[index]);
    if (request.transactor) {
      transactions_[{batch.producer_id, batch.producer_epoch}]
          .sent[{batch.records.producer, partition}]
          .insert(batch.records);
    } else if (request.acks == Acks::none) {
      acknowledge(context, {partition, broker, batch.records});
    }
  }
}

// A record that is sent again under a new number leaves its fate to that one, unless it has had it.
void RealProducers::note_batch(Context& context, PartitionId partition, const Records& records,
                               const scenario::BatchNotes& notes) {
  Stream& stream = streams_[{records.producer, partition}];
  const audit::RecordSet fresh = numbers_from(records.first, records.count) - stream.sent;
  stream.open |= fresh;
  stream.sent |= fresh;
  if (!fresh.empty()) stream.first_sent.emplace(fresh.front(), context.now());
  for (const auto& [place, count, earlier, moved_from] : notes.resent) {
    const std::int64_t first = records.first + place;
    const PartitionId origin = moved_from.value_or(partition);
    Stream& there = streams_[{records.producer, origin}];
    // One whose connection ended first has not even been sent.
    const audit::RecordSet decided = (numbers_from(earlier, count) & there.sent) - there.open;
    for (const auto& [from, to] : decided.runs())
      stream.open = stream.open - numbers_from(from + first - earlier, to - from);
    there.open = there.open - numbers_from(earlier, count);
    context.observe_for(
        records.producer,
        RecordsRenumbered{partition, {records.producer, count, first}, earlier, origin});
  }
  if (notes.keys.empty()) return;
  std::vector<RecordKey> keys;
  keys.reserve(notes.keys.size());
  for (const auto& [number, is_tombstone] : notes.keys)
    keys.push_back({-1 - std::int64_t{number}, is_tombstone});
  context.real_keys().add(partition, records, std::move(keys));
}

void RealProducers::note_answer(Context& context, BrokerId broker, const ProduceRequest& request,
                                const ProduceResponse& response) {
  for (std::size_t index = 0; index < response.partitions.size(); ++index) {
    const auto& [partition, batch, topic] = request.partitions[index];
    const ProduceResponse::Partition& answer = response.partitions[index];
    const RecordsAcked acked{partition, broker, batch.records, answer.base_offset};
    if (answer.error != Error::none) {
      context.observe_for(batch.records.producer, ClientSawError{answer.error, partition, broker});
    } else if (request.transactor) {
      transactions_[{batch.producer_id, batch.producer_epoch}].written.push_back(acked);
    } else {
      acknowledge(context, acked);
    }
  }
}

void RealProducers::decide(Context& context, Key key, const audit::RecordSet& records, auto visit) {
  constexpr std::int64_t most_at_once = std::numeric_limits<std::int32_t>::max();
  Stream& stream = streams_[key];
  const audit::RecordSet decided = records & stream.open;
  stream.open = stream.open - decided;
  for (const auto& [first, end] : decided.runs()) {
    for (std::int64_t from = first; from < end; from += most_at_once) {
      const Records run{key.first, static_cast<std::int32_t>(std::min(end - from, most_at_once)),
                        from};
      context.observe_for(key.first, RecordsOffered{run.count});
      visit(run);
    }
  }
}

void RealProducers::acknowledge(Context& context, const RecordsAcked& acked) {
  const Records& all = acked.records;
  const Key key{all.producer, acked.partition};
  std::map<std::int64_t, Instant>& first_sent = streams_[key].first_sent;
  const auto sent = first_sent.lower_bound(all.first);
  const Instant since =
      sent != first_sent.end() && sent->first < all.end() ? sent->second : context.now();
  first_sent.erase(sent, first_sent.lower_bound(all.end()));
  decide(context, key, numbers_from(all.first, all.count), [&](const Records& run) {
    RecordsAcked part{acked.partition, acked.broker, run, acked.base_offset, since, since};
    if (part.base_offset) *part.base_offset += run.first - all.first;
    context.observe_for(all.producer, part);
  });
}

void RealProducers::note_sent(const EndTxnRequest& request) {
  const auto known = transactions_.find({request.from.producer.id, request.from.producer.epoch});
  if (known != transactions_.end()) known->second.may_be_committed |= request.commits;
}

void RealProducers::note_end(Context& context, const EndTxnRequest& request) {
  using enum TransactionEnded::Outcome;
  if (const auto ended =
          transactions_.extract({request.from.producer.id, request.from.producer.epoch}))
    conclude(context, ended.mapped(), {request.commits ? committed : aborted});
}

void RealProducers::conclude(Context& context, const Transaction& transaction,
                             TransactionEnded ended) {
  using enum TransactionEnded::Outcome;
  for (const RecordsAcked& each : transaction.written) {
    ended.parts.push_back({each.partition, each.records});
    if (ended.outcome == committed) acknowledge(context, each);
  }
  for (const auto& [key, records] : transaction.sent) {
    if (ended.outcome != aborted) break;
    decide(context, key, records, [&, partition = key.second](const Records& run) {
      context.observe_for(run.producer, RecordsFailed{partition, run, Error::transaction_aborted});
    });
  }
  if (ended.parts.empty()) return;
  const NodeId producer = ended.parts.front().records.producer;
  context.observe_for(producer, std::move(ended));
}

void RealProducers::abandon(Context& context) {
  using enum TransactionEnded::Outcome;
  for (const auto& [producer, transaction] : std::exchange(transactions_, {}))
    conclude(context, transaction,
             {transaction.may_be_committed ? in_doubt : aborted, Error::producer_closed});
  for (const auto& [key, stream] : streams_) {
    decide(context, key, audit::RecordSet{stream.open},
           [&, partition = key.second](const Records& run) {
             context.observe_for(run.producer,
                                 RecordsFailed{partition, run, Error::producer_closed});
           });
  }
}

}  // namespace highwater::cluster
