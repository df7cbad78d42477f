#include "scenario/import/cluster_facts.hpp"

#include <algorithm>
#include <tuple>

namespace highwater::importer {

bool ClusterFacts::is_empty() const {
  return topics.empty() && plans.empty() && servers.empty() && producers.empty() &&
         consumers.empty() && declared_topics.empty() && groups.empty() && brokers.empty() &&
         topic_settings.empty() && broker_settings.empty() && !deployment && !mode && !has_elr;
}

void ClusterFacts::add_clue(std::string_view newest_release, std::string_view what) {
  const Release newest = release_named(newest_release).value();
  if (!clue ||
      std::tie(newest.major, newest.minor) < std::tie(clue->newest.major, clue->newest.minor))
    clue = {newest, what};
}

void ClusterFacts::add_used_topic(const std::string& name, const Where& where,
                                  std::int32_t partitions) {
  DeclaredTopic& topic =
      declared_topics.try_emplace(name, DeclaredTopic{.where = where, .is_only_used = true})
          .first->second;
  if (partitions > topic.partition_count.value_or(0)) topic.partition_count = partitions;
}

void ClusterFacts::fill_in_unknowns() {
  const auto fill_in = [this](Settings& settings) {
    for (Setting& setting : settings) unknowns.fill_in(setting);
  };
  for (PropertiesFile& file : servers) fill_in(file.settings);
  for (ClientFile& file : producers) fill_in(file.settings);
  for (ClientFile& file : consumers) fill_in(file.settings);
  for (auto& [name, topic] : declared_topics) fill_in(topic.settings);
}

}  // namespace highwater::importer
