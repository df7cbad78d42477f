#include "apps/producer_app.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "sim/assert.hpp"

namespace highwater::apps {
namespace {

void fail_unsent(Context& context, std::int64_t count, Error error) {
  constexpr std::int64_t most_at_once = std::numeric_limits<std::int32_t>::max();
  for (; count > 0; count -= most_at_once) {
    const Records records{context.self(), static_cast<std::int32_t>(std::min(count, most_at_once))};
    context.observe(ClientSawError{error});
    context.observe(RecordsFailed{std::nullopt, records, error});
  }
}

}  // namespace

ProducerApp::ProducerApp(std::shared_ptr<const ProducerAppSetup> setup, ProducerProgress progress)
    : setup_(std::move(setup)),
      demand_(setup_->workload, progress.rate),
      next_topic_(progress.next_topic),
      producer_(setup_->bootstrap, setup_->workload.topics,
                {setup_->workload.record_size, setup_->workload.compressed_percent},
                setup_->settings, std::move(progress.records)),
      transactions_(progress.transactions) {
  HW_ASSERT(next_topic_ < setup_->workload.topics.size());
}

void ProducerApp::start(Context& context) {
  demand_.start(context.now());
  producer_.start(context);
  run(context);
}

void ProducerApp::handle(Context& context, const Input& input) {
  next_record_.rings(context, input);
  max_block_.rings(context, input);
  producer_.handle(context, input);
  run(context);
}

void ProducerApp::offer(Context& context, std::int64_t count) {
  if (closing_) return;
  demand_.add(context.now(), count, std::nullopt);
  run(context);
}

void ProducerApp::offer_to(Context& context, PartitionId partition) {
  if (closing_) return;
  demand_.add(context.now(), 1, partition);
  run(context);
}

void ProducerApp::catch_up(Context& context) {
  if (!context.is_punctual()) run(context);
}

void ProducerApp::stop_offering(Context& context) {
  if (fell_behind_ || !is_application_free()) {
    if (const std::int64_t unsent = demand_.drop_backlog(context.now()); unsent > 0)
      context.observe(RecordsUnsent{unsent});
  }
  demand_.stop();
  if (in_transaction_ > 0) next_record_.by(context, context.now());
}

void ProducerApp::close(Context& context) {
  stop_offering(context);
  closing_ = true;
  run(context);
}

void ProducerApp::abandon(Context& context) {
  stop_offering(context);
  producer_.abandon(context);
  if (blocked_) fail_unsent(context, 1, Error::producer_closed);
  blocked_.reset();
}

std::int64_t ProducerApp::unanswered() const {
  return producer_.unanswered() + (blocked_ ? 1 : 0);
}

ProducerProgress ProducerApp::progress() const {
  return {demand_.progress(), producer_.record_counts(), next_topic_, transactions_};
}

// The two threads take turns. Under acks=0 sending answers records at once, which may free the
// application for another turn.
void ProducerApp::run(Context& context) {
  if (!fell_behind_ && !context.is_punctual()) demand_.excuse_lateness(context.now());
  if (producer_.transactions() != nullptr) [[unlikely]] {
    run_in_transactions(context);
    return;
  }
  for (bool again = true; again;) {
    run_application(context);
    const bool was_free = is_application_free();
    const std::int64_t before = unanswered();
    producer_.run_in_background(context, closing_ || (blocked_ && blocked_->needs_memory));
    again = !was_free && unanswered() < before;
  }
  finish_turn(context);
}

void ProducerApp::finish_turn(Context& context) {
  if (context.now() < setup_->workload.until) fell_behind_ = !is_application_free();
  if (closing_ && unanswered() == 0 && in_transaction_ == 0) context.exit(ExitReason::stopped);
  if (blocked_) max_block_.by(context, producer_.deadline_of(*blocked_));
  if (is_application_free()) next_record_.by(context, demand_.next_due_at(context.now()));
}

bool ProducerApp::is_application_free() const {
  return !blocked_ && (!setup_->workload.sync || unanswered() == 0) &&
         (producer_.transactions() == nullptr || room_in_transaction() > 0);
}

void ProducerApp::run_application(Context& context) {
  Tally tally;
  if (blocked_ && try_send(context, *blocked_, tally) > 0) blocked_.reset();
  while (is_application_free()) {
    const Demand::Run run = demand_.due(context.now());
    if (run.count == 0) break;
    // No topic is created before the first send().
    producer_.allow_auto_create(setup_->workload.may_create_topics);
    Send send = prepare(context, run);
    client::Transactions* const transactions = producer_.transactions();
    if (transactions != nullptr) [[unlikely]] {
      send.count = std::min(send.count, room_in_transaction());
      if (in_transaction_ == 0) transactions->begin();
    }
    std::int64_t offered = try_send(context, send, tally);
    if (offered == 0) {
      offered = send.count = 1;
      blocked_ = send;
    }
    demand_.take(run, offered);
    tally.offered += offered;
    if (transactions != nullptr) in_transaction_ += offered;
  }
  if (tally.offered > 0) context.observe(RecordsOffered{tally.offered});
  fail_unsent(context, tally.timed_out, Error::max_block_timeout);
  fail_unsent(context, tally.too_large, Error::record_too_large);
  fail_unsent(context, tally.without_topic, Error::unknown_topic_or_partition);
}

// Timed from send(), the records behind a blocked one would look quicker the longer it blocks. A
// synchronous application has no such queue: it sets its pace by the answers.
ProducerApp::Send ProducerApp::prepare(Context& context, const Demand::Run& run) {
  const Workload& workload = setup_->workload;
  Send send{.index = workload.partition,
            .partition = run.partition,
            .called_at = context.now(),
            .due_at = workload.sync ? context.now() : run.due_at};
  if (run.partition) return send;
  send.topic = workload.topics[next_topic_];
  if (++next_topic_ == workload.topics.size()) next_topic_ = 0;
  if (workload.keys && !workload.partition && !setup_->settings.partitioner_ignores_keys) {
    send.key = context.random().below(*workload.keys);
  }
  if (!send.key && !workload.sync && workload.topics.size() == 1) send.count = run.count;
  return send;
}

// Says for how many of the records send() has returned: none if it blocks.
std::int64_t ProducerApp::try_send(Context& context, Send& send, Tally& tally) {
  const auto [count, error] = producer_.send(context, send);
  if (error == Error::record_too_large) tally.too_large += count;
  if (error == Error::max_block_timeout) tally.timed_out += count;
  if (error == Error::unknown_topic_or_partition) tally.without_topic += count;
  return count;
}

}  // namespace highwater::apps
