#include "kafka/config/release.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <vector>

namespace highwater {
namespace {

constexpr auto release_table = std::to_array<Release>({
    {0, 8, 2, 2}, {0, 9, 0, 1}, {0, 10, 0, 1}, {0, 10, 1, 1}, {0, 10, 2, 2}, {0, 11, 0, 3},
    {1, 0, 0, 2}, {1, 1, 0, 1}, {2, 0, 0, 1},  {2, 1, 0, 1},  {2, 2, 0, 2},  {2, 3, 0, 1},
    {2, 4, 0, 1}, {2, 5, 0, 1}, {2, 6, 0, 3},  {2, 7, 0, 2},  {2, 8, 0, 2},  {3, 0, 0, 2},
    {3, 1, 0, 2}, {3, 2, 0, 3}, {3, 3, 0, 2},  {3, 4, 0, 1},  {3, 5, 0, 2},  {3, 6, 0, 2},
    {3, 7, 0, 2}, {3, 8, 0, 1}, {3, 9, 0, 2},  {4, 0, 0, 2},  {4, 1, 0, 2},  {4, 2, 0, 2},
    {4, 3, 0, 2}, {4, 4, 0, 0},
});

}  // namespace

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

bool Release::reaches(const Version& version) const {
  const std::int32_t last = patch.value_or(99);
  return (major == 0 ? std::array{major, minor, series, last}
                     : std::array{major, minor, last, 0}) >= version.numbers;
}

std::span<const Release> all_releases() {
  return release_table;
}

bool exists(const Release& release) {
  return std::ranges::any_of(release_table, [&](const Release& last) {
    return last.line() == release.line() && release.patch.value_or(0) >= 0 &&
           release.patch <= last.patch;
  });
}

std::optional<Release> release_named(std::string_view name) {
  const std::vector<std::int32_t> numbers = version_numbers(trimmed(name));
  if (numbers.size() < 2) return std::nullopt;
  Release release{.major = numbers[0], .minor = numbers[1]};
  const std::size_t line_length = release.major == 0 ? 3 : 2;
  if (numbers.size() > line_length + 1) return std::nullopt;
  if (numbers.size() > line_length) release.patch = numbers.back();
  if (release.major == 0 && numbers.size() > 2) release.series = numbers[2];
  for (const Release& line : release_table) {
    const bool same_minor = line.major == release.major && line.minor == release.minor;
    if (same_minor && numbers.size() < line_length) release.series = line.series;
  }
  return exists(release) ? std::optional{release} : std::nullopt;
}

// ApiVersion.apply reads no further than the numbers of the line.
std::optional<Release> protocol_named(std::string_view name) {
  const std::vector<std::int32_t> numbers =
      version_numbers(trimmed(name.substr(0, name.find("-IV"))));
  if (numbers.size() < 2 || (numbers[0] == 0 && numbers.size() < 3)) return std::nullopt;
  Release line{
      .major = numbers[0], .minor = numbers[1], .series = numbers[0] == 0 ? numbers[2] : 0};
  if (!line.reaches(first_version)) line.series = release_table.front().series;  // 0.8.0 and 0.8.1
  return exists(line) ? std::optional{line} : std::nullopt;
}

std::string name_of(const Release& release) {
  std::string name = fmt::format("{}.{}", release.major, release.minor);
  if (release.major == 0) name += fmt::format(".{}", release.series);
  if (release.patch) name += fmt::format(".{}", *release.patch);
  return name;
}

bool has_mode(const Release& release, Mode mode) {
  return mode == Mode::kraft ? release.reaches("2.8") : !release.reaches("4.0");
}

Mode default_mode(const Release& release) {
  return release.reaches("3.3") ? Mode::kraft : Mode::zookeeper;
}

std::string_view title_of(Mode mode) {
  return mode == Mode::kraft ? "KRaft mode" : "ZooKeeper mode";
}

}  // namespace highwater
