#include "kafka/client/batch_sizes.hpp"

#include <algorithm>
#include <limits>

namespace highwater::client {
namespace {

constexpr Bytes largest_batch = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t whole_share = 100'000;

Bytes varint_bytes(Bytes value) {
  Bytes bytes = 1;
  for (Bytes zigzag = value * 2; zigzag >= 128; zigzag /= 128) ++bytes;
  return bytes;
}

// With a byte each for the key's length and the count of headers.
Bytes fields_bytes(Bytes payload) {
  return varint_bytes(payload) + payload + 2;
}

// DefaultRecord.sizeInBytes, with a byte each for the attributes and the two deltas.
Bytes record_bytes(Bytes payload) {
  const Bytes body = 3 + fields_bytes(payload);
  return varint_bytes(body) + body;
}

constexpr Bytes max_record_overhead = 21;

}  // namespace

BatchSizes::BatchSizes(RecordShape shape, const ProducerSettings& settings)
    : record_(record_bytes(shape.size)),
      upper_bound_(batch_header_bytes + max_record_overhead + fields_bytes(shape.size)),
      buffer_(std::max(std::min(settings.batch_size, largest_batch), upper_bound_)),
      compressed_(settings.compressed),
      percent_(compressed_ ? std::max(shape.compressed_percent, 1) : 100) {}

// The builder adds 5% to the estimate, to be safe.
std::int64_t BatchSizes::expected_share(CompressionEstimate estimate) const {
  return compressed_ ? estimate.thousandths * 105 : whole_share;
}

Bytes BatchSizes::estimated(std::int64_t records, CompressionEstimate estimate) const {
  return batch_header_bytes + records * record_ * expected_share(estimate) / whole_share;
}

std::int32_t BatchSizes::actual(std::int64_t records) const {
  const Bytes bytes = batch_header_bytes + (records * record_ * percent_ + 99) / 100;
  return static_cast<std::int32_t>(std::min(bytes, largest_batch));
}

// MemoryRecordsBuilder.hasRoomFor: the next record has to fit uncompressed.
std::int32_t BatchSizes::capacity(Bytes limit, CompressionEstimate estimate) const {
  const Bytes spare = std::max<Bytes>(limit - batch_header_bytes - record_, 0);
  const std::int64_t records = 1 + spare * whole_share / (record_ * expected_share(estimate));
  return static_cast<std::int32_t>(std::min(records, largest_batch));
}

// It improves slowly and worsens fast.
CompressionEstimate BatchSizes::learn(CompressionEstimate estimate) const {
  const std::int64_t observed = percent_ * 10;
  const std::int64_t step = observed > estimate.thousandths ? 50 : -5;
  return {std::max(estimate.thousandths + step, observed)};
}

CompressionEstimate BatchSizes::after_split() const {
  return {std::max<std::int64_t>(percent_ * 10, 1000)};
}

}  // namespace highwater::client
