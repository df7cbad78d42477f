#include "kafka/coordinator/transitions.hpp"

#include <algorithm>

namespace highwater::transaction {

namespace {

using enum TransactionState;

Error check_producer(const TransactionRecord& known, ProducerIdentity producer) {
  if (producer.id != known.producer.id) return Error::invalid_producer_id_mapping;
  return producer.epoch == known.producer.epoch ? Error::none : Error::producer_fenced;
}

TransactionRecord prepared(TransactionRecord record, bool commits, bool has_version_2) {
  record.state = commits ? prepare_commit : prepare_abort;
  record.has_version_2 = has_version_2;
  if (has_version_2) record.producer.epoch = next(record.producer.epoch);
  return record;
}

// For a transaction that is decided already.
Error answer_repeat(const TransactionRecord& known, bool commits) {
  const bool has_committed = known.state == prepare_commit || known.state == complete_commit;
  if (known.state == empty || commits != has_committed) return Error::invalid_txn_state;
  return known.is_prepared() ? Error::concurrent_transactions : Error::none;
}

// Nothing tells a producer's transactions apart, so a request that comes late ends whichever is
// ongoing by then (KAFKA-17754).
Decision end_in_same_epoch(const TransactionRecord& known, const EndTxnRequest& request) {
  if (const Error error = check_producer(known, request.from.producer); error != Error::none)
    return {error};
  if (known.state != ongoing) return {answer_repeat(known, request.commits)};
  return {.next = prepared(known, request.commits, false)};
}

// An epoch one behind marks a retry. An abort is always granted, since a write that timed out may
// yet add its partition.
Decision end_in_next_epoch(const TransactionRecord& known, const EndTxnRequest& request) {
  if (known.is_prepared()) return {Error::concurrent_transactions};
  const auto [id, epoch] = request.from.producer;
  const bool is_retry = id == known.producer.id ? next(epoch) == known.producer.epoch
                                                : id == known.previous_id && epoch == last_epoch &&
                                                      known.producer.epoch == ProducerEpoch{};
  if (is_retry && known.state != ongoing && known.state != empty)
    return {answer_repeat(known, request.commits)};
  if (const Error error = check_producer(known, request.from.producer); error != Error::none)
    return {error};

  if (request.commits && known.state != ongoing) return {Error::invalid_txn_state};
  return {.next = prepared(known, request.commits, true)};
}

}  // namespace

bool may_initialize(const TransactionRecord& known, const InitProducerIdRequest& request) {
  const std::optional<ProducerIdentity>& own = request.current;
  return !own || known.producer.epoch == no_producer_epoch || own->id == known.producer.id ||
         (own->id == known.previous_id && own->epoch >= last_epoch);
}

Decision initialize(const TransactionRecord& known, const InitProducerIdRequest& request,
                    std::optional<ProducerEpoch> bumped_from) {
  if (known.is_prepared()) return {Error::concurrent_transactions};
  TransactionRecord record = known;
  record.state = empty;
  record.timeout = request.transaction_timeout;
  const std::optional<ProducerIdentity>& own = request.current;
  if (!own || known.producer.epoch == no_producer_epoch || own->epoch == known.producer.epoch) {
    record.producer.epoch = next(std::min(known.producer.epoch, last_epoch));
  } else if (own->epoch != bumped_from) {
    return {Error::producer_fenced};
  }
  return {.next = record};
}

Decision add_partitions(const TransactionRecord& known, const Transactor& from,
                        const PartitionSet& partitions, Instant now) {
  // First, since a producer whose epochs ran out has its new id before the coordinator stores it.
  if (known.is_prepared()) return {Error::concurrent_transactions};
  if (const Error error = check_producer(known, from.producer); error != Error::none)
    return {error};
  if (known.state == ongoing && std::ranges::includes(known.partitions, partitions)) return {};
  TransactionRecord record = known;
  if (std::exchange(record.state, ongoing) != ongoing) record.began_at = now;
  record.partitions.insert(partitions.begin(), partitions.end());
  return {.next = record};
}

AddPartitionsToTxnResponse verify(const TransactionRecord& known,
                                  const AddPartitionsToTxnRequest& request) {
  AddPartitionsToTxnResponse response{check_producer(known, request.from.producer)};
  if (response.error == Error::none && known.is_prepared())
    response.error = Error::concurrent_transactions;
  for (const PartitionId partition : request.partitions) {
    if (!known.partitions.contains(partition)) response.missing.insert(partition);
  }
  return response;
}

Decision end(const TransactionRecord& known, const EndTxnRequest& request) {
  return request.from.has_version_2 ? end_in_next_epoch(known, request)
                                    : end_in_same_epoch(known, request);
}

TransactionRecord fenced(TransactionRecord known, bool has_version_2) {
  if (!has_version_2) known.producer.epoch = next(known.producer.epoch);
  return prepared(std::move(known), false, has_version_2);
}

TransactionRecord completed(TransactionRecord record) {
  record.state = record.state == prepare_commit ? complete_commit : complete_abort;
  record.partitions.clear();
  if (record.next_id != no_producer_id) record.previous_id = record.producer.id;
  record.producer = successor_in(record);
  record.next_id = no_producer_id;
  return record;
}

}  // namespace highwater::transaction
