// The last line of a story: the settings that bear on what it told.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/narrator.hpp"
#include "report/phrases.hpp"
#include "scenario/settings.hpp"

namespace highwater::report {
namespace {

// What happened in a story that some setting governs.
struct Themes {
  bool unclean_election = false;
  bool fencing = false;
  bool lagging = false;
  bool lost_page_cache = false;
  bool lost_data = false;
};

Themes themes_of(const audit::Story& story) {
  Themes themes;
  for (const audit::Moment& moment : story) {
    if (const auto* change = std::get_if<audit::PartitionChanged>(&moment.what)) {
      const ChangeReason& reason = change->record.reason;
      themes.unclean_election |= reason.elected_from == ElectedFrom::unclean;
      themes.fencing |=
          reason.trigger == ChangeReason::Trigger::broker_fenced && reason.elected_from;
      themes.lagging |= reason.trigger == ChangeReason::Trigger::alter_partition &&
                        change->record.state->isr.size() < change->before->isr.size();
    } else if (const auto* cut = audit::fact_in<LogCut>(moment)) {
      themes.lost_page_cache |= cut->cause == LogCut::Cause::power_cut;
      themes.lost_data |= !cut->leader;
    }
  }
  return themes;
}

std::string producer_setting(const cluster::Result& result, const audit::Finding& finding) {
  const scenario::Producer& producer =
      result.scenario->producers[result.layout->node(finding.record->producer).index];
  const Acks acks = settings_of(*result.scenario, producer).acks;
  return acks == Acks::all ? "acks=all" : fmt::format("acks={}", raw(acks));
}

std::string replica_setting(const cluster::Layout& layout, const PartitionState& partition) {
  std::set<std::optional<RackId>> racks;
  for (const BrokerId broker : partition.replicas)
    racks.insert(layout.node(layout.brokers().at(broker)).rack);
  std::string factor = fmt::format("replication factor {}", partition.replicas.size());
  if (racks.contains(std::nullopt) || partition.replicas.size() == 1) return factor;
  return fmt::format("{} in {}", factor, counted(std::ssize(racks), "rack"));
}

}  // namespace

std::optional<std::string> tell_settings(const cluster::Result& result, std::size_t index) {
  const audit::Finding& finding = result.findings[index];
  if (!finding.partition) return std::nullopt;
  const cluster::Layout& layout = *result.layout;
  const MetadataImage& metadata = *result.last_metadata;
  const PartitionState& partition = *metadata.find(*finding.partition);
  const auto server_settings = [&](NodeId node) {
    return settings_of(*result.scenario, server_of(*result.scenario, layout.node(node)));
  };
  const ServerSettings broker = server_settings(layout.brokers().at(partition.replicas[0]));
  const ServerSettings controller = server_settings(layout.first_active_controller());
  const TopicSettings topic = metadata.settings_of(partition.topic, broker.topic_defaults);
  const Themes themes = themes_of(result.stories[index]);

  std::vector<std::string> settings;
  if (finding.record && layout.node(finding.record->producer).is_client())
    settings.push_back(producer_setting(result, finding));
  settings.push_back(replica_setting(layout, partition));
  settings.push_back(fmt::format("min.insync.replicas={}", topic.min_insync_replicas));
  if (themes.unclean_election) {
    const TopicSettings decided = metadata.settings_of(partition.topic, controller.topic_defaults);
    settings.push_back(
        fmt::format("unclean.leader.election.enable={}", decided.unclean_leader_election));
  }
  if (themes.lost_page_cache) {
    settings.push_back(topic.flush_messages == unlimited
                           ? "flush.messages unset"
                           : fmt::format("flush.messages={}", topic.flush_messages));
  }
  const Rules rules = rules_of(*result.scenario);
  if (themes.lost_data && !rules.eligible_leader_replicas) {
    settings.emplace_back("no eligible leader replicas (KIP-966)");
  }
  if (themes.fencing)
    settings.push_back(fmt::format("{}.session.timeout.ms={}",
                                   rules.uses_zookeeper() ? "zookeeper" : "broker",
                                   controller.liveness_timeout(rules.mode) / 1ms));
  if (themes.lagging)
    settings.push_back(
        fmt::format("replica.lag.time.max.ms={}", broker.replica_lag_time_max / 1ms));
  return fmt::format("Settings that bear on it: {}.", fmt::join(settings, ", "));
}

}  // namespace highwater::report
