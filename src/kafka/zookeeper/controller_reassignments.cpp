// How the controller moves a partition's replicas, in several writes.
#include "kafka/zookeeper/controller.hpp"

#include <utility>

#include "kafka/controller/broker_list.hpp"
#include "kafka/controller/reassignments.hpp"
#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {

// processApiPartitionReassignment
void Controller::serve(Context& context, const AlterPartitionReassignmentsRequest& request) {
  AlterPartitionReassignmentsResponse response;
  std::vector<Step> steps;
  for (const auto& wanted : request.partitions) {
    if (auto refusal = plan(context.names(), wanted, steps)) response.refuse(std::move(*refusal));
  }
  steps.emplace_back(Respond{response});
  then(std::move(steps));
}

// Cancelling is a reassignment to the original replicas. It asks nothing about the ISR.
std::optional<Refusal> Controller::plan(const Names& names,
                                        const AlterPartitionReassignmentsRequest::Partition& wanted,
                                        std::vector<Step>& steps) {
  const auto found = controller::find_partition(image(), names, wanted.partition);
  if (const auto* refusal = std::get_if<Refusal>(&found)) return *refusal;
  const PartitionId id = std::get<PartitionId>(found);
  const PartitionState& state = *image().find(id);
  if (!wanted.replicas && !state.is_reassigning()) return controller::nothing_to_cancel();

  const ReplicaLists lists = controller::reassigned(
      state.lists(), wanted.replicas.value_or(controller::without(state.replicas, state.adding)));
  if (auto refusal = controller::check_alive(image(), lists.adding)) return refusal;
  if (lists != state.lists())
    steps.emplace_back(StoreReplicas{
        id, lists, wanted.replicas ? Trigger::reassignment : Trigger::reassignment_cancelled});
  plan_removal(id, controller::without(state.replicas, lists.replicas), steps);
  steps.emplace_back(CheckReassignment{id, true});
  return std::nullopt;
}

// stopRemovedReplicasOfReassignedPartition
void Controller::plan_removal(PartitionId id, const BrokerList& brokers, std::vector<Step>& steps) {
  for (const BrokerId broker : brokers)
    steps.emplace_back(Evict{{Trigger::reassignment, broker}, {id}});
  steps.emplace_back(DeleteReplicas{id, brokers});
}

void Controller::plan_checks(const Partitions& partitions, bool begins,
                             std::vector<Step>& steps) const {
  for (const PartitionId id : partitions) {
    if (term_->image.find(id)->is_reassigning()) steps.emplace_back(CheckReassignment{id, begins});
  }
}

void Controller::set_lists(PartitionId id, const ReplicaLists& lists) {
  PartitionState state = *image().find(id);
  state.set_lists(lists);
  image().partitions[raw(id)] = std::make_shared<const PartitionState>(std::move(state));
}

void Controller::begin(Context& /*context*/, const StoreReplicas& step) {
  set_lists(step.partition, step.lists);
  const TopicId topic = image().find(step.partition)->topic;
  write({{{ZkOperation::Kind::set,
           {Folder::topics, raw(topic)},
           assignment_of(image(), topic, step.trigger)}}});
}

// While leaders write the ISR themselves, only a watch tells that the new replicas have joined.
void Controller::begin(Context& /*context*/, const CheckReassignment& step) {
  read({{.path = state_path(step.partition), .watch = !rules_.alter_partition}});
}

// onPartitionReassignment
void Controller::end(Context& /*context*/, const CheckReassignment& step,
                     const ZkResults& results) {
  if (!cache(step.partition, results[0])) return;
  const PartitionState& state = *image().find(step.partition);
  const BrokerList target = controller::without(state.replicas, state.removing);
  if (!state.is_reassigning() || controller::without(target, state.isr).empty()) {
    complete_reassignment(step.partition);
  } else if (step.begins) {
    then({Amend{{LeaderAndIsrChange::Kind::new_epoch, {Trigger::reassignment}}, {step.partition}}});
  }
}

// ZooKeeper gets the new assignment last, so that a successor would finish the job.
void Controller::complete_reassignment(PartitionId id) {
  const PartitionState state = *image().find(id);
  const ReplicaLists target{controller::without(state.replicas, state.removing)};
  set_lists(id, target);
  const bool leader_stays = !lacks_leader(state) && contains(target.replicas, state.leader);
  std::vector<Step> steps{Amend{{leader_stays ? LeaderAndIsrChange::Kind::new_epoch
                                              : LeaderAndIsrChange::Kind::reassignment_election,
                                 {Trigger::reassignment}},
                                {id}}};
  plan_removal(id, state.removing, steps);
  steps.emplace_back(StoreReplicas{id, target, Trigger::reassignment});
  then(std::move(steps));
}

void Controller::begin(Context& /*context*/, const CheckReassignments& /*step*/) {
  std::vector<Step> steps;
  plan_checks(all_partitions(), false, steps);
  then(std::move(steps));
}

// A broker that is down keeps its log.
void Controller::begin(Context& context, const DeleteReplicas& step) {
  for (const BrokerId broker : step.brokers) push_stop(context, {step.partition}, broker, true);
}

}  // namespace highwater::zookeeper
