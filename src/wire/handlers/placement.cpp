// Elections and reassignments.
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

std::optional<Refusal> check_move(const Served<AlterPartitionReassignments>& exchange,
                                  PartitionId id, const std::vector<BrokerId>& target) {
  const PartitionState& state = exchange.cluster.cluster().partition(id);
  if (target.empty())
    return Refusal{Error::invalid_replica_assignment,
                   "The manual partition assignment includes an empty replica list."};
  if (!exchange.request.may_change_factor && exchange.cluster.cluster().has(id) &&
      target.size() != state.replicas.size() - state.removing.size())
    return Refusal{Error::invalid_replication_factor, "The replication factor would change."};
  return std::nullopt;
}

// The controller says which are moving. Its answer lacks the order of their replicas.
void list_moves(Served<ListPartitionReassignments>& exchange,
                const ListPartitionReassignmentsResponse& reply) {
  const ServedCluster& cluster = exchange.cluster;
  const auto& topics = exchange.request.topics;
  const PartitionSet wanted = topics ? partitions_in(cluster.roster, *topics) : PartitionSet{};
  exchange.response.error = reply.error;
  for (const auto& told : reply.partitions) {
    const TopicRef topic{cluster.roster.names().of(told.partition.topic).name};
    const PartitionId id = *cluster.roster.find(topic, told.partition.index);
    const PartitionState& state = cluster.cluster().partition(id);
    if (state.is_reassigning() && (!topics || wanted.contains(id)))
      add_to(exchange.response.topics, topic) = {state.index, listed(state.replicas),
                                                 listed(state.adding), listed(state.removing)};
  }
}

}  // namespace

void serve(Served<ElectLeaders>& exchange) {
  const Roster& roster = exchange.cluster.roster;
  ElectLeaders::Response& response = exchange.response;
  ElectLeadersRequest request{exchange.request.is_unclean ? ElectionType::unclean
                                                          : ElectionType::preferred};
  std::multimap<PartitionId, PartitionRefusal*> outcomes;
  if (exchange.request.topics) {
    request.partitions.emplace();
    for_each_known(roster, *exchange.request.topics, response.topics,
                   [&](PartitionId id, const TopicRef&, std::int32_t, PartitionRefusal& outcome) {
                     if (!outcomes.contains(id)) request.partitions->push_back(id);
                     outcomes.emplace(id, &outcome);
                   });
  }
  exchange.ask(std::move(request), [&, outcomes](const ElectLeadersResponse& reply) {
    response.error = reply.error;
    spread_error(response.topics, reply.error);
    for (const auto& [id, error] : reply.partitions) {
      const auto [topic, index] = roster.names().places[raw(id)];
      auto [entry, end] = outcomes.equal_range(id);
      if (entry == end) add_to(response.topics, {roster.names().of(topic).name}) = {index, error};
      for (; entry != end; ++entry) entry->second->error = error;
    }
  });
}

void serve(Served<AlterPartitionReassignments>& exchange) {
  const Roster& roster = exchange.cluster.roster;
  exchange.response.may_change_factor = exchange.request.may_change_factor;
  for_each_known(
      roster, exchange.request.topics, exchange.response.topics,
      [&](PartitionId id, const TopicRef&, const AlterPartitionReassignments::Partition& asked,
          PartitionRefusal& outcome) {
        AlterPartitionReassignmentsRequest::Partition move{roster.names().places[raw(id)]};
        if (asked.replicas) move.replicas.emplace(asked.replicas->begin(), asked.replicas->end());
        if (const auto refusal =
                asked.replicas ? check_move(exchange, id, *asked.replicas) : std::nullopt) {
          refuse(outcome, refusal->error, refusal->message);
        } else {
          exchange.ask(AlterPartitionReassignmentsRequest{{move}},
                       [&](const AlterPartitionReassignmentsResponse& reply) {
                         take_refusal(outcome, reply);
                       });
        }
      });
}

void serve(Served<ListPartitionReassignments>& exchange) {
  exchange.ask(
      ListPartitionReassignmentsRequest{},
      [&](const ListPartitionReassignmentsResponse& reply) { list_moves(exchange, reply); });
}

}  // namespace highwater::wire
