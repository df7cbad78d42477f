// What the audit is told of how clusters are joined.
#pragma once

#include <vector>

#include "audit/audit.hpp"

namespace highwater::audit {

// Those who watch one cluster.
struct SiteAudit {
  explicit SiteAudit(const AuditSetup& setup) : observer(setup.cluster), audit(setup, observer) {}

  observer::Observer observer;
  Audit audit;
};

struct CrossingSetup {
  // Of an application's topic that a mirror copies, or would if it came to exist.
  struct Route {
    NodeId mirror{};
    PartitionId source{};
    PartitionId remote{};
  };
  struct Client {
    bool is_producer = false;
    // A consumer reads as one with all that have its group.id, on whichever cluster.
    NodeId reads_as{};
    bool commits_first = false;
    std::vector<std::vector<PartitionId>> partitions;  // that it uses, by site
  };

  std::vector<SiteId> sites;  // by partition
  std::vector<NodeId> mirrors;
  std::vector<NodeId> owing_all;  // those that have long been running, and begin at the earliest
  std::vector<NodeId> reading_committed;
  boost::container::flat_map<NodeId, PartitionId>
      exactly_once;  // with where each has its positions
  std::vector<Route> routes;
  boost::container::flat_map<NodeId, Client> clients;
};

}  // namespace highwater::audit
