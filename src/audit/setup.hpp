// What the audit is told of a cluster before it starts.
#pragma once

#include "observer/observer.hpp"

namespace highwater::audit {

using observer::StoredFiles;

struct AuditSetup {
  struct Member {
    GroupId group{};
    bool commits_first = false;  // before it processes, so it may skip records
  };
  struct Processor {
    GroupId group{};
    bool is_transactional = false;
  };

  observer::ObserverSetup cluster;
  bool controller_writes_isrs = true;  // if not, leaders write them to ZooKeeper themselves
  boost::container::flat_map<NodeId, Acks> producers;
  boost::container::flat_map<NodeId, Member> members;
  std::size_t node_count = 0;
  boost::container::flat_map<NodeId, Acks> mirrors;
  boost::container::flat_map<TopicId, std::int64_t>
      backlogs;                                      // the records in each partition at time 0
  boost::container::flat_set<NodeId> transactional;  // producers
  boost::container::flat_set<NodeId> reading_committed;
  boost::container::flat_map<NodeId, Processor> processors;  // which are producers and members too
  boost::container::flat_set<NodeId> real;    // clients, of which only the requests are known
  boost::container::flat_set<NodeId> shared;  // those of them that stand for several groups
};

}  // namespace highwater::audit
