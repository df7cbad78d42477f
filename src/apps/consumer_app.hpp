// A single-threaded application that polls a consumer:
//
//   loop { poll(); [commitSync();] process each record; [commitSync();] [endOffsets();] }
//   close();
#pragma once

#include <memory>
#include <optional>

#include "kafka/client/consumer.hpp"

namespace highwater::apps {

// Whether the application calls commitSync() for each poll that returns records, and when.
enum class ManualCommit : std::uint8_t { never, before_processing, after_processing };

struct ConsumerAppSetup {
  client::ConsumerSetup consumer;
  Duration processing_time{};                // per record
  std::optional<Duration> poll_end_offsets;  // asks for the latest offsets that often
  ManualCommit manual_commit = ManualCommit::never;
};

class ConsumerApp {
 public:
  explicit ConsumerApp(std::shared_ptr<const ConsumerAppSetup> setup)
      : setup_(std::move(setup)), consumer_({setup_, &setup_->consumer}) {}

  void start(Context& context);
  void handle(Context& context, const Input& input);
  // A group member first finishes the records in hand, commits and leaves. Any other exits at once.
  void close(Context& context);

  [[nodiscard]] const client::Consumer& consumer() const { return consumer_; }
  // A group member that waits in poll(), and knows of no rebalance.
  [[nodiscard]] bool is_at_rest() const {
    return activity_ == Activity::polling && consumer_.is_stable();
  }

 private:
  // What a group member is doing.
  enum class Activity : std::uint8_t {
    polling,
    committing_before,
    processing,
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

  std::shared_ptr<const ConsumerAppSetup> setup_;
  client::Consumer consumer_;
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
