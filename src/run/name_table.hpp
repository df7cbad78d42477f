// Gives ids to the topics, partitions and groups that a scenario can come to have, and looks them
// up.
#pragma once

#include <map>
#include <memory>

#include "kafka/protocol/admin_messages.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/inventory.hpp"

namespace highwater::cluster {

class NameTable {
 public:
  explicit NameTable(const scenario::Inventory& inventory);

  [[nodiscard]] const std::shared_ptr<const Names>& names() const { return names_; }
  [[nodiscard]] std::size_t partition_count() const { return names_->places.size(); }
  // By topic, and then by number.
  [[nodiscard]] std::vector<PartitionId> partitions() const;
  [[nodiscard]] bool is_internal(PartitionId partition) const {
    return names_->places[raw(partition)].topic == names_->offsets_topic;
  }

  [[nodiscard]] TopicId topic_named(const std::string& name) const { return topics_.at(name); }
  [[nodiscard]] GroupId group_named(std::string_view name) const;
  [[nodiscard]] PartitionId partition_named(const scenario::PartitionName& name) const;
  // `pattern` is a name or a glob. Only one that begins as its name does matches the internal
  // topic.
  [[nodiscard]] std::vector<PartitionId> partitions_matching(const std::string& pattern) const;
  [[nodiscard]] scenario::PartitionName partition_name(PartitionId partition) const;

 private:
  std::shared_ptr<const Names> names_;
  std::map<std::string, TopicId> topics_;
};

}  // namespace highwater::cluster
