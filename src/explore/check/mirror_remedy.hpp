// The changes that an operator could make against the loss of a cluster.
#pragma once

#include <array>
#include <set>
#include <string>

#include "scenario/scenario.hpp"

namespace highwater::check {

enum class MirrorRemedy : std::uint8_t {
  copy_topics,
  larger_batches,
  sync_offsets,
  start_at_earliest,
};

// In the order in which they are to be applied.
inline constexpr std::array mirror_remedies{MirrorRemedy::copy_topics, MirrorRemedy::larger_batches,
                                            MirrorRemedy::sync_offsets,
                                            MirrorRemedy::start_at_earliest};

struct MirrorChange {
  MirrorRemedy remedy{};
  SiteId site{};  // that is lost, and has these topics and groups
  std::set<std::string> topics;
  std::set<std::string> groups;
};

// The result need not be valid. New copies are not placed.
void apply(const MirrorChange& change, scenario::Scenario& scenario);

}  // namespace highwater::check
