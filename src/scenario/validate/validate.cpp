#include "scenario/validate/validate.hpp"

#include <algorithm>

#include "scenario/sites.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

// A file may leave out a cluster that goes without saying, but a value may not.
void check_qualified(const Scenario& scenario, Problems& problems) {
  if (!scenario.names_clusters()) return;
  Scenario spelled_out = scenario;
  qualify_references(spelled_out, problems);
  const auto has_cluster = [](std::string_view name) { return !cluster_in(name).empty(); };
  const auto is_placed = [&](const Client& client) {
    return client.cluster && std::ranges::all_of(client.topics, has_cluster);
  };
  if (spelled_out != scenario || !std::ranges::all_of(scenario.topics, has_cluster, &Topic::name) ||
      !std::ranges::all_of(scenario.producers, is_placed) ||
      !std::ranges::all_of(scenario.consumers, is_placed))
    (Place{problems} / "clusters")
        .error(R"(in a Scenario, each name must say its cluster, as "east/orders" does)");
}

}  // namespace

std::vector<Diagnostic> validate(const Scenario& scenario) {
  Problems problems;
  Document document = document_of(scenario);
  check_values(document, problems);
  qualify_topics(document, problems);
  check_qualified(scenario, problems);
  problems.continue_list("consumers", document.consumers.size(), "processors");
  check_references(scenario, {}, problems);
  return problems.take();
}

}  // namespace highwater::scenario
