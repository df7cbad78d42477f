#include "tools/agreement/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace highwater::agreement {
namespace {

constexpr double tolerance_ms = std::chrono::duration<double, std::milli>{tolerance}.count();

double records_within_tolerance(const scenario::Scenario& scenario) {
  double per_second = 0;
  for (const scenario::Producer& producer : scenario.producers)
    per_second += static_cast<double>(producer.records_per_million_seconds) / 1e6;
  return per_second * tolerance_ms / 1000;
}

std::map<std::string, double> all_times(const Outcome& outcome) {
  std::map<std::string, double> times = outcome.times_ms;
  for (const auto& [partition, history] : outcome.histories) {
    for (std::size_t change = 1; change < history.size(); ++change)
      times[fmt::format("{} time of change {}", partition, change)] = history[change].at_ms;
  }
  return times;
}

std::string state_text(const History& history, History::const_iterator place) {
  if (place == history.end()) return "no further change";
  return fmt::format("{} at {:.1f} s", place->state, place->at_ms / 1000);
}

}  // namespace

Comparison::Comparison(const Recording& recording)
    : real_(&recording.outcome),
      end_ms_(std::chrono::duration<double, std::milli>{recording.scenario.duration}.count()),
      count_slack_(records_within_tolerance(recording.scenario)) {}

Comparison::Misfit Comparison::misfit_of(const Outcome& run) const {
  Misfit misfit;
  // A topic that a client creates may come to exist on one side only.
  std::map<std::string, std::pair<History, History>> histories;
  for (const auto& [partition, history] : real_->histories) histories[partition].first = history;
  for (const auto& [partition, history] : run.histories) histories[partition].second = history;
  for (const auto& [partition, sides] : histories) {
    const auto& [real, simulated] = sides;
    const auto [ours, theirs] =
        std::ranges::mismatch(simulated, real, {}, &Transition::state, &Transition::state);
    misfit.states_shared += theirs - real.begin();
    // Whether a change falls just before the end of the history, or just after, is timing.
    const auto is_at_end = [&](const History& history, History::const_iterator place) {
      return place == history.end() || place->at_ms >= end_ms_ - tolerance_ms;
    };
    const bool one_ended = ours == simulated.end() || theirs == real.end();
    if (one_ended && is_at_end(simulated, ours) && is_at_end(real, theirs)) continue;
    misfit.differences.push_back(
        {partition + " history", state_text(real, theirs), state_text(simulated, ours)});
  }
  for (const auto& [subject, fate] : real_->fates) {
    const std::string own = run.fates.contains(subject) ? run.fates.at(subject) : "no such thing";
    if (own != fate) misfit.differences.push_back({subject, fate, own});
  }
  return misfit;
}

void Comparison::add(const Outcome& run) {
  Misfit misfit = misfit_of(run);
  if (misfit.differences.empty()) {
    for (const auto& [subject, kinds] : run.errors) ++errors_[subject][kinds];
    widen(times_ms_, all_times(run));
    widen(counts_, run.counts);
  }
  const auto distance = [](const Misfit& each) {
    return std::pair{each.differences.size(), -static_cast<std::int64_t>(each.states_shared)};
  };
  if (!closest_ || distance(misfit) < distance(*closest_)) closest_ = std::move(misfit);
}

void Comparison::widen(Spreads& spreads, const std::map<std::string, double>& values) {
  for (const auto& [subject, value] : values) {
    Spread& spread = spreads.try_emplace(subject, Spread{value, value}).first->second;
    spread = {std::min(spread.least, value), std::max(spread.most, value)};
  }
}

// A value without a spread belongs to an error or a change that is judged by itself.
void Comparison::check(const std::map<std::string, double>& real, const Spreads& spreads,
                       double slack, std::vector<Difference>& differences) {
  for (const auto& [subject, value] : real) {
    const auto found = spreads.find(subject);
    if (found == spreads.end()) continue;
    const auto [least, most] = found->second;
    if (least - slack <= value && value <= most + slack) continue;
    differences.push_back(
        {subject, fmt::format("{:.0f}", value), fmt::format("{:.0f} to {:.0f}", least, most)});
  }
}

std::vector<Difference> Comparison::differences() const {
  std::vector<Difference> differences = closest_.value().differences;
  if (!differences.empty()) return differences;
  for (const auto& [subject, kinds] : real_->errors) {
    const auto seen = errors_.find(subject);
    if (seen == errors_.end()) {
      differences.push_back({subject, kinds, "no such step"});
    } else if (!seen->second.contains(kinds)) {
      const auto commonest = std::ranges::max_element(
          seen->second, {}, [](const auto& runs_with) { return runs_with.second; });
      differences.push_back({subject, kinds, commonest->first});
    }
  }
  check(all_times(*real_), times_ms_, tolerance_ms, differences);
  check(real_->counts, counts_, count_slack_, differences);
  return differences;
}

}  // namespace highwater::agreement
