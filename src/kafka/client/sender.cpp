#include "kafka/client/sender.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace highwater::client {

Sender::Sender(const BrokerList& bootstrap, RecordShape shape, const ProducerSettings& settings,
               RecordCounts earlier)
    : settings_(settings),
      network_(settings.client, bootstrap, {}, settings.max_in_flight),
      accumulator_(shape, settings, std::move(earlier)) {
  if (settings.client.habits.sleeps_through_timeouts) network_.sleep_through_timeouts();
  if (settings.idempotent)
    idempotence_.emplace(settings.client.rules, settings.transactional_id.has_value());
  if (settings.transactional_id) transactions_.emplace(settings);
}

void Sender::handle(Context& context, const Input& input) {
  if (owner_of(input.tag) == Owner::client) {
    const bool expires = delivery_.rings(context, input);
    if (expires || linger_.rings(context, input)) take(context, network_.look_around(context));
    if (expires && !(transactions_ && transactions_->is_waiting())) expire_batches(context);
    return;
  }
  take(context, network_.handle(context, input));
}

void Sender::take(Context& context, const Replies& replies) {
  for (const Reply& reply : replies) {
    if (reply.api == Api::produce) {
      on_produce(context, reply);
    } else if (transactions_) {
      transactions_->on_reply(context, network_, reply);
    } else {
      on_producer_id(context, reply);
    }
  }
  accumulator_.follow(metadata());
}

// Sender.runOnce. Until an idempotent producer has its id, batches neither leave nor expire.
void Sender::poll(Context& context, bool hurry) {
  if (has_died_) return;
  if (accumulator_.take_wakeup()) take(context, network_.look_around(context));
  network_.refresh_metadata(context);
  accumulator_.follow(metadata());
  BatchPool& batches = accumulator_.batches();
  if (transactions_) [[unlikely]] {
    if (!poll_transactions(context)) return;
  } else if (idempotence_) {
    idempotence_->bump_epoch_if_needed(context, batches);
    if (!idempotence_->has_producer_id()) {
      ask_for_producer_id(context);
      return;
    }
  }

  if (idempotence_) review_holds();
  const bool fails_unsent = settings_.habits.leaderless != Leaderless::waits;
  if (!set_aside_.empty()) bring_back_due(context);
  Instant next_ready = fails_unsent ? attend_to_leaderless(context) : never;
  next_ready = std::min(next_ready, send_to_ready(context, hurry));
  if (!set_aside_.empty()) next_ready = std::min(next_ready, set_aside_.begin()->first);
  if (fails_unsent) network_.refresh_metadata(context);  // which a failed attempt has asked for
  linger_.by(context, next_ready);
  if (const std::optional<BatchId> oldest = batches.oldest_unanswered()) {
    delivery_.by(context, std::max(expiry_of(batches[*oldest]), next_scan_at_));
  }
}

void Sender::abandon(Context& context) {
  bring_back_all();
  while (const std::optional<BatchId> id = accumulator_.batches().oldest_unanswered()) {
    give_up(context, *id, Error::producer_closed);
  }
  if (transactions_) transactions_->abandon(context);
}

// Returns whether records may go. Once a transaction is to be aborted, no new batch does.
bool Sender::poll_transactions(Context& context) {
  using enum Transactions::State;
  BatchPool& batches = accumulator_.batches();
  if (!idempotence_->follow(transactions_->transactor().producer, batches))
    transactions_->lose_sequence();
  const bool is_doomed = transactions_->state() == must_abort || transactions_->state() == aborting;
  for (std::optional<BatchId> next = batches.oldest_unanswered(); next;) {
    const BatchId id = *std::exchange(next, batches.next_unanswered(*next));
    if (!is_doomed) {
      transactions_->note_partition(accumulator_.partition_of(id));
    } else if (!batches[id].has_sequence()) {
      fail(context, id, Error::transaction_aborted);
      accumulator_.withdraw(id);
      accumulator_.release(id);
    }
  }
  return transactions_->poll(context, network_, accumulator_.unanswered() > 0);
}

// --- InitProducerId

void Sender::ask_for_producer_id(Context& context) {
  if (context.now() < ask_for_id_at_) {
    network_.wake_by(context, ask_for_id_at_);
    return;
  }
  const std::optional<Peer> peer = network_.least_loaded(context);
  if (!peer || !network_.ready(context, *peer)) return;
  network_.send(context, *peer, InitProducerIdRequest{}, 0);
  ask_for_id_at_ = never;
}

void Sender::on_producer_id(Context& context, const Reply& reply) {
  const auto* response = reply.as<InitProducerIdResponse>();
  ask_for_id_at_ = from_now(context, settings_.client.retry_backoff);
  if (response != nullptr && response->error == Error::none && idempotence_) {
    idempotence_->set_producer_id(response->producer_id, accumulator_.batches());
  } else {
    const Error error = response != nullptr ? response->error : reply.error;
    context.observe(ClientSawError{.error = error, .broker = reply.broker});
  }
}

// --- Produce

void Sender::review_holds() {
  const std::pair now{idempotence_->identity(), network_.hang_ups()};
  if (std::exchange(holds_stand_for_, now) != now) accumulator_.forget_holds();
}

// Sender.sendProducerData does not let the thread sleep while a leader is ready for a batch, even
// if idempotence holds that batch back. Returns when the next one will be.
Instant Sender::send_to_ready(Context& context, bool hurry) {
  bool spins = false;
  const auto send = [&](BrokerId leader, bool is_held) {
    if (is_held && spins) return false;
    if (!network_.ready(context, Peer{leader}))
      return settings_.habits.dials_per_attempt && fails_to_dial(context, leader);
    const bool has_sent = !is_held && send_request(context, leader);
    spins |= !has_sent;
    return has_sent;
  };
  const Instant next_ready = accumulator_.for_each_ready(context.now(), hurry, send);
  if (spins) network_.stay_awake(context);
  return next_ready;
}

bool Sender::send_request(Context& context, BrokerId leader) {
  const Peer peer{leader};
  BatchList drained = accumulator_.drain(leader, context.now(), idempotence_);
  if (drained.empty()) return false;

  Message message{std::in_place_type<ProduceRequest>};
  auto& request = std::get<ProduceRequest>(message);
  request.acks = settings_.acks;
  request.timeout = settings_.produce_timeout.value_or(settings_.client.connection.request_timeout);
  Duration timeout = forever;
  for (const BatchId id : drained) {
    const ProducerBatch& batch = accumulator_.batches()[id];
    if (settings_.habits.times_request_by_batch)
      timeout = std::min(timeout, expiry_of(batch) - context.now());
    request.partitions.push_back({accumulator_.partition_of(id), batch.wire,
                                  settings_.client.rules.produces_by_topic_id
                                      ? metadata().uuid_of(batch.slot)
                                      : no_topic_uuid});
  }
  if (transactions_) [[unlikely]] {
    request.transactor = transactions_->transactor();
    for (auto& each : request.partitions) each.batch.kind = Batch::Kind::transactional;
  }
  const Token token = requests_.add(std::move(drained));
  if (settings_.acks != Acks::none) {
    network_.send(context, peer, std::move(message), token, timeout);
  } else if (network_.send_one_way(context, peer, std::move(message), token)) {
    on_produce(context, {leader, Api::produce, token});
  }
  return true;
}

// Sender.handleProduceResponse
void Sender::on_produce(Context& context, const Reply& reply) {
  const auto* response = reply.as<ProduceResponse>();
  const bool is_unnamed = response != nullptr || (reply.error == Error::request_timed_out &&
                                                  !settings_.client.rules.names_produce_timeouts);
  const Answer for_all{.error = is_unnamed ? Error::network_exception : reply.error};
  const BatchList& sent = requests_[reply.token];
  for (std::size_t index = 0; index < sent.size(); ++index) {
    const bool listed = response != nullptr && index < response->partitions.size();
    const Answer& answer = listed ? response->partitions[index] : for_all;
    accumulator_.landed(sent[index]);
    if (answer.error == Error::none) {
      succeed(context, reply.broker, sent[index],
              listed ? std::optional{answer.base_offset} : std::nullopt);
    } else {
      if (listed && settings_.habits.refreshes_after_any_refusal) metadata().request_update();
      on_error(context, reply.broker, sent[index], answer);
    }
  }
  requests_.free(reply.token);
}

// Sender.completeBatch
void Sender::on_error(Context& context, BrokerId broker, BatchId id, const Answer& answer) {
  const PartitionId partition = accumulator_.partition_of(id);
  context.observe(ClientSawError{answer.error, partition, broker});
  if (invalidates_metadata(answer.error)) {
    if (answer.current_leader) metadata().take_hint(partition, *answer.current_leader);
    metadata().request_update();
  }

  accumulator_.batches()[id].is_in_doubt |= may_have_been_written(answer.error);
  if (settings_.habits.follows_leader_for_free && answer.error == Error::not_leader_or_follower)
    ++accumulator_.batches()[id].free_retries;
  const ProducerBatch batch = accumulator_.batches()[id];
  if (!batch.answered && answer.error == Error::message_too_large && batch.count() > 1 &&
      settings_.habits.splits_large_batch) {
    const BatchList parts = accumulator_.split(id);
    if (idempotence_) idempotence_->was_split(id, batch.slot, {parts.data(), parts.size()});
  } else if (batch.answered || gives_up_at_gap(context, id, answer.error) ||
             !can_retry(context.now(), batch, answer)) {
    reject(context, id, answer.error);
  } else if (idempotence_ && idempotence_->is_orphan(batch)) {
    context.observe(ClientSawError{Error::out_of_order_sequence_number, partition});
    reject(context, id, Error::out_of_order_sequence_number);
  } else {
    retry(context, id, answer.error);
  }
}

void Sender::retry(Context& context, BatchId id, Error error) {
  ProducerBatch& batch = accumulator_.batches()[id];
  batch.retry_at = retry_time(context, batch.retries++, error);
  if (settings_.habits.retry_place == RetryPlace::aside) {
    set_aside_.emplace(batch.retry_at, id);
  } else {
    accumulator_.put_back(id);
  }
}

// Sender.failBatch
void Sender::reject(Context& context, BatchId id, Error error) {
  BatchPool& batches = accumulator_.batches();
  const bool frees_numbers =
      batches[id].spent_retries() < settings_.retries || settings_.habits.bumps_after_any_failure;
  if (idempotence_) idempotence_->failed(context, id, batches, error, frees_numbers);
  if (!batches[id].answered) fail(context, id, error);
  accumulator_.release(id);
}

bool Sender::can_retry(Instant now, const ProducerBatch& batch, const Answer& answer) {
  const bool has_expired = settings_.client.rules.delivery_timeout && expiry_of(batch) <= now;
  const bool is_spent = has_expired || batch.spent_retries() >= settings_.retries;
  if (is_spent && !outlasts_limits(batch)) return false;
  return idempotence_ ? idempotence_->can_retry(batch, answer) : is_retriable(answer.error);
}

// A batch that has expired stays failed, whatever the broker says.
void Sender::succeed(Context& context, BrokerId broker, BatchId id,
                     std::optional<Offset> base_offset) {
  const ProducerBatch& batch = accumulator_.batches()[id];
  if (idempotence_) idempotence_->acknowledged(id, batch, base_offset.value_or(Offset{}));
  if (!lookups_.empty()) lookups_.erase(batch.slot);
  if (!batch.answered) {
    const RecordsAcked acked{accumulator_.partition_of(id),
                             broker,
                             batch.wire.records,
                             base_offset,
                             batch.first_offered_at,
                             batch.last_offered_at};
    transactions_ ? transactions_->note(acked) : context.observe(acked);
    if (settings_.has_callbacks)
      answers_.push_back({accumulator_.partition_of(id), batch.wire.records, base_offset});
    accumulator_.mark_answered(id);
  }
  accumulator_.release(id);
}

void Sender::fail(Context& context, BatchId id, Error error) {
  const Records records = accumulator_.batches()[id].wire.records;
  const RecordsFailed failed{accumulator_.partition_of(id), records, error};
  if (transactions_) {
    transactions_->note(failed);
    transactions_->fail(error);
  } else {
    context.observe(failed);
  }
  if (settings_.has_callbacks)
    answers_.push_back({accumulator_.partition_of(id), records, {}, error});
  accumulator_.mark_answered(id);
}

// --- Batches that get no answer

// A batch in flight keeps its memory until its request ends.
void Sender::give_up(Context& context, BatchId id, Error error) {
  context.observe(ClientSawError{.error = error, .partition = accumulator_.partition_of(id)});
  fail(context, id, error);
  const ProducerBatch& batch = accumulator_.batches()[id];
  if (idempotence_) idempotence_->expired(id, batch, settings_.habits.bumps_after_any_failure);
  if (batch.in_flight) return;
  accumulator_.withdraw(id);
  accumulator_.release(id);
}

Instant Sender::expiry_of(const ProducerBatch& batch) const {
  if (settings_.client.rules.delivery_timeout) return batch.created_at + settings_.delivery_timeout;
  return batch.created_at + settings_.linger + settings_.client.connection.request_timeout;
}

void Sender::expire_some_batches(Context& context, auto expires) {
  const BatchPool& batches = accumulator_.batches();
  std::optional<BatchId> next = batches.oldest_unanswered();
  while (next && expiry_of(batches[*next]) <= context.now()) {
    const BatchId id = *std::exchange(next, batches.next_unanswered(*next));
    if (expires(batches[id])) give_up(context, id, Error::delivery_timeout);
  }
  next_scan_at_ = context.now() + 100ms;
}

void Sender::expire_batches(Context& context) {
  // RecordAccumulator.expiredBatches before KIP-91. Only a batch that waits in its queue expires,
  // and each retry starts its time anew.
  if (!settings_.client.rules.delivery_timeout) {
    expire_some_batches(context, [&](const ProducerBatch& batch) {
      return !batch.in_flight &&
             batch.retry_at + settings_.client.connection.request_timeout <= context.now();
    });
    return;
  }
  // Those behind a batch that may have been written wait with it.
  if (settings_.habits.outlasts_doubt) {
    expire_some_batches(context, [held = std::set<Slot>{}](const ProducerBatch& batch) mutable {
      if (batch.in_flight || batch.is_in_doubt) held.insert(batch.slot);
      return !held.contains(batch.slot);
    });
    return;
  }
  bring_back_all();
  const BatchPool& batches = accumulator_.batches();
  while (const std::optional<BatchId> id = batches.oldest_unanswered()) {
    if (context.now() < expiry_of(batches[*id])) return;
    give_up(context, *id, Error::delivery_timeout);
  }
}

}  // namespace highwater::client
