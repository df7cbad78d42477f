#include "tools/cli/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/words.hpp"
#include "tools/cli/console.hpp"

namespace highwater::cli {

std::int64_t quantity_in(std::string_view flag, Unit unit, std::string_view text,
                         std::int64_t most) {
  const Parsed<std::int64_t> parsed = parse_quantity(unit, text);
  if (!parsed.value) throw UserError(fmt::format("{}: {}", flag, parsed.problem));
  if (*parsed.value < 1 || *parsed.value > most) {
    throw UserError(fmt::format("{}: {} must be above 0 and at most {}", flag, in_quotes(text),
                                quantity_text(unit, most)));
  }
  return *parsed.value;
}

int jobs_in(const std::optional<std::string>& jobs) {
  constexpr std::int64_t most_jobs = 1024;
  if (jobs) return static_cast<int>(quantity_in("--jobs", Unit::count, *jobs, most_jobs));
  return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

}  // namespace highwater::cli
