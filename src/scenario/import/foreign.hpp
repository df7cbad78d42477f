// Knows the kinds of file that have no reader. Many hold lines that would pass for properties, and
// so give a scenario of some other cluster.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "scenario/import/cluster_facts.hpp"
#include "scenario/import/passages.hpp"

namespace highwater::importer {

struct Foreign {
  std::int32_t line = 0;  // the first that gives it away
  std::string_view kind;
  std::string_view instead;  // what to give in its place
};

inline constexpr std::string_view give_cluster_files =
    "the output of kafka-topics.sh --describe and of kafka-configs.sh --describe --all";
inline constexpr std::string_view give_client_file =
    "each client's settings in a properties file of its own, under the Java client's keys";

// By the shape of lines that none of Kafka's tools printed.
[[nodiscard]] std::optional<Foreign> foreign_syntax_in(std::span<const Line> lines);
// Properties, but of neither a server nor a Java client.
[[nodiscard]] std::optional<Foreign> foreign_keys_in(const Settings& settings);

}  // namespace highwater::importer
