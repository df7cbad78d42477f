// The classic Java consumer without a group, assigned every partition of its topics, with the
// application that polls it. While the application processes records, nothing new is sent.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "client/fetcher.hpp"
#include "client/offset_fetcher.hpp"

namespace highwater::client {

struct ConsumerSetup {
  BrokerList bootstrap;
  SmallVector<TopicId, 4> topics;
  Duration processing_time{};                // per record
  std::optional<Duration> poll_end_offsets;  // asks for the latest offsets that often
  ConsumerSettings settings;
};

class Consumer {
 public:
  explicit Consumer(std::shared_ptr<const ConsumerSetup> setup);

  void start(Context& context);
  void handle(Context& context, const Input& input);
  // With nothing to commit and no group to leave, it exits at once.
  void close(Context& context);

  // The next offset that poll() will return. None until a reset has finished.
  [[nodiscard]] std::optional<Offset> position(PartitionId partition) const;
  // In order of id.
  [[nodiscard]] std::vector<PartitionId> assignment() const;

 private:
  void run(Context& context);
  std::int64_t poll(Context& context);
  void schedule_end_offsets(Context& context);

  std::shared_ptr<const ConsumerSetup> setup_;
  NetworkClient network_;
  Subscription subscription_;
  OffsetFetcher offsets_;
  Fetcher fetcher_;
  Instant next_poll_at_;
  Instant end_offsets_at_ = never;
  Wakeup application_ = wakeup_for(Timer::application);
  Wakeup end_offsets_ = wakeup_for(Timer::calls);
};

}  // namespace highwater::client
