// Finds names, exactly or by glob, in time that stays bounded for the largest scenarios.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scenario/json/problems.hpp"

namespace highwater::scenario {

class NameIndex {
 public:
  // `what` is the noun for errors: "topic".
  NameIndex(std::string_view what, std::vector<std::string> names);

  template <class Range>
  [[nodiscard]] static NameIndex of(std::string_view what, const Range& named) {
    std::vector<std::string> names;
    names.reserve(named.size());
    for (const auto& item : named) names.push_back(item.name);
    return {what, std::move(names)};
  }

  // The first position with that name.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  // The positions that a name or glob matches, in ascending order; at most `most` of them.
  [[nodiscard]] std::vector<std::size_t> matching(std::string_view pattern, std::size_t most,
                                                  const Place& place);
  // Whether the name looks like a misspelling of one of these.
  [[nodiscard]] bool has_near(std::string_view name) const;
  void report_unknown(std::string_view pattern, const Place& place) const;

 private:
  [[nodiscard]] std::vector<std::size_t>::const_iterator first_from(std::string_view name) const;

  [[nodiscard]] std::vector<std::string_view> candidates() const;

  std::string_view what_;
  std::vector<std::string> names_;
  std::vector<std::size_t> by_name_;
  std::int64_t work_ = 0;
};

}  // namespace highwater::scenario
