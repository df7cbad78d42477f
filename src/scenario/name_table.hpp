// Gives ids to the topics, partitions and groups that a scenario can come to have, and looks them
// up. Ids run across all clusters, and the names here say the cluster where a scenario's do.
#pragma once

#include <map>
#include <memory>

#include "kafka/protocol/admin_messages.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/inventory.hpp"

namespace highwater::scenario {

class NameTable {
 public:
  NameTable(const Scenario& scenario, const Inventory& inventory);

  // As that cluster's own nodes have them, with no cluster in a name.
  [[nodiscard]] const std::shared_ptr<const Names>& names(SiteId site = {}) const {
    return names_[raw(site)];
  }
  [[nodiscard]] std::size_t partition_count() const { return names()->places.size(); }
  // By topic, and then by number.
  [[nodiscard]] std::vector<PartitionId> partitions() const;

  [[nodiscard]] TopicId topic_of(PartitionId partition) const {
    return names()->places[raw(partition)].topic;
  }
  [[nodiscard]] SiteId site_of(TopicId topic) const { return topics_[raw(topic)].site; }
  [[nodiscard]] SiteId site_of(PartitionId partition) const { return site_of(topic_of(partition)); }
  [[nodiscard]] SiteId site_of(GroupId group) const { return groups_[raw(group)].site; }
  // On any cluster.
  [[nodiscard]] bool has_transactions() const { return !names()->transactional_ids.empty(); }
  // Of __consumer_offsets or __transaction_state.
  [[nodiscard]] bool is_internal(PartitionId partition) const {
    return names(site_of(partition))->is_internal(topic_of(partition));
  }
  // MirrorMaker's own, which no application uses.
  [[nodiscard]] bool is_bookkeeping(PartitionId partition) const {
    return topics_[raw(topic_of(partition))].is_bookkeeping;
  }
  [[nodiscard]] bool is_bookkeeping(GroupId group) const {
    return groups_[raw(group)].is_bookkeeping;
  }

  [[nodiscard]] bool has_topic(const std::string& name) const { return topic_ids_.contains(name); }
  [[nodiscard]] TopicId topic_named(const std::string& name) const { return topic_ids_.at(name); }
  [[nodiscard]] GroupId group_named(std::string_view name) const;
  [[nodiscard]] PartitionId partition_named(const PartitionName& name) const;
  // `pattern` is a name or a glob. Only one that begins as their names do matches the internal
  // topic, or MirrorMaker's.
  [[nodiscard]] std::vector<PartitionId> partitions_matching(const std::string& pattern) const;
  [[nodiscard]] PartitionName partition_name(PartitionId partition) const;

  [[nodiscard]] const std::string& name_of(TopicId topic) const { return topics_[raw(topic)].name; }
  [[nodiscard]] const std::string& name_of(GroupId group) const { return groups_[raw(group)].name; }
  [[nodiscard]] std::string name_of(PartitionId partition) const {
    return to_text(partition_name(partition));
  }

 private:
  struct Entry {
    std::string name;
    SiteId site{};
    bool is_bookkeeping = false;
  };

  std::vector<std::shared_ptr<const Names>> names_;  // by site
  std::vector<Entry> topics_;
  std::vector<Entry> groups_;
  std::map<std::string, TopicId> topic_ids_;
};

}  // namespace highwater::scenario
