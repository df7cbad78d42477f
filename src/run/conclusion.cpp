#include "run/conclusion.hpp"

#include <algorithm>

#include "run/inspection.hpp"

namespace highwater::cluster {
namespace {

void append_all(auto& to, const auto& from) {
  to.insert(to.end(), from.begin(), from.end());
}

void conclude_site(Cluster& cluster, SiteId site, const Ending& ending, Result& result) {
  audit::Unsettled left = ending.unsettled;
  std::erase_if(left.stalls, [&](auto id) { return id && cluster.layout().site_of(*id) != site; });
  auto& [observer, audit] = cluster.sites[raw(site)];
  audit::Conclusion conclusion = audit.conclude(cluster.now(), observer, cluster.nodes, left,
                                                cluster.nodes.has_active_controller(site));
  for (audit::Finding& finding : conclusion.findings) finding.site = site;
  for (audit::Finding& miss : conclusion.near_misses) miss.site = site;
  append_all(result.findings, conclusion.findings);
  append_all(result.near_misses, conclusion.near_misses);
  append_all(result.episodes, audit.ledger().episodes());
  append_all(result.forgotten, observer.forgotten());
  append_all(result.suspects, audit.suspects());
  result.within_budget &= audit.stayed_within_budget();
  result.last_metadata.push_back(std::make_shared<const MetadataImage>(observer.metadata()));
  if (!cluster.nodes.has_active_controller(site)) result.without_controller.push_back(site);
}

// Each cluster reports a client that did not recover. It is one finding, which any of them excuses.
void merge_client_stalls(std::vector<audit::Finding>& findings) {
  const auto is_clients = [](const audit::Finding& each) {
    return each.kind == FindingKind::stall && !each.partition;
  };
  const auto first = std::ranges::find_if(findings, is_clients);
  if (first == findings.end()) return;
  for (const audit::Finding& each : findings) {
    if (is_clients(each) && each.permitted_by) *first = each;
  }
  findings.erase(std::remove_if(std::next(first), findings.end(), is_clients), findings.end());
}

void conclude_crossing(Cluster& cluster, const Ending& ending, Result& result) {
  merge_client_stalls(result.findings);
  for (audit::Finding& finding :
       cluster.crossing->conclude(cluster.now(), cluster.sites, ending.finished_routes)) {
    finding.site = cluster.layout().site_of(*finding.partition);
    result.findings.push_back(finding);
  }
  result.fail_overs = cluster.crossing->fail_overs().accounts();
  for (audit::MirrorAccount& mirror : result.status.mirrors) {
    const std::int64_t lag_at_duration = mirror.lag;
    mirror = inspect_mirror(cluster, mirror.id);
    mirror.lag = lag_at_duration;
  }
}

}  // namespace

void conclude(Cluster& cluster, const Ending& ending, Result& result) {
  for (const SiteId site : cluster.layout().sites()) conclude_site(cluster, site, ending, result);
  if (cluster.crossing) conclude_crossing(cluster, ending, result);
  result.records = cluster.totals();
  for (const audit::Finding& finding : result.findings) {
    result.verdict = std::max(result.verdict,
                              finding.permitted_by ? Verdict::permitted_loss : Verdict::violation);
  }
}

}  // namespace highwater::cluster
