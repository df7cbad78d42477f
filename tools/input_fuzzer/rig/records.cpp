#include "tools/input_fuzzer/rig/records.hpp"

#include <lz4frame.h>
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

namespace highwater::rig {
namespace {

std::size_t gzip_into(std::string& out, std::string_view bytes) {
  z_stream stream{};
  HW_ASSERT(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  HW_ASSERT(deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK);
  return stream.total_out;
}

std::size_t compress_into(std::string& out, wire::Codec codec, std::string_view bytes) {
  std::size_t size = 0;
  switch (codec) {
    case wire::Codec::none: return bytes.copy(out.data(), bytes.size());
    case wire::Codec::gzip: return gzip_into(out, bytes);
    case wire::Codec::snappy:
      snappy::RawCompress(bytes.data(), bytes.size(), out.data(), &size);
      return size;
    case wire::Codec::lz4:
      return LZ4F_compressFrame(out.data(), out.size(), bytes.data(), bytes.size(), nullptr);
    case wire::Codec::zstd:
      return ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 1);
  }
  HW_UNREACHABLE();
}

void put_text(std::string& out, const wire::MaybeText& text) {
  wire::put_zigzag(out, text ? std::ssize(*text) : -1);
  out += text.value_or("");
}

wire::MaybeText take_text(wire::ByteReader& in) {
  const std::int64_t size = in.zigzag();
  return size < 0 ? std::nullopt : wire::MaybeText{in.take(size)};
}

std::string encoded(const PlainRecord& record, std::int64_t first_timestamp, std::int64_t place) {
  std::string bytes(1, '\0');
  wire::put_zigzag(bytes, record.timestamp - first_timestamp);
  wire::put_zigzag(bytes, place);
  put_text(bytes, record.key);
  put_text(bytes, record.value);
  wire::put_zigzag(bytes, std::ssize(record.headers));
  for (const auto& [name, value] : record.headers) {
    put_text(bytes, name);
    put_text(bytes, value);
  }
  return bytes;
}

PlainRecord decoded(const wire::OpenBatch& batch, const wire::Record& record) {
  wire::ByteReader in{record.contents};
  PlainRecord plain{.key = take_text(in), .timestamp = batch.timestamp_of(record)};
  plain.value = take_text(in);
  plain.headers.resize(static_cast<std::size_t>(in.zigzag()));
  for (auto& header : plain.headers) header = {take_text(in).value(), take_text(in)};
  return plain;
}

}  // namespace

std::string compress(wire::Codec codec, std::string_view bytes) {
  std::string out(bytes.size() + bytes.size() / 4 + 256, '\0');
  out.resize(compress_into(out, codec, bytes));
  return out;
}

std::string compress_as_xerial(std::string_view bytes) {
  using namespace std::string_literals;
  return "\x82SNAPPY\0\0\0\0\1\0\0\0\1"s +
         framed(compress(wire::Codec::snappy, bytes.substr(0, bytes.size() / 2))) +
         framed(compress(wire::Codec::snappy, bytes.substr(bytes.size() / 2)));
}

std::string batch_with(const std::vector<PlainRecord>& records, wire::Codec codec,
                       wire::BatchHeader header) {
  header.attributes = static_cast<std::int16_t>(header.attributes | raw(codec));
  header.first_timestamp = header.largest_timestamp = records.front().timestamp;
  std::string body;
  for (const PlainRecord& record : records) {
    header.last_offset_delta = header.count++;
    header.largest_timestamp = std::max(header.largest_timestamp, record.timestamp);
    put_text(body, encoded(record, header.first_timestamp, header.last_offset_delta));
  }
  return wire::seal_batch(header, compress(codec, body));
}

std::string batch_of(std::initializer_list<std::string> values) {
  std::vector<PlainRecord> records;
  for (const std::string& value : values) records.push_back({value});
  return batch_with(records);
}

std::vector<PlainRecord> records_in(std::string_view batches) {
  constexpr std::int64_t before_length = 12;
  std::vector<PlainRecord> records;
  for (wire::ByteReader in{batches}; !in.rest().empty();) {
    const std::string_view bytes = in.take(before_length + wire::header_of(in.rest()).length);
    const wire::OpenBatch batch{bytes};
    HW_ASSERT(batch.header().crc == wire::checksum_of(bytes));
    if (batch.header().has(wire::BatchHeader::control_bit)) continue;
    for (const wire::Record& record : batch.records()) records.push_back(decoded(batch, record));
  }
  return records;
}

wire::Produce::Request writing(const wire::TopicRef& topic, std::string batch, Acks acks) {
  return {.acks = raw(acks), .timeout_ms = 30'000, .topics = {{topic, {{0, {std::move(batch)}}}}}};
}

wire::Fetch::Request reading(const wire::TopicRef& topic, std::int64_t offset) {
  return {.max_wait_ms = 100,
          .min_bytes = 1,
          .max_bytes = 50 << 20,
          .topics = {{topic, {{.offset = Offset{offset}, .max_bytes = 1 << 20}}}}};
}

}  // namespace highwater::rig
