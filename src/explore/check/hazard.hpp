// What `check` puts a cluster through, and what can come of it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/words.hpp"
#include "scenario/scenario.hpp"

namespace highwater::check {

enum class Hazard : std::uint8_t {
  broker_restart,
  broker_crash,
  broker_power_loss,
  disk_loss,
  broker_isolated,
  rack_outage,
  rack_isolated,
  rolling_restart,
  failure_during_restart,
  lag_then_power_loss,
  // Risks: what it takes to show a setting that none of the hazards can. Only a loss to that
  // setting counts.
  unclean_election,
  consumer_crash,
};

struct HazardInfo {
  std::string_view name;
  Hazard value;
  std::string_view meaning;
};

inline constexpr auto all_hazards = std::to_array<HazardInfo>({
    {"broker-restart", Hazard::broker_restart, "One server is stopped cleanly, and started again"},
    {"broker-crash", Hazard::broker_crash, "One server's process is killed"},
    {"broker-power-loss", Hazard::broker_power_loss, "One server loses power, and its page cache"},
    {"disk-loss", Hazard::disk_loss, "One server comes back with an empty disk"},
    {"broker-isolated", Hazard::broker_isolated,
     "One server is cut off, with or without its clients"},
    {"rack-outage", Hazard::rack_outage, "One rack loses power"},
    {"rack-isolated", Hazard::rack_isolated, "One rack is cut off, with or without its clients"},
    {"rolling-restart", Hazard::rolling_restart,
     "Each server is restarted once the last is back in sync"},
    {"failure-during-restart", Hazard::failure_during_restart,
     "One broker loses power while another is being restarted"},
    {"lag-then-power-loss", Hazard::lag_then_power_loss,
     "The followers fall behind, and then the leader loses power"},
    {"unclean-election", Hazard::unclean_election,
     "A replica that has been away comes back before those in sync"},
    {"consumer-crash", Hazard::consumer_crash, "A consumer is killed while it processes records"},
});

[[nodiscard]] inline std::string_view name_of(Hazard hazard) {
  return name_in(all_hazards, hazard);
}
[[nodiscard]] inline bool is_risk(Hazard hazard) {
  return hazard >= Hazard::unclean_election;
}
// No setting keeps three replicas both safe and writable through these.
[[nodiscard]] inline bool takes_two_faults(Hazard hazard) {
  return hazard >= Hazard::failure_during_restart;
}

// From best to worst.
enum class Outcome : std::uint8_t { ok, unavailable, loss };

inline constexpr auto outcome_names = std::to_array<Named<Outcome>>(
    {{"ok", Outcome::ok}, {"unavailable", Outcome::unavailable}, {"loss", Outcome::loss}});

[[nodiscard]] inline std::string_view name_of(Outcome outcome) {
  return name_in(outcome_names, outcome);
}

// The worst that one hazard was seen to do to something.
struct Harm {
  Outcome outcome = Outcome::ok;
  Duration stall{};
  // It replays that outcome, with the partition that stood for its class as the first. None if ok.
  std::shared_ptr<const scenario::Scenario> witness;
  std::string topic;  // through which a group is harmed

  // Of two that are as bad, the first stays.
  void take_worse(const Harm& other) {
    const Duration longest = std::max(stall, other.stall);
    if (other.outcome > outcome) *this = other;
    stall = longest;
  }
};

template <class Value>
struct ByHazard {
  std::array<Value, all_hazards.size()> values{};

  Value& operator[](Hazard hazard) { return values.at(raw(hazard)); }
  const Value& operator[](Hazard hazard) const { return values.at(raw(hazard)); }
};

// Which outcomes fail a check.
struct Gate {
  struct Waiver {
    Hazard hazard{};
    std::string glob = "*";
  };
  std::vector<Waiver> accepted;
  std::vector<Hazard> available;

  [[nodiscard]] bool accepts(Hazard hazard, std::string_view name) const;
  [[nodiscard]] bool fails(Hazard hazard, std::string_view name, const Harm& harm) const;
};

}  // namespace highwater::check
