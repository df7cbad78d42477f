// The most that a scenario may ask for. Each is checked before anything of that size is built.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace highwater::scenario {

struct Limit {
  std::int64_t most = 0;
  std::string_view text;  // follows "the limit of"

  [[nodiscard]] std::string exceeded() const { return "exceeds the limit of " + std::string(text); }
};

namespace limits {

inline constexpr Limit file_bytes{64 << 20, "64 MiB for a file"};
inline constexpr Limit nesting{64, "64 levels of nesting"};
inline constexpr Limit values{4'000'000, "4,000,000 JSON values"};
inline constexpr Limit clusters{8, "8 clusters"};
inline constexpr Limit links{1000, "1,000 links"};
inline constexpr Limit brokers{1000, "1,000 brokers"};
inline constexpr Limit controllers{100, "100 controllers"};
inline constexpr Limit partitions{200'000, "200,000 partitions"};
inline constexpr Limit replicas{2'000'000, "2,000,000 replicas"};
inline constexpr Limit clients{10'000, "10,000 clients"};
inline constexpr Limit segments{5'000'000, "5,000,000 segments at time 0"};
inline constexpr Limit client_partitions{5'000'000, "5,000,000 pairs of a client and a partition"};
inline constexpr Limit microseconds{30LL * 24 * 3600 * 1'000'000, "30 simulated days"};
inline constexpr Limit records{1'000'000'000, "a billion records"};
inline constexpr Limit record_bytes{1'000'000'000, "1GB for a record"};
inline constexpr Limit steps{100'000, "100,000 steps"};
inline constexpr Limit visits{3'000'000, "3,000,000 lines in a recording"};
inline constexpr Limit list_items{200'000, "200,000 items in a list"};
inline constexpr Limit config_keys{1000, "1,000 keys in a config"};
inline constexpr Limit name_bytes{255, "255 bytes for a name"};
inline constexpr Limit text_bytes{100'000, "100,000 bytes for a text"};
inline constexpr Limit expanded_bytes{256 << 20, "256 MiB once counts and globs are expanded"};
inline constexpr Limit glob_work{1'000'000'000, "a billion character comparisons for globs"};

inline constexpr std::array all{
    file_bytes,        nesting,      values,     clusters,     links,
    brokers,           controllers,  partitions, replicas,     clients,
    client_partitions, microseconds, records,    record_bytes, steps,
    list_items,        config_keys,  name_bytes, text_bytes,   expanded_bytes,
    glob_work,         segments,     visits};

}  // namespace limits
}  // namespace highwater::scenario
