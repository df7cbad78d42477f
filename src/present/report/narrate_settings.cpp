// The last line of a story: the settings that had a part in what it told. One is named only if the
// story shows it at work, so that nobody is sent to change what would have changed nothing.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "scenario/settings.hpp"

namespace highwater::report {
namespace {

// What happened in a story that some setting governs.
struct Themes {
  bool unclean_election = false;  // that the setting allowed, and nobody asked for
  bool fencing = false;
  bool lagging = false;
  bool message_lag = false;
  bool small_isr = false;
  bool lost_page_cache = false;
  bool lost_data = false;
  bool expiry = false;

  void note(const audit::PartitionChanged& change) {
    using enum ChangeReason::Trigger;
    const ChangeReason& reason = change.record.reason;
    const PartitionState& after = *change.record.state;
    const bool shrinks = after.isr.size() < change.before->isr.size();
    unclean_election |=
        reason.elected_from == ElectedFrom::unclean && reason.trigger != unclean_request;
    fencing |= reason.trigger == broker_fenced && reason.elected_from;
    (change.by_message_lag ? message_lag : lagging) |= reason.trigger == alter_partition && shrinks;
    small_isr |= shrinks && !reason.elected_from;
  }
};

Themes themes_of(const audit::Story& story) {
  Themes themes;
  for (const audit::Moment& moment : story) {
    if (const auto* change = std::get_if<audit::PartitionChanged>(&moment.what)) {
      themes.note(*change);
    } else if (audit::fact_in<LogStartMoved>(moment)) {
      themes.expiry = true;
    } else if (const auto* cut = audit::fact_in<LogCut>(moment)) {
      themes.lost_page_cache |= cut->cause == LogCut::Cause::power_cut;
      themes.lost_data |=
          cut->cause == LogCut::Cause::power_cut || cut->cause == LogCut::Cause::wipe;
    }
  }
  return themes;
}

class Causes {
 public:
  Causes(const cluster::Result& result, std::size_t index)
      : result_(&result),
        finding_(&result.findings[index]),
        themes_(themes_of(result.stories[index])),
        rules_(rules_of(*result.scenario, finding_->site)),
        controller_(settings_on(result.layout->first_active_controller(finding_->site))) {}

  std::vector<std::string> list() && {
    const audit::Excuse permit = finding_->permitted_by;
    if (permit == Permit::controller_storage) return {};
    if (finding_->kind == FindingKind::mirror_gap && !permit) {
      add_retention();
    } else if (finding_->kind == FindingKind::resurrected_key) {
      named_.push_back(fmt::format("delete.retention.ms={}",
                                   topic_settings().compaction.delete_retention / 1ms));
    } else if (finding_->kind == FindingKind::stall) {
      add_causes_of_stall();
    } else if (permit == Permit::acks_0 || permit == Permit::acks_1) {
      named_.emplace_back(name_of(*permit));
      add_session_timeout();  // for which a deposed leader goes on answering
    } else if (is_about_committed_records()) {
      add_causes_of_committed_loss();
    }
    return std::move(named_);
  }

 private:
  [[nodiscard]] ServerSettings settings_on(NodeId server) const {
    return settings_of(*result_->scenario, result_->layout->node(server));
  }

  [[nodiscard]] bool is_about_committed_records() const {
    using enum FindingKind;
    const FindingKind kind = finding_->kind;
    return finding_->partition && (is_loss(*finding_) || kind == incomplete_replica ||
                                   kind == divergence || kind == offset_regression);
  }

  // A vote takes some fsyncs and round trips in a row, all within one request.
  void add_causes_of_stall() {
    if (!contains(result_->without_controller, finding_->site) || rules_.uses_zookeeper()) return;
    const scenario::Cluster& cluster = result_->scenario->at(finding_->site);
    const Duration too_slow = controller_.quorum.election_timeout / 2;
    if (cluster.disk.fsync >= too_slow)
      named_.push_back("the disks' fsync of " + exact_text(cluster.disk.fsync));
    if (cluster.network.latency >= too_slow)
      named_.push_back("the network's latency of " + exact_text(cluster.network.latency));
  }

  [[nodiscard]] TopicSettings topic_settings() const {
    return result_->last_metadata_of(*finding_->partition)
        .settings_of(result_->layout->topic_of(*finding_->partition), controller_.topic_defaults);
  }

  void add_retention() {
    const TopicSettings topic = topic_settings();
    if (!themes_.expiry) return;
    if (topic.retention_time < forever)
      named_.push_back(fmt::format("retention.ms={}", topic.retention_time / 1ms));
    if (topic.retention_bytes < unlimited)
      named_.push_back(fmt::format("retention.bytes={}", topic.retention_bytes));
  }

  void add_causes_of_committed_loss() {
    const MetadataImage& metadata = result_->last_metadata_of(*finding_->partition);
    const PartitionState& partition = *metadata.find(*finding_->partition);
    const BrokerId first = partition.replicas[0];
    const ServerSettings broker = settings_on(result_->layout->brokers(finding_->site).at(first));
    const TopicSettings topic = metadata.settings_of(partition.topic, broker.topic_defaults, first);
    const audit::Excuse permit = finding_->permitted_by;

    if (permit == Permit::fault_budget) named_.push_back(replicas_text(partition));
    // It sets the budget, and how few copies a commit may rest on.
    if (themes_.small_isr ||
        (themes_.lost_data && permit == Permit::fault_budget && has_spared_copy(partition)))
      named_.push_back(fmt::format("min.insync.replicas={}", topic.min_insync_replicas));
    if (themes_.unclean_election) named_.emplace_back("unclean.leader.election.enable=true");
    if (themes_.lost_page_cache) {
      named_.push_back(topic.flush_messages == unlimited
                           ? "flush.messages unset"
                           : fmt::format("flush.messages={}", topic.flush_messages));
    }
    if (themes_.lost_data && !permit && !rules_.eligible_leader_replicas)
      named_.emplace_back("no eligible leader replicas (KIP-966)");
    if (themes_.lagging)
      named_.push_back(
          fmt::format("replica.lag.time.max.ms={}", broker.replica_lag_time_max / 1ms));
    if (themes_.message_lag)
      named_.push_back(fmt::format("replica.lag.max.messages={}", broker.replica_lag_max_messages));
  }

  // If every replica was struck, no min ISR would have helped.
  [[nodiscard]] bool has_spared_copy(const PartitionState& partition) const {
    return std::ranges::any_of(partition.replicas, [&](BrokerId broker) {
      return !contains(result_->suspects, result_->layout->brokers(finding_->site).at(broker));
    });
  }

  void add_session_timeout() {
    if (!themes_.fencing) return;
    named_.push_back(fmt::format("{}.session.timeout.ms={}",
                                 rules_.uses_zookeeper() ? "zookeeper" : "broker",
                                 controller_.liveness_timeout(rules_.mode) / 1ms));
  }

  [[nodiscard]] std::string replicas_text(const PartitionState& partition) const {
    const cluster::Layout& layout = *result_->layout;
    std::set<std::optional<RackId>> racks;
    for (const BrokerId broker : partition.replicas)
      racks.insert(layout.node(layout.brokers(finding_->site).at(broker)).rack);
    std::string factor = fmt::format("replication factor {}", partition.replicas.size());
    if (racks.contains(std::nullopt) || partition.replicas.size() == 1) return factor;
    return fmt::format("{} in {}", factor, counted(std::ssize(racks), "rack"));
  }

  const cluster::Result* result_;
  const audit::Finding* finding_;
  Themes themes_;
  Rules rules_;
  ServerSettings controller_;
  std::vector<std::string> named_;
};

}  // namespace

std::optional<std::string> tell_settings(const cluster::Result& result, std::size_t index) {
  const std::vector<std::string> settings = Causes{result, index}.list();
  if (settings.empty()) return std::nullopt;
  return fmt::format("Settings that bear on it: {}.", fmt::join(settings, ", "));
}

}  // namespace highwater::report
