#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kafka/protocol/metadata.hpp"
#include "scenario/name_table.hpp"
#include "scenario/scenario.hpp"

namespace highwater::cluster {

enum class NodeKind : std::uint8_t {
  server,
  producer,
  consumer,
  mirror,
  admin,  // sends the timeline's admin steps
  probe,  // writes to every partition while the run settles
  real,   // stands for a real application
};

struct NodeInfo {
  std::string name;
  NodeKind kind = NodeKind::server;
  std::optional<BrokerId> broker;
  std::optional<BrokerId> controller;  // in combined and ZooKeeper modes a broker can be one
  std::optional<BrokerId> zookeeper;
  std::optional<RackId> rack;
  // In the scenario's list of its kind; for an added server, in the timeline.
  std::size_t index = 0;
  bool added = false;  // it is not there until its step
  std::optional<GroupId> group;
  SiteId site{};              // where it begins, as are its rack and its group
  bool is_processor = false;  // a consumer that produces too

  // Whether a timeline can name it.
  [[nodiscard]] bool has_name() const { return kind != NodeKind::admin && kind != NodeKind::probe; }
  [[nodiscard]] bool is_client() const {
    return kind == NodeKind::producer || kind == NodeKind::consumer;
  }
};

[[nodiscard]] inline bool runs_kafka(const NodeInfo& node) {
  return node.broker || node.controller;
}

// A scenario's machines and partitions, numbered, and the metadata that it starts with. What each
// cluster has of its own is by default the first one's.
class Layout : public scenario::NameTable {
 public:
  explicit Layout(const scenario::Scenario& scenario)
      : Layout(scenario, scenario::Inventory{scenario}) {}
  Layout(const scenario::Scenario& scenario, const scenario::Inventory& inventory);

  // Each cluster's brokers and dedicated controllers or ZooKeeper servers; producers, consumers and
  // mirrors; each cluster's admin client and probe; the servers that the timeline adds; and the
  // real clients.
  [[nodiscard]] const std::vector<NodeInfo>& nodes() const { return nodes_; }
  [[nodiscard]] const NodeInfo& node(NodeId id) const { return nodes_[raw(id)]; }
  [[nodiscard]] std::optional<RackId> rack_named(const std::string& name) const;

  [[nodiscard]] const std::vector<SiteId>& sites() const { return site_ids_; }
  [[nodiscard]] NodeId admin(SiteId site = {}) const { return sites_[raw(site)].admin; }
  [[nodiscard]] NodeId probe(SiteId site = {}) const { return next(admin(site)); }
  [[nodiscard]] const boost::container::flat_map<BrokerId, NodeId>& brokers(
      SiteId site = {}) const {
    return sites_[raw(site)].brokers;
  }
  // That broker of the partition's cluster.
  [[nodiscard]] NodeId node_of(BrokerId broker, PartitionId partition) const {
    return brokers(site_of(partition)).at(broker);
  }
  // The KRaft quorum, or the ZooKeeper ensemble in ascending order.
  [[nodiscard]] const std::vector<NodeId>& voters(SiteId site = {}) const {
    return sites_[raw(site)].voters;
  }
  // Those, and the controllers that the timeline adds.
  [[nodiscard]] std::vector<NodeId> possible_voters(SiteId site) const;
  [[nodiscard]] NodeId controller(SiteId site, BrokerId id) const;
  [[nodiscard]] NodeId first_active_controller(SiteId site = {}) const {
    return sites_[raw(site)].first_active_controller;
  }
  [[nodiscard]] const std::shared_ptr<const MetadataImage>& metadata(SiteId site = {}) const {
    return sites_[raw(site)].metadata;
  }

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

  using NameTable::name_of;
  [[nodiscard]] const std::string& name_of(NodeId id) const { return node(id).name; }
  [[nodiscard]] const std::string& name_of(RackId rack) const;
  // Empty where clusters have no names.
  [[nodiscard]] const std::string& name_of(SiteId site) const { return sites_[raw(site)].name; }

 private:
  struct Site {
    std::string name;
    boost::container::flat_map<BrokerId, NodeId> brokers;
    std::vector<NodeId> voters;
    NodeId first_active_controller{};
    NodeId admin{};
    std::shared_ptr<const MetadataImage> metadata;
  };

  NodeId add_node(NodeInfo node, const std::optional<std::string>& rack);
  void add_servers(const scenario::Cluster& cluster, SiteId site);
  void add_applications(const scenario::Scenario& scenario, const scenario::Inventory& inventory);
  void add_later_servers(const scenario::Scenario& scenario);
  void add_real_clients(const scenario::Scenario& scenario);
  void add_later_controller(const scenario::Scenario& scenario, std::size_t step);
  void add_first_servers(MetadataImage& image, const scenario::Scenario& scenario,
                         SiteId site) const;
  [[nodiscard]] MetadataImage first_metadata(const scenario::Scenario& scenario,
                                             const scenario::Inventory& inventory,
                                             SiteId site) const;

  std::vector<NodeInfo> nodes_;
  std::vector<Site> sites_;
  std::vector<SiteId> site_ids_;
  std::map<std::string, RackId> racks_;
};

// Each topic gets the assignment that the scenario's seed would give it, __consumer_offsets too.
[[nodiscard]] scenario::Scenario with_placement(scenario::Scenario scenario);

// The scenario's entry for a server.
[[nodiscard]] const scenario::Server& server_of(const scenario::Scenario& scenario,
                                                const NodeInfo& node);
[[nodiscard]] ServerSettings settings_of(const scenario::Scenario& scenario,
                                         const NodeInfo& server);

// Where the replicas that exist at time 0 are, when they are taken in order: each went to the
// directory of its broker with the fewest logs.
class DirectoryDealer {
 public:
  explicit DirectoryDealer(std::int32_t directories) : directories_(directories) {}
  Volume next(BrokerId broker) { return static_cast<Volume>(dealt_[broker]++ % directories_); }

 private:
  std::int32_t directories_;
  boost::container::flat_map<BrokerId, std::int32_t> dealt_;
};

}  // namespace highwater::cluster
