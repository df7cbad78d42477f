#pragma once

#include <initializer_list>
#include <memory>
#include <optional>

#include "kafka/controller/alter_partition.hpp"
#include "kafka/controller/broker_changes.hpp"
#include "kafka/controller/configs.hpp"
#include "kafka/controller/elections.hpp"
#include "kafka/controller/reassignments.hpp"

namespace highwater::controller::test {

inline constexpr BrokerId b1{1};
inline constexpr BrokerId b2{2};
inline constexpr BrokerId b3{3};
inline constexpr BrokerId b4{4};
inline constexpr PartitionId p0{0};
inline constexpr TopicId orders{0};

// Four healthy brokers, whose epochs are their ids, and one topic. Each operation is decided by the
// rules and applied at once.
class Bench {
 public:
  explicit Bench(const BrokerList& replicas = {b1, b2, b3}) {
    for (const BrokerId id : {b1, b2, b3, b4}) {
      image.brokers[id] = {.id = id, .epoch = BrokerEpoch{raw(id)}, .fenced = false};
    }
    image.end_offset = MetadataOffset{100};
    image.topics.push_back(std::make_shared<const Topic>(Topic{"orders", {}, {p0}}));
    add_partition(replicas);
  }

  PartitionId add_partition(const BrokerList& replicas) {
    const auto index = static_cast<std::int32_t>(image.partitions.size());
    image.partitions.push_back(std::make_shared<const PartitionState>(PartitionState{
        .index = index, .replicas = replicas, .isr = replicas, .leader = replicas.front()}));
    return static_cast<PartitionId>(index);
  }

  [[nodiscard]] ClusterView view() const { return {image, defaults, rules}; }
  [[nodiscard]] const PartitionState& partition(PartitionId id = p0) const {
    return *image.find(id);
  }

  RecordList apply(RecordList records) {
    for (const MetadataRecord& record : records) {
      image.apply(record);
      if (const auto* changed = std::get_if<PartitionRecord>(&record)) reason = changed->reason;
    }
    image.end_offset += std::ssize(records);
    return records;
  }

  RecordList fence(BrokerId broker) {
    return apply(fence_broker(view(), broker, BrokerChangeRecord::Change::fenced_by_timeout));
  }
  void fence(std::initializer_list<BrokerId> brokers) {
    for (const BrokerId broker : brokers) fence(broker);
  }
  RecordList unfence(BrokerId broker) { return apply(unfence_broker(view(), broker)); }

  RecordList register_with(BrokerId broker, std::optional<BrokerEpoch> marker) {
    const BrokerRegistration next{.id = broker, .epoch = BrokerEpoch{image.end_offset.value}};
    return apply(register_incarnation(view(), next, marker));
  }
  void return_cleanly(BrokerId broker) {
    register_with(broker, image.find(broker)->epoch);
    unfence(broker);
  }
  void return_uncleanly(BrokerId broker) {
    register_with(broker, std::nullopt);
    unfence(broker);
  }

  // As the present leader of partition 0 would ask.
  [[nodiscard]] AlterPartitionRequest proposal(const BrokerList& isr) const {
    const BrokerId leader = partition().leader.value_or(b1);
    AlterPartitionRequest request{leader, image.find(leader)->epoch};
    request.partitions.push_back({p0, partition().leader_epoch, partition().partition_epoch});
    for (const BrokerId member : isr) {
      request.partitions[0].isr.push_back({member, image.find(member)->epoch});
    }
    return request;
  }
  Error submit(const AlterPartitionRequest& request) {
    const auto [records, response] = alter_partition(view(), request);
    apply(records);
    return response.partitions.empty() ? response.error : response.partitions[0].error;
  }
  Error propose(const BrokerList& isr) { return submit(proposal(isr)); }

  Error elect(ElectionType type, PartitionId id = p0) {
    const auto [records, response] = elect_leaders(view(), {type, std::vector{id}});
    apply(records);
    return response.partitions.at(0).error;
  }

  template <class Response>
  Refusal carry_out(const Decision<Response>& decision) {
    apply(decision.records);
    return decision.response.first_refusal.value_or(Refusal{});
  }
  Error configure(const IncrementalAlterConfigsRequest::Resource& resource) {
    return carry_out(alter_configs(view(), names, {{resource}})).error;
  }
  // No replicas: cancel.
  Error reassign(const std::optional<BrokerList>& replicas) {
    return carry_out(alter_reassignments(view(), names, {{{{orders, 0}, replicas}}})).error;
  }

  Names names{.topics = {{"orders", {p0, PartitionId{1}, PartitionId{2}}}}};
  MetadataImage image;
  TopicSettings defaults{.min_insync_replicas = 2};
  Rules rules;
  ChangeReason reason;  // of the last change to a partition
};

}  // namespace highwater::controller::test
