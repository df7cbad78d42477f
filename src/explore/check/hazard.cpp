#include "explore/check/hazard.hpp"

#include <algorithm>

#include "scenario/sites.hpp"

namespace highwater::check {

bool Gate::accepts(Hazard hazard, std::string_view name) const {
  const std::string whole = scenario::qualified(cluster, name);
  return std::ranges::any_of(accepted, [&](const Waiver& each) {
    return each.hazard == hazard && scenario::glob_matches(each.glob, whole);
  });
}

bool Gate::fails(Hazard hazard, std::string_view name, const Harm& harm) const {
  if (harm.outcome == Outcome::ok || accepts(hazard, name) ||
      (!harm.topic.empty() && accepts(hazard, harm.topic)))
    return false;
  if (harm.is_only_lag()) return contains(available, hazard) && !harm.fail_over->recovery;
  return harm.outcome == Outcome::loss || contains(available, hazard);
}

}  // namespace highwater::check
