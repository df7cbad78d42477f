// What would have prevented a finding. Nothing is named that a rerun has not shown to work.
#pragma once

#include <array>
#include <vector>

#include "base/words.hpp"
#include "explore/stop.hpp"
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
};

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

struct Goal;
struct Symptom;

// Changes that are enough together, and none of which can be left out. It is empty if there are
// none such. With them the scenario loses, skips and repeats nothing, in any of several timings. If
// it is a user's, no drill brings the symptom back either: a replica that is merely out of this
// scenario's way is no remedy.
[[nodiscard]] std::vector<Remedy> find_remedies(const scenario::Scenario& given,
                                                const Symptom& symptom, const Goal& goal,
                                                const ShouldStop& should_stop);

}  // namespace highwater::explore
