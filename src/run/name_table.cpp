#include "run/name_table.hpp"

namespace highwater::cluster {

NameTable::NameTable(const scenario::Inventory& inventory) {
  Names names{.groups = inventory.groups};
  for (const auto& [name, size] : inventory.mentions) {
    const auto [entry, is_new] =
        topics_.emplace(name, TopicId{static_cast<std::uint32_t>(topics_.size())});
    if (is_new) names.topics.push_back({name});
    if (name == offsets_topic_name) names.offsets_topic = entry->second;
    std::vector<PartitionId>& ids = names.topics[raw(entry->second)].partitions;
    for (auto index = static_cast<std::int32_t>(ids.size()); index < size; ++index) {
      ids.push_back(PartitionId{static_cast<std::uint32_t>(names.places.size())});
      names.places.push_back({entry->second, index});
    }
  }
  names_ = std::make_shared<const Names>(std::move(names));
}

std::vector<PartitionId> NameTable::partitions() const {
  std::vector<PartitionId> all;
  all.reserve(partition_count());
  for (const Names::Topic& topic : names_->topics)
    all.insert(all.end(), topic.partitions.begin(), topic.partitions.end());
  return all;
}

GroupId NameTable::group_named(std::string_view name) const {
  return static_cast<GroupId>(std::ranges::find(names_->groups, name) - names_->groups.begin());
}

PartitionId NameTable::partition_named(const scenario::PartitionName& name) const {
  return names_->of(topic_named(name.topic)).partitions.at(static_cast<std::size_t>(name.index));
}

std::vector<PartitionId> NameTable::partitions_matching(const std::string& pattern) const {
  if (!scenario::is_glob(pattern)) {
    const std::optional<scenario::PartitionName> name = scenario::parse_partition(pattern);
    if (!name || !topics_.contains(name->topic)) return {};
    if (name->index >= std::ssize(names_->of(topic_named(name->topic)).partitions)) return {};
    return {partition_named(*name)};
  }
  std::vector<PartitionId> matching = partitions();
  std::erase_if(matching, [&](PartitionId id) {
    return (is_internal(id) && !pattern.starts_with('_')) ||
           !scenario::glob_matches(pattern, to_text(partition_name(id)));
  });
  return matching;
}

scenario::PartitionName NameTable::partition_name(PartitionId partition) const {
  const auto [topic, index] = names_->places[raw(partition)];
  return {names_->of(topic).name, index};
}

}  // namespace highwater::cluster
