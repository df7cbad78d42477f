#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/phrases.hpp"
#include "report/text.hpp"

namespace highwater::report {
namespace {

// The tool lists inherited settings too, and with KIP-966 the cluster always has a min ISR.
std::string described_configs(const scenario::Topic& topic, const MetadataImage& metadata,
                              TopicId id) {
  std::vector<std::string> configs;
  const std::optional<std::int32_t>& inherited = metadata.cluster_overrides.min_insync_replicas;
  if (inherited && !metadata.find(id)->overrides.min_insync_replicas) {
    configs.push_back(fmt::format("min.insync.replicas={}", *inherited));
  }
  for (const auto& [key, value] : topic.config)
    configs.push_back(printable(fmt::format("{}={}", key, value)));
  return fmt::format("{}", fmt::join(configs, ","));
}

}  // namespace

std::string describe_topics(const cluster::Result& result, const cluster::ClusterStatus& status) {
  std::string text;
  for (const cluster::PartitionStatus& partition : status.partitions) {
    const PartitionState& state = *partition.state;
    const scenario::Topic& topic = result.scenario->topics[raw(state.topic)];
    if (state.index == 0) {
      text += fmt::format("Topic: {}\tPartitionCount: {}\tReplicationFactor: {}\tConfigs: {}\n",
                          topic.name, topic.partition_count(), state.replicas.size(),
                          described_configs(topic, *result.layout->metadata(), state.topic));
    }
    text += fmt::format(
        "\tTopic: {}\tPartition: {}\tLeader: {}\tReplicas: {}\tIsr: {}\tElr: {}\tLastKnownElr: "
        "{}\n",
        topic.name, state.index, state.leader ? std::to_string(raw(*state.leader)) : "none",
        list_text(state.replicas), list_text(state.isr), list_text(state.elr),
        list_text(state.last_known_elr));
  }
  return text;
}

}  // namespace highwater::report
