// What the audit is told of a cluster before it starts.
#pragma once

#include <memory>
#include <vector>

#include "kafka/protocol/metadata.hpp"
#include "kafka/protocol/names.hpp"

namespace highwater::audit {

struct AuditSetup {
  // What one server's own file says about topics.
  struct ServerFile {
    std::optional<BrokerId> broker;
    TopicSettings topic_defaults;
  };
  struct Member {
    GroupId group{};
    bool commits_first = false;  // before it processes, so it may skip records
  };

  Mode mode = Mode::kraft;
  std::shared_ptr<const MetadataImage> metadata;
  boost::container::flat_map<BrokerId, NodeId> brokers;  // those that join later too
  std::vector<NodeId> voters;
  boost::container::flat_map<NodeId, Acks> producers;
  boost::container::flat_map<NodeId, Member> members;
  std::vector<ServerFile> files;
  std::shared_ptr<const Names> names;
  std::size_t node_count = 0;
};

}  // namespace highwater::audit
