// Taking JSON values apart, with an error for each that has the wrong shape.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/quantity.hpp"
#include "base/words.hpp"
#include "scenario/expectation.hpp"
#include "scenario/json/json.hpp"
#include "scenario/json/problems.hpp"

namespace highwater::scenario {

// The members of an object, under their proper names and in the file's order.
class Members {
 public:
  // A misspelt member is an error, but still stands for the one meant, to spare further errors.
  Members(const Json& object, std::span<const std::string_view> known, const Place& place);

  // Null if it is absent or null.
  [[nodiscard]] const Json* find(std::string_view name) const;
  [[nodiscard]] const std::vector<Named<const Json*>>& all() const { return members_; }

 private:
  std::vector<Named<const Json*>> members_;
};

// "expected X, found Y"
void report_shape(const Json& json, std::string_view expected, const Place& place);
[[nodiscard]] bool expect_object(const Json& json, const Place& place);
// The text of a string, number or boolean, without blanks around it.
[[nodiscard]] std::optional<std::string_view> scalar_of(const Json& json, std::string_view expected,
                                                        const Place& place);
[[nodiscard]] std::optional<std::int64_t> quantity_of(const Json& json, Unit unit,
                                                      const Place& place);
[[nodiscard]] std::optional<Selector> selector_of(const Json& json, const Place& place);
// The items of an array, or the value itself.
[[nodiscard]] std::span<const Json> items_of(const Json& json);

}  // namespace highwater::scenario
