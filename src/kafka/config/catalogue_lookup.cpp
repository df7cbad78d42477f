#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/words.hpp"
#include "kafka/config/catalogue.hpp"

namespace highwater {
namespace {

constexpr auto scope_names = std::to_array<Named<Scope>>({
    {"broker", Scope::server},
    {"topic", Scope::topic},
    {"producer", Scope::producer},
    {"consumer", Scope::consumer},
    {"admin client", Scope::admin},
});

}  // namespace

std::string_view name_of(Scope scope) {
  return name_in(scope_names, scope);
}

const ConfigKey* modelled_key(Scope scope, std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, std::vector<const ConfigKey*>> index;
    for (const ConfigKey& key : modelled_keys()) index[key.name].push_back(&key);
    return index;
  }();
  const auto named = by_name.find(name);
  if (named == by_name.end()) return nullptr;
  const auto key = std::ranges::find_if(
      named->second, [&](const ConfigKey* each) { return each->applies_to(scope); });
  return key != named->second.end() ? *key : nullptr;
}

bool is_dynamic(std::string_view server_key) {
  const ConfigKey* const key = modelled_key(Scope::server, server_key);
  return key == nullptr || key->use != KeyUse::fixed;
}

}  // namespace highwater
