// The changes that an operator could make against a loss or an outage.
#pragma once

#include <array>
#include <set>
#include <span>
#include <string>

#include "base/words.hpp"
#include "scenario/scenario.hpp"

namespace highwater::explore {

// The least costly first.
enum class Remedy : std::uint8_t {
  acks_all,
  clean_elections,
  idempotence,
  commit_after_processing,
  read_from_earliest,
  min_isr,
  three_replicas,
  replicas_in_own_racks,
  three_voters,
  eligible_leader_replicas,
  flush_every_write,
  // Only `check` tries these.
  min_isr_below_replicas,
  replicas_in_more_racks,
  voters_in_more_racks,
  latest_release,
};

// Those that the fuzzer tries.
inline constexpr auto remedy_names = std::to_array<Named<Remedy>>({
    {"acks=all", Remedy::acks_all},
    {"unclean.leader.election.enable=false", Remedy::clean_elections},
    {"enable.idempotence=true", Remedy::idempotence},
    {"committing after processing", Remedy::commit_after_processing},
    {"auto.offset.reset=earliest", Remedy::read_from_earliest},
    {"min.insync.replicas=2", Remedy::min_isr},
    {"replication factor 3", Remedy::three_replicas},
    {"each replica in a rack of its own", Remedy::replicas_in_own_racks},
    {"a quorum of three", Remedy::three_voters},
    {"eligible leader replicas (KIP-966, under KRaft)", Remedy::eligible_leader_replicas},
    {"flush.messages=1", Remedy::flush_every_write},
});

// To those topics and their clients, or to their clusters. Every topic must have its assignment.
void apply(Remedy remedy, const std::set<std::string>& topics, scenario::Scenario& scenario);
// To every topic, on every cluster.
[[nodiscard]] scenario::Scenario with_remedies(scenario::Scenario scenario,
                                               std::span<const Remedy> remedies);

// The lowest that the topic, or else any server, has.
[[nodiscard]] std::int64_t min_isr_of(const scenario::Scenario& scenario,
                                      const scenario::Topic& topic);

}  // namespace highwater::explore
