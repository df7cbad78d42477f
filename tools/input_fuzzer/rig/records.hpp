// Batches as clients make them, and the requests that carry them.
#pragma once

#include "tools/input_fuzzer/rig/rig.hpp"
#include "wire/messages/records.hpp"

namespace highwater::rig {

struct PlainRecord {
  wire::MaybeText value;
  wire::MaybeText key;
  std::int64_t timestamp = began_ms;
  std::vector<std::pair<std::string, wire::MaybeText>> headers;
  bool operator==(const PlainRecord&) const = default;
};

inline constexpr std::array all_codecs{wire::Codec::none, wire::Codec::gzip, wire::Codec::snappy,
                                       wire::Codec::lz4, wire::Codec::zstd};

// By the codec's own library. Snappy's is one bare block.
[[nodiscard]] std::string compress(wire::Codec codec, std::string_view bytes);
// As Java frames snappy, in two blocks.
[[nodiscard]] std::string compress_as_xerial(std::string_view bytes);

// Of `header`, only the attributes and the producer count.
[[nodiscard]] std::string batch_with(const std::vector<PlainRecord>& records,
                                     wire::Codec codec = wire::Codec::none,
                                     wire::BatchHeader header = {});
[[nodiscard]] std::string batch_of(std::initializer_list<std::string> values);
// Of all the batches of a fetch, less the markers.
[[nodiscard]] std::vector<PlainRecord> records_in(std::string_view batches);

[[nodiscard]] wire::Produce::Request writing(const wire::TopicRef& topic, std::string batch,
                                             Acks acks = Acks::all);
// Outside any session.
[[nodiscard]] wire::Fetch::Request reading(const wire::TopicRef& topic, std::int64_t offset = 0);

// Of a response that is about one partition.
[[nodiscard]] auto only_partition(const auto& response) {
  HW_ASSERT(response.topics.size() == 1 && response.topics.front().partitions.size() == 1);
  return response.topics.front().partitions.front();
}

}  // namespace highwater::rig
