// The keys of libraries other than Java's. Inside Highwater each goes by its common name, which is
// the Java client's, and has a value in the Java client's terms.
#pragma once

#include <span>
#include <string_view>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/library.hpp"

namespace highwater {

// How long a broker may wait for its followers. For Java that is request.timeout.ms too.
inline constexpr const char* produce_timeout_ms = "produce.timeout.ms";
// The least time between two refreshes of the metadata.
inline constexpr const char* metadata_min_age_ms = "metadata.min.age.ms";
// The most records in a batch.
inline constexpr const char* batch_num_messages = "batch.num.messages";
// Whether a record counts as done once it has been delivered, and not once the application says so.
inline constexpr const char* auto_offset_store = "enable.auto.offset.store";

struct LibraryKey {
  ScopeSet scopes = 0;
  std::string_view names;  // with blanks between them. None: the library gives no choice
  std::string_view common;
  std::string_view default_value;  // empty: none, or the Java client's
  std::string_view words;          // "own=common own=common"
  std::int64_t excess = 0;         // of its own number over the common one
};

struct LibraryDefault {
  Library library;
  std::string_view common;
  Version before;
  std::string_view value;
};

[[nodiscard]] std::span<const LibraryKey> keys_of(Library library);
// Those of one key are oldest first.
[[nodiscard]] std::span<const LibraryDefault> earlier_library_defaults();
// Its other keys, or their prefixes if they end with a dot or an underscore.
[[nodiscard]] std::string_view unmodelled_keys_of(Library library);

}  // namespace highwater
