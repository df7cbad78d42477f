#include "kafka/client/transactions.hpp"

#include <utility>

namespace highwater::client {

Transactions::Transactions(const ProducerSettings& settings)
    : rules_(settings.client.rules),
      timeout_(settings.transaction_timeout),
      link_(*settings.transactional_id, settings.client.retry_backoff),
      self_{.id = *settings.transactional_id, .knows_abortable = rules_.names_abortable} {}

// --- The application's calls

void Transactions::begin() {
  HW_ASSERT(state_ == State::ready);
  state_ = State::open;
}

void Transactions::send_offsets(Credentials from, CommittedOffsets offsets) {
  if (!rules_.fences_by_generation) from = {from.group};
  offsets_ = {{self_, from, std::move(offsets)}, self_.has_version_2};
  has_started_ |= self_.has_version_2;
}

void Transactions::abort() {
  state_ = State::aborting;
  unadded_.clear();
}

// --- Records

void Transactions::note_partition(PartitionId partition) {
  if (partitions_.contains(partition) || adding_.contains(partition)) return;
  (self_.has_version_2 ? partitions_ : unadded_).insert(partition);
  has_started_ |= self_.has_version_2;
}

// TransactionManager.maybeTransitionToErrorState
void Transactions::fail(Error error) {
  if (error == Error::invalid_producer_id_mapping) {
    lose_id();
    return;
  }
  if (error == Error::invalid_producer_epoch && !rules_.names_fencing) {
    enter_error(State::dead, error);
    return;
  }
  wants_epoch_ |= rules_.bumps_producer_epoch && !self_.has_version_2 &&
                  (state_ == State::open || state_ == State::must_abort);
  enter_error(State::must_abort, error);
}

// Before KIP-360 nothing could put its sequence numbers right again.
void Transactions::lose_sequence() {
  wants_epoch_ |= rules_.bumps_producer_epoch && !self_.has_version_2;
  enter_error(rules_.bumps_producer_epoch ? State::must_abort : State::dead,
              Error::out_of_order_sequence_number);
}

// The coordinator has forgotten it, so there is nothing to end. From 4.0 it may not start afresh.
void Transactions::lose_id() {
  const bool recovers = rules_.bumps_producer_epoch && !rules_.bumps_each_transaction;
  enter_error(recovers ? State::must_abort : State::dead, Error::invalid_producer_id_mapping);
  wants_epoch_ = true;
  has_started_ = false;
  adding_.clear();
}

void Transactions::enter_error(State state, Error error) {
  if (state_ == State::dead ||
      (state == State::must_abort && state_ != State::open && state_ != State::committing))
    return;
  state_ = state;
  error_ = error;
  offsets_.reset();
  adding_.clear();
}

// --- Requests

bool Transactions::poll(Context& context, NetworkClient& network, bool has_unanswered_batches) {
  if (link_.is_busy() || state_ == State::dead) return false;
  std::optional<Message> request = next_request(context, has_unanswered_batches);
  is_waiting_ = request.has_value();
  if (!request) return true;
  const bool commits =
      state_ == State::committing && std::holds_alternative<EndTxnRequest>(*request);
  if (link_.send(context, network, std::move(*request)) && commits) ++open_commits_;
  return false;
}

// TransactionManager.nextRequest. An end waits for every batch, even one that is being retried.
std::optional<Message> Transactions::next_request(Context& context, bool has_unanswered_batches) {
  if (state_ == State::must_abort) return std::nullopt;
  if (adding_.empty()) adding_.swap(unadded_);
  if (!adding_.empty()) return AddPartitionsToTxnRequest{self_, adding_};
  if (offsets_ && offsets_->has_partition) return offsets_->request;
  if (offsets_) return AddOffsetsToTxnRequest{self_, offsets_->request.from.group};
  if ((state_ == State::committing || state_ == State::aborting) && !has_unanswered_batches) {
    if (has_started_) return EndTxnRequest{self_, state_ == State::committing};
    finish(context);
  }
  if (state_ != State::initializing) return std::nullopt;
  const bool is_first = self_.producer.id == no_producer_id;
  return InitProducerIdRequest{self_.id, timeout_,
                               is_first ? std::nullopt : std::optional{self_.producer}};
}

void Transactions::on_reply(Context& context, NetworkClient& network, const Reply& reply) {
  const bool opens = reply.api == Api::add_partitions_to_txn && partitions_.empty();
  const std::optional<Error> error = link_.note(context, network, reply, opens);
  if (!error || state_ == State::dead) return;
  if (*error == Error::none) {
    succeed(context, reply);
  } else {
    refuse(reply.api, *error);
  }
}

void Transactions::succeed(Context& context, const Reply& reply) {
  if (const auto* granted = reply.as<InitProducerIdResponse>()) {
    if (self_.producer.id != no_producer_id) context.observe(ProducerEpochBumped{granted->epoch});
    self_.producer = {granted->producer_id, granted->epoch};
    self_.has_version_2 = granted->has_version_2 && rules_.bumps_each_transaction;
    state_ = State::ready;
  } else if (const auto* ended = reply.as<EndTxnResponse>()) {
    self_.producer = ended->next.value_or(self_.producer);
    finish(context);
  } else if (reply.api == Api::txn_offset_commit) {
    offsets_.reset();
  } else {
    has_started_ = true;
    partitions_.merge(adding_);
    adding_.clear();
    if (offsets_ && reply.api == Api::add_offsets_to_txn) offsets_->has_partition = true;
  }
}

// A group that refuses the offsets has gone on without this member, which has only to abort.
void Transactions::refuse(Api api, Error error) {
  const bool is_groups = error == Error::unknown_member_id || error == Error::illegal_generation ||
                         error == Error::stale_member_epoch || error == Error::fenced_instance_id ||
                         error == Error::transaction_abortable;
  if (api == Api::end_txn && state_ == State::committing) --open_commits_;
  if (error == Error::invalid_producer_id_mapping && api != Api::init_producer_id) {
    lose_id();
    return;
  }
  enter_error(api == Api::txn_offset_commit && is_groups ? State::must_abort : State::dead, error);
}

// --- The end

void Transactions::finish(Context& context) {
  report(context, state_ == State::committing ? Outcome::committed : Outcome::aborted);
  state_ = std::exchange(wants_epoch_, false) ? State::initializing : State::ready;
  error_ = Error::none;
  has_started_ = false;
  open_commits_ = 0;
  partitions_.clear();
}

void Transactions::abandon(Context& context) {
  if (error_ == Error::none) error_ = Error::producer_closed;
  if (!written_.empty() || !failed_.empty())
    report(context, open_commits_ > 0 ? Outcome::in_doubt : Outcome::aborted);
}

void Transactions::report(Context& context, Outcome outcome) {
  HW_ASSERT(failed_.empty() || outcome == Outcome::aborted);
  TransactionEnded ended{outcome, error_};
  for (const RecordsAcked& each : written_) ended.parts.push_back({each.partition, each.records});
  for (const RecordsFailed& each : failed_) ended.parts.push_back({*each.partition, each.records});
  if (outcome == Outcome::committed) {
    for (const RecordsAcked& each : written_) context.observe(each);
  } else {
    for (const auto& [partition, records] : ended.parts)
      context.observe(RecordsFailed{
          partition, records, outcome == Outcome::aborted ? Error::transaction_aborted : error_});
  }
  context.observe(std::move(ended));
  written_.clear();
  failed_.clear();
}

}  // namespace highwater::client
