// What the controller tells brokers, from its cache: Kafka's ControllerBrokerRequestBatch.
#include "kafka/zookeeper/controller.hpp"

#include <algorithm>
#include <map>

namespace highwater::zookeeper {

ControlHeader Controller::header_for(BrokerId broker) const {
  return {self_, term_->epoch, term_->image.find(broker)->epoch};
}

std::vector<PushedPartition> Controller::pushed(const Partitions& partitions) const {
  std::vector<PushedPartition> states;
  states.reserve(partitions.size());
  for (const PartitionId id : partitions) {
    const auto& state = term_->image.partitions[raw(id)];
    states.push_back({id, state, term_->image.topics[raw(state->topic)]});
  }
  return states;
}

// Each broker gets those of which it is a replica.
void Controller::push_roles(Context& context, const Partitions& partitions, const BrokerList& to) {
  std::map<BrokerId, Partitions> shares;
  for (const PartitionId id : partitions) {
    for (const BrokerId replica : image().find(id)->replicas) {
      if (contains(to, replica)) shares[replica].push_back(id);
    }
  }
  for (const auto& [broker, share] : shares)
    channels_.send(context, broker, LeaderAndIsrRequest{header_for(broker), pushed(share)});
}

void Controller::push_metadata(Context& context, const Partitions& partitions,
                               const BrokerList& to) {
  UpdateMetadataRequest request{.partitions = pushed(partitions)};
  for (const auto& [id, registration] : image().brokers)
    request.live_brokers.push_back(registration);
  for (const BrokerId broker : to) {
    request.header = header_for(broker);
    channels_.send(context, broker, request);
  }
}

void Controller::push_stop(Context& context, const Partitions& partitions, BrokerId to,
                           bool deletes) {
  if (image().find(to) != nullptr && !partitions.empty())
    channels_.send(context, to, StopReplicaRequest{header_for(to), partitions, deletes});
}

// Those that are shutting down too.
BrokerList Controller::live_brokers() const {
  BrokerList brokers;
  for (const auto& [id, registration] : term_->image.brokers) brokers.push_back(id);
  return brokers;
}

Partitions Controller::all_partitions() const {
  return partitions_where([](const PartitionState&) { return true; });
}

Partitions Controller::partitions_on(const BrokerList& brokers) const {
  return partitions_where([&](const PartitionState& state) {
    return std::ranges::find_first_of(state.replicas, brokers) != state.replicas.end();
  });
}

}  // namespace highwater::zookeeper
