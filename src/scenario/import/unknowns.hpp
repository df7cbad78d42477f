// Values that a template, a shell or a config provider has yet to fill in.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/import/setting.hpp"

namespace highwater::importer {

struct Variable {
  std::string value;
  bool is_default = false;  // something that was not given may set another
};
using Variables = std::map<std::string, Variable, std::less<>>;

// What stands between a variable and its default: "${RF:-3}" in a shell, "${ACKS:all}" in Spring.
// To Kafka, "${env:RF}" has no default.
enum class Defaults : std::uint8_t { none, shell, spring };

[[nodiscard]] bool has_placeholder(std::string_view value);
// Whether the verdict turns on that Kafka key.
[[nodiscard]] bool is_deciding(std::string_view key);
// "... is a placeholder, and decides the verdict: give it with --set RF=VALUE"
[[nodiscard]] std::string demand_for(const Setting& unknown);
// Says so if the value is only a variable's default.
void note_default(const Setting& setting, Remarks& remarks);

// What --set says. An entry that fills a placeholder in does nothing else.
class Unknowns {
 public:
  Unknowns() = default;
  explicit Unknowns(std::span<const std::string> entries);

  [[nodiscard]] std::optional<std::string> supplied(std::string_view name);
  // Each variable that --set or the file gives a value has it.
  [[nodiscard]] Setting expanded(Setting setting, const Variables& variables, Defaults defaults);
  // By its variables, or else by its key.
  void fill_in(Setting& setting);
  [[nodiscard]] std::vector<std::string> unused() const;

 private:
  struct Entry {
    std::string text;
    bool is_used = false;
  };
  std::vector<Entry> entries_;
};

}  // namespace highwater::importer
