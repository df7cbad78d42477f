#include "wire/records/record_batch.hpp"
#include <boost/crc.hpp>
#include <cstring>

namespace highwater::wire {
namespace {

constexpr std::size_t leader_epoch_place = 12;
constexpr std::size_t checksum_place = 17;
constexpr std::size_t attributes_place = 21;

std::optional<std::string_view> take_nullable(ByteReader& in) {
  const std::int64_t size = in.zigzag();
  return size < 0 ? std::nullopt : std::optional{in.take(size)};
}

void put_nullable(std::string& out, std::optional<std::string_view> bytes) {
  put_zigzag(out, bytes ? std::ssize(*bytes) : -1);
  out += bytes.value_or("");
}

Record record_in(std::string_view bytes) {
  ByteReader in{bytes};
  in.take(1);  // attributes, of which there are none
  Record record{in.zigzag(), in.zigzag(), in.rest(), take_nullable(in),
                take_nullable(in).has_value()};
  const std::int64_t headers = in.zigzag();
  if (headers < 0) throw BadRequest{"a record has a negative number of headers"};
  for (std::int64_t left = headers; left > 0; --left) {
    in.take(in.zigzag());
    take_nullable(in);
  }
  if (!in.rest().empty()) throw BadRequest{"a record is shorter than it says"};
  return record;
}

#ifdef __x86_64__
// By a table it takes most of the time that a large batch does.
[[gnu::target("sse4.2")]] std::uint32_t crc32c_by_processor(std::string_view bytes) {
  std::uint32_t crc = 0xFFFFFFFF;
  for (std::uint64_t word = 0; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    crc = static_cast<std::uint32_t>(__builtin_ia32_crc32di(crc, word));
  }
  for (const unsigned char byte : bytes) crc = __builtin_ia32_crc32qi(crc, byte);
  return ~crc;
}
#endif

}  // namespace

BatchHeader header_of(std::string_view batch) {
  BatchHeader header;
  Decoder{batch, {}}.field(header);
  return header;
}

OpenBatch::OpenBatch(std::string_view batch) : header_(header_of(batch)) {
  if (header_.count > most_records) throw BadRequest{"a batch has more than 2,000,000 records"};
  std::string_view body = batch.substr(batch_header_bytes);
  if (header_.codec() != Codec::none) body = decompressed_ = decompress(header_.codec(), body);
  records_.reserve(std::min<std::size_t>(std::max(header_.count, 0), body.size()));
  ByteReader in{body};
  while (std::ssize(records_) < header_.count && !in.rest().empty())
    records_.push_back(record_in(in.take(in.zigzag())));
  if (std::ssize(records_) != header_.count || !in.rest().empty())
    throw BadRequest{"a batch has another number of records than it says"};
}

std::int64_t OpenBatch::timestamp_of(const Record& record) const {
  if (header_.has(BatchHeader::append_time_bit)) return header_.largest_timestamp;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(header_.first_timestamp) +
                                   static_cast<std::uint64_t>(record.timestamp_delta));
}

std::uint32_t checksum_of(std::string_view batch) {
  batch.remove_prefix(attributes_place);
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) return crc32c_by_processor(batch);
#endif
  boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> castagnoli;
  castagnoli.process_bytes(batch.data(), batch.size());
  return castagnoli.checksum();
}

std::string record_contents(std::optional<std::string_view> key,
                            std::optional<std::string_view> value) {
  std::string contents;
  put_nullable(contents, key);
  put_nullable(contents, value);
  put_zigzag(contents, 0);
  return contents;
}

std::string build_batch(BatchHeader header, std::span<const Record> records) {
  std::string body;
  for (const Record& record : records) {
    std::string head(1, '\0');
    put_zigzag(head, record.timestamp_delta);
    put_zigzag(head, record.offset_delta);
    put_zigzag(body, std::ssize(head) + std::ssize(record.contents));
    body.append(head).append(record.contents);
  }
  header.attributes &= ~BatchHeader::codec_bits;
  header.count = static_cast<std::int32_t>(records.size());
  return seal_batch(header, body);
}

std::string seal_batch(BatchHeader header, std::string_view records) {
  header.length =
      static_cast<std::int32_t>(batch_header_bytes - leader_epoch_place + records.size());
  std::string batch;
  Encoder{batch, {}}.field(header);
  batch += records;
  put_fixed_at(batch, checksum_place, checksum_of(batch));
  return batch;
}

void stamp_batch(std::string& bytes, std::size_t start, Offset base_offset, LeaderEpoch epoch) {
  put_fixed_at(bytes, start, base_offset.value);
  put_fixed_at(bytes, start + leader_epoch_place, raw(epoch));
}

}  // namespace highwater::wire
