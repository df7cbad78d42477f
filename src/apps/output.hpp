// The producing half of a processor. For each poll that has records:
//
//   [beginTransaction();] send() one record for each; flush(), or
//   [sendOffsetsToTransaction(); commitTransaction();]
#pragma once

#include <optional>

#include "apps/producer_app.hpp"

namespace highwater::apps {

struct OutputSetup {
  BrokerList bootstrap;
  TopicId topic{};
  Bytes record_size = 0;
  ProducerSettings settings;
  NodeId probe{};  // whose records are no input
};

class Output {
 public:
  static constexpr sim::LaneId lane{1};

  Output(const OutputSetup& setup, client::RecordCounts earlier);

  // For the inputs of its lane.
  void handle(Context& context, const Input& input);
  // Returns whether the application has news.
  bool run_in_background(Context& context);
  void abandon(Context& context);
  [[nodiscard]] client::RecordCounts record_counts() const { return producer_.record_counts(); }

  [[nodiscard]] bool is_transactional() const { return producer_.transactions() != nullptr; }
  [[nodiscard]] bool is_ready() const;
  [[nodiscard]] bool is_dead() const;
  // Something of this poll has failed, so the rest is not worth sending.
  [[nodiscard]] bool has_failed() const;

  // The application's calls. The last two are repeated until they return a result.

  // With the consumer's groupMetadata(), and the offsets after the poll.
  void begin(const Credentials& member, CommittedOffsets offsets);
  bool send(Context& context, const RecordsConsumed& input);
  // Whether all of it is stored. If not, the consumer has to go back.
  std::optional<bool> finish();

 private:
  enum class Step : std::uint8_t { sending, flushing, sending_offsets, ending };

  std::optional<bool> finish_transaction();

  TopicId topic_;
  NodeId probe_;
  client::Producer producer_;
  Step step_ = Step::sending;
  bool has_failed_ = false;
  bool has_sent_ = false;
  std::optional<client::Producer::Send> send_;  // its count is what is left
  Credentials member_;
  CommittedOffsets offsets_;
  client::Wakeup max_block_ = wakeup_for(client::Timer::max_block);
};

}  // namespace highwater::apps
