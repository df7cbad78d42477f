// The Java consumer, with the single-threaded application that polls it. While the application
// processes records, nothing new is fetched. Without a group it has every partition of its topics.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kafka/client/fetcher.hpp"
#include "kafka/client/group_client.hpp"
#include "kafka/client/offset_fetcher.hpp"

namespace highwater::client {

class Consumer {
 public:
  explicit Consumer(std::shared_ptr<const ConsumerSetup> setup);

  void start(Context& context);
  void handle(Context& context, const Input& input);
  // A group member first finishes the records in hand, commits and leaves. Any other exits at once.
  void close(Context& context);

  // The next offset that poll() will return. None until a reset has finished.
  [[nodiscard]] std::optional<Offset> position(PartitionId partition) const;
  // In order of id.
  [[nodiscard]] std::vector<PartitionId> assignment() const;
  [[nodiscard]] std::optional<Generation> generation() const {
    return group_ ? group_->generation() : std::nullopt;
  }
  // A group member that waits in poll(), and knows of no rebalance.
  [[nodiscard]] bool is_at_rest() const {
    return activity_ == Activity::polling && group_->is_stable();
  }

 private:
  // What a group member's application is doing.
  enum class Activity : std::uint8_t {
    polling,
    committing_before,
    processing,
    committing_after,
    closing
  };

  void run(Context& context);
  void run_alone(Context& context);
  [[nodiscard]] GroupClient::Parts parts(Context& context) {
    return {context, *setup_, network_, subscription_};
  }
  // In consumer_application.cpp. Each returns whether the application can go on at once.
  bool act(Context& context);
  bool await_records(Context& context);
  bool commit(Context& context, Activity next);
  bool process(Context& context);

  std::int64_t poll(Context& context);
  [[nodiscard]] bool may_read() const;
  void schedule_end_offsets(Context& context);

  std::shared_ptr<const ConsumerSetup> setup_;
  NetworkClient network_;
  Subscription subscription_;
  OffsetFetcher offsets_;
  Fetcher fetcher_;
  std::optional<GroupClient> group_;
  sim::Fifo<RecordsConsumed> in_hand_;  // returned by poll(), and not yet processed
  Activity activity_ = Activity::polling;
  bool asked_to_close_ = false;
  Instant busy_until_;
  Instant end_offsets_at_ = never;
  Wakeup application_ = wakeup_for(Timer::application);
  Wakeup end_offsets_ = wakeup_for(Timer::calls);
};

}  // namespace highwater::client
