#pragma once

#include <span>
#include <string>

namespace highwater::report {

// One line, quoted as in RFC 4180. A cell that a spreadsheet would take for a formula gets a
// leading apostrophe, which keeps it text; a negative number does not.
[[nodiscard]] std::string csv_line(std::span<const std::string> cells);

}  // namespace highwater::report
