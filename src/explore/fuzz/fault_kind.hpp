#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>

#include "base/words.hpp"
#include "scenario/scenario.hpp"

namespace highwater::explore {

// What the fuzzer can add to a timeline: the actions, with an unclean `elect` as a kind of its own.
enum class FaultKind : std::uint8_t {
  stop,
  crash,
  power_off,
  wipe,
  pause,
  lag,
  cut,
  isolate,
  delay,
  throttle,
  reset,
  slow_disk,
  fail_disk,
  elect,
  unclean,
  create_topic,
  add_partitions,
  reassign,
  alter_config,
  add_broker,
  rolling_restart,
  start,
  resume,
  heal,
  produce,
  list_offsets,
  fail_over,
};

inline constexpr auto fault_kind_names = std::to_array<Named<FaultKind>>({
    {"stop", FaultKind::stop},
    {"crash", FaultKind::crash},
    {"power_off", FaultKind::power_off},
    {"wipe", FaultKind::wipe},
    {"pause", FaultKind::pause},
    {"lag", FaultKind::lag},
    {"cut", FaultKind::cut},
    {"isolate", FaultKind::isolate},
    {"delay", FaultKind::delay},
    {"throttle", FaultKind::throttle},
    {"reset", FaultKind::reset},
    {"slow_disk", FaultKind::slow_disk},
    {"fail_disk", FaultKind::fail_disk},
    {"elect", FaultKind::elect},
    {"unclean", FaultKind::unclean},
    {"create_topic", FaultKind::create_topic},
    {"add_partitions", FaultKind::add_partitions},
    {"reassign", FaultKind::reassign},
    {"alter_config", FaultKind::alter_config},
    {"add_broker", FaultKind::add_broker},
    {"rolling_restart", FaultKind::rolling_restart},
    {"start", FaultKind::start},
    {"resume", FaultKind::resume},
    {"heal", FaultKind::heal},
    {"produce", FaultKind::produce},
    {"list_offsets", FaultKind::list_offsets},
    {"fail_over", FaultKind::fail_over},
});

using FaultKinds = std::bitset<fault_kind_names.size()>;

// All but the unclean election.
[[nodiscard]] inline FaultKinds default_fault_kinds() {
  return FaultKinds{}.set().reset(raw(FaultKind::unclean));
}

// A user's own scenario asks about its own replicas and settings, so those are left as they are.
[[nodiscard]] inline FaultKinds default_fault_kinds_for_a_scenario() {
  return default_fault_kinds().reset(raw(FaultKind::reassign)).reset(raw(FaultKind::alter_config));
}

[[nodiscard]] std::vector<std::string_view> names_left_out(FaultKinds kinds);

enum class FaultClass : std::uint8_t {
  lasting,  // until it is healed
  momentary,
  operation,  // an operator's change
  harmless,   // moves the cluster on, or makes it show its state
};

[[nodiscard]] FaultClass class_of(FaultKind kind);

[[nodiscard]] inline bool is_operation(FaultKind kind) {
  return class_of(kind) == FaultClass::operation;
}

[[nodiscard]] inline bool is_harmful(FaultKind kind) {
  return class_of(kind) != FaultClass::harmless;
}

// None for `describe` and `expect`.
[[nodiscard]] std::optional<FaultKind> kind_of(const scenario::Action& action);

// The harmful steps of its timeline.
[[nodiscard]] std::int64_t count_faults(const scenario::Scenario& scenario);

}  // namespace highwater::explore
