#include "scenario/import/setting.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace highwater::importer {

const Setting* setting_in(const Settings& settings, std::string_view key) {
  const auto found = std::find_if(settings.rbegin(), settings.rend(),
                                  [key](const Setting& each) { return each.key == key; });
  return found == settings.rend() ? nullptr : &*found;
}

Settings settings_under(const Settings& settings, std::string_view prefix) {
  Settings found;
  for (const Setting& each : settings) {
    if (each.key.starts_with(prefix)) found.emplace_back(each).key.erase(0, prefix.size());
  }
  return found;
}

Setting setting_of(std::string_view text, const Where& where) {
  const std::size_t equals = std::min(text.find('='), text.size());
  return {std::string{trimmed(text.substr(0, equals))},
          std::string{trimmed(text.substr(std::min(equals + 1, text.size())))}, where};
}

void append(Settings& settings, const Settings& more) {
  settings.insert(settings.end(), more.begin(), more.end());
}

}  // namespace highwater::importer
