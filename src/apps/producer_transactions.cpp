// A producing application that works in transactions, as KafkaProducer's documentation has it:
//
//   initTransactions();
//   loop { beginTransaction(); send() so many records; commitTransaction(); }
//
// It aborts after any exception that lets it, and does not send those records again.
#include "apps/producer_app.hpp"

namespace highwater::apps {

void give_up(Context& context, const client::Transactions& transactions) {
  context.exit(transactions.error() == Error::invalid_transaction_timeout ? ExitReason::client_error
                                                                          : ExitReason::fenced);
}

// The two threads take turns until neither has anything new for the other.
void ProducerApp::run_in_transactions(Context& context) {
  const client::Transactions& transactions = *producer_.transactions();
  const auto standing = [&] {
    return std::tuple{transactions.state(), in_transaction_, unanswered()};
  };
  for (bool again = true; again;) {
    const auto before = standing();
    steer_transaction(context);
    if (transactions.state() == client::Transactions::State::dead) {
      give_up(context, transactions);
      return;
    }
    run_application(context);
    producer_.run_in_background(
        context, is_transaction_whole(context.now()) || (blocked_ && blocked_->needs_memory));
    again = standing() != before;
  }
  finish_turn(context);
}

// One that it means to abort it flushes first, so that the records are in the logs.
void ProducerApp::steer_transaction(Context& context) {
  using enum client::Transactions::State;
  client::Transactions& transactions = *producer_.transactions();
  if (transactions.state() == ready || transactions.state() == initializing) {
    in_transaction_ = 0;
  } else if (transactions.state() == must_abort) {
    if (std::exchange(blocked_, std::nullopt))
      context.observe(RecordsFailed{std::nullopt, {context.self(), 1}, Error::transaction_aborted});
    transactions.abort();
  } else if (transactions.state() == open && is_transaction_whole(context.now())) {
    const bool aborts = (transactions_ + 1) % setup_->workload.abort_every == 0;
    if (aborts && unanswered() > 0) return;
    aborts ? transactions.abort() : transactions.commit();
    ++transactions_;
  }
}

std::int64_t ProducerApp::room_in_transaction() const {
  using enum client::Transactions::State;
  const client::Transactions::State state = producer_.transactions()->state();
  return state == open || (state == ready && in_transaction_ == 0)
             ? setup_->workload.records_per_transaction - in_transaction_
             : 0;
}

// The last may be a short one.
bool ProducerApp::is_transaction_whole(Instant now) const {
  const bool has_no_more = demand_.next_due_at(now) >= never && !demand_.has_extras();
  return in_transaction_ > 0 && !blocked_ && (room_in_transaction() == 0 || has_no_more);
}

}  // namespace highwater::apps
