#include "present/report/releases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kafka/config/release.hpp"
#include "kafka/protocol/ids.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {
namespace {

std::string modes_text(const Release& release) {
  const Mode usual = default_mode(release);
  const Mode other = usual == Mode::kraft ? Mode::zookeeper : Mode::kraft;
  const std::string name{name_in(mode_names, usual)};
  return has_mode(release, other) ? fmt::format("{}, or {}", name, name_in(mode_names, other))
                                  : name;
}

std::string releases_table() {
  Rows rows{{"--kafka", "Last patch", "--mode", "New fixes"}};
  std::vector<Fix> told;
  for (const Release& last : all_releases()) {
    std::vector<std::string_view> fixes;
    for (const FixInfo& fix : shipped_fixes()) {
      if (!last.reaches(fix.since) || contains(told, fix.value)) continue;
      told.push_back(fix.value);
      fixes.push_back(fix.name);
    }
    rows.push_back({name_of(last.line()), name_of(last), modes_text(last),
                    fmt::format("{}", fmt::join(fixes, ", "))});
  }
  return table_text(rows, rows.front().size());
}

std::string fixes_table() {
  Rows rows{{"Fix", "Since", "What it brought"}};
  for (const FixInfo& fix : shipped_fixes()) {
    std::string meaning{fix.meaning};
    if (fix.only_in) meaning += fmt::format(" ({})", title_of(*fix.only_in));
    if (fix.builds_on) meaning += fmt::format(" (needs {})", name_of(*fix.builds_on));
    rows.push_back({std::string{fix.name}, std::string{fix.since.text}, meaning});
  }
  return table_text(rows, rows.front().size());
}

std::string proposed_table() {
  Rows rows{{"Fix", "Only in", "What it would bring"}};
  for (const FixInfo& fix : proposed_fixes()) {
    rows.push_back({std::string{fix.name},
                    std::string{fix.only_in ? name_in(mode_names, *fix.only_in) : ""},
                    std::string{fix.meaning}});
  }
  return table_text(rows, rows.front().size());
}

}  // namespace

std::string releases_text() {
  return "Releases. An earlier patch can be named too, such as 2.8.0.\n" + releases_table() +
         "\nFixes, for --without and --with.\n" + fixes_table() +
         "\nProposed fixes, for bugs that Kafka still has. --with proposed switches all of them "
         "on.\n" +
         proposed_table();
}

}  // namespace highwater::report
