#pragma once

#include "audit/crossing/crossing_audit.hpp"
#include "run/event_log.hpp"
#include "run/faults.hpp"
#include "run/outages.hpp"

namespace highwater::cluster {

// A scenario's running clusters, with those who watch them. What each has of its own is by default
// the first one's.
struct Cluster {
  explicit Cluster(const std::shared_ptr<const Blueprint>& blueprint);
  // One cluster makes room for real clients, and the names that they bring. Its course is as if it
  // had had that room all along.
  void widen(const std::shared_ptr<const Blueprint>& blueprint);

  [[nodiscard]] Instant now() const { return nodes.now(); }
  [[nodiscard]] const Layout& layout() const { return nodes.layout(); }
  [[nodiscard]] const observer::Observer& observer(SiteId site = {}) const {
    return sites[raw(site)].observer;
  }
  [[nodiscard]] const audit::Audit& audit(SiteId site = {}) const { return sites[raw(site)].audit; }
  // Of the cluster that has that partition, topic or group.
  [[nodiscard]] const observer::Observer& observer_of(auto id) const {
    return observer(layout().site_of(id));
  }
  [[nodiscard]] const audit::Audit& audit_of(auto id) const { return audit(layout().site_of(id)); }

  [[nodiscard]] bool has(PartitionId id) const {
    return observer_of(id).metadata().find(id) != nullptr;
  }
  // Those that exist, by topic.
  [[nodiscard]] std::vector<PartitionId> partitions() const;
  // As the controller has committed it. Until it has been created, it has no replicas.
  [[nodiscard]] const PartitionState& partition(PartitionId id) const;
  [[nodiscard]] const audit::CommittedLog& committed_log(PartitionId id) const {
    return audit_of(id).partition(id).committed_log();
  }
  // The leader of the group's partition of __consumer_offsets.
  [[nodiscard]] std::optional<BrokerId> coordinator_of(GroupId group) const;

  // These are over all clusters.
  [[nodiscard]] audit::Account account(NodeId client) const;
  [[nodiscard]] audit::RecordCounts counts(NodeId client) const;
  [[nodiscard]] audit::RecordCounts totals() const;

  Nodes nodes;
  Faults faults;
  std::vector<audit::SiteAudit> sites;
  std::optional<audit::CrossingAudit> crossing;  // with more than one
  EventLog event_log;
  std::vector<Outages> outages;  // by site
};

}  // namespace highwater::cluster
