#include "scenario/name_table.hpp"
#include "scenario/sites.hpp"

namespace highwater::scenario {

NameTable::NameTable(const Scenario& scenario, const Inventory& inventory) {
  const auto bare = [&](const std::string& name) {
    return scenario.names_clusters() ? std::string{bare_name(name)} : name;
  };
  Names names{.transactional_ids = inventory.transactional_ids};
  for (const std::string& group : inventory.groups) {
    names.groups.push_back(bare(group));
    groups_.push_back({group, scenario::site_of(scenario, group),
                       std::ranges::count(inventory.flows, group, &Flow::worker_group) > 0});
  }
  for (const auto& [name, size, by] : inventory.mentions) {
    const auto [entry, is_new] =
        topic_ids_.emplace(name, TopicId{static_cast<std::uint32_t>(topic_ids_.size())});
    if (is_new) {
      names.topics.push_back({bare(name)});
      topics_.push_back({name, scenario::site_of(scenario, name), inventory.is_bookkeeping(name)});
    }
    std::vector<PartitionId>& ids = names.topics[raw(entry->second)].partitions;
    for (auto index = static_cast<std::int32_t>(ids.size()); index < size; ++index) {
      ids.push_back(PartitionId{static_cast<std::uint32_t>(names.places.size())});
      names.places.push_back({entry->second, index});
    }
  }
  for (const SiteId site : scenario.sites()) {
    const auto own = [&](std::string_view topic) {
      const std::string name = qualified(scenario.at(site).name, topic);
      return has_topic(name) ? std::optional{topic_named(name)} : std::nullopt;
    };
    names.offsets_topic = own(offsets_topic_name);
    names.transaction_topic = own(transaction_topic_name);
    names_.push_back(std::make_shared<const Names>(names));
  }
}

std::vector<PartitionId> NameTable::partitions() const {
  std::vector<PartitionId> all;
  all.reserve(partition_count());
  for (const Names::Topic& topic : names()->topics)
    all.insert(all.end(), topic.partitions.begin(), topic.partitions.end());
  return all;
}

GroupId NameTable::group_named(std::string_view name) const {
  return static_cast<GroupId>(std::ranges::find(groups_, name, &Entry::name) - groups_.begin());
}

PartitionId NameTable::partition_named(const PartitionName& name) const {
  return names()->of(topic_named(name.topic)).partitions.at(static_cast<std::size_t>(name.index));
}

std::vector<PartitionId> NameTable::partitions_matching(const std::string& pattern) const {
  if (!is_glob(pattern)) {
    const std::optional<PartitionName> name = parse_partition(pattern);
    if (!name || !has_topic(name->topic)) return {};
    if (name->index >= std::ssize(names()->of(topic_named(name->topic)).partitions)) return {};
    return {partition_named(*name)};
  }
  std::vector<PartitionId> matching = partitions();
  std::erase_if(matching, [&](PartitionId id) {
    const std::string name = name_of(id);
    const bool is_named = bare_name(pattern).starts_with(bare_name(name)[0]);
    return ((is_internal(id) || is_bookkeeping(id)) && !is_named) ||
           !partition_matches(pattern, name);
  });
  return matching;
}

PartitionName NameTable::partition_name(PartitionId partition) const {
  const auto [topic, index] = names()->places[raw(partition)];
  return {name_of(topic), index};
}

}  // namespace highwater::scenario
