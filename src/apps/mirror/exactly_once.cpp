// A copying task under ExactlyOnceWorkerSourceTask, with a transaction for each poll:
//
//   initTransactions(); read the stored positions;
//   loop: poll(); beginTransaction(); send() the records and positions; commitTransaction();
//
// Any exception ends the task.
#include "apps/mirror/copy_task.hpp"

namespace highwater::mirror {

bool CopyTask::is_fencing() const {
  return is_exactly_once() && !has_failed_ &&
         producer_.client.transactions()->state() == State::initializing;
}

// The two threads take turns until neither has anything new for the other.
void CopyTask::run_in_transactions(const Turn& turn) {
  const client::Transactions& transactions = *producer_.client.transactions();
  const auto standing = [&] {
    return std::tuple{transactions.state(), producer_.client.unanswered(), has_failed_};
  };
  for (bool again = !is_closed_; again;) {
    const auto before = standing();
    has_failed_ ? close_producer(turn.context) : steer_transaction(turn);
    if (is_closed_) return;
    Context target = turn.context.on(producer_.lane);
    producer_.client.run_in_background(
        target, is_out_of_memory_ || transactions.state() == State::committing);
    again = standing() != before;
  }
}

// One that is told to stop commits what it has sent.
void CopyTask::steer_transaction(const Turn& turn) {
  client::Transactions& transactions = *producer_.client.transactions();
  if (transactions.state() == State::must_abort || transactions.state() == State::dead) {
    fail(turn.context, {MirrorEvent::Kind::transaction_failed, {}, transactions.error()});
    return;
  }
  if (transactions.state() == State::ready) begin_transaction(turn);
  if (transactions.state() != State::open) return;
  while (is_polling_ && !in_hand_.empty()) {
    if (!send_next(turn)) return;
  }
  if (send_positions(turn)) transactions.commit();
}

// The task hears of its copies only after their commit, and syncs their offsets then.
void CopyTask::begin_transaction(const Turn& turn) {
  for (sim::Fifo<client::SendAnswer>& answers = producer_.client.answers(); !answers.empty();) {
    const client::SendAnswer answer = answers.pop_front();
    if (answer.partition != turn.setup.offsets.partition) on_answer(turn, answer);
  }
  syncs_.flush(turn);
  while (is_polling_ && in_hand_.empty() && poll(turn)) {
  }
  if (is_polling_ && !in_hand_.empty()) producer_.client.transactions()->begin();
}

bool CopyTask::send_positions(const Turn& turn) {
  Context target = turn.context.on(producer_.lane);
  if (!positions_) {
    const PartitionId log = turn.setup.offsets.partition;
    positions_ = {.partition = log, .count = 0, .called_at = target.now(), .due_at = target.now()};
    for (auto& [source, partition] : partitions_) {
      if (const std::optional<Offset> last = std::exchange(partition.committable, std::nullopt)) {
        target.mirror_records().add(log, target.self(), {source, *last});
        ++positions_->count;
      }
    }
    producer_.client.number_from(log, turn.written[log]);
    turn.written[log] += positions_->count;
  }
  while (positions_->count > 0) {
    const std::int64_t sent = producer_.client.send(target, *positions_).count;
    is_out_of_memory_ = positions_->needs_memory;
    if (sent == 0) return false;
    positions_->count -= sent;
    positions_->needs_memory = false;
  }
  positions_.reset();
  return true;
}

// KafkaProducer.close aborts a transaction that is still open.
void CopyTask::close_producer(Context& context) {
  client::Transactions& transactions = *producer_.client.transactions();
  if (transactions.state() == State::open || transactions.state() == State::must_abort)
    transactions.abort();
  if (transactions.state() != State::aborting) abandon(context);
}

}  // namespace highwater::mirror
