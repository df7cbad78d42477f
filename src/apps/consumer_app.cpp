#include "apps/consumer_app.hpp"

#include <algorithm>

namespace highwater::apps {
namespace {

// What the application gives to poll().
constexpr Duration poll_timeout = 100ms;

}  // namespace

ConsumerApp::ConsumerApp(std::shared_ptr<const ConsumerAppSetup> setup,
                         client::RecordCounts earlier)
    : setup_(std::move(setup)), consumer_({setup_, &setup_->consumer}) {
  if (setup_->output) output_.emplace(*setup_->output, std::move(earlier));
}

void ConsumerApp::start(Context& context) {
  schedule_end_offsets(context);
  run(context);
}

void ConsumerApp::handle(Context& context, const Input& input) {
  if (input.tag.lane == Output::lane) [[unlikely]] {
    output_->handle(context, input);
  } else {
    application_.rings(context, input);
    end_offsets_.rings(context, input);
    consumer_.handle(context, input);
  }
  run(context);
}

void ConsumerApp::close(Context& context) {
  asked_to_close_ = true;
  if (consumer_.is_member()) {
    run(context);
  } else {
    context.exit(ExitReason::stopped);
  }
}

client::RecordCounts ConsumerApp::abandon(Context& context) {
  if (!output_) return {};
  output_->abandon(context);
  return output_->record_counts();
}

void ConsumerApp::run(Context& context) {
  if (!consumer_.is_member()) {
    run_alone(context);
    return;
  }
  do {
    while (!is_ending() && act(context)) {
    }
  } while (!consumer_.has_thrown() && ((output_ && output_->run_in_background(context)) ||
                                       consumer_.run_in_background(context)));
}

// The application's loop, up to where it has to wait. With no commits, it makes no difference
// when in their processing the records count as consumed.
void ConsumerApp::run_alone(Context& context) {
  const Duration each = setup_->processing_time;
  while (busy_until_ <= context.now() && !consumer_.has_thrown()) {
    if (is_held_by_end_offsets(context)) return;
    const std::int64_t records = poll(context);
    while (!in_hand_.empty()) context.observe(in_hand_.pop_front());
    if (records > 0 && each > Duration{}) {
      busy_until_ = context.now() + each * std::min(records, forever / each);
    } else if (!consumer_.has_buffered()) {
      return;
    }
  }
  if (!consumer_.has_thrown()) application_.by(context, busy_until_);
}

std::int64_t ConsumerApp::poll(Context& context) {
  const std::int64_t records = consumer_.poll(context, in_hand_);
  if (records > 0) first_poll_ends_ = context.now();
  end_offsets_.by(context, std::max(end_offsets_at_, first_poll_ends_));
  return records;
}

// The call blocks, so one partition that cannot answer keeps the application from all the others.
// However long it has taken, a poll comes before the next.
bool ConsumerApp::is_held_by_end_offsets(Context& context) {
  if (!awaits_end_offsets_) {
    if (context.now() < std::max(end_offsets_at_, first_poll_ends_)) return false;
    consumer_.ask_for_end_offsets(context);
    schedule_end_offsets(context);
  }
  awaits_end_offsets_ = !consumer_.await_end_offsets(context);
  first_poll_ends_ = awaits_end_offsets_ ? never : context.now() + poll_timeout;
  return awaits_end_offsets_;
}

void ConsumerApp::schedule_end_offsets(Context& context) {
  if (const auto interval = setup_->poll_end_offsets)
    end_offsets_at_ = client::from_now(context, *interval);
}

// --- A group member

bool ConsumerApp::act(Context& context) {
  switch (activity_) {
    case Activity::polling: return await_records(context);
    case Activity::committing_before: return commit(context, Activity::processing);
    case Activity::processing: return process(context);
    case Activity::finishing_output: return finish_output();
    case Activity::committing_after: return commit(context, Activity::polling);
    case Activity::closing: break;
  }
  if (consumer_.close(context)) context.exit(ExitReason::stopped);
  return false;
}

bool ConsumerApp::await_records(Context& context) {
  if (is_held_by_end_offsets(context)) return false;
  if (asked_to_close_) {
    activity_ = Activity::closing;
    return true;
  }
  if (output_ && !output_->is_ready()) return false;
  if (poll(context) == 0) return consumer_.has_buffered();
  if (output_) begin_output();
  const bool commits_first = setup_->manual_commit == ManualCommit::before_processing;
  activity_ = commits_first ? Activity::committing_before : Activity::processing;
  busy_until_ = never;
  return true;
}

// The application catches the exceptions that a rebalance or an outage brings, and goes on.
bool ConsumerApp::commit(Context& context, Activity next) {
  const std::optional<Error> error = consumer_.commit_sync(context);
  if (!error) return false;
  activity_ = next;
  if (error != Error::none && setup_->consumer.settings.habits.commits_within_generation) {
    go_on_uncommitted(context, *error);
  } else if (error == Error::commit_failed || error == Error::rebalance_in_progress ||
             error == Error::request_timed_out) {
    context.observe(ClientSawError{*error});
  } else if (error != Error::none) {
    consumer_.throw_to_application(context);
  }
  return true;
}

// kafka-go's ReadMessage returns the error instead of the record. Only a new generation goes back
// to the committed offsets.
void ConsumerApp::go_on_uncommitted(Context& context, Error error) {
  context.observe(ClientSawError{error});
  in_hand_.clear();
  activity_ = Activity::polling;
  if (client::ends_generation(error)) consumer_.rewind();
}

// A record counts once it is processed. Quick ones go a millisecond's worth at a time.
bool ConsumerApp::process(Context& context) {
  const Duration each = setup_->processing_time;
  RecordsConsumed& next = in_hand_.front();
  const auto count = static_cast<std::int32_t>(
      each == Duration{} ? next.records.count
                         : std::clamp<std::int64_t>(client::tick / each, 1, next.records.count));
  if (busy_until_ >= never) busy_until_ = context.now() + each * count;
  if (context.now() < busy_until_) {
    application_.by(context, busy_until_);
    return false;
  }
  const RecordsConsumed done{
      next.partition, next.base_offset, {next.records.producer, count, next.records.first}};
  if (output_ && !output_->send(context, done)) return false;
  busy_until_ = never;
  context.observe(done);
  next.base_offset += count;
  next.records.first += count;
  next.records.count -= count;
  if (next.records.count == 0) in_hand_.pop_front();
  if (output_ && (in_hand_.empty() || output_->has_failed())) {
    in_hand_.clear();
    activity_ = Activity::finishing_output;
  } else if (in_hand_.empty()) {
    const bool commits = setup_->manual_commit == ManualCommit::after_processing;
    activity_ = commits ? Activity::committing_after : Activity::polling;
  }
  return true;
}

// --- A processor

// Its groupMetadata() is that of the last assignment that it took up, however stale.
void ConsumerApp::begin_output() {
  if (consumer_.is_stable() || !group_metadata_.member) group_metadata_ = consumer_.credentials();
  const CommittedOffsets positions = consumer_.positions();
  CommittedOffsets polled;
  for (const RecordsConsumed& each : in_hand_) {
    if (const auto position = positions.find(each.partition); position != positions.end())
      polled.insert(*position);
  }
  output_->begin(group_metadata_, std::move(polled));
}

bool ConsumerApp::finish_output() {
  const std::optional<bool> is_stored = output_->finish();
  if (!is_stored) return false;
  if (!*is_stored) consumer_.rewind();
  activity_ =
      *is_stored && !output_->is_transactional() ? Activity::committing_after : Activity::polling;
  return true;
}

}  // namespace highwater::apps
