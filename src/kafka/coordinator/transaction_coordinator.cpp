#include "kafka/coordinator/transaction_coordinator.hpp"

#include <algorithm>

namespace highwater::transaction {

namespace {

// Kafka tries at once, again and again.
constexpr Duration completion_backoff = 100ms;

// TransactionStateManager.appendTransactionToLog
Error for_client(Error of_log) {
  switch (of_log) {
    case Error::not_enough_replicas:
    case Error::not_enough_replicas_after_append:
    case Error::request_timed_out: return Error::coordinator_not_available;
    case Error::not_leader_or_follower:
    case Error::kafka_storage_error: return Error::not_coordinator;
    default: return Error::unknown_server_error;
  }
}

// The first run of a periodic task after that time.
Instant first_check_after(Instant at, Duration interval) {
  return time_zero + interval * ((at - time_zero) / interval + 1);
}

}  // namespace

// --- Loading

void Coordinator::replay(const TransactionRecord& record, bool is_committed) {
  entries_[record.id] = {.record = record, .was_committed = is_committed};
  if (record.state == TransactionState::dead) entries_.erase(record.id);
}

// It sends the markers of a prepare that its log may yet lose: see Fix::uncommitted_prepare.
void Coordinator::finish_loading(Context& context) {
  for (auto& [id, entry] : entries_) {
    const TransactionRecord& record = entry.record;
    if (record.is_prepared()) begin_marking(entry);
    refile(id);
    if (context.now() > time_zero)
      context.observe(
          TransactionChanged{id, record.producer, record.state,
                             entry.was_committed ? Cause::loaded : Cause::loaded_uncommitted});
  }
}

void Coordinator::unload(Context& context, Host& host) {
  for (auto& [id, entry] : entries_) {
    if (entry.pending) finish(context, host, entry, Error::not_leader_or_follower);
  }
}

const TransactionRecord* Coordinator::find(TransactionalId id) const {
  const auto entry = entries_.find(id);
  return entry == entries_.end() ? nullptr : &entry->second.record;
}

// --- The log

void Coordinator::write(Context& context, Host& host, Entry& entry, Write write) {
  write.record.updated_at = context.now();
  write.deadline = context.now() + write.record.timeout;
  const Error error = host.append(write.record);
  write.end = host.log_end();
  entry.pending = std::move(write);
  if (error != Error::none) finish(context, host, entry, error);
}

// A write that fails may stay in the log, where the next coordinator finds it.
void Coordinator::finish(Context& context, Host& host, Entry& entry, Error error) {
  auto [record, end, deadline, asker, cause] = *std::exchange(entry.pending, std::nullopt);
  if (asker)
    host.respond(asker->caller, error == Error::none
                                    ? std::move(asker->response)
                                    : error_response(api_of(asker->response), for_client(error)));
  if (error != Error::none) {
    entry.not_before = context.now() + completion_backoff;
    return;
  }
  entry.record = std::move(record);
  entry.has_failed_fence &= entry.record.state == TransactionState::ongoing;
  context.observe(
      TransactionChanged{entry.record.id, entry.record.producer, entry.record.state, cause});
  if (entry.record.is_prepared()) begin_marking(entry);
}

// Without version 2 the new epoch holds at once, even if the log then refuses the abort.
void Coordinator::fence(Context& context, Host& host, Entry& entry, std::optional<Asker> asker) {
  const bool has_version_2 = host.rules().bumps_each_transaction;
  TransactionRecord aborted = fenced(entry.record, has_version_2);
  entry.bumped_from.reset();
  if (!has_version_2) {
    if (std::exchange(entry.has_failed_fence, true)) aborted.producer = entry.record.producer;
    entry.record.producer = aborted.producer;
  } else if (aborted.producer.epoch > last_epoch) {
    aborted.next_id = host.new_producer_id().value_or(no_producer_id);
  }
  const Cause cause = asker ? Cause::successor : Cause::timeout;
  write(context, host, entry,
        {.record = std::move(aborted), .asker = std::move(asker), .cause = cause});
}

// --- Markers

void Coordinator::begin_marking(Entry& entry) {
  entry.unmarked = entry.record.partitions;
  has_marker_news_ = true;
}

Batch Coordinator::marker_for(const TransactionRecord& record) const {
  return {.records = {.count = 1},
          .producer_id = record.producer.id,
          .producer_epoch = record.producer.epoch,
          .kind = record.state == TransactionState::prepare_commit ? Batch::Kind::commit_marker
                                                                   : Batch::Kind::abort_marker,
          .raises_epoch = record.has_version_2,
          .base_sequence = raw(epoch_),
          .bytes = marker_bytes};
}

void Coordinator::list_markers(std::vector<Marker>& markers) const {
  for (const TransactionalId id : busy_) {
    const Entry& entry = entries_.at(id);
    if (entry.is_stuck) continue;
    for (const PartitionId partition : entry.unmarked)
      markers.push_back({id, partition, marker_for(entry.record)});
  }
}

// TransactionMarkerRequestCompletionHandler. A leader that has seen a later epoch shows that
// another coordinator is at work, so this one leaves the transaction as it is.
void Coordinator::on_marker(const Marker& marker, Error error) {
  const auto found = entries_.find(marker.id);
  if (found == entries_.end() || marker.batch != marker_for(found->second.record)) return;
  Entry& entry = found->second;
  if (error == Error::invalid_producer_epoch || error == Error::transaction_coordinator_fenced) {
    entry.is_stuck = true;
  } else {
    entry.unmarked.erase(marker.partition);
  }
  refile(marker.id);
}

// --- Time

// A transaction that is prepared never times out.
Instant Coordinator::due_at(const Entry& entry) const {
  const TransactionRecord& record = entry.record;
  if (entry.pending) return entry.pending->deadline;
  if (record.is_prepared()) return entry.unmarked.empty() ? entry.not_before : never;
  if (record.state == TransactionState::ongoing)
    return first_check_after(std::max(record.began_at + record.timeout, entry.not_before),
                             settings_.timeout_check_interval);
  return first_check_after(std::max(record.updated_at + settings_.id_expiration, entry.not_before),
                           settings_.expiration_check_interval);
}

void Coordinator::act(Context& context, Host& host, Entry& entry) {
  if (entry.pending) {
    finish(context, host, entry, Error::request_timed_out);
  } else if (entry.record.is_prepared()) {
    write(context, host, entry, {completed(entry.record)});
  } else if (entry.record.state == TransactionState::ongoing) {
    fence(context, host, entry, std::nullopt);
  } else {
    TransactionRecord tombstone = entry.record;
    tombstone.state = TransactionState::dead;
    write(context, host, entry, {.record = std::move(tombstone), .cause = Cause::timeout});
  }
}

void Coordinator::attend_to(Context& context, Host& host, Entry& entry) {
  const auto settle = [&] {
    const std::optional<Error> outcome =
        entry.pending ? host.check_replicated(entry.pending->end) : std::nullopt;
    if (outcome) finish(context, host, entry, *outcome);
  };
  settle();
  if (due_at(entry) <= context.now()) act(context, host, entry);
  settle();  // a lone replica commits at once
}

void Coordinator::advance(Context& context, Host& host) {
  SmallVector<TransactionalId, 8> ids(busy_.begin(), busy_.end());
  for (const auto& [at, id] : agenda_) {
    if (at > context.now()) break;
    if (!busy_.contains(id)) ids.push_back(id);
  }
  std::ranges::sort(ids);
  for (const TransactionalId id : ids) {
    attend_to(context, host, entries_.at(id));
    refile(id);
  }
}

void Coordinator::refile(TransactionalId id) {
  const auto found = entries_.find(id);
  if (found == entries_.end()) return;
  Entry& entry = found->second;
  const bool is_dead = entry.record.state == TransactionState::dead;
  const Instant due = is_dead ? never : due_at(entry);
  if (due != entry.filed_under) {
    agenda_.erase({std::exchange(entry.filed_under, due), id});
    if (due != never) agenda_.emplace(due, id);
  }
  if (!is_dead && (entry.pending || !entry.unmarked.empty())) {
    busy_.insert(id);
  } else {
    busy_.erase(id);
  }
  if (is_dead) entries_.erase(found);
}

Instant Coordinator::next_deadline() const {
  return agenda_.empty() ? never : std::min(agenda_.begin()->first, never);
}

}  // namespace highwater::transaction
