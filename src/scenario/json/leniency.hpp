// Undoes what people add to a JSON file. Line numbers are kept.
#pragma once

#include <string>

namespace highwater::scenario {

// Puts blanks in place of comments, Markdown fences, trailing commas and no-break spaces between
// values.
void blank_out_leniencies(std::string& text);

}  // namespace highwater::scenario
