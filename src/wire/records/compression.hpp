#pragma once

#include <string>
#include "kafka/protocol/ids.hpp"

namespace highwater::wire {

enum class Codec : std::uint8_t { none, gzip, snappy, lz4, zstd };

inline constexpr Bytes most_decompressed = Bytes{128} << 20U;

// Throws BadRequest if the bytes are not of that codec, or come to more than that.
[[nodiscard]] std::string decompress(Codec codec, std::string_view bytes);

}  // namespace highwater::wire
