#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kafka/protocol/metadata.hpp"
#include "run/name_table.hpp"
#include "scenario/scenario.hpp"

namespace highwater::cluster {

enum class NodeKind : std::uint8_t {
  server,
  producer,
  consumer,
  admin,  // sends the timeline's admin steps
  probe,  // writes to every partition while the run settles
};

struct NodeInfo {
  std::string name;
  NodeKind kind = NodeKind::server;
  std::optional<BrokerId> broker;
  std::optional<BrokerId> controller;  // in combined and ZooKeeper modes a broker can be one
  std::optional<BrokerId> zookeeper;
  std::optional<RackId> rack;
  // In the scenario's list of its kind; for an added broker, in the timeline.
  std::size_t index = 0;
  bool added = false;  // it is not there until its step
  std::optional<GroupId> group;

  // Whether a timeline can name it.
  [[nodiscard]] bool has_name() const { return kind == NodeKind::server || is_client(); }
  [[nodiscard]] bool is_client() const {
    return kind == NodeKind::producer || kind == NodeKind::consumer;
  }
};

// A scenario's machines and partitions, numbered, and the metadata that it starts with.
class Layout : public NameTable {
 public:
  explicit Layout(const scenario::Scenario& scenario)
      : Layout(scenario, scenario::Inventory{scenario}) {}

  // Brokers, dedicated controllers or ZooKeeper servers, producers, consumers, the admin client,
  // the probe, and then the brokers that the timeline adds.
  [[nodiscard]] const std::vector<NodeInfo>& nodes() const { return nodes_; }
  [[nodiscard]] const NodeInfo& node(NodeId id) const { return nodes_[raw(id)]; }
  [[nodiscard]] NodeId admin() const { return admin_; }
  [[nodiscard]] NodeId probe() const { return next(admin_); }
  [[nodiscard]] const boost::container::flat_map<BrokerId, NodeId>& brokers() const {
    return brokers_;
  }
  // The KRaft quorum, or the ZooKeeper ensemble in ascending order.
  [[nodiscard]] const std::vector<NodeId>& voters() const { return voters_; }
  [[nodiscard]] NodeId first_active_controller() const { return first_active_controller_; }
  [[nodiscard]] std::optional<RackId> rack_named(const std::string& name) const;

  // The nodes for which `wanted(info)` holds, in order.
  template <class Predicate>
  [[nodiscard]] std::vector<NodeId> nodes_where(Predicate wanted) const {
    std::vector<NodeId> found;
    for (std::uint32_t id = 0; id < nodes_.size(); ++id) {
      if (wanted(nodes_[id])) found.push_back(NodeId{id});
    }
    return found;
  }
  [[nodiscard]] std::vector<NodeId> nodes_of(NodeKind kind) const {
    return nodes_where([kind](const NodeInfo& node) { return node.kind == kind; });
  }

  [[nodiscard]] const std::shared_ptr<const MetadataImage>& metadata() const { return metadata_; }
  [[nodiscard]] std::string name_of(PartitionId partition) const {
    return to_text(partition_name(partition));
  }
  [[nodiscard]] const std::string& name_of(GroupId group) const { return names()->of(group); }
  [[nodiscard]] const std::string& name_of(NodeId id) const { return node(id).name; }
  [[nodiscard]] const std::string& name_of(RackId rack) const;

 private:
  Layout(const scenario::Scenario& scenario, const scenario::Inventory& inventory);

  NodeId add_node(NodeInfo node, const std::optional<std::string>& rack);
  void add_servers(const scenario::Cluster& cluster);
  [[nodiscard]] MetadataImage first_metadata(const scenario::Scenario& scenario,
                                             const scenario::Inventory& inventory) const;

  std::vector<NodeInfo> nodes_;
  boost::container::flat_map<BrokerId, NodeId> brokers_;
  std::vector<NodeId> voters_;
  NodeId first_active_controller_{};
  std::map<std::string, RackId> racks_;
  NodeId admin_{};
  std::shared_ptr<const MetadataImage> metadata_;
};

// Each topic gets the assignment that the scenario's seed would give it, __consumer_offsets too.
[[nodiscard]] scenario::Scenario with_placement(scenario::Scenario scenario);

// The scenario's entry for a server.
[[nodiscard]] const scenario::Server& server_of(const scenario::Scenario& scenario,
                                                const NodeInfo& node);

}  // namespace highwater::cluster
