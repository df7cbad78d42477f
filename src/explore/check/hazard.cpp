#include "explore/check/hazard.hpp"

#include <algorithm>

namespace highwater::check {

bool Gate::accepts(Hazard hazard, std::string_view name) const {
  return std::ranges::any_of(accepted, [&](const Waiver& each) {
    return each.hazard == hazard && scenario::glob_matches(each.glob, name);
  });
}

bool Gate::fails(Hazard hazard, std::string_view name, const Harm& harm) const {
  if (harm.outcome == Outcome::ok || accepts(hazard, name) ||
      (!harm.topic.empty() && accepts(hazard, harm.topic)))
    return false;
  return harm.outcome == Outcome::loss || contains(available, hazard);
}

}  // namespace highwater::check
