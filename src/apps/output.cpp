#include "apps/output.hpp"

#include <tuple>

namespace highwater::apps {

Output::Output(const OutputSetup& setup, client::RecordCounts earlier)
    : topic_(setup.topic),
      probe_(setup.probe),
      producer_(setup.bootstrap, {setup.topic}, {setup.record_size, 100}, setup.settings,
                std::move(earlier)) {
  producer_.allow_auto_create(true);
}

void Output::handle(Context& context, const Input& input) {
  Input own = input;
  own.tag.lane = {};
  Context here = context.on(lane);
  max_block_.rings(here, own);
  producer_.handle(here, own);
}

bool Output::run_in_background(Context& context) {
  const auto standing = [this] {
    return std::tuple{producer_.unanswered(), is_ready(), has_failed(),
                      is_transactional() && producer_.transactions()->is_sending_offsets()};
  };
  const auto before = standing();
  Context here = context.on(lane);
  producer_.run_in_background(
      here, step_ == Step::flushing || step_ == Step::ending || (send_ && send_->needs_memory));
  while (!producer_.answers().empty())
    has_failed_ |= producer_.answers().pop_front().error != Error::none;
  if (is_dead()) give_up(context, *producer_.transactions());
  return !is_dead() && standing() != before;
}

void Output::abandon(Context& context) {
  producer_.abandon(context);
}

bool Output::is_ready() const {
  return !is_transactional() ||
         producer_.transactions()->state() == client::Transactions::State::ready;
}

bool Output::is_dead() const {
  return is_transactional() &&
         producer_.transactions()->state() == client::Transactions::State::dead;
}

bool Output::has_failed() const {
  return has_failed_ || (is_transactional() && producer_.transactions()->error() != Error::none);
}

void Output::begin(const Credentials& member, CommittedOffsets offsets) {
  member_ = member;
  offsets_ = std::move(offsets);
  step_ = Step::sending;
  has_failed_ = has_sent_ = false;
}

// Each record goes to the partition of the same number, as one with the same key would.
bool Output::send(Context& context, const RecordsConsumed& input) {
  if (input.records.producer == probe_) return true;
  if (!std::exchange(has_sent_, true) && is_transactional()) producer_.transactions()->begin();
  if (!send_)
    send_ = {.topic = topic_,
             .index = context.names().places[raw(input.partition)].index,
             .count = input.records.count,
             .called_at = context.now(),
             .due_at = context.now(),
             .wraps = true};
  Context here = context.on(lane);
  while (send_->count > 0 && !has_failed()) {
    const auto [count, error] = producer_.send(here, *send_);
    if (count == 0) {
      max_block_.by(here, producer_.deadline_of(*send_));
      return false;
    }
    context.observe(RecordsOffered{count});
    if (error != Error::none) {
      has_failed_ = true;
      context.observe(ClientSawError{error});
      context.observe(
          RecordsFailed{std::nullopt, {context.self(), static_cast<std::int32_t>(count)}, error});
      break;
    }
    const auto [partition, records] = producer_.last_of(context, *send_, count);
    context.observe(RecordsProcessed{input.partition,
                                     input.base_offset + (input.records.count - send_->count),
                                     partition, records});
    send_->count -= count;
    send_->called_at = context.now();
    send_->needs_memory = false;
  }
  send_.reset();
  return true;
}

std::optional<bool> Output::finish() {
  if (!has_sent_) return true;
  if (is_transactional()) return finish_transaction();
  step_ = Step::flushing;
  return producer_.unanswered() > 0 ? std::nullopt : std::optional{!has_failed_};
}

std::optional<bool> Output::finish_transaction() {
  client::Transactions& transactions = *producer_.transactions();
  if (transactions.state() == client::Transactions::State::must_abort) {
    has_failed_ = true;
    transactions.abort();
    step_ = Step::ending;
  } else if (step_ == Step::sending) {
    transactions.send_offsets(member_, std::move(offsets_));
    step_ = Step::sending_offsets;
  } else if (step_ == Step::sending_offsets && !transactions.is_sending_offsets()) {
    transactions.commit();
    step_ = Step::ending;
  }
  return is_ready() ? std::optional{!has_failed_} : std::nullopt;
}

}  // namespace highwater::apps
