#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenario/import/remark.hpp"

namespace highwater::importer {

// A key and its value, as some file gave them.
struct Setting {
  std::string key;
  std::string value;
  Where where;
  bool is_default = false;   // a tool listed it, though nobody set it
  bool is_override = false;  // kafka-configs.sh showed it as the topic's own, or as dynamic
  bool is_synonym = false;   // it was shown only as a source of another entity's setting
  std::string default_of;    // the variable whose default it has
};

// Of two with one key, the later counts.
using Settings = std::vector<Setting>;

// Null if it is not there.
[[nodiscard]] const Setting* setting_in(const Settings& settings, std::string_view key);
// Those whose keys have the prefix, without it.
[[nodiscard]] Settings settings_under(const Settings& settings, std::string_view prefix);
// "k=v"
[[nodiscard]] Setting setting_of(std::string_view text, const Where& where);
void append(Settings& settings, const Settings& more);

}  // namespace highwater::importer
