// One student's version of a challenge.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "scenario/scenario.hpp"

namespace highwater::course {

// Letter case and blanks make no other student.
[[nodiscard]] std::string plain_name(std::string_view student);

// The same problem with brokers exchanged, a later start, more records and another seed, in its
// description too. With no kinds, all vary. It turns a solution into one of the variant as well.
[[nodiscard]] scenario::Scenario variant_of(scenario::Scenario scenario, std::string_view student,
                                            std::span<const scenario::Variation> kinds);

}  // namespace highwater::course
