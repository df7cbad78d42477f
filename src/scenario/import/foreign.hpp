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
    "each client's settings in a properties file of its own, under its library's keys";

[[nodiscard]] bool shows_yaml(std::span<const Line> lines);
[[nodiscard]] bool shows_terraform(std::span<const Line> lines);
// By the shape of lines that none of Kafka's tools printed.
[[nodiscard]] std::optional<Foreign> foreign_syntax_in(std::span<const Line> lines);
// Properties of a program that has no reader.
[[nodiscard]] std::optional<Foreign> foreign_program_in(const Settings& settings);
// Kafka's keys in a form that no server or client takes.
[[nodiscard]] std::optional<Foreign> foreign_keys_in(const Settings& settings);
// Vendors embed clients in a broker, so its file may have any of their keys.
[[nodiscard]] bool has_servers_keys(const Settings& settings);

// "linger_ms", "linger-ms" and "lingerMs" all come to "linger.ms".
[[nodiscard]] std::string dotted(std::string_view key);
// `keys` has blanks between them. One that ends with a dot is a prefix.
[[nodiscard]] bool is_listed(std::string_view key, std::string_view keys);

}  // namespace highwater::importer
