#include "kafka/client/reassigner.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "kafka/config/keys.hpp"
#include "sim/assert.hpp"

namespace highwater::client {
namespace {

void add_replicas(std::string& list, std::int32_t partition, const BrokerList& brokers) {
  for (const BrokerId broker : brokers)
    list +=
        (list.empty() ? "" : ",") + std::to_string(partition) + ":" + std::to_string(raw(broker));
}

IncrementalAlterConfigsRequest undoing(IncrementalAlterConfigsRequest request) {
  for (auto& resource : request.resources) {
    for (ConfigEntry& entry : std::exchange(resource.set, {}))
      resource.deleted.push_back(std::move(entry.key));
  }
  return request;
}

}  // namespace

Reassigner::Reassigner(Reassignment wanted)
    : wanted_(std::move(wanted)),
      stage_(wanted_.throttle || wanted_.moves.empty() ? Stage::surveying : Stage::altering) {
  std::ranges::sort(wanted_.moves, {}, &AlterPartitionReassignmentsRequest::Partition::partition);
}

Message Reassigner::request() const {
  ListPartitionReassignmentsRequest listing;
  switch (stage_) {
    case Stage::surveying:
      for (const auto& move : wanted_.moves) listing.also.push_back(move.partition);
      return listing;
    case Stage::throttling: return throttles_;
    case Stage::altering: return AlterPartitionReassignmentsRequest{wanted_.moves};
    case Stage::verifying: return listing;
    case Stage::unthrottling: return undoing(throttles_);
    case Stage::done: break;
  }
  HW_UNREACHABLE();
}

void Reassigner::on_response(const Message& response) {
  switch (stage_) {
    case Stage::surveying: facts(std::get<ListPartitionReassignmentsResponse>(response)); break;
    case Stage::throttling: stage_ = Stage::altering; break;
    case Stage::altering:
      first_refusal_ = std::get<AlterPartitionReassignmentsResponse>(response).first_refusal;
      stage_ = wanted_.moves.front().replicas ? Stage::verifying : Stage::done;
      break;
    case Stage::verifying:
      if (is_moving(std::get<ListPartitionReassignmentsResponse>(response))) break;
      stage_ = wanted_.throttle ? Stage::unthrottling : Stage::done;
      break;
    default: stage_ = Stage::done;
  }
}

void Reassigner::facts(const ListPartitionReassignmentsResponse& listed) {
  if (wanted_.throttle) {
    plan_throttles(listed);
    stage_ = Stage::throttling;
    return;
  }
  for (const auto& partition : listed.partitions) wanted_.moves.push_back({partition.partition});
  stage_ = wanted_.moves.empty() ? Stage::done : Stage::altering;
}

// calculateProposedMoveMap. Any source may be the one that leads, and reassignments that are under
// way already are throttled too.
void Reassigner::plan_throttles(const ListPartitionReassignmentsResponse& listed) {
  std::map<TopicId, std::pair<std::string, std::string>> lists;
  std::set<BrokerId> brokers;
  for (const auto& [name, sources, adding] : listed.partitions) {
    const auto move = std::ranges::find(wanted_.moves, name,
                                        &AlterPartitionReassignmentsRequest::Partition::partition);
    BrokerList destinations;
    for (const BrokerId broker : move != wanted_.moves.end() ? *move->replicas : adding) {
      if (!contains(sources, broker)) destinations.push_back(broker);
    }
    add_replicas(lists[name.topic].first, name.index, sources);
    add_replicas(lists[name.topic].second, name.index, destinations);
    brokers.insert(sources.begin(), sources.end());
    brokers.insert(destinations.begin(), destinations.end());
  }
  for (const auto& [topic, replicas] : lists) {
    throttles_.resources.push_back(
        {.topic = topic,
         .set = {{keys::leader_replication_throttled_replicas, replicas.first},
                 {keys::follower_replication_throttled_replicas, replicas.second}}});
  }
  const std::string rate = std::to_string(wanted_.throttle->bytes_per_second);
  for (const BrokerId broker : brokers) {
    throttles_.resources.push_back({.broker = broker,
                                    .set = {{keys::leader_replication_throttled_rate, rate},
                                            {keys::follower_replication_throttled_rate, rate}}});
  }
}

bool Reassigner::is_moving(const ListPartitionReassignmentsResponse& listed) const {
  return std::ranges::any_of(listed.partitions, [this](const auto& each) {
    return std::ranges::binary_search(wanted_.moves, each.partition, {},
                                      &AlterPartitionReassignmentsRequest::Partition::partition);
  });
}

}  // namespace highwater::client
