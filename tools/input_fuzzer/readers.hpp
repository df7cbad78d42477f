// What must hold of each reader of users' text, whatever it is given.
#pragma once

#include <array>
#include <string_view>

#include "base/words.hpp"

namespace highwater::input_fuzzer {

// Each says whether the input was accepted, and trips an assertion if the reader is at fault.
bool try_scenario(std::string_view bytes);
// A form feed parts one file from the next.
bool try_import(std::string_view bytes);
bool try_shell(std::string_view bytes);

// Each name is also that of a folder in tests/inputs.
inline constexpr auto readers = std::to_array<Named<bool (*)(std::string_view)>>(
    {{"scenario", try_scenario}, {"import", try_import}, {"shell", try_shell}});

}  // namespace highwater::input_fuzzer
