#include "scenario/import/remark.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "kafka/protocol/ids.hpp"

namespace highwater::importer {

std::string to_text(const Remark& remark) {
  constexpr std::array kinds{"ignored", "assumed", "warning", "error"};
  std::string place = remark.where.file;
  if (remark.where.line > 0) place += fmt::format(":{}", remark.where.line);
  return fmt::format("{}{}{}: {}", place, place.empty() ? "" : ": ", kinds.at(raw(remark.kind)),
                     remark.text);
}

void Remarks::add_all(Remarks more) {
  std::ranges::move(more.all_, std::back_inserter(all_));
}

void Remarks::add_all(RemarksByCluster more) {
  std::map<std::string, std::set<std::string>> clusters;
  for (const auto& [cluster, remarks] : more) {
    for (const Remark& each : remarks.all_) clusters[to_text(each)].insert(cluster);
  }
  for (auto& [cluster, remarks] : more) {
    for (Remark& each : remarks.all_) {
      const std::set<std::string>& names = clusters.at(to_text(each));
      if (each.where.file.empty() && names.size() < more.size())
        each.text = fmt::format("on {}, {}", fmt::join(names, " and "), each.text);
    }
    add_all(std::move(remarks));
  }
}

bool Remarks::has_errors() const {
  return std::ranges::count(all_, Remark::Kind::error, &Remark::kind) > 0;
}

std::vector<Remark> Remarks::take() {
  // Servers that are alike draw the same remarks.
  std::set<std::string> said;
  std::erase_if(all_, [&](const Remark& each) { return !said.insert(to_text(each)).second; });
  std::ranges::stable_sort(all_, {}, &Remark::kind);
  return std::exchange(all_, {});
}

std::string some_of(std::span<const std::string> names, std::size_t most) {
  if (names.size() <= most) return fmt::to_string(fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.first(most - 1), ", "),
                     names.size() - most + 1);
}

}  // namespace highwater::importer
