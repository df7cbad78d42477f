#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "explore/fuzz/discovery.hpp"
#include "explore/fuzz/fault_kind.hpp"
#include "explore/fuzz/partition_class.hpp"
#include "explore/fuzz/situations.hpp"
#include "scenario/load/read.hpp"

namespace highwater::explore {

// Everything that decides what a campaign's runs are.
struct Plan {
  // The user's. None: each run draws its own cluster.
  std::optional<scenario::Scenario> scenario;
  // What faults are then added to: each class's representative, and the whole scenario at a light
  // load if it has a timeline.
  std::vector<PartitionClass> classes;
  std::optional<scenario::Scenario> whole;
  scenario::Overrides overrides;  // for drawn clusters
  std::uint64_t seed = 1;
  FaultKinds faults = default_fault_kinds();
  Goal goal;
  bool forks = true;  // if not, every run is played from time 0
  bool draws_two_clusters = false;

  // Those two, numbered in that order.
  [[nodiscard]] std::size_t subject_count() const { return classes.size() + (whole ? 1 : 0); }
  [[nodiscard]] const scenario::Scenario& subject(std::size_t index) const {
    return index < classes.size() ? classes[index].representative : *whole;
  }
};

// What some runs covered. A fork counts only what it played itself.
struct Tally {
  std::int64_t runs = 0;
  std::int64_t forked = 0;
  std::int64_t zone_losses = 0;
  std::int64_t within_budget = 0;
  std::int64_t violations = 0;
  std::int64_t unexplained = 0;  // had a violation that the goal asks for, and that has no name
  std::int64_t excused = 0;      // lost records, to faults that the goal does not allow
  std::int64_t left_behind = 0;  // records, as asynchronous mirroring permits
  std::int64_t unworkable = 0;   // on a cluster that does not settle even without faults
  std::int64_t cut_short = 0;    // before they had settled
  std::int64_t repeated = 0;     // played again from their scenario, with the same digest
  std::int64_t repeated_forks = 0;
  std::int64_t events = 0;
  std::int64_t simulated_ms = 0;
  std::int64_t acked = 0;
  std::array<std::int64_t, fault_kind_names.size()> faults{};
  std::array<std::int64_t, situation_names.size()> situations{};  // runs that reached each
  std::array<std::int64_t, raw(Fix::proposed)> known_bugs{};      // runs that showed each

  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;
};

inline constexpr auto tally_fields = std::to_array<Named<std::int64_t Tally::*>>({
    {"runs", &Tally::runs},
    {"events", &Tally::events},
    {"simulated_ms", &Tally::simulated_ms},
    {"forked", &Tally::forked},
    {"zone_losses", &Tally::zone_losses},
    {"within_budget", &Tally::within_budget},
    {"violations", &Tally::violations},
    {"unexplained", &Tally::unexplained},
    {"excused", &Tally::excused},
    {"left_behind", &Tally::left_behind},
    {"unworkable", &Tally::unworkable},
    {"cut_short", &Tally::cut_short},
    {"repeated", &Tally::repeated},
    {"repeated_forks", &Tally::repeated_forks},
    {"acked", &Tally::acked},
});

inline Tally& Tally::operator+=(const Tally& other) {
  for (const auto& [name, field] : tally_fields) this->*field += other.*field;
  std::ranges::transform(faults, other.faults, faults.begin(), std::plus{});
  std::ranges::transform(situations, other.situations, situations.begin(), std::plus{});
  std::ranges::transform(known_bugs, other.known_bugs, known_bugs.begin(), std::plus{});
  return *this;
}

}  // namespace highwater::explore
