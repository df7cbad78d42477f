// How far a call of KafkaConsumer.endOffsets has got: OffsetFetcher.fetchOffsetsByTimes.
//
// It goes in rounds. One asks about every partition that remains, and ends when all have answered
// or a request has failed. The next waits for new metadata.
#pragma once

#include <boost/container/flat_set.hpp>
#include <cstdint>
#include <optional>
#include <utility>

#include "kafka/client/metadata.hpp"

namespace highwater::client {

class EndOffsetsCall {
 public:
  using Slots = boost::container::flat_set<Slot>;

  EndOffsetsCall(Slots partitions, Instant deadline)
      : remaining_(std::move(partitions)), deadline_(deadline) {}

  [[nodiscard]] Instant deadline() const { return deadline_; }
  [[nodiscard]] bool is_over(Instant now) const { return remaining_.empty() || deadline_ <= now; }
  [[nodiscard]] const Slots& remaining() const { return remaining_; }

  [[nodiscard]] bool is_round_due(const Metadata& metadata) const {
    return awaited_.empty() && stale_version_ != metadata.version();
  }
  // `requests` are the tokens of all that the round sends.
  void begin_round(boost::container::flat_set<std::uint32_t> requests, Metadata& metadata) {
    awaited_ = std::move(requests);
    answered_.clear();
    if (awaited_.empty()) await_metadata(metadata);
  }

  // These two ignore the requests of earlier rounds and calls.
  void on_answer(std::uint32_t request, const Slots& answered, Metadata& metadata) {
    if (awaited_.erase(request) == 0) return;
    answered_.insert(answered.begin(), answered.end());
    if (!awaited_.empty()) return;
    for (const Slot slot : answered_) remaining_.erase(slot);
    if (!remaining_.empty()) await_metadata(metadata);
  }
  // The round's other answers go with it.
  void on_failure(std::uint32_t request, Metadata& metadata) {
    if (!awaited_.contains(request)) return;
    awaited_.clear();
    await_metadata(metadata);
  }

 private:
  void await_metadata(Metadata& metadata) {
    metadata.request_update();
    stale_version_ = metadata.version();
  }

  Slots remaining_;
  Instant deadline_;
  boost::container::flat_set<std::uint32_t> awaited_;
  Slots answered_;
  std::optional<std::uint64_t> stale_version_;
};

}  // namespace highwater::client
