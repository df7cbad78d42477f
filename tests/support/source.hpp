#pragma once

#include <string>

namespace highwater::test {

// The path of a file of the checkout. Only one small file is compiled with the checkout's own path,
// so ccache can share all the others between checkouts.
[[nodiscard]] std::string in_source(const std::string& file);

}  // namespace highwater::test
