#include "protocol/release.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "protocol/words.hpp"

namespace highwater {
namespace {

constexpr auto fix_table = std::to_array<FixInfo>({
    {"KIP-101", Fix::kip_101, "Followers truncate by leader epoch, not to their high watermark"},
    {"KIP-279", Fix::kip_279, "Truncation finds the last epoch that both logs share"},
    {"KAFKA-7415", Fix::kafka_7415, "A new leader records its epoch before its first write"},
    {"KAFKA-7128", Fix::kafka_7128, "A follower joins the ISR only within the leader's epoch"},
    {"KAFKA-7414", Fix::kafka_7414, "A follower ahead of its leader truncates instead of halting"},
    {"KIP-320", Fix::kip_320, "Fetches carry the leader epoch, and consumers detect truncation"},
    {"KIP-207", Fix::kip_207, "A new leader withholds offsets until its high watermark catches up"},
    {"KIP-380", Fix::kip_380, "Broker epochs fence stale control requests"},
    {"KIP-497", Fix::kip_497, "A pending ISR member counts towards the high watermark"},
    {"KAFKA-13141", Fix::kafka_13141,
     "A diverging fetch does not count as the follower's progress"},
    {"KIP-841", Fix::kip_841, "A fenced or stopping broker cannot join an ISR"},
    {"KIP-903", Fix::kip_903, "A replica with a stale broker epoch cannot join an ISR"},
    {"KAFKA-15583", Fix::kafka_15583, "The high watermark stands still below min ISR"},
    {"KIP-966", Fix::kip_966, "Eligible leader replicas", &Rules::eligible_leader_replicas},
});

// Consecutive lines that differ in their last number.
struct ReleaseLines {
  Release first;
  Release last;
  std::optional<Rules> rules;  // none: not simulated
};

constexpr auto release_table = std::to_array<ReleaseLines>({
    {{0, 8, 2}, {0, 8, 2}},
    {{0, 9, 0}, {0, 9, 0}},
    {{0, 10, 0}, {0, 10, 2}},
    {{0, 11, 0}, {0, 11, 0}},
    {{1, 0}, {1, 1}},
    {{2, 0}, {2, 8}},
    {{3, 0}, {3, 9}},
    {{4, 0}, {4, 3}},
    {{4, 4}, {4, 4, 0, 0}, Rules{.eligible_leader_replicas = true}},
});

const ReleaseLines* lines_of(const Release& release) {
  const auto* const lines = std::ranges::find_if(release_table, [&](const ReleaseLines& row) {
    return release.major == row.first.major && release.minor >= row.first.minor &&
           release.minor <= row.last.minor && release.series >= row.first.series &&
           release.series <= row.last.series &&
           (!row.last.patch || !release.patch || release.patch == row.last.patch);
  });
  return lines == release_table.end() ? nullptr : lines;
}

// Empty unless the name is one to four short numbers with dots between them.
std::vector<std::int32_t> version_numbers(std::string_view name) {
  std::vector<std::int32_t> numbers{0};
  int digits = 0;
  for (const char letter : name) {
    if (letter == '.' && digits > 0 && numbers.size() < 4) {
      numbers.push_back(0);
      digits = 0;
    } else if (letter >= '0' && letter <= '9' && ++digits <= 2) {
      numbers.back() = numbers.back() * 10 + (letter - '0');
    } else {
      return {};
    }
  }
  return digits > 0 ? numbers : std::vector<std::int32_t>{};
}

const FixInfo& info_of(Fix fix) {
  const auto* const info = std::ranges::find(fix_table, fix, &FixInfo::value);
  HW_ASSERT(info != fix_table.end());
  return *info;
}

}  // namespace

std::span<const FixInfo> all_fixes() {
  return fix_table;
}

std::string_view name_of(Fix fix) {
  return info_of(fix).name;
}

bool is_simulated(Fix fix) {
  return info_of(fix).rule != nullptr;
}

std::optional<Release> release_named(std::string_view name) {
  const std::vector<std::int32_t> numbers = version_numbers(trimmed(name));
  if (numbers.size() < 2) return std::nullopt;
  Release release{.major = numbers[0], .minor = numbers[1]};
  const std::size_t line_length = release.major == 0 ? 3 : 2;
  if (numbers.size() > line_length + 1) return std::nullopt;
  if (numbers.size() > line_length) release.patch = numbers.back();
  if (release.major == 0 && numbers.size() > 2) release.series = numbers[2];
  for (const ReleaseLines& lines : release_table) {
    const bool same_minor = lines.last.major == release.major && lines.last.minor == release.minor;
    if (same_minor && numbers.size() < line_length) release.series = lines.last.series;
  }
  return lines_of(release) != nullptr ? std::optional{release} : std::nullopt;
}

std::string name_of(const Release& release) {
  std::string name = fmt::format("{}.{}", release.major, release.minor);
  if (release.major == 0) name += fmt::format(".{}", release.series);
  if (release.patch) name += fmt::format(".{}", *release.patch);
  return name;
}

bool is_simulated(const Release& release) {
  const ReleaseLines* const lines = lines_of(release);
  return lines != nullptr && lines->rules.has_value();
}

Rules rules_of(const Release& release, std::span<const Fix> without, std::span<const Fix> with) {
  HW_ASSERT(is_simulated(release));
  Rules rules = lines_of(release)->rules.value_or(Rules{});
  const auto set = [&rules](Fix fix, bool on) {
    HW_ASSERT(is_simulated(fix));
    rules.*info_of(fix).rule = on;
  };
  for (const Fix fix : without) set(fix, false);
  for (const Fix fix : with) set(fix, true);
  return rules;
}

}  // namespace highwater
