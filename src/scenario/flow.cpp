#include "scenario/flow.hpp"

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::scenario {
namespace {

// Real MirrorMaker would not start on too few brokers. Validation says so.
std::int32_t factor_on(const Cluster& cluster, std::int64_t asked) {
  if (asked < 0) asked = server_number(cluster.config, keys::default_replication_factor);
  return static_cast<std::int32_t>(
      std::max<std::int64_t>(std::min<std::int64_t>(asked, std::ssize(cluster.brokers)), 1));
}

}  // namespace

Flow::Flow(const Scenario& scenario, std::size_t index)
    : mirror(index),
      from(scenario.mirrors[index].from),
      to(scenario.mirrors[index].to),
      source(*scenario.site_named(from)),
      target(*scenario.site_named(to)),
      beside(scenario.site_named(scenario.mirrors[index].beside.value_or(to)).value_or(target)),
      kafka(scenario.mirrors[index].kafka.value_or(scenario.release_of(target))),
      settings(mirror_settings(kafka, scenario.mirrors[index].config)),
      is_established(!scenario.mirrors[index].starts),
      remote_replication_factor(factor_on(scenario.at(target), settings.replication_factor)),
      worker_group(qualified(to, from + "-mm2")) {
  const auto own = [&](SiteId site, std::string_view name, std::int32_t factor) {
    return Own{qualified(scenario.at(site).name, name), factor_on(scenario.at(site), factor)};
  };
  const ReplicationPolicy& policy = settings.policy;
  const bool on_target = settings.offset_syncs_on_target;
  offsets =
      own(target, ReplicationPolicy::offsets_topic(from), settings.offsets_replication_factor);
  offset_syncs = own(on_target ? target : source, policy.offset_syncs_topic(on_target ? from : to),
                     settings.offset_syncs_replication_factor);
  checkpoints =
      own(target, policy.checkpoints_topic(from), settings.checkpoints_replication_factor);
  if (settings.every.emit_heartbeats >= forever) return;

  // A MirrorMaker process runs the opposite direction's heartbeats too, enabled or not.
  heartbeats = {own(target, heartbeats_topic_name, settings.heartbeats_replication_factor)};
  if (std::ranges::none_of(scenario.mirrors, [&](const Mirror& other) {
        return other.from == to && other.to == from;
      }))
    heartbeats.push_back(
        own(source, heartbeats_topic_name, settings.heartbeats_replication_factor));
}

std::optional<std::string> Flow::remote_of(const std::string& topic) const {
  const std::string bare{bare_name(topic)};
  if (cluster_in(topic) != from || !settings.copies(bare, to)) return std::nullopt;
  return qualified(to, settings.policy.remote_topic(from, bare));
}

std::vector<Flow::Own> Flow::own_topics() const {
  std::vector<Own> all{offsets, offset_syncs, checkpoints};
  all.insert(all.end(), heartbeats.begin(), heartbeats.end());
  return all;
}

// Worker.taskTransactionalId
std::vector<std::string> Flow::transactional_ids() const {
  std::vector<std::string> ids;
  for (std::size_t task = 0; settings.is_exactly_once && task < settings.most_tasks(); ++task)
    ids.push_back(from + "-mm2-MirrorSourceConnector-" + std::to_string(task));
  return ids;
}

std::vector<Flow> flows_of(const Scenario& scenario) {
  std::vector<Flow> flows;
  for (std::size_t index = 0; index < scenario.mirrors.size(); ++index) {
    const Mirror& mirror = scenario.mirrors[index];
    if (mirror.from != mirror.to && !mirror.from.empty() && scenario.site_named(mirror.from) &&
        scenario.site_named(mirror.to))
      flows.emplace_back(scenario, index);
  }
  return flows;
}

}  // namespace highwater::scenario
