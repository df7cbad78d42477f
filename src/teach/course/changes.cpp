#include "teach/course/changes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "scenario/json/json.hpp"
#include "scenario/json/write.hpp"

namespace highwater::course {
namespace {

using scenario::Json;

// Written out, two spellings of one scenario are the same.
Json settings_of(scenario::Scenario scenario) {
  scenario.name = scenario.description = "";
  scenario.timeline = {};
  scenario.expect = {};
  scenario.challenge = {};
  return scenario::parse_json(write(scenario)).json.value();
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
  return std::move(comparison.differences);
}

bool acts(const scenario::Step& step) {
  return !std::holds_alternative<scenario::Expectation>(step.action) &&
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
