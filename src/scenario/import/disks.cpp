// The brokers' log directories, and what the topics hold.
#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/stages.hpp"
#include "scenario/json/kinds.hpp"
#include "scenario/limits.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

using SizesByTopic = std::map<std::string, std::map<std::int32_t, Bytes>>;

// A replica that lags is smaller than its partition.
SizesByTopic largest_replicas(const ClusterFacts& facts) {
  SizesByTopic topics;
  for (const auto& [broker, logs] : facts.logs) {
    for (const auto& [partition, size] : logs.sizes) {
      Bytes& largest = topics[partition.first][partition.second];
      largest = std::max(largest, size);
    }
  }
  return topics;
}

// A partition that is not listed is taken to be like the others.
Bytes size_of(const scenario::Topic& topic, const std::map<std::int32_t, Bytes>& listed) {
  Bytes total = 0;
  for (const auto& [index, size] : listed) total = std::min(total + size, largest_size);
  const std::int64_t count = std::max<std::int64_t>(topic.partition_count(), std::ssize(listed));
  return std::min(scale_up(total, count, std::ssize(listed)), largest_size);
}

bool has_too_many_segments(const scenario::Scenario& scenario) {
  std::int64_t segments = 0;
  for (const scenario::Topic& topic : scenario.topics) {
    if (topic.size == 0) continue;
    const Bytes segment =
        plain_number<Bytes>(scenario::value_in(topic.config, keys::segment_bytes).value_or(""))
            .value_or(scenario::server_number(scenario.cluster.config, keys::log_segment_bytes));
    segments += topic.size / std::max<Bytes>(segment, 1000) *
                std::ssize(std::get<Assignment>(topic.layout).front());
    if (segments > scenario::limits::segments.most) return true;
  }
  return false;
}

void remark_on_sizes(const SizesByTopic& unused, const std::vector<std::string>& unsized,
                     Remarks& remarks) {
  remarks.assumed(
      "each topic's size is spread evenly over its partitions, and a consumer that starts at the "
      "earliest offset reads all of it");
  if (!unsized.empty())
    remarks.assumed(
        fmt::format("kafka-log-dirs.sh did not list {}, which start empty", some_of(unsized)));
  std::vector<std::string> names;
  for (const auto& [name, sizes] : unused) names.push_back(name);
  if (!names.empty())
    remarks.ignored({}, fmt::format("the sizes of topics that no listing has: {}", some_of(names)));
}

void add_sizes(Draft& draft) {
  if (draft.facts.logs.empty()) return;
  if (!draft.facts.alias.empty()) {
    draft.remarks.ignored({}, "the topics' sizes, which are not simulated among several clusters");
    return;
  }
  SizesByTopic listed = largest_replicas(draft.facts);
  std::erase_if(listed, [](const auto& each) { return is_internal_topic(each.first); });
  std::vector<std::string> unsized;
  for (scenario::Topic& topic : draft.scenario.topics) {
    if (const auto own = listed.extract(topic.name); own && topic.partition_count() > 0) {
      topic.size = size_of(topic, own.mapped());
    } else if (!is_internal_topic(topic.name)) {
      unsized.push_back(topic.name);
    }
  }
  if (!has_too_many_segments(draft.scenario)) {
    remark_on_sizes(listed, unsized, draft.remarks);
    return;
  }
  for (scenario::Topic& topic : draft.scenario.topics) topic.size = 0;
  draft.remarks.warn({}, "the topics' sizes are left out: what they hold " +
                             scenario::limits::segments.exceeded());
}

// What the brokers themselves listed beats their files.
void add_directories(Draft& draft) {
  std::set<std::int64_t> counts;
  for (const auto& [broker, logs] : draft.facts.logs) counts.insert(logs.directories);
  if (counts.empty()) counts = draft.facts.directory_counts;
  counts.erase(0);
  if (counts.empty()) return;
  const std::int64_t count = std::min(*counts.rbegin(), scenario::kind::most_log_dirs);
  draft.scenario.cluster.disk.volumes = static_cast<std::int32_t>(count);
  if (counts.size() > 1 || count < *counts.rbegin())
    draft.remarks.assumed(
        fmt::format("every broker has {} log directories, though the files show from {} to {}",
                    count, *counts.begin(), *counts.rbegin()));
}

// As a run places them: each broker's logs go round its directories.
bool logs_fit(const scenario::Scenario& scenario, Bytes capacity) {
  std::map<BrokerId, std::int32_t> dealt;
  std::map<std::pair<BrokerId, std::int32_t>, Bytes> used;
  for (const scenario::Topic& topic : scenario.topics) {
    for (const BrokerList& replicas : std::get<Assignment>(topic.layout)) {
      for (const BrokerId broker : replicas) {
        Bytes& directory = used[{broker, dealt[broker]++ % scenario.cluster.disk.volumes}];
        directory += topic.size / topic.partition_count();
        if (directory > capacity) return false;
      }
    }
  }
  return true;
}

// A running cluster's logs fit its disks. If they do not here, that comes of what was assumed.
void add_capacity(Draft& draft) {
  const std::set<Bytes>& capacities = draft.facts.capacities;
  if (capacities.empty()) return;
  const Bytes largest = *capacities.rbegin();
  const std::string text = quantity_text(Unit::size, largest);
  if (!logs_fit(draft.scenario, largest)) {
    draft.remarks.warn({}, fmt::format("the disks' capacity is left out: spread evenly, the "
                                       "topics' sizes do not fit volumes of {}",
                                       text));
    return;
  }
  draft.scenario.cluster.disk.capacity = largest;
  if (capacities.size() > 1)
    draft.remarks.assumed(
        fmt::format("every log directory holds {}, though the smallest volume has {}", text,
                    quantity_text(Unit::size, *capacities.begin())));
}

}  // namespace

// The tool gives no order, so the partitions take turns at which replica leads.
void add_topics_of_logs(Draft& draft) {
  ClusterFacts& facts = draft.facts;
  const auto is_declared = [](const auto& each) { return !each.second.is_only_used; };
  if (!facts.topics.empty() || std::ranges::any_of(facts.declared_topics, is_declared)) return;
  for (const auto& [broker, logs] : facts.logs) {
    for (const auto& [partition, size] : logs.sizes)
      facts.topics[partition.first].partitions[partition.second].replicas.push_back(broker);
  }
  for (auto& [name, topic] : facts.topics) {
    for (auto& [index, listed] : topic.partitions)
      std::ranges::rotate(listed.replicas,
                          listed.replicas.begin() + index % std::ssize(listed.replicas));
  }
  if (!facts.topics.empty())
    draft.remarks.warn(
        {},
        "the topics are those that kafka-log-dirs.sh listed. It shows none of their settings, and "
        "no replica "
        "on a broker that is down or was not asked; add the output of kafka-topics.sh --describe");
}

void add_disks(Draft& draft) {
  add_sizes(draft);
  add_directories(draft);
  add_capacity(draft);
}

}  // namespace highwater::importer
