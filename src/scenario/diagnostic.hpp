// What is wrong with a scenario, or worth a warning.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace highwater::scenario {

enum class Severity : std::uint8_t {
  warning,
  caveat,  // a warning that could change the verdict, and is repeated beside it
  error,
};

struct Diagnostic {
  Severity severity = Severity::error;
  std::string file;       // or the flag at fault, such as "--set acks=2"
  std::int32_t line = 0;  // zero: none
  std::string field;      // a JSON pointer
  std::string cause;
  bool operator==(const Diagnostic&) const = default;
};

// `orders.json:12: error: /timeline/0/do: unknown action "crsh"; did you mean "crash"?`
[[nodiscard]] std::string to_text(const Diagnostic& diagnostic);
// Null if there is none.
[[nodiscard]] const Diagnostic* first_error(std::span<const Diagnostic> diagnostics);
[[nodiscard]] bool has_errors(std::span<const Diagnostic> diagnostics);

}  // namespace highwater::scenario
