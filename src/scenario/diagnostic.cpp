#include "scenario/diagnostic.hpp"

#include <algorithm>
#include <string_view>

#include "base/words.hpp"

namespace highwater::scenario {

std::string to_text(const Diagnostic& diagnostic) {
  std::string text = diagnostic.file;
  if (diagnostic.line > 0) text += ":" + std::to_string(diagnostic.line);
  if (!text.empty()) text += ": ";
  text += diagnostic.severity == Severity::error ? "error: " : "warning: ";
  if (!diagnostic.field.empty()) {
    const std::string field = in_quotes(diagnostic.field);
    text += field.substr(1, field.size() - 2) + ": ";
  }
  return text + diagnostic.cause;
}

const Diagnostic* first_error(std::span<const Diagnostic> diagnostics) {
  const auto first = std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity);
  return first == diagnostics.end() ? nullptr : &*first;
}

bool has_errors(std::span<const Diagnostic> diagnostics) {
  return first_error(diagnostics) != nullptr;
}

}  // namespace highwater::scenario
