// What a run can conclude about its records.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/words.hpp"

namespace highwater {

// From best to worst.
enum class Verdict : std::uint8_t { no_loss, permitted_loss, violation };

enum class FindingKind : std::uint8_t {
  acked_loss,
  committed_loss,
  torn_transaction,
  aborted_read,
  resurrected_key,
  hanging_transaction,
  incomplete_replica,
  divergence,
  two_leaders,
  offset_regression,
  ineligible_isr,
  duplicate,
  reordering,
  metadata_divergence,
  skipped_records,
  ownership,
  stall,
  // Across clusters
  mirror_gap,
  translation_skip,
  mirror_duplicate,
  aborted_copy,
  left_behind,
};

// What let records go without breaking Kafka's promise.
enum class Permit : std::uint8_t {
  acks_0,
  acks_1,
  unclean_election,
  fault_budget,
  controller_storage,
  asynchronous_mirroring,
  undrained_removal,
  read_uncommitted,
};

inline constexpr auto verdict_names = std::to_array<Named<Verdict>>({
    {"no-loss", Verdict::no_loss},
    {"permitted-loss", Verdict::permitted_loss},
    {"violation", Verdict::violation},
});

inline constexpr auto finding_kind_names = std::to_array<Named<FindingKind>>({
    {"acked-loss", FindingKind::acked_loss},
    {"committed-loss", FindingKind::committed_loss},
    {"torn-transaction", FindingKind::torn_transaction},
    {"aborted-read", FindingKind::aborted_read},
    {"resurrected-key", FindingKind::resurrected_key},
    {"hanging-transaction", FindingKind::hanging_transaction},
    {"incomplete-replica", FindingKind::incomplete_replica},
    {"divergence", FindingKind::divergence},
    {"two-leaders", FindingKind::two_leaders},
    {"offset-regression", FindingKind::offset_regression},
    {"ineligible-isr", FindingKind::ineligible_isr},
    {"duplicate", FindingKind::duplicate},
    {"reordering", FindingKind::reordering},
    {"metadata-divergence", FindingKind::metadata_divergence},
    {"skipped-records", FindingKind::skipped_records},
    {"ownership", FindingKind::ownership},
    {"stall", FindingKind::stall},
    {"mirror-gap", FindingKind::mirror_gap},
    {"translation-skip", FindingKind::translation_skip},
    {"mirror-duplicate", FindingKind::mirror_duplicate},
    {"aborted-copy", FindingKind::aborted_copy},
    {"left-behind", FindingKind::left_behind},
});

inline constexpr auto permit_names = std::to_array<Named<Permit>>({
    {"acks=0", Permit::acks_0},
    {"acks=1", Permit::acks_1},
    {"unclean-election", Permit::unclean_election},
    {"fault-budget", Permit::fault_budget},
    {"controller-storage", Permit::controller_storage},
    {"asynchronous-mirroring", Permit::asynchronous_mirroring},
    {"undrained-removal", Permit::undrained_removal},
    {"read_uncommitted", Permit::read_uncommitted},
});

[[nodiscard]] inline std::string_view name_of(Verdict verdict) {
  return name_in(verdict_names, verdict);
}
[[nodiscard]] inline std::string_view name_of(FindingKind kind) {
  return name_in(finding_kind_names, kind);
}
[[nodiscard]] inline std::string_view name_of(Permit permit) {
  return name_in(permit_names, permit);
}

}  // namespace highwater
