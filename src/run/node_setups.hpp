// What each process is told when it starts.
#pragma once

#include "run/blueprint.hpp"

namespace highwater::cluster {

// For the nodes on one cluster.
class SetupMaker {
 public:
  // All three must outlive it.
  SetupMaker(const scenario::Scenario& scenario, const scenario::Inventory& inventory,
             const Layout& layout, SiteId site);

  [[nodiscard]] NodeSetup setup_of(const NodeInfo& node);
  // Of a client that has failed over to here, even if it began here.
  [[nodiscard]] NodeSetup moved_setup_of(const NodeInfo& client) const;

 private:
  [[nodiscard]] NodeSetup server_setup(const NodeInfo& node);
  [[nodiscard]] NodeSetup producer_setup(const scenario::Producer& producer,
                                         const scenario::Scenario& servers) const;
  [[nodiscard]] NodeSetup consumer_setup(const scenario::Consumer& consumer) const;
  [[nodiscard]] NodeSetup probe_setup() const;
  [[nodiscard]] ProducerSettings producer_settings(const scenario::Producer& producer,
                                                   const scenario::Scenario& servers) const;
  [[nodiscard]] apps::OutputSetup output_setup(const scenario::Producer& producer) const;
  [[nodiscard]] client::GroupSetup group_setup(const scenario::Consumer& consumer) const;
  template <class Client>
  [[nodiscard]] Client moved_here(Client client) const;
  [[nodiscard]] TopicList topic_ids(const std::vector<std::string>& names) const;

  const scenario::Scenario* scenario_;
  const scenario::Inventory* inventory_;
  const Layout* layout_;
  SiteId site_;
  scenario::Scenario servers_;
  std::shared_ptr<const ServerSettings> common_;  // of the servers without a config of their own
  // Assignors go by the order of member ids and instance ids. A member id begins with the
  // client.id, which is taken to be the consumer's name.
  std::vector<std::string> client_ids_;
  std::vector<std::string> instance_ids_;
};

// Every broker that the cluster has at first.
[[nodiscard]] BrokerList first_brokers(const Layout& layout, SiteId site);

}  // namespace highwater::cluster
