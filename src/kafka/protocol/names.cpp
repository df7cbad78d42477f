#include "kafka/protocol/names.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

namespace highwater {
namespace {

// Calls `visit` with each UTF-16 code unit, which is what a Java string is made of.
template <class Visit>
void for_each_java_char(std::string_view text, Visit visit) {
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int more = std::max(std::countl_one(lead) - 1, 0);
    std::uint32_t point = more == 0 ? lead : lead & (0x3fU >> more);
    for (int each = 0; each < more && at < text.size(); ++each)
      point = point << 6U | (static_cast<unsigned char>(text[at++]) & 0x3fU);
    if (point > 0xffffU) {
      visit(0xd7c0U + (point >> 10U));
      point = 0xdc00U + (point & 0x3ffU);
    }
    visit(point);
  }
}

}  // namespace

std::size_t Names::partition_count() const {
  std::size_t count = 0;
  for (const Topic& topic : topics) count += topic.partitions.size();
  return count;
}

std::optional<std::string> why_invalid_topic(std::string_view name) {
  constexpr std::string_view legal =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
  constexpr std::size_t longest = 249;
  const std::string prefix = "Topic name is invalid: ";
  const std::string quoted = "'" + std::string{name} + "'";
  if (name.empty()) return prefix + "the empty string is not allowed";
  if (name == "." || name == "..") return prefix + quoted + " is not allowed";
  if (name.size() > longest)
    return prefix + "the length of " + quoted + " is longer than the max allowed length 249";
  if (name.find_first_not_of(legal) == std::string_view::npos) return std::nullopt;
  return prefix + quoted +
         " contains one or more characters other than ASCII alphanumerics, '.', '_' and '-'";
}

std::string unified_topic_name(std::string name) {
  std::ranges::replace(name, '.', '_');
  return name;
}

// String.hashCode and Utils.abs, which takes the most negative number for zero.
std::size_t coordinator_partition_for(std::string_view name, std::size_t partitions) {
  std::uint32_t bits = 0;
  for_each_java_char(name, [&](std::uint32_t unit) { bits = bits * 31 + unit; });
  const auto hash = static_cast<std::int32_t>(bits);
  if (hash == std::numeric_limits<std::int32_t>::min()) return 0;
  return static_cast<std::size_t>(std::abs(hash)) % partitions;
}

}  // namespace highwater
