#pragma once

#include <map>
#include <set>
#include <vector>

#include "audit/group_audit.hpp"
#include "run/result.hpp"

namespace highwater::cluster {

// Remembers the few observations that tell what happened, and each partition's history.
class EventLog {
 public:
  explicit EventLog(const Layout& layout);
  void widen(std::size_t partitions) { histories_.resize(partitions); }

  // Metadata entries must come once each.
  void note(const Observation& observation, const Layout& layout);

  // Adds the generations that the audit has read since the last call.
  void note(const Observation& latest, const audit::GroupAudit& groups, const Layout& layout) {
    std::size_t& told = sites_[raw(latest.site)].generations_told;
    for (; told < groups.generations().size(); ++told) {
      const audit::Moment& written = groups.generations()[told];
      if (!layout.is_bookkeeping(std::get<audit::GenerationBegan>(written.what).group))
        add({latest.at, written.node, written.what});
    }
  }
  // Adds what has changed now that another history has replaced the metadata.
  void note_replacement(const Observation& observation, const observer::Observer& observer);

  [[nodiscard]] const std::vector<Happening>& happenings() const { return happenings_; }
  [[nodiscard]] const std::vector<Change>& history(PartitionId partition) const {
    return histories_[raw(partition)];
  }
  // The last to have become active, whether or not it is still alive.
  [[nodiscard]] NodeId active_controller(SiteId site = {}) const {
    return sites_[raw(site)].active_controller;
  }

 private:
  struct Site {
    MetadataImage brokers;  // the registrations alone
    NodeId active_controller;
    QuorumEpoch controller_epoch{};
    std::size_t generations_told = 0;
  };

  void note_metadata(const Observation& observation, const MetadataEntry& entry);
  void note_change(const Observation& observation, const PartitionRecord& record);
  void note_repeating(const Observation& observation, Error error);
  void note_cut(const Observation& observation, const LogCut& cut);
  void add(audit::Moment moment);

  std::vector<Happening> happenings_;
  std::vector<std::vector<Change>> histories_;  // by partition
  std::map<std::pair<NodeId, Error>, std::size_t> latest_run_;
  std::map<std::pair<NodeId, PartitionId>, std::size_t> latest_cut_;
  std::vector<Site> sites_;
  // Only a replica's first cleaning is told, and the first that takes a tombstone.
  std::set<std::tuple<NodeId, PartitionId, bool>> cleaned_;
  std::set<PartitionId> shrinking_by_message_lag_;  // as their leaders last proposed

  std::set<NodeId> has_led_;  // the running processes that have been the active controller
  bool is_settling_ = false;
};

}  // namespace highwater::cluster
