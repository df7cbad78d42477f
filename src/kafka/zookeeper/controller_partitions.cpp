// How the controller changes leaders: Kafka's PartitionStateMachine and ReplicaStateMachine.
#include <algorithm>
#include <utility>

#include "kafka/controller/elections.hpp"
#include "kafka/zookeeper/controller_turn.hpp"
#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {

ZkCall read_states(const Partitions& partitions) {
  std::vector<ZkOperation> reads;
  reads.reserve(partitions.size());
  for (const PartitionId id : partitions) reads.push_back({.path = state_path(id)});
  return {std::move(reads)};
}

void announce(const Turn& turn, const LeaderAndIsrChange& change, const Partitions& partitions) {
  if (partitions.empty()) return;
  BrokerList told;
  for (const auto& [id, broker] : turn.image().brokers) {
    const bool is_evicted =
        change.kind == LeaderAndIsrChange::Kind::eviction && id == change.reason.broker;
    const bool is_passed_over = (change.kind == LeaderAndIsrChange::Kind::offline_election ||
                                 change.kind == LeaderAndIsrChange::Kind::unclean_election) &&
                                !broker.is_active();
    if (!is_evicted && !is_passed_over) told.push_back(id);
  }
  turn.send().leader_and_isr(partitions, told);
  turn.send().update_metadata(partitions, turn.term->live_brokers());
}

// triggerOnlinePartitionStateChange
void run(const Turn& turn, const ElectOffline& step) {
  turn.then({ReadStates{{LeaderAndIsrChange::Kind::offline_election, step.reason},
                        {turn.term->offline.begin(), turn.term->offline.end()}}});
}

// A leader may have changed the ISR unbeknown to the cache.
ZkCall begin(const Turn& /*turn*/, const ReadStates& step) {
  return read_states(step.partitions);
}

void end(const Turn& turn, const ReadStates& step, const ZkResults& results) {
  WriteStates writes{step.change};
  Partitions unchanged;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const PartitionId id = step.partitions[index];
    if (!turn.term->cache(id, results[index])) continue;
    if (auto state =
            controller::next_leader_and_isr(turn.view(), *turn.image().find(id), step.change)) {
      state->controller_epoch = turn.term->epoch;
      writes.partitions.push_back(id);
      writes.states.push_back(std::move(*state));
    } else if (!step.change.is_election()) {
      unchanged.push_back(id);
    }
  }
  announce(turn, step.change, unchanged);
  turn.then({std::move(writes)});
}

ZkCall begin(const Turn& turn, const WriteStates& step) {
  ZkCall call;
  for (std::size_t index = 0; index < step.partitions.size(); ++index) {
    const PartitionId id = step.partitions[index];
    call.operations.push_back({ZkOperation::Kind::set, state_path(id), step.states[index],
                               raw(turn.image().find(id)->partition_epoch)});
  }
  return call;
}

void end(const Turn& turn, const WriteStates& step, const ZkResults& results) {
  Partitions written;
  ReadStates again{step.change};
  for (std::size_t index = 0; index < results.size(); ++index) {
    const PartitionId id = step.partitions[index];
    if (results[index].error == ZkError::bad_version) {
      again.partitions.push_back(id);
    } else if (turn.term->cache(id, results[index])) {
      written.push_back(id);
      if (step.change.is_election()) turn.term->offline.erase(id);
    }
  }
  announce(turn, step.change, written);
  if (!again.partitions.empty()) turn.then({std::move(again)});
}

void run(const Turn& turn, const Evict& step) {
  turn.send().stop_replica(step.partitions, step.reason.broker.value(), false);
  turn.then({ReadStates{{LeaderAndIsrChange::Kind::eviction, step.reason}, step.partitions}});
}

void run(const Turn& turn, const Rebalance& /*step*/) {
  turn.then(
      {ReadStates{{LeaderAndIsrChange::Kind::preferred_election, {Trigger::preferred_rebalance}},
                  controller::imbalanced_partitions(
                      turn.view(), turn.setup.settings->zookeeper.imbalance_percent)}});
  turn.schedule_rebalance(turn.setup.settings->leader_imbalance_check_interval);
}

// processReplicaLeaderElection
void serve(const Turn& turn, const ElectLeadersRequest& request) {
  const bool preferred = request.type == ElectionType::preferred;
  ReadStates elections{preferred ? LeaderAndIsrChange{LeaderAndIsrChange::Kind::preferred_election,
                                                      {Trigger::preferred_request}}
                                 : LeaderAndIsrChange{LeaderAndIsrChange::Kind::unclean_election,
                                                      {Trigger::unclean_request}}};
  AnswerElection answer{request};
  turn.image().for_each_partition([&](PartitionId id, const PartitionState& state) {
    const bool is_needed =
        preferred ? state.leader != state.replicas.front() : turn.term->lacks_leader(state);
    if (!is_needed || (request.partitions && !contains(*request.partitions, id))) return;
    elections.partitions.push_back(id);
    answer.before.emplace_back(id, state.leader_epoch);
  });
  turn.then({elections, answer});
}

void run(const Turn& turn, const AnswerElection& step) {
  const Error failure = step.request.type == ElectionType::preferred
                            ? Error::preferred_leader_not_available
                            : Error::eligible_leaders_not_available;
  ElectLeadersResponse response;
  for (const auto& [id, epoch] : step.before)
    response.partitions.push_back(
        {id, turn.image().find(id)->leader_epoch > epoch ? Error::none : failure});
  for (const PartitionId id : step.request.partitions.value_or(Partitions{})) {
    if (std::ranges::count(step.before, id, &std::pair<PartitionId, LeaderEpoch>::first) > 0)
      continue;
    response.partitions.push_back({id, turn.image().find(id) != nullptr
                                           ? Error::election_not_needed
                                           : Error::unknown_topic_or_partition});
  }
  turn.reply(std::move(response));
}

}  // namespace highwater::zookeeper
