#include "scenario/load/built_in.hpp"

#include <vector>

#include "scenario/json/json.hpp"

namespace highwater::scenario {

std::span<const BuiltIn> built_ins() {
  static const std::vector<BuiltIn> all{
#include "built_in_scenarios.inc"
  };
  return all;
}

std::string description_of(const BuiltIn& built_in) {
  const ParsedJson parsed = parse_json(built_in.text);
  const Json* const description = parsed.json ? parsed.json->find("description") : nullptr;
  return description != nullptr ? description->text : "";
}

}  // namespace highwater::scenario
