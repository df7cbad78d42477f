// The application around a group member:
//
//   loop { poll(); [commitSync();] process each record; [commitSync();] }  close();
#include "kafka/client/consumer.hpp"

namespace highwater::client {

bool Consumer::act(Context& context) {
  switch (activity_) {
    case Activity::polling: return await_records(context);
    case Activity::committing_before: return commit(context, Activity::processing);
    case Activity::processing: return process(context);
    case Activity::committing_after: return commit(context, Activity::polling);
    case Activity::closing: break;
  }
  if (group_->close(parts(context))) context.exit(ExitReason::stopped);
  return false;
}

bool Consumer::await_records(Context& context) {
  if (asked_to_close_) {
    activity_ = Activity::closing;
    return true;
  }
  if (poll(context) == 0) return fetcher_.has_buffered() && may_read();
  const bool commits_first = setup_->group->manual_commit == ManualCommit::before_processing;
  activity_ = commits_first ? Activity::committing_before : Activity::processing;
  busy_until_ = never;
  return true;
}

// The application catches the exceptions that a rebalance or an outage brings, and goes on.
bool Consumer::commit(Context& context, Activity next) {
  const std::optional<Error> error = group_->commit_sync(parts(context));
  if (!error) return false;
  activity_ = next;
  if (error == Error::commit_failed || error == Error::rebalance_in_progress ||
      error == Error::request_timed_out) {
    context.observe(ClientSawError{*error});
  } else if (error != Error::none) {
    subscription_.throw_to_application(context);
  }
  return true;
}

// A record counts once it is processed. Quick ones go a millisecond's worth at a time.
bool Consumer::process(Context& context) {
  const Duration each = setup_->processing_time;
  RecordsConsumed& next = in_hand_.front();
  const auto count = static_cast<std::int32_t>(
      each == Duration{} ? next.records.count
                         : std::clamp<std::int64_t>(tick / each, 1, next.records.count));
  if (busy_until_ >= never) busy_until_ = context.now() + each * count;
  if (context.now() < busy_until_) {
    application_.by(context, busy_until_);
    return false;
  }
  busy_until_ = never;
  context.observe(RecordsConsumed{
      next.partition, next.base_offset, {next.records.producer, count, next.records.first}});
  next.base_offset += count;
  next.records.first += count;
  next.records.count -= count;
  if (next.records.count == 0) in_hand_.pop_front();
  if (in_hand_.empty()) {
    const bool commits = setup_->group->manual_commit == ManualCommit::after_processing;
    activity_ = commits ? Activity::committing_after : Activity::polling;
  }
  return true;
}

}  // namespace highwater::client
