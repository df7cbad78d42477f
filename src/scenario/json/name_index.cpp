#include "scenario/json/name_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/words.hpp"
#include "scenario/selector.hpp"

namespace highwater::scenario {

NameIndex::NameIndex(std::string_view what, std::vector<std::string> names)
    : what_(what), names_(std::move(names)), by_name_(names_.size()) {
  std::iota(by_name_.begin(), by_name_.end(), std::size_t{0});
  std::ranges::sort(by_name_, {},
                    [this](std::size_t at) { return std::pair{std::string_view(names_[at]), at}; });
}

std::vector<std::size_t>::const_iterator NameIndex::first_from(std::string_view name) const {
  return std::ranges::partition_point(by_name_, [&](std::size_t at) { return names_[at] < name; });
}

std::optional<std::size_t> NameIndex::find(std::string_view name) const {
  const auto first = first_from(name);
  return first != by_name_.end() && names_[*first] == name ? std::optional{*first} : std::nullopt;
}

std::vector<std::size_t> NameIndex::matching(std::string_view pattern, std::size_t most,
                                             const Place& place) {
  std::vector<std::size_t> found;
  if (!is_glob(pattern)) {
    if (const std::optional<std::size_t> exact = find(pattern)) found.push_back(*exact);
    return found;
  }
  const std::string_view prefix = pattern.substr(0, pattern.find_first_of("*?"));
  for (auto at = first_from(prefix); at != by_name_.end() && found.size() < most; ++at) {
    const std::string& name = names_[*at];
    if (!name.starts_with(prefix)) break;
    work_ += (std::ssize(name) + 1) * std::ssize(pattern);
    if (!place.within(limits::glob_work, work_)) return {};
    if (glob_matches(pattern, name)) found.push_back(*at);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::string_view> NameIndex::candidates() const {
  constexpr std::ptrdiff_t most = 1000;
  return {names_.begin(), names_.begin() + std::min(std::ssize(names_), most)};
}

bool NameIndex::has_near(std::string_view name) const {
  return nearest_word(name, candidates()).has_value();
}

void NameIndex::report_unknown(std::string_view pattern, const Place& place) const {
  if (place.gave_up() || place.is_faulty()) return;
  place.error(fmt::format("no {} {} {}{}", what_, is_glob(pattern) ? "matches" : "is named",
                          in_quotes(pattern), suggestion(pattern, candidates())));
}

}  // namespace highwater::scenario
