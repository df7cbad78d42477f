// How the controller changes leaders: Kafka's PartitionStateMachine and ReplicaStateMachine.
#include "kafka/zookeeper/controller.hpp"

#include <algorithm>
#include <utility>

#include "kafka/controller/elections.hpp"
#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {

bool Controller::lacks_leader(const PartitionState& partition) const {
  return !partition.leader || !term_->image.is_active(*partition.leader);
}

void Controller::mark_offline() {
  const Partitions leaderless = partitions_where([this](const PartitionState& each) {
    const bool is_alive = each.leader && image().find(*each.leader) != nullptr;
    return lacks_leader(each) && (rules_.replaces_stopping_leader || !is_alive);
  });
  term_->offline.insert(leaderless.begin(), leaderless.end());
}

void Controller::read_states(const Partitions& partitions) {
  std::vector<ZkOperation> reads;
  reads.reserve(partitions.size());
  for (const PartitionId id : partitions) reads.push_back({.path = state_path(id)});
  read(std::move(reads));
}

// False if the node is missing, or if a later controller has written it.
bool Controller::cache(PartitionId id, const ZkResult& result) {
  const Znode* node = result.node();
  const PartitionState* known = image().find(id);
  if (node == nullptr || known == nullptr ||
      std::get<LeaderAndIsr>(node->data).controller_epoch > term_->epoch)
    return false;
  image().partitions[raw(id)] = std::make_shared<const PartitionState>(
      partition_state({known->topic, known->index}, known->lists(), *node));
  return true;
}

void Controller::announce(Context& context, const LeaderAndIsrChange& change,
                          const Partitions& partitions) {
  if (partitions.empty()) return;
  BrokerList told;
  for (const auto& [id, broker] : image().brokers) {
    const bool is_evicted =
        change.kind == LeaderAndIsrChange::Kind::eviction && id == change.reason.broker;
    const bool is_passed_over =
        change.kind <= LeaderAndIsrChange::Kind::unclean_election && !broker.is_active();
    if (!is_evicted && !is_passed_over) told.push_back(id);
  }
  push_roles(context, partitions, told);
  push_metadata(context, partitions, live_brokers());
}

// triggerOnlinePartitionStateChange
void Controller::begin(Context& /*context*/, const ElectOffline& step) {
  then({Amend{{LeaderAndIsrChange::Kind::offline_election, step.reason},
              {term_->offline.begin(), term_->offline.end()}}});
}

// A leader may have changed the ISR unbeknown to the cache.
void Controller::begin(Context& /*context*/, const Amend& step) {
  read_states(step.partitions);
}

void Controller::end(Context& context, const Amend& step, const ZkResults& results) {
  WriteAmended writes{step.change};
  Partitions unchanged;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const PartitionId id = step.partitions[index];
    if (!cache(id, results[index])) continue;
    if (auto state = controller::next_leader_and_isr(view(), *image().find(id), step.change)) {
      state->controller_epoch = term_->epoch;
      writes.partitions.push_back(id);
      writes.states.push_back(std::move(*state));
    } else if (!step.change.is_election()) {
      unchanged.push_back(id);
    }
  }
  announce(context, step.change, unchanged);
  then({std::move(writes)});
}

void Controller::begin(Context& /*context*/, const WriteAmended& step) {
  ZkCall call;
  for (std::size_t index = 0; index < step.partitions.size(); ++index) {
    const PartitionId id = step.partitions[index];
    call.operations.push_back({ZkOperation::Kind::set, state_path(id), step.states[index],
                               raw(image().find(id)->partition_epoch)});
  }
  write(std::move(call));
}

void Controller::end(Context& context, const WriteAmended& step, const ZkResults& results) {
  Partitions written;
  Amend again{step.change};
  for (std::size_t index = 0; index < results.size(); ++index) {
    const PartitionId id = step.partitions[index];
    if (results[index].error == ZkError::bad_version) {
      again.partitions.push_back(id);
    } else if (cache(id, results[index])) {
      written.push_back(id);
      if (step.change.is_election()) term_->offline.erase(id);
    }
  }
  announce(context, step.change, written);
  if (!again.partitions.empty()) then({std::move(again)});
}

void Controller::begin(Context& context, const Evict& step) {
  push_stop(context, step.partitions, step.reason.broker.value(), false);
  then({Amend{{LeaderAndIsrChange::Kind::eviction, step.reason}, step.partitions}});
}

void Controller::begin(Context& context, const Rebalance& /*step*/) {
  then({Amend{{LeaderAndIsrChange::Kind::preferred_election, {Trigger::preferred_rebalance}},
              controller::imbalanced_partitions(view(), settings_->zookeeper.imbalance_percent)}});
  schedule_rebalance(context, settings_->leader_imbalance_check_interval);
}

// processReplicaLeaderElection
void Controller::serve(Context& /*context*/, const ElectLeadersRequest& request) {
  const bool preferred = request.type == ElectionType::preferred;
  Amend next_leader_and_isr{preferred
                                ? LeaderAndIsrChange{LeaderAndIsrChange::Kind::preferred_election,
                                                     {Trigger::preferred_request}}
                                : LeaderAndIsrChange{LeaderAndIsrChange::Kind::unclean_election,
                                                     {Trigger::unclean_request}}};
  AnswerElection answer{request};
  image().for_each_partition([&](PartitionId id, const PartitionState& state) {
    const bool is_needed = preferred ? state.leader != state.replicas.front() : lacks_leader(state);
    if (!is_needed || (request.partitions && !contains(*request.partitions, id))) return;
    next_leader_and_isr.partitions.push_back(id);
    answer.before.emplace_back(id, state.leader_epoch);
  });
  then({next_leader_and_isr, answer});
}

void Controller::begin(Context& context, const AnswerElection& step) {
  const Error failure = step.request.type == ElectionType::preferred
                            ? Error::preferred_leader_not_available
                            : Error::eligible_leaders_not_available;
  ElectLeadersResponse response;
  for (const auto& [id, epoch] : step.before)
    response.partitions.push_back(
        {id, image().find(id)->leader_epoch > epoch ? Error::none : failure});
  for (const PartitionId id : step.request.partitions.value_or(Partitions{})) {
    if (std::ranges::count(step.before, id, &std::pair<PartitionId, LeaderEpoch>::first) > 0)
      continue;
    response.partitions.push_back({id, image().find(id) != nullptr
                                           ? Error::election_not_needed
                                           : Error::unknown_topic_or_partition});
  }
  reply(context, std::move(response));
}

}  // namespace highwater::zookeeper
