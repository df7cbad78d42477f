#include "tools/cli/fuzz_arguments.hpp"

#include <fmt/format.h>

#include "base/quantity.hpp"
#include "tools/cli/flags.hpp"

namespace highwater::cli {
namespace {

constexpr std::chrono::seconds default_search_time{20};
constexpr std::int64_t most_runs = 1'000'000'000'000;

explore::Shard shard_in(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw UserError("--shard: write K/N, such as 1/4, and not " + in_quotes(text));
  const std::int64_t count = quantity_in("--shard", Unit::count, text.substr(slash + 1), 1'000'000);
  return {quantity_in("--shard", Unit::count, text.substr(0, slash), count), count};
}

std::uint64_t seed_in(const std::string& text) {
  if (const auto seed = plain_number<std::uint64_t>(text)) return *seed;
  throw UserError(
      fmt::format("--seed: {} is not a whole number from 0 to 2^64 - 1", in_quotes(text)));
}

explore::FaultKinds faults_in(const std::vector<std::string>& names,
                              explore::FaultKinds otherwise) {
  explore::FaultKinds kinds;
  for (const std::string& name : names) {
    const auto* row = row_named(explore::fault_kind_names, trimmed(name));
    if (row == nullptr) {
      throw UserError("--faults: unknown kind " + in_quotes(name) +
                      suggestion(name, names_in(explore::fault_kind_names)));
    }
    kinds.set(raw(row->value));
  }
  return kinds.any() ? kinds : otherwise;
}

void narrow(explore::Goal& goal, std::string_view word) {
  constexpr std::string_view violation = "violation";
  const auto* kind = row_named(finding_kind_names, word);
  const auto* fix = row_named(all_fixes().first(raw(Fix::proposed)), word);
  if (kind == nullptr && fix == nullptr && !equal_ignoring_case(word, violation)) {
    std::vector<std::string_view> words = names_in(finding_kind_names);
    for (const FixInfo& each : all_fixes().first(raw(Fix::proposed))) words.push_back(each.name);
    words.push_back(violation);
    throw UserError("--find: unknown kind " + in_quotes(word) + suggestion(word, words));
  }
  if ((kind != nullptr && goal.kind) || (fix != nullptr && goal.bug))
    throw UserError("--find takes one kind and one fix at most");
  if (kind != nullptr) goal.kind = kind->value;
  if (fix != nullptr) goal.bug = fix->value;
  goal.violations_only |= kind == nullptr;
}

}  // namespace

explore::Limits limits_of(const FuzzArguments& arguments) {
  explore::Limits limits{.keep_going = arguments.keep_going, .jobs = jobs_in(arguments.jobs)};
  if (arguments.runs) limits.runs = quantity_in("--runs", Unit::count, *arguments.runs, most_runs);
  if (arguments.time) {
    const Duration year = std::chrono::days{365};
    limits.time = std::chrono::ceil<std::chrono::milliseconds>(
        Duration{quantity_in("--time", Unit::time, *arguments.time, year.count())});
    limits.time_is_firm = true;
  }
  if (!limits.runs && !limits.time) limits.time = default_search_time;

  if (arguments.shard) limits.shard = shard_in(*arguments.shard);
  return limits;
}

explore::Goal goal_of(const std::optional<std::string>& find) {
  explore::Goal goal;
  if (find) {
    for (const std::string_view word : split(*find, ",")) narrow(goal, word);
  }
  return goal;
}

explore::Plan plan_of(const FuzzArguments& arguments) {
  explore::Plan plan{
      .overrides = arguments.overrides,
      .faults = faults_in(arguments.faults, !arguments.scenario
                                                ? explore::default_fault_kinds()
                                                : explore::default_fault_kinds_for_a_scenario()),
      .goal = goal_of(arguments.find)};
  if (const auto seed = std::exchange(plan.overrides.seed, std::nullopt))
    plan.seed = seed_in(*seed);
  plan.goal.any_faults = arguments.any_faults;
  if (arguments.clusters && arguments.scenario)
    throw UserError("--clusters is for drawn clusters, and a scenario has its own");
  plan.draws_two_clusters =
      arguments.clusters && quantity_in("--clusters", Unit::count, *arguments.clusters, 2) == 2;
  return plan;
}

}  // namespace highwater::cli
