// What the senders of other libraries do, and Java's does not. See ProducerHabits.
#include <algorithm>
#include <utility>

#include "kafka/client/sender.hpp"
#include "kafka/client/topic_patience.hpp"

namespace highwater::client {
namespace {

// Sarama asks four times, Metadata.Retry.Backoff apart.
constexpr Duration leader_lookup = 750ms;
constexpr std::int32_t failures_to_open_breaker = 3;
constexpr Duration breaker_open = 10s;

}  // namespace

// The connection has just failed, and with it the attempt of each batch that is due.
bool Sender::fails_to_dial(Context& context, BrokerId leader) {
  if (!network_.is_backing_off(Peer{leader}, context.now())) return false;
  BatchList drained = accumulator_.drain(leader, context.now(), idempotence_);
  if (drained.empty()) return false;
  on_produce(context,
             {leader, Api::produce, requests_.add(std::move(drained)), Error::network_exception});
  return true;
}

bool Sender::LeaderLookup::has_failed(Instant now) {
  // One that ended earlier found a leader.
  if (!ends || *ends + leader_lookup < now) ends = now + leader_lookup;
  if (now < *ends) return false;
  ends.reset();
  if (++failures >= failures_to_open_breaker) breaker_closes = now + breaker_open;
  return true;
}

// While its breaker is open, a partition has no leader whatever the metadata says.
// Returns when there is more to do.
Instant Sender::attend_to_leaderless(Context& context) {
  Instant next_ready = never;
  std::vector<Slot> slots = accumulator_.leaderless();
  for (const auto& [slot, lookup] : lookups_) {
    if (context.now() < lookup.breaker_closes) slots.push_back(slot);
  }
  for (const Slot slot : slots) {
    std::optional<BatchId> id = accumulator_.first_ready(slot, context.now(), next_ready);
    while (id && try_without_leader(context, *id, next_ready))
      id = accumulator_.first_ready(slot, context.now(), next_ready);
  }
  return next_ready;
}

bool Sender::waits_for_topic(Instant now, const ProducerBatch& batch, Instant& next_ready) const {
  const TopicView& topic = metadata().topic(metadata().topic_of(batch.slot));
  const bool outlasts_topic =
      settings_.habits.outlasts_doubt && batch.is_in_doubt && !metadata().has_refused_topic();
  if (outlasts_topic) return true;
  const Instant until = end_of(*settings_.habits.topic_patience, topic, batch.created_at);
  if (now < until) next_ready = std::min(next_ready, until);
  return now < until;
}

// Returns whether anything has changed.
bool Sender::try_without_leader(Context& context, BatchId id, Instant& next_ready) {
  const ProducerBatch& batch = accumulator_.batches()[id];
  const PartitionId partition = accumulator_.partition_of(id);
  const Leaderless habit = settings_.habits.leaderless;
  const bool is_patient = habit == Leaderless::waits_while_topic_exists;
  if (is_patient && waits_for_topic(context.now(), batch, next_ready)) return false;
  const Error error = is_patient ? Error::unknown_topic_or_partition : Error::leader_not_available;
  const bool goes_alone = habit == Leaderless::trips_a_breaker && batch.retries == 0 &&
                          lookups_[batch.slot].breaker_closes <= context.now();
  if (goes_alone && !lookups_[batch.slot].has_failed(context.now())) {
    next_ready = std::min(next_ready, *lookups_[batch.slot].ends);
    return false;
  }
  const bool leaves_some = goes_alone && batch.count() > 1;
  if (!leaves_some && !accumulator_.drain_first(batch.slot, idempotence_)) return false;
  context.observe(ClientSawError{error, partition});
  if (leaves_some) {
    context.observe(RecordsFailed{partition, accumulator_.drop_first_record(id), error});
    return true;
  }
  accumulator_.landed(id);
  if (habit == Leaderless::uses_an_attempt && can_retry(context.now(), batch, {.error = error})) {
    retry(context, id, error);
  } else {
    reject(context, id, error);
  }
  return true;
}

// Failing a later batch would renumber an earlier one, which could then be written twice.
bool Sender::outlasts_limits(const ProducerBatch& batch) const {
  return settings_.habits.outlasts_doubt &&
         (batch.is_in_doubt || !idempotence_->is_next_in_line(batch));
}

bool Sender::gives_up_at_gap(Context& context, BatchId id, Error error) {
  const AtGap habit = settings_.habits.at_gap;
  if (habit == AtGap::renumbers || error != Error::out_of_order_sequence_number || !idempotence_)
    return false;
  if (habit == AtGap::fails_the_batch) return true;
  if (!idempotence_->is_next_in_line(accumulator_.batches()[id])) return false;
  has_died_ = true;
  context.exit(ExitReason::client_error);
  return true;
}

Instant Sender::retry_time(Context& context, std::int32_t retries, Error error) {
  const ClientSettings& client = settings_.client;
  if (settings_.habits.backs_off_by_squares) {
    const std::int64_t attempt = std::min(retries, 1000) + 1;
    return from_now(context,
                    std::min(client.retry_backoff * attempt * attempt, client.retry_backoff_max));
  }
  if (settings_.habits.retries_after_refresh && is_retriable(error) &&
      !may_have_been_written(error)) {
    metadata().request_update();
    return std::max(metadata().next_update_at(), context.now()) + tick;
  }
  return after_backoff(context, retry_backoff(client), retries);
}

void Sender::bring_back_due(Context& context) {
  while (!set_aside_.empty() && set_aside_.begin()->first <= context.now()) {
    const BatchId id = set_aside_.extract(set_aside_.begin()).mapped();
    const ProducerBatch& batch = accumulator_.batches()[id];
    if (!batch.is_placed)
      accumulator_.place_anew(context, metadata().topic(metadata().topic_of(batch.slot)), id);
    accumulator_.put_back(id);
  }
}

void Sender::bring_back_all() {
  for (const auto& [time, id] : std::exchange(set_aside_, {})) accumulator_.put_back(id);
}

}  // namespace highwater::client
