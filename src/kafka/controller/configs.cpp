#include "kafka/controller/configs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"

namespace highwater::controller {
namespace {

using Resource = IncrementalAlterConfigsRequest::Resource;

constexpr std::string_view min_isr_key = keys::min_insync_replicas;

Config altered(Config entries, const Resource& resource) {
  std::erase_if(entries,
                [&](const ConfigEntry& entry) { return contains(resource.deleted, entry.key); });
  for (const ConfigEntry& wanted : resource.set) {
    const auto entry = std::ranges::find(entries, wanted.key, &ConfigEntry::key);
    if (entry == entries.end()) {
      entries.push_back(wanted);
    } else {
      *entry = wanted;
    }
  }
  return entries;
}

// An ELR member is complete only by the min ISR under which it left the ISR (ClearElrRecord). Kafka
// clears the last known leader with it, so an empty ISR leaves nobody to elect.
void clear_elrs(const ClusterView& cluster, std::optional<TopicId> topic, RecordList& records) {
  cluster.image.for_each_partition([&](PartitionId id, const PartitionState& before) {
    if (topic.value_or(before.topic) != before.topic) return;
    if (before.elr.empty() && before.last_known_elr.empty()) return;
    PartitionState after = before;
    after.elr.clear();
    if (!cluster.rules.has(Fix::min_isr_change_strands_partition)) after.last_known_elr.clear();
    after.partition_epoch = next(before.partition_epoch);
    records.emplace_back(PartitionRecord{id,
                                         std::make_shared<const PartitionState>(std::move(after)),
                                         {ChangeReason::Trigger::min_isr_change}});
  });
}

std::optional<Refusal> alter_topic(const ClusterView& cluster, const Names& names,
                                   const Resource& resource, RecordList& records) {
  const Topic* before = cluster.image.find(*resource.topic);
  if (before == nullptr) {
    return Refusal{Error::unknown_topic_or_partition,
                   fmt::format("The topic '{}' does not exist.", names.of(*resource.topic).name)};
  }
  Topic after = *before;
  after.config = dynamic_config(Scope::topic, altered(before->config.entries, resource));
  if (after.config.entries == before->config.entries) return std::nullopt;
  if (after.config.overrides.min_insync_replicas != before->config.overrides.min_insync_replicas)
    clear_elrs(cluster, resource.topic, records);
  records.emplace_back(
      TopicRecord{*resource.topic, std::make_shared<const Topic>(std::move(after))});
  return std::nullopt;
}

// Unlike a topic's, a broker's key is written even if it keeps its value.
std::optional<Refusal> alter_brokers(const ClusterView& cluster, const Resource& resource,
                                     RecordList& records) {
  std::vector<std::string_view> fixed;
  for (const ConfigEntry& entry : resource.set) {
    if (!is_dynamic(entry.key)) fixed.emplace_back(entry.key);
  }
  if (!fixed.empty()) {
    return Refusal{
        Error::invalid_request,
        fmt::format("Cannot update these configs dynamically: [{}]", fmt::join(fixed, ", "))};
  }
  const bool sets_min_isr = std::ranges::count(resource.set, min_isr_key, &ConfigEntry::key) > 0;
  const bool deletes_min_isr = contains(resource.deleted, min_isr_key);
  if (cluster.rules.eligible_leader_replicas && (sets_min_isr || deletes_min_isr)) {
    if (resource.broker || deletes_min_isr) {
      return Refusal{
          Error::invalid_config,
          resource.broker
              ? "Broker-level min.insync.replicas cannot be altered while ELR is enabled."
              : "Cluster-level min.insync.replicas cannot be removed while ELR is enabled."};
    }
    clear_elrs(cluster, std::nullopt, records);
  }
  const Config entries = altered(cluster.image.config_of(resource.broker).entries, resource);
  records.emplace_back(BrokerConfigRecord{
      resource.broker,
      std::make_shared<const DynamicConfig>(dynamic_config(Scope::server, entries))});
  return std::nullopt;
}

}  // namespace

Decision<IncrementalAlterConfigsResponse> alter_configs(
    const ClusterView& cluster, const Names& names, const IncrementalAlterConfigsRequest& request) {
  Decision<IncrementalAlterConfigsResponse> decision;
  for (const Resource& resource : request.resources) {
    auto refusal = resource.topic ? alter_topic(cluster, names, resource, decision.records)
                                  : alter_brokers(cluster, resource, decision.records);
    if (refusal) decision.response.refuse(std::move(*refusal));
  }
  if (request.validates_only) decision.records.clear();
  return decision;
}

Decision<AlterClientQuotasResponse> alter_client_quotas(const MetadataImage& image,
                                                        const AlterClientQuotasRequest& request) {
  ClientQuotaTable quotas = image.client_quotas ? *image.client_quotas : ClientQuotaTable{};
  quotas[request.client_id] = request.quota;
  if (request.quota == ClientQuota{}) quotas.erase(request.client_id);
  return {{ClientQuotasRecord{std::make_shared<const ClientQuotaTable>(std::move(quotas))}}};
}

}  // namespace highwater::controller
