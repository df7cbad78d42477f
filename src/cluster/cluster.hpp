#pragma once

#include "cluster/chronicle.hpp"
#include "cluster/faults.hpp"

namespace highwater::cluster {

// A running cluster, with those who watch it.
struct Cluster {
  explicit Cluster(const std::shared_ptr<const Blueprint>& blueprint)
      : nodes(blueprint),
        faults(blueprint->layout->nodes().size()),
        audit(blueprint->charter),
        chronicle(*blueprint->layout) {}

  [[nodiscard]] Instant now() const { return nodes.now(); }
  [[nodiscard]] const Layout& layout() const { return nodes.layout(); }
  // As the controller has committed it.
  [[nodiscard]] const PartitionState& partition(PartitionId id) const {
    return *audit.metadata().find(id);
  }

  Nodes nodes;
  Faults faults;
  audit::Audit audit;
  Chronicle chronicle;
};

}  // namespace highwater::cluster
