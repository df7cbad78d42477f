// A mirror, with its defaults filled in and the names of all that it uses.
#pragma once

#include <string>
#include <vector>

#include "kafka/config/mirror_settings.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

struct Flow {
  struct Own {
    std::string topic;
    std::int32_t replication_factor = 1;
  };
  struct Copy {
    std::string source;
    std::string remote;
  };

  // Its clusters must exist.
  Flow(const Scenario& scenario, std::size_t index);

  // What it would call that topic on its target. None if it does not copy it.
  [[nodiscard]] std::optional<std::string> remote_of(const std::string& topic) const;
  [[nodiscard]] std::vector<Own> own_topics() const;
  // Of each task that it may have. None unless it is in exactly-once mode.
  [[nodiscard]] std::vector<std::string> transactional_ids() const;

  std::size_t mirror;  // its place in the scenario
  std::string from;
  std::string to;
  SiteId source;
  SiteId target;
  SiteId beside;
  Release kafka;
  MirrorSettings settings;
  bool is_established;
  std::int32_t remote_replication_factor;

  Own offsets;
  Own offset_syncs;
  Own checkpoints;
  std::vector<Own> heartbeats;
  std::string worker_group;
  std::vector<Copy> copies;  // of the topics that a run may come to have. The Inventory adds them
};

// Of each mirror that is between two of the scenario's clusters.
[[nodiscard]] std::vector<Flow> flows_of(const Scenario& scenario);

}  // namespace highwater::scenario
