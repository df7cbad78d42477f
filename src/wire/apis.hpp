// The APIs that are served, and the versions that each release has of them.
#pragma once

#include "wire/exchange.hpp"

namespace highwater::wire {

struct ServedApi {
  static constexpr std::int16_t produce = 0;
  static constexpr std::int16_t sasl_handshake = 17;
  static constexpr std::int16_t api_versions = 18;
  static constexpr std::int16_t sasl_authenticate = 36;

  std::int16_t key = 0;
  std::string_view name;
  // Decodes a request, and hands it to its handler.
  std::unique_ptr<Exchange> (*begin)(ServedCluster&, Session&, Decoder&) = nullptr;
  std::int16_t oldest = 0;
  std::int16_t flexible_since = 0;
  std::vector<Version> releases;  // that brought each version, from the oldest on

  // Below `oldest` if that release has none of them.
  [[nodiscard]] std::int16_t newest_in(const Release& release) const;
};

// Record format 2 and ApiVersions are taken for granted.
inline constexpr Version oldest_served_release = "0.11.0";

[[nodiscard]] std::span<const ServedApi> served_apis();
// Null if it is not served.
[[nodiscard]] const ServedApi* served_api(std::int16_t key);

}  // namespace highwater::wire
