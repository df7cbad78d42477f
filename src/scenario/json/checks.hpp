// Reading, checking and writing the checks of an expectation, all from the table of fields.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "scenario/expectation.hpp"
#include "scenario/fields.hpp"
#include "scenario/json/json.hpp"
#include "scenario/json/members.hpp"
#include "scenario/json/problems.hpp"

namespace highwater::scenario {

// Reads the members that are result fields. The checks come in the order of the table of fields, so
// that the order of an object's keys changes no result.
[[nodiscard]] std::vector<Check> read_checks(const Members& members, const Place& place);
[[nodiscard]] Expectation read_expectation(const Json& json, const Place& place);

// Each check must suit its field, and each field its owner.
void check_checks(std::span<const Check> checks, Owner owner, const Place& place);
[[nodiscard]] Place place_of(const Check& check, const Place& expectation);

void write_checks(std::span<const Check> checks, Json& object);
[[nodiscard]] Json write_expectation(const Expectation& expectation);
[[nodiscard]] Json write_selector(const Selector& selector);

}  // namespace highwater::scenario
