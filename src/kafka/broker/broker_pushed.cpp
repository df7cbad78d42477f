// How a broker obeys a controller in ZooKeeper mode.
#include "kafka/broker/broker.hpp"

#include <algorithm>

#include "kafka/broker/pushed_state.hpp"
#include "kafka/broker/queries.hpp"

namespace highwater::broker {

void Broker::set_configs(Context& context, const membership::ConfigsRead& configs) {
  apply_configs(configs, context.names(), replicas_.metadata());
  reconfigure(context);
}

Message Broker::obey(Context& context, const Message& request) {
  const Api api = api_of(request);
  Error error = Error::none;
  std::visit(Overloaded{[&](const OneOf<UpdateMetadataRequest, LeaderAndIsrRequest,
                                        StopReplicaRequest> auto& body) {
                          error = admit(body.header);
                          if (error == Error::none) error = obey(context, body);
                        },
                        [](const auto&) { HW_UNREACHABLE(); }},
             request);
  fetchers_.resume(context, replicas_);
  return error_response(api, error);
}

// The controller epoch keeps out a deposed controller, but only once its successor has been heard.
Error Broker::admit(const ControlHeader& header) {
  if (rules().notices_bounces && header.broker_epoch < replicas_.setup().epoch)
    return Error::stale_broker_epoch;
  if (header.controller_epoch < last_obeyed_.controller_epoch) return Error::stale_controller_epoch;
  // A copy from an abandoned connection can arrive after later requests, and Kafka obeys it.
  if (rules().has(Fix::late_broker_list) &&
      header.controller_epoch == last_obeyed_.controller_epoch &&
      header.sequence < last_obeyed_.sequence)
    return Error::stale_controller_epoch;
  last_obeyed_ = header;
  return Error::none;
}

Error Broker::obey(Context& context, const UpdateMetadataRequest& request) {
  for (const RemoveTopicRecord& deleted : request.deleted) {
    if (!has_partitions(replicas_.metadata(), deleted.id)) continue;
    replicas_.metadata().apply(deleted);
    coordinators_.forget_offsets(context, *deleted.topic, parts());
  }
  apply_update(request, replicas_.metadata());
  controller_news_ = request.header;
  return Error::none;
}

// ReplicaManager.becomeLeaderOrFollower. It keeps its role, even as leader, if it is told to follow
// a broker that it takes to be dead, or none.
Error Broker::obey(Context& context, const LeaderAndIsrRequest& request) {
  const BrokerId self = replicas_.setup().id;
  for (const PushedPartition& pushed : request.partitions) {
    const PartitionState& state = *pushed.state;
    learn_topic(pushed, replicas_.metadata());
    const VolumeSet offline = context.failed_volumes() & ~replicas_.setup().directories.online;
    if (offline != 0 && lacks_log_of(pushed)) {
      replicas_.host_offline(context, pushed.partition, state, offline);
      has_directory_news_ = true;
    }
    if (replicas_.is_offline(pushed.partition) ||
        !settle_topic_id(context, pushed.partition, state))
      continue;
    if (state.leader_epoch <=
        replicas_.find_or_create(context, pushed.partition, state).leader_epoch)
      continue;
    if (state.leader != self && !(state.leader && replicas_.metadata().is_active(*state.leader)))
      continue;
    take_role(context, pushed.partition, state);
    coordinators_.follow_role(context, pushed.partition, parts());
  }
  return Error::none;
}

// LogManager.getOrCreateLog. Unless the controller says that a replica is new, a broker that has an
// offline directory does not create its log.
bool Broker::lacks_log_of(const PushedPartition& pushed) const {
  const BrokerSetup& own = replicas_.setup();
  const PartitionState& state = *pushed.state;
  const bool is_new = contains(state.adding, own.id) ||
                      (state.leader_epoch == LeaderEpoch{} && contains(state.isr, own.id));
  return !is_new && replicas_.find(pushed.partition) == nullptr &&
         !replicas_.is_offline(pushed.partition);
}

// A replica that was moved away while its broker was down is never deleted, and outlives its topic.
// With topic ids it then keeps out a new replica of that name for good (INCONSISTENT_TOPIC_ID).
// Without them, its records pass for the new topic's.
bool Broker::settle_topic_id(Context& context, PartitionId id, const PartitionState& state) {
  Partition* known = replicas_.find(id);
  if (known == nullptr || known->topic_uuid() == state.uuid) return true;
  if (known->topic_uuid() < state.uuid && rules().has(Fix::zk_stray_replica)) {
    drop_replica(context, *known, LogCut::Cause::deleted);
  } else if (rules().topic_ids && known->log.stored().has_topic_id) {
    return false;
  } else {
    known->log.pass_for(state.uuid);
  }
  return true;
}

Error Broker::obey(Context& context, const StopReplicaRequest& request) {
  Error error = Error::none;
  for (const PartitionId id : request.partitions) {
    if (replicas_.is_offline(id)) error = Error::kafka_storage_error;
    Partition* partition = replicas_.find(id);
    if (partition == nullptr) continue;
    fetchers_.stop_following(*partition);
    if (!request.deletes) continue;
    remove_replica(
        context, replicas_, *partition,
        replicas_.metadata().find(id) != nullptr ? LogCut::Cause::removed : LogCut::Cause::deleted);
    coordinators_.follow_role(context, id, parts());
  }
  return error;
}

// Partition.leaderIsrUpdateLock. A leader that writes its ISR to ZooKeeper holds that lock until it
// has an answer. If it is cut off from ZooKeeper, that is what stops it from taking writes.
bool Broker::needs_held_lock(const Message& request) const {
  const auto is_locked = [&](const auto& each) {
    return replicas_.isr_changes().proposals().contains(each.partition);
  };
  if (const auto* produce = std::get_if<ProduceRequest>(&request))
    return std::ranges::any_of(produce->partitions, is_locked);
  if (const auto* roles = std::get_if<LeaderAndIsrRequest>(&request))
    return std::ranges::any_of(roles->partitions, is_locked);
  const auto* fetch = std::get_if<FetchRequest>(&request);
  if (fetch == nullptr || !fetch->replica)
    return std::holds_alternative<StopReplicaRequest>(request);
  return std::ranges::any_of(replicas_.isr_changes().proposals(), [&](const auto& proposal) {
    const Partition* partition = replicas_.find(proposal.first);
    return partition != nullptr && partition->leads() &&
           partition->as_leader()->follower(fetch->replica->broker) != nullptr;
  });
}

}  // namespace highwater::broker
