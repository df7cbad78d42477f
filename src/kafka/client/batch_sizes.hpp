// The arithmetic of MemoryRecordsBuilder, for records that are all of one size.
#pragma once

#include <cstdint>

#include "kafka/config/settings.hpp"

namespace highwater::client {

// All the records that one producer gives to one topic are alike.
struct RecordShape {
  Bytes size = 0;                         // key and value together
  std::int32_t compressed_percent = 100;  // what compression leaves, if it is on
};

// What a producer expects compression to leave of a topic's records: CompressionRatioEstimator.
struct CompressionEstimate {
  std::int64_t thousandths = 1000;
};

class BatchSizes {
 public:
  BatchSizes(RecordShape shape, const ProducerSettings& settings);

  // The most that a batch of one record can take.
  [[nodiscard]] Bytes upper_bound() const { return upper_bound_; }
  // What each new batch takes from buffer.memory, and may fill.
  [[nodiscard]] Bytes buffer() const { return buffer_; }

  [[nodiscard]] Bytes estimated(std::int64_t records, CompressionEstimate estimate) const;
  [[nodiscard]] std::int32_t actual(std::int64_t records) const;
  // How many records go into a batch of this limit: at least one.
  [[nodiscard]] std::int32_t capacity(Bytes limit, CompressionEstimate estimate) const;

  // The estimate after one more batch has been compressed.
  [[nodiscard]] CompressionEstimate learn(CompressionEstimate estimate) const;
  [[nodiscard]] CompressionEstimate after_split() const;

 private:
  [[nodiscard]] std::int64_t expected_share(CompressionEstimate estimate) const;

  Bytes record_;
  Bytes upper_bound_;
  Bytes buffer_;
  bool compressed_;
  std::int64_t percent_;
};

}  // namespace highwater::client
