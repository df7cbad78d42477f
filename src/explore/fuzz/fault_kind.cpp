#include "explore/fuzz/fault_kind.hpp"

#include <algorithm>

namespace highwater::explore {

std::optional<FaultKind> kind_of(const scenario::Action& action) {
  const auto* elect = std::get_if<scenario::Elect>(&action);
  if (elect != nullptr && elect->type == scenario::Elect::Type::unclean) return FaultKind::unclean;
  const auto* row = row_named(fault_kind_names, name_of(action));
  return row != nullptr ? std::optional{row->value} : std::nullopt;
}

std::int64_t count_faults(const scenario::Scenario& scenario) {
  return std::ranges::count_if(scenario.timeline, [](const scenario::Step& step) {
    const std::optional<FaultKind> kind = kind_of(step.action);
    return kind && is_harmful(*kind);
  });
}

}  // namespace highwater::explore
