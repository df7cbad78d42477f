// A single-threaded application that polls a consumer:
//
//   loop { poll(); [commitSync();] process each record; [commitSync();] [endOffsets();] }
//   close();
//
// With an Output it is a processor, and goes back to its committed offsets when that fails.
#pragma once

#include <memory>
#include <optional>

#include "apps/output.hpp"
#include "kafka/client/consumer.hpp"

namespace highwater::apps {

// Whether the application calls commitSync() for each poll that returns records, and when.
enum class ManualCommit : std::uint8_t { never, before_processing, after_processing };

struct ConsumerAppSetup {
  client::ConsumerSetup consumer;
  Duration processing_time{};                // per record
  std::optional<Duration> poll_end_offsets;  // asks for the latest offsets that often
  ManualCommit manual_commit = ManualCommit::never;
  std::optional<OutputSetup> output;
};

class ConsumerApp {
 public:
  // `earlier` is what its last process has sent.
  explicit ConsumerApp(std::shared_ptr<const ConsumerAppSetup> setup,
                       client::RecordCounts earlier = {});

  void start(Context& context);
  void handle(Context& context, const Input& input);
  // A group member first finishes the records in hand, commits and leaves. Any other exits at once.
  void close(Context& context);
  // The process is about to be killed. Returns what it has sent.
  client::RecordCounts abandon(Context& context);

  [[nodiscard]] const client::Consumer& consumer() const { return consumer_; }
  [[nodiscard]] bool is_idle() const { return in_hand_.empty(); }
  // A group member that waits in poll(), and knows of no rebalance.
  [[nodiscard]] bool is_at_rest() const {
    return activity_ == Activity::polling && consumer_.is_stable() &&
           (!output_ || output_->is_ready());
  }

 private:
  // What a group member is doing.
  enum class Activity : std::uint8_t {
    polling,
    committing_before,
    processing,
    finishing_output,
    committing_after,
    closing
  };

  void run(Context& context);
  void run_alone(Context& context);
  std::int64_t poll(Context& context);
  bool is_held_by_end_offsets(Context& context);
  void schedule_end_offsets(Context& context);

  // Each returns whether the application can go on at once.
  bool act(Context& context);
  bool await_records(Context& context);
  bool commit(Context& context, Activity next);
  bool process(Context& context);
  bool finish_output();
  void go_on_uncommitted(Context& context, Error error);
  void begin_output();
  [[nodiscard]] bool is_ending() const {
    return consumer_.has_thrown() || (output_ && output_->is_dead());
  }

  std::shared_ptr<const ConsumerAppSetup> setup_;
  client::Consumer consumer_;
  std::optional<Output> output_;
  Credentials group_metadata_;
  sim::Fifo<RecordsConsumed> in_hand_;  // returned by poll(), and not yet processed
  Activity activity_ = Activity::polling;
  bool asked_to_close_ = false;
  Instant busy_until_;
  Instant end_offsets_at_ = never;
  bool awaits_end_offsets_ = false;
  Instant first_poll_ends_;  // of the one that follows endOffsets(), if it finds no records
  client::Wakeup application_ = wakeup_for(client::Timer::application);
  client::Wakeup end_offsets_ = wakeup_for(client::Timer::calls);
};

}  // namespace highwater::apps
