#pragma once

#include <string>

namespace highwater::report {

// Each release with its modes and the fixes that it brought, and then what each fix does.
[[nodiscard]] std::string releases_text();

}  // namespace highwater::report
