// The Java consumer as an application meets it: KafkaConsumer. Nothing is fetched between two calls
// of poll().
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

  void handle(Context& context, const Input& input);
  // A member's heartbeats. Returns whether the application has news.
  bool run_in_background(Context& context) { return group_->run_in_background(parts(context)); }

  // The application's calls. Those that wait are called again after each input, until they return
  // a result.

  // Adds to `records`, and says how many it has added.
  std::int64_t poll(Context& context, sim::Fifo<RecordsConsumed>& records);
  // endOffsets(): the first begins it, and the second says whether it has returned or timed out.
  void ask_for_end_offsets(const Context& context) {
    offsets_.ask_for_end_offsets(context, subscription_);
  }
  bool await_end_offsets(Context& context) { return offsets_.await_end_offsets(context, network_); }
  // As the last answer to it had it.
  [[nodiscard]] std::optional<Offset> end_offset(PartitionId partition) const {
    return offsets_.end_offset(partition);
  }
  std::optional<Error> commit_sync(Context& context) { return group_->commit_sync(parts(context)); }
  bool close(Context& context) { return !group_ || group_->close(parts(context)); }
  // Seeks back to what its group has committed. No abort does that by itself.
  void rewind() { subscription_.forget_positions(); }
  [[nodiscard]] CommittedOffsets positions() const { return subscription_.positions(); }
  [[nodiscard]] Credentials credentials() const { return group_->credentials(); }
  void hang_up(Context& context) { network_.close_all(context); }

  // An exception that the application does not catch ends the process.
  void throw_to_application(Context& context) { subscription_.throw_to_application(context); }
  [[nodiscard]] bool has_thrown() const { return subscription_.has_thrown(); }

  // Whether another poll() would get further without waiting.
  [[nodiscard]] bool has_buffered() const { return fetcher_.has_buffered() && may_read(); }
  // Where auto.offset.reset last took it, in a partition that it has read.
  [[nodiscard]] Offset last_reset(PartitionId partition) const;
  // The next offset that poll() will return. None until a reset has finished.
  [[nodiscard]] std::optional<Offset> position(PartitionId partition) const;
  // In order of id.
  [[nodiscard]] std::vector<PartitionId> assignment() const;
  [[nodiscard]] bool is_member() const { return group_.has_value(); }
  [[nodiscard]] bool reads_committed() const { return setup_->settings.reads_committed; }
  [[nodiscard]] std::optional<Generation> generation() const {
    return group_ ? group_->generation() : std::nullopt;
  }
  [[nodiscard]] bool has_coordinator() const { return group_->has_coordinator(); }
  // A member that has its assignment, and knows of no rebalance.
  [[nodiscard]] bool is_stable() const { return group_->is_stable(); }

 private:
  [[nodiscard]] GroupClient::Parts parts(Context& context) {
    return {context, *setup_, network_, subscription_};
  }
  [[nodiscard]] bool may_read() const;

  std::shared_ptr<const ConsumerSetup> setup_;
  NetworkClient network_;
  Subscription subscription_;
  OffsetFetcher offsets_;
  Fetcher fetcher_;
  std::optional<GroupClient> group_;
};

}  // namespace highwater::client
