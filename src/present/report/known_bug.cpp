#include "present/report/known_bug.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"

namespace highwater::report {

std::string bug_title(Fix fix) {
  const FixInfo& info = info_of(fix);
  if (!info.is_proposed()) return fmt::format("{}, fixed in {}", info.name, info.since.text);
  Release last;
  for (const Release& each : all_releases()) {
    if (has_mode(each, info.only_in.value_or(Mode::kraft))) last = each;
  }
  return fmt::format("{}, still in {}{}", info.name, name_of(last.line()),
                     info.only_in == Mode::zookeeper ? " with ZooKeeper" : "");
}

std::string tell_known_bug(const std::optional<cluster::KnownBug>& bug) {
  if (!bug) return "This is unexplained: no fix that Highwater knows was shown to make it go away.";
  return fmt::format(
      "This is {}. {} it happened in {} of {} timings, and with that fix in none.",
      bug_title(bug->fix),
      bug->is_enough ? "Without its fix" : "It takes other fixes too. With only those",
      bug->failures, bug->timings);
}

std::string known_bugs_text(const cluster::Result& result) {
  if (result.known_bugs.empty()) return "";
  struct Cause {
    std::optional<cluster::KnownBug> bug;
    std::vector<std::string> kinds;
  };
  std::vector<Cause> causes;
  const auto fix_of = [](const auto& bug) { return bug ? std::optional{bug->fix} : std::nullopt; };
  for (const std::size_t index : by_gravity(result.findings)) {
    if (result.findings[index].permitted_by) continue;
    const std::optional<cluster::KnownBug>& bug = result.known_bugs[index];
    const auto known =
        std::ranges::find(causes, fix_of(bug), [&](const Cause& each) { return fix_of(each.bug); });
    Cause& cause = known != causes.end() ? *known : causes.emplace_back(Cause{bug});
    const std::string kind{name_of(result.findings[index].kind)};
    if (!contains(cause.kinds, kind)) cause.kinds.push_back(kind);
  }
  std::string text;
  for (const auto& [bug, kinds] : causes) {
    const std::string subject = causes.size() > 1 ? enumerated(kinds) + ": " : "";
    text += "  " + wrapped(subject + tell_known_bug(bug), 2) + "\n";
  }
  return text;
}

}  // namespace highwater::report
