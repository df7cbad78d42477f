// How the controller comes to know of the ISR changes that leaders want.
#include "kafka/zookeeper/controller.hpp"

#include <set>
#include <utility>

#include "kafka/controller/alter_partition.hpp"
#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {
namespace {

AlterPartitionResponse::Partition accepted(PartitionId id, const PartitionState& state) {
  return {id, Error::none, state.leader_epoch, state.partition_epoch, state.isr};
}

}  // namespace

// A proposal that the cache has already is a retry, whatever its partition epoch.
std::optional<AlterPartitionResponse::Partition> Controller::answer_without_write(
    BrokerId sender, const AlterPartitionRequest::Partition& proposal) const {
  const PartitionState* state = term_->image.find(proposal.partition);
  const Error error = controller::validate_proposal(view(), sender, proposal);
  const bool may_be_retry = error == Error::none || error == Error::invalid_update_version ||
                            error == Error::ineligible_replica;
  if (may_be_retry && controller::proposed_isr(proposal) == state->isr)
    return accepted(proposal.partition, *state);
  if (error == Error::none) return std::nullopt;
  return AlterPartitionResponse::Partition{proposal.partition, error};
}

// tryProcessAlterPartition
void Controller::serve(Context& context, const AlterPartitionRequest& request) {
  const bool is_known = rules_.notices_bounces
                            ? image().has_epoch(request.broker, request.broker_epoch)
                            : image().find(request.broker) != nullptr;
  if (is_known) {
    then({WriteIsrs{request}});
  } else {
    reply(context, AlterPartitionResponse{Error::stale_broker_epoch});
  }
}

void Controller::begin(Context& /*context*/, const WriteIsrs& step) {
  const BrokerId leader = step.request.broker;
  ZkCall call;
  for (const auto& proposal : step.request.partitions) {
    if (answer_without_write(leader, proposal)) continue;
    call.operations.push_back(write_for(leader, proposal, term_->epoch));
  }
  write(std::move(call));
}

// Followers get no LeaderAndIsr for this. They have no use for the ISR.
void Controller::end(Context& context, const WriteIsrs& step, const ZkResults& results) {
  AlterPartitionResponse response;
  Partitions written;
  auto result = results.begin();
  for (const auto& proposal : step.request.partitions) {
    const PartitionId id = proposal.partition;
    if (auto answer = answer_without_write(step.request.broker, proposal)) {
      response.partitions.push_back(std::move(*answer));
    } else if (const ZkResult& own = *result++; own.error == ZkError::none && cache(id, own)) {
      response.partitions.push_back(accepted(id, *image().find(id)));
      written.push_back(id);
    } else {
      response.partitions.push_back({id, Error::invalid_update_version});
    }
  }
  reply(context, std::move(response));
  if (written.empty()) return;
  push_metadata(context, written, live_brokers());
  std::vector<Step> steps;
  plan_checks(written, false, steps);
  then(std::move(steps));
}

// --- Before 2.7, when leaders wrote for themselves and told of it later

void Controller::begin(Context& /*context*/, const ReadIsrChanges& /*step*/) {
  read({watched_list(Folder::isr_changes)});
}

// processIsrChangeNotification
void Controller::end(Context& /*context*/, const ReadIsrChanges& /*step*/,
                     const ZkResults& results) {
  std::set<PartitionId> changed;
  StoreChange removal;
  for (const auto& [path, node] : results[0].nodes) {
    const auto& listed = std::get<Partitions>(node.data);
    changed.insert(listed.begin(), listed.end());
    removal.writes.operations.push_back({ZkOperation::Kind::remove, path});
  }
  then({RefreshStates{{changed.begin(), changed.end()}}, removal});
}

void Controller::begin(Context& /*context*/, const RefreshStates& step) {
  read_states(step.partitions);
}

void Controller::end(Context& context, const RefreshStates& step, const ZkResults& results) {
  Partitions refreshed;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (cache(step.partitions[index], results[index])) refreshed.push_back(step.partitions[index]);
  }
  if (!refreshed.empty()) push_metadata(context, refreshed, live_brokers());
}

}  // namespace highwater::zookeeper
