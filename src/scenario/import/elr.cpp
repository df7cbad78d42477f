// Eligible leader replicas are a feature of a cluster, which its release alone does not tell: 4.0
// offers them, a new cluster has them from 4.1, and an upgrade leaves them as they were.
#include <fmt/format.h>

#include "scenario/import/stages.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view what_depends_on_elr =
    "With them, acknowledged records survive a power cut of the last in-sync replica, and the "
    "controllers' min.insync.replicas beats the brokers'. kafka-features.sh describe shows "
    "eligible.leader.replicas.version";

}  // namespace

void choose_elr(Draft& draft) {
  scenario::Scenario& scenario = draft.scenario;
  if (scenario.cluster.uses_zookeeper()) return;
  const bool is_default = rules_of(scenario).eligible_leader_replicas;
  const std::string_view against = draft.facts.sign_against_elr;
  if (draft.facts.has_elr.value_or(draft.facts.lists_elr_members)) {
    if (!is_default) scenario.with.push_back(Fix::kip_966);
  } else if (draft.facts.has_elr) {
    if (is_default) scenario.without.push_back(Fix::kip_966);
  } else if (!against.empty()) {
    if (!is_default) return;
    scenario.without.push_back(Fix::kip_966);
    draft.remarks.assumed(
        fmt::format("eligible leader replicas (KIP-966) are off, since {}", against));
  } else if (is_default) {
    draft.remarks.assumed(fmt::format(
        "eligible leader replicas are on, as in a new cluster; an upgraded one may lack them. {}: "
        "if it is 0, run with --without KIP-966",
        what_depends_on_elr));
  } else if (scenario.kafka.reaches("4.0")) {
    draft.remarks.assumed(fmt::format(
        "eligible leader replicas are off, as by default. {}: if it is 1, run with --with KIP-966",
        what_depends_on_elr));
  }
}

}  // namespace highwater::importer
