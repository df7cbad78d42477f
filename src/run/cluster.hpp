#pragma once

#include "run/event_log.hpp"
#include "run/faults.hpp"
#include "run/outages.hpp"

namespace highwater::cluster {

// A running cluster, with those who watch it.
struct Cluster {
  explicit Cluster(const std::shared_ptr<const Blueprint>& blueprint)
      : nodes(blueprint),
        faults(blueprint->layout->nodes().size()),
        observer(blueprint->audit_setup.cluster),
        audit(blueprint->audit_setup, observer),
        event_log(*blueprint->layout),
        outages(blueprint->layout->partition_count()) {}

  [[nodiscard]] Instant now() const { return nodes.now(); }
  [[nodiscard]] const Layout& layout() const { return nodes.layout(); }
  [[nodiscard]] bool has(PartitionId id) const { return observer.metadata().find(id) != nullptr; }
  // Those that exist, by topic.
  [[nodiscard]] std::vector<PartitionId> partitions() const {
    std::vector<PartitionId> ids = layout().partitions();
    std::erase_if(ids, [this](PartitionId id) { return !has(id); });
    return ids;
  }
  // As the controller has committed it. Until it has been created, it has no replicas.
  [[nodiscard]] const PartitionState& partition(PartitionId id) const {
    static const PartitionState uncreated;
    return has(id) ? *observer.metadata().find(id) : uncreated;
  }
  // The leader of the group's partition of __consumer_offsets.
  [[nodiscard]] std::optional<BrokerId> coordinator_of(GroupId group) const {
    const auto id = broker::offsets_partition_of(group, *layout().names(), observer.metadata());
    return id ? partition(*id).leader : std::nullopt;
  }

  Nodes nodes;
  Faults faults;
  observer::Observer observer;
  audit::Audit audit;
  EventLog event_log;
  Outages outages;
};

}  // namespace highwater::cluster
