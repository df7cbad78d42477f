// Names that say which cluster they belong to, and one cluster of a scenario by itself.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::scenario {

// "east/orders", or just "orders" where clusters have no names.
[[nodiscard]] std::string qualified(std::string_view cluster, std::string_view name);
// These take the two parts back. Without a slash there is no cluster.
[[nodiscard]] std::string_view cluster_in(std::string_view name);
[[nodiscard]] std::string_view bare_name(std::string_view name);
// Empty if it can match on any.
[[nodiscard]] std::string_view cluster_in(const Selector& selector);

// A glob without a cluster matches a partition by its bare name, on any cluster.
[[nodiscard]] bool partition_matches(std::string_view pattern, std::string_view partition);

// In a valid scenario: where a topic, a rack or a group is, and where a client begins.
[[nodiscard]] SiteId site_of(const Scenario& scenario, std::string_view name);
[[nodiscard]] SiteId site_of(const Scenario& scenario, const Client& client);
// Whose admin client an operator's step takes.
[[nodiscard]] SiteId site_of(const Scenario& scenario, const Step& step);

// That cluster as the only one, on its own release, with no topics, clients or steps. It is all
// that settings_of and rules_of need.
[[nodiscard]] Scenario servers_of(const Scenario& scenario, SiteId site);

struct SiteAlone {
  // Its names are bare. Each step keeps its place: one that is for another cluster is a Describe,
  // and another cluster's nodes are `all`.
  Scenario scenario;
  // For "topics", "producers", "consumers", "with" and "without": where each item was in its list.
  std::map<std::string, std::vector<std::size_t>> sources;
};

// With the topics that it declares and the clients that begin there, but no mirror and no link.
[[nodiscard]] SiteAlone site_alone(const Scenario& scenario, SiteId site);

}  // namespace highwater::scenario
