#include "teach/course/changes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/json/json.hpp"
#include "scenario/json/write.hpp"
#include "scenario/settings.hpp"

namespace highwater::course {
namespace {

using scenario::Json;

// The last is meant anyway.
void drop_last_patch(Release& release) {
  if (contains(all_releases(), release)) release.patch.reset();
}

// Written out, two spellings of one scenario are the same.
Json settings_of(scenario::Scenario scenario) {
  scenario.name = scenario.description = "";
  drop_last_patch(scenario.kafka);
  for (const SiteId site : scenario.sites()) {
    if (std::optional<Release>& own = scenario.at(site).kafka) drop_last_patch(*own);
  }
  scenario.timeline = {};
  scenario.expect = {};
  scenario.challenge = {};
  return scenario::parse_json(write(scenario)).json.value();
}

void make_canonical(Config& config, Scope scope) {
  for (auto& [name, value] : config) {
    if (const ConfigKey* key = modelled_key(scope, name))
      value = canonical_value(*key, value).value.value_or(value);
    if (name == keys::acks && value == "-1") value = "all";
  }
}

// Each topic and client with all the values that it ends up with, wherever they were set.
Json effective_settings_of(scenario::Scenario scenario) {
  scenario = with_config_defaults(std::move(scenario));
  const bool gets_more_topics =
      !scenario.mirrors.empty() ||
      std::ranges::any_of(scenario.consumers,
                          [](const auto& each) { return group_of(each).has_value(); }) ||
      std::ranges::any_of(scenario.producers,
                          [](const auto& each) { return transactional_id_of(each).has_value(); }) ||
      std::ranges::any_of(scenario.timeline, [](const scenario::Step& step) {
        return std::holds_alternative<scenario::CreateTopic>(step.action);
      });
  for (const SiteId site : scenario.sites()) {
    std::erase_if(scenario.at(site).config, [&](const ConfigEntry& entry) {
      return !gets_more_topics && modelled_key(Scope::topic, entry.key) != nullptr;
    });
  }
  for (scenario::Topic& topic : scenario.topics) make_canonical(topic.config, Scope::topic);
  for (scenario::Producer& each : scenario.producers) make_canonical(each.config, Scope::producer);
  for (scenario::Consumer& each : scenario.consumers) {
    make_canonical(each.config, Scope::consumer);
    if (each.output) make_canonical(each.config, Scope::producer);
  }
  return settings_of(std::move(scenario));
}

class Comparison {
 public:
  explicit Comparison(const std::vector<std::string>& may_change) : may_change_(&may_change) {}

  // What is absent is null: the writer leaves defaults out.
  void compare(const Json& given, const Json& answered, const std::string& pointer) {
    if (allows(pointer)) return;
    const auto has_members = [](const Json& json) { return json.is_object() || json.is_null(); };
    if (has_members(given) && has_members(answered)) {
      compare_members(given, answered, pointer);
    } else if (given.is_array() && answered.is_array() &&
               given.items.size() == answered.items.size()) {
      for (std::size_t index = 0; index < given.items.size(); ++index)
        compare(given.items[index], answered.items[index], pointer + "/" + std::to_string(index));
    } else if (given.is_scalar() != answered.is_scalar() || given.text != answered.text ||
               given.items.size() != answered.items.size()) {
      differences.push_back(pointer);
    }
  }

  std::vector<std::string> differences;

 private:
  [[nodiscard]] bool allows(const std::string& pointer) const {
    return std::ranges::any_of(*may_change_, [&](const std::string& key) {
      return key.starts_with('/') ? key == pointer : pointer.ends_with("/config/" + key);
    });
  }

  void compare_members(const Json& given, const Json& answered, const std::string& pointer) {
    std::set<std::string> keys;
    for (const Json* side : {&given, &answered}) {
      for (const Json& member : side->items) keys.insert(member.key);
    }
    const Json absent;
    for (const std::string& key : keys) {
      const Json* one = given.find(key);
      const Json* other = answered.find(key);
      compare(one != nullptr ? *one : absent, other != nullptr ? *other : absent,
              pointer + scenario::pointer_step(key));
    }
  }

  const std::vector<std::string>* may_change_;
};

bool do_the_same(scenario::Step one, const scenario::Step& other) {
  one.note = other.note;
  one.optional = other.optional;
  return one == other;
}

}  // namespace

std::vector<std::string> forbidden_changes(const scenario::Scenario& challenge,
                                           const scenario::Scenario& answer) {
  Comparison comparison{challenge.challenge->may_change};
  comparison.compare(settings_of(challenge), settings_of(answer), "");
  const auto alters_config = [](const scenario::Step& step) {
    return std::holds_alternative<scenario::AlterConfig>(step.action);
  };
  // Where a value is set decides whether such a step reaches it.
  if (comparison.differences.empty() || std::ranges::any_of(answer.timeline, alters_config))
    return std::move(comparison.differences);
  // A setting that was changed and put back may be written elsewhere, or otherwise.
  const std::vector<std::string> nothing;
  Comparison effects{nothing};
  effects.compare(effective_settings_of(challenge), effective_settings_of(answer), "");
  std::erase_if(comparison.differences, [&](const std::string& pointer) {
    const std::size_t key = pointer.rfind("/config/");
    return key != std::string::npos &&
           std::ranges::none_of(effects.differences, [&](const std::string& each) {
             return each.ends_with(pointer.substr(key));
           });
  });
  return std::move(comparison.differences);
}

bool acts(const scenario::Step& step) {
  return !std::holds_alternative<scenario::Expectation>(step.action) &&
         !std::holds_alternative<scenario::ListOffsets>(step.action) &&
         !std::holds_alternative<scenario::Describe>(step.action);
}

StepChanges step_changes(const scenario::Scenario& challenge, const scenario::Scenario& answer) {
  StepChanges changes;
  for (std::size_t index = 0; index < answer.timeline.size(); ++index) {
    if (acts(answer.timeline[index])) changes.added.push_back(index);
  }
  for (std::size_t index = 0; index < challenge.timeline.size(); ++index) {
    if (!acts(challenge.timeline[index])) continue;
    const auto twin = std::ranges::find_if(changes.added, [&](std::size_t place) {
      return do_the_same(challenge.timeline[index], answer.timeline[place]);
    });
    if (twin == changes.added.end()) {
      changes.missing.push_back(index);
    } else {
      changes.added.erase(twin);
    }
  }
  return changes;
}

}  // namespace highwater::course
