// A batch in record format 2, as bytes.
#pragma once

#include "kafka/protocol/batch.hpp"
#include "wire/codec.hpp"
#include "wire/records/compression.hpp"

namespace highwater::wire {

struct BatchHeader {
  static constexpr std::int16_t codec_bits = 0x07;
  static constexpr std::int16_t append_time_bit = 0x08;
  static constexpr std::int16_t transactional_bit = 0x10;
  static constexpr std::int16_t control_bit = 0x20;

  Offset base_offset;
  std::int32_t length = 0;  // of what follows it
  LeaderEpoch leader_epoch{};
  std::int8_t magic = 2;
  std::uint32_t crc = 0;  // of what follows it
  std::int16_t attributes = 0;
  std::int32_t last_offset_delta = 0;
  std::int64_t first_timestamp = 0;
  std::int64_t largest_timestamp = 0;
  ProducerId producer = no_producer_id;
  ProducerEpoch epoch{-1};
  std::int32_t base_sequence = -1;
  std::int32_t count = 0;

  void fields(auto& io) {
    io(base_offset, length, leader_epoch, magic, crc, attributes, last_offset_delta,
       first_timestamp, largest_timestamp, producer, epoch, base_sequence, count);
  }
  bool operator==(const BatchHeader&) const = default;
  [[nodiscard]] bool has(std::int16_t bit) const { return (attributes & bit) != 0; }
  [[nodiscard]] Codec codec() const { return static_cast<Codec>(attributes & codec_bits); }
};

struct Record {
  std::int64_t timestamp_delta = 0;
  std::int64_t offset_delta = 0;
  std::string_view contents;  // its key, value and headers, as they are encoded
  std::optional<std::string_view> key;
  bool has_value = false;
};

// These throw BadRequest.
[[nodiscard]] BatchHeader header_of(std::string_view batch);

// Its records refer to it, and to the bytes that it was given.
class OpenBatch {
 public:
  // Each takes ten times more memory here than it may have done bytes.
  static constexpr std::int32_t most_records = 2'000'000;

  explicit OpenBatch(std::string_view batch);
  OpenBatch(const OpenBatch&) = delete;
  OpenBatch& operator=(const OpenBatch&) = delete;

  [[nodiscard]] const BatchHeader& header() const { return header_; }
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  [[nodiscard]] std::int64_t timestamp_of(const Record& record) const;

 private:
  BatchHeader header_;
  std::string decompressed_;
  std::vector<Record> records_;
};

[[nodiscard]] std::uint32_t checksum_of(std::string_view batch);
// With no headers.
[[nodiscard]] std::string record_contents(std::optional<std::string_view> key,
                                          std::optional<std::string_view> value);
// Uncompressed. It fills in the length, the count and the checksum.
[[nodiscard]] std::string build_batch(BatchHeader header, std::span<const Record> records);
// Around records that are encoded already.
[[nodiscard]] std::string seal_batch(BatchHeader header, std::string_view records);
// What a leader fills in, which the checksum does not cover.
void stamp_batch(std::string& bytes, std::size_t start, Offset base_offset, LeaderEpoch epoch);

}  // namespace highwater::wire
