// What the rules of a challenge must be for an answer to be judged by them.
#include <array>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/mirror_settings.hpp"
#include "scenario/json/actions.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

void check_changeable(const std::string& key, const Place& place) {
  constexpr ScopeSet any_scope =
      only(Scope::server) | only(Scope::topic) | only(Scope::producer) | only(Scope::consumer);
  if (!key.starts_with('/')) {
    if (scopes_of(key) == 0 && !is_mirror_key(key)) place.error(unknown_key_text(any_scope, key));
    return;
  }
  constexpr auto parts = std::to_array<std::string_view>(
      {"kafka", "without", "with", "seed", "duration", "cluster", "topics", "producers",
       "consumers", "processors", "clusters", "links", "mirrors"});
  const std::string part = pointer_tokens(key).front();
  if (!contains(parts, part))
    place.error(in_quotes(part) + " is no setting of a scenario" + suggestion(part, parts));
}

}  // namespace

void check_challenge(const Scenario& scenario, const Place& root) {
  if (!scenario.challenge) return;
  const Challenge& rules = *scenario.challenge;
  const Place place = root / "challenge";
  for (std::size_t index = 0; index < rules.may_change.size() && !root.gave_up(); ++index)
    check_changeable(rules.may_change[index], place / "may_change" / index);
  const std::vector<std::string_view> actions = names_in(all_actions());
  for (std::size_t index = 0; index < rules.may_do.size() && !root.gave_up(); ++index) {
    const std::string& name = rules.may_do[index];
    if (row_named(all_actions(), name) == nullptr)
      (place / "may_do" / index)
          .error("unknown action " + in_quotes(name) + suggestion(name, actions));
  }
}

}  // namespace highwater::scenario
