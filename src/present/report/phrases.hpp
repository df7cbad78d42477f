// Small pieces of text that every report uses.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kafka/protocol/ids.hpp"

namespace highwater::report {

// "12.345s"
[[nodiscard]] std::string clock_text(Instant at);
// To three figures or so: "850us", "6.07ms", "9.12s"
[[nodiscard]] std::string rough_text(Duration time);
// Exact, as a scenario would give it: "1m30s"
[[nodiscard]] std::string exact_text(Duration time);
// For programs: "1500", "0.250"
[[nodiscard]] std::string milliseconds_text(Duration time);
// "12,345"
[[nodiscard]] std::string number_text(std::int64_t number);
// "1 record", "2,000 records"
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun);
// "1,2,3", as Kafka's tools print replicas
[[nodiscard]] std::string list_text(const BrokerList& brokers);
// "1", or "none"
[[nodiscard]] std::string leader_text(std::optional<BrokerId> leader);
// "a, b and c", or "a, b, c and 7 more"
[[nodiscard]] std::string enumerated(std::span<const std::string> items, std::size_t most = 4);
// A user's text on one line, with nothing that a terminal would act on.
[[nodiscard]] std::string printable(std::string_view text);
// As a POSIX shell must be given it.
[[nodiscard]] std::string shell_word(const std::string& text);

// Breaks at spaces. Lines after the first start with `indent` spaces, and the first is taken to.
[[nodiscard]] std::string wrapped(std::string_view text, std::size_t indent);

using Rows = std::vector<std::vector<std::string>>;

// Columns of text, the first row being their titles. Columns from `first_number` on align right.
[[nodiscard]] std::string table_text(const Rows& rows, std::size_t first_number);

}  // namespace highwater::report
