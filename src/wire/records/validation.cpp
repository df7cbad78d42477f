#include "wire/records/validation.hpp"
#include <fmt/format.h>

namespace highwater::wire {
namespace {

constexpr std::int64_t no_timestamp = -1;

Rejection invalid_record(const char* why) {
  return {Error::invalid_record, why};
}

std::optional<Rejection> check_producer(const BatchHeader& header, const BatchRules& rules) {
  const bool has_producer = header.producer >= ProducerId{};
  if (has_producer &&
      (header.base_sequence < 0 ||
       header.base_sequence > std::numeric_limits<std::int32_t>::max() - header.count))
    return invalid_record("A batch has an invalid sequence number.");
  if (!header.has(BatchHeader::transactional_bit)) return std::nullopt;
  if (!rules.has_transactional_id)
    return Rejection{transactional_id_authorization_failed,
                     "A transactional batch needs a transactional id."};
  if (!has_producer) return invalid_record("A transactional batch needs a producer id.");
  return std::nullopt;
}

// Without a sign, the distance between any two fits.
bool is_in_range(std::int64_t timestamp, const BatchRules& rules) {
  const auto [earlier, later] = std::minmax(timestamp, rules.now_ms);
  return static_cast<std::uint64_t>(later) - static_cast<std::uint64_t>(earlier) <=
         static_cast<std::uint64_t>(timestamp < rules.now_ms ? rules.most_before_ms
                                                             : rules.most_after_ms);
}

std::optional<Rejection> check_record(const OpenBatch& batch, const Record& record,
                                      const BatchRules& rules) {
  if (rules.needs_keys && !record.key)
    return invalid_record("Compacted topic cannot accept message without key.");
  const std::int64_t timestamp = batch.timestamp_of(record);
  if (rules.stamps_append_time || timestamp == no_timestamp) {
    if (batch.header().has(BatchHeader::append_time_bit))
      return Rejection{invalid_timestamp, "Only a broker may set the type LogAppendTime."};
  } else if (!is_in_range(timestamp, rules)) {
    return Rejection{
        invalid_timestamp,
        fmt::format("Timestamp {} is too far from the broker's, {}.", timestamp, rules.now_ms)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Rejection> check_header(std::string_view batch, const BatchRules& rules) {
  constexpr std::int64_t before_length = 12;
  const BatchHeader header = header_of(batch);
  if (header.magic != 2) return invalid_record("Only record format 2 is served.");
  if (header.length + before_length != std::ssize(batch))
    return invalid_record("A partition must have exactly one record batch.");
  if (header.codec() == Codec::zstd && !rules.allows_zstd)
    return Rejection{Error::unsupported_compression_type, "zstd needs version 7 of Produce."};
  if (header.base_offset != Offset{}) return invalid_record("A batch's base offset must be 0.");
  if (header.crc != checksum_of(batch))
    return Rejection{Error::corrupt_message, "A batch does not match its checksum."};
  if (header.count < 1 || header.last_offset_delta != header.count - 1)
    return invalid_record("A batch's offset range does not fit its count of records.");
  if (header.has(BatchHeader::control_bit))
    return invalid_record("Clients are not allowed to write control records.");
  return check_producer(header, rules);
}

std::optional<Rejection> check_records(const OpenBatch& batch, const BatchRules& rules) {
  // A response is to stay small, whatever a batch opens to.
  constexpr std::size_t most_named = 1000;
  std::optional<Rejection> all;
  for (std::int32_t place = 0; const Record& record : batch.records()) {
    if (record.offset_delta != place)
      return invalid_record("The records of a batch must have consecutive offsets.");
    if (const std::optional<Rejection> own = check_record(batch, record, rules)) {
      if (!all) all = own;
      if (own->error == invalid_timestamp) all->error = own->error;
      if (all->records.size() < most_named) all->records.emplace_back(place, own->message);
    }
    ++place;
  }
  return all;
}

BatchHeader stamped_header(const OpenBatch& batch, const BatchRules& rules) {
  BatchHeader header = batch.header();
  if (rules.stamps_append_time) {
    header.attributes |= BatchHeader::append_time_bit;
    header.largest_timestamp = rules.now_ms;
    return header;
  }
  header.attributes &= ~BatchHeader::append_time_bit;
  header.largest_timestamp = no_timestamp;
  for (const Record& record : batch.records())
    header.largest_timestamp = std::max(header.largest_timestamp, batch.timestamp_of(record));
  return header;
}

}  // namespace highwater::wire
