// The reference tables in docs/, made from the tables that validation uses.
#pragma once

#include <string>
#include <string_view>

namespace highwater::scenario {

// Replaces what stands between each "<!-- table: NAME -->" line and the next "<!-- end -->".
[[nodiscard]] std::string with_reference_tables(std::string_view markdown);

}  // namespace highwater::scenario
