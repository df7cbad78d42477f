#pragma once

#include <string>
#include <string_view>

namespace highwater::playground {

// All that the playground asks of Highwater: a request in JSON, and its answer. It keeps no state.
// `tools/web/src/playground/protocol.ts` declares the shapes.
[[nodiscard]] std::string answer(std::string_view request);

}  // namespace highwater::playground
