// A group's offsets.
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr std::size_t most_offset_metadata = 4096;  // offset.metadata.max.bytes

CommittedOffsets offsets_to_commit(auto& exchange) {
  ServedCluster& cluster = exchange.cluster;
  CommittedOffsets offsets;
  for_each_known(
      cluster.roster, exchange.request.topics, exchange.response.topics,
      [&](PartitionId id, const TopicRef& topic, const auto& asked, PartitionError& outcome) {
        if (!exists(cluster, topic, id)) {
          outcome.error = unknown(topic);
        } else if (asked.metadata.size() > most_offset_metadata) {
          outcome.error = Error::offset_metadata_too_large;
        } else {
          offsets[id] = {.offset = asked.offset,
                         .leader_epoch = if_known(asked.leader_epoch),
                         .metadata = cluster.words.keep(asked.metadata)};
        }
      });
  return offsets;
}

void tell_offset(const ServedCluster& cluster, const OffsetFetchResponse& reply, PartitionId id,
                 OffsetFetch::Outcome& outcome) {
  if (reply.unstable.contains(id)) {
    outcome.error = Error::unstable_offset_commit;
  } else if (reply.partitions.contains(id)) {
    const CommittedOffset& committed = reply.partitions.at(id);
    outcome.offset = committed.offset;
    outcome.leader_epoch = committed.leader_epoch.value_or(outcome.leader_epoch);
    outcome.metadata = cluster.words.bytes_of(committed.metadata);
  }
}

void tell_all_offsets(const ServedCluster& cluster, const OffsetFetchResponse& reply,
                      OffsetFetch::Group& group) {
  std::map<TopicPartition, PartitionId> by_place;
  for (const auto& [id, committed] : reply.partitions)
    by_place.emplace(cluster.roster.names().places[raw(id)], id);
  for (const auto& [place, id] : by_place)
    tell_offset(cluster, reply, id,
                add_to(group.topics, cluster.reference_to(place.topic)) = {place.index});
}

// A partition that does not exist simply has no offset, unless its topic goes by an unknown id.
auto offsets_to_fetch(const ServedCluster& cluster, const OffsetFetch::Wanted& wanted,
                      OffsetFetch::Group& group) {
  std::vector<std::pair<PartitionId, OffsetFetch::Outcome*>> outcomes;
  if (!wanted.topics) return outcomes;
  const auto is_unknown = [&](const TopicRef& topic) {
    return topic.id != Uuid{} && !cluster.is_current(topic);
  };
  for_each_known(cluster.roster, *wanted.topics, group.topics,
                 [&](PartitionId id, const TopicRef& topic, std::int32_t, auto& outcome) {
                   if (!is_unknown(topic)) outcomes.emplace_back(id, &outcome);
                 });
  for (auto& [topic, partitions] : group.topics) {
    for (OffsetFetch::Outcome& outcome : partitions)
      outcome.error = is_unknown(topic) ? Error::unknown_topic_id : Error::none;
  }
  return outcomes;
}

void fetch_offsets(Served<OffsetFetch>& exchange, const OffsetFetch::Wanted& wanted,
                   OffsetFetch::Group& group) {
  OffsetFetchRequest request{
      .from = credentials_of(exchange, wanted.group, wanted.member.value_or(""), {}, wanted.epoch),
      .requires_stable = exchange.request.requires_stable,
      .takes_the_rest = true};
  const auto outcomes = offsets_to_fetch(exchange.cluster, wanted, group);
  for (const auto& [id, outcome] : outcomes) request.partitions.push_back(id);
  exchange.ask(std::move(request), [&, outcomes](const OffsetFetchResponse& reply) {
    if (reply.error == Error::none) {
      if (!wanted.topics) tell_all_offsets(exchange.cluster, reply, group);
      for (const auto& [id, outcome] : outcomes) tell_offset(exchange.cluster, reply, id, *outcome);
    } else if (exchange.since(2)) {
      group = {.group = group.group, .error = reply.error};
    } else {
      spread_error(group.topics, reply.error);
    }
  });
}

// The first two versions' clients give up on a coordinator that is loading (KAFKA-7296).
Error as_known_to(const Served<TxnOffsetCommit>& exchange, Error error) {
  if (error == Error::stale_member_epoch && !exchange.since(6)) return Error::illegal_generation;
  if (error == Error::coordinator_load_in_progress && !exchange.since(2))
    return Error::coordinator_not_available;
  return error;
}

}  // namespace

void serve(Served<OffsetCommit>& exchange) {
  const OffsetCommit::Request& asked = exchange.request;
  exchange.ask(
      OffsetCommitRequest{
          credentials_of(exchange, asked.group, asked.member, asked.instance, asked.generation),
          offsets_to_commit(exchange)},
      [&](const OffsetCommitResponse& reply) {
        // OffsetMetadataManager.validateOffsetCommit
        const bool is_too_new = reply.error == Error::group_id_not_found && !exchange.since(9);
        spread_error(exchange.response.topics,
                     is_too_new ? Error::illegal_generation : reply.error);
      });
}

void serve(Served<TxnOffsetCommit>& exchange) {
  const TxnOffsetCommit::Request& asked = exchange.request;
  CommittedOffsets offsets = offsets_to_commit(exchange);
  if (asked.group.empty() || offsets.empty()) {
    spread_error(exchange.response.topics, Error::invalid_group_id);
    return;
  }
  exchange.ask(
      TxnOffsetCommitRequest{
          transactor_of(exchange, asked.transactional_id, {asked.producer, asked.epoch}, 4, 5),
          credentials_of(exchange, asked.group, asked.member, asked.instance, asked.generation),
          std::move(offsets)},
      [&](const TxnOffsetCommitResponse& reply) {
        spread_error(exchange.response.topics, as_known_to(exchange, reply.error));
      });
}

void serve(Served<OffsetFetch>& exchange) {
  OffsetFetch::Request& asked = exchange.request;
  OffsetFetch::Response& response = exchange.response;
  if (!exchange.since(8)) asked.groups = {{.group = asked.group, .topics = asked.topics}};
  response.groups.reserve(asked.groups.size());
  for (const OffsetFetch::Wanted& wanted : asked.groups)
    fetch_offsets(exchange, wanted, response.groups.emplace_back(OffsetFetch::Group{wanted.group}));
  if (exchange.since(8)) return;
  exchange.on_last_reply = [&] {
    response.topics = std::move(response.groups.front().topics);
    response.error = response.groups.front().error;
  };
}

void serve(Served<OffsetDelete>& exchange) {
  if (refuses_unnamed_group(exchange)) return;
  OffsetDeleteRequest request{credentials_of(exchange, exchange.request.group)};
  std::vector<std::pair<PartitionId, PartitionError*>> outcomes;
  for_each_known(exchange.cluster.roster, exchange.request.topics, exchange.response.topics,
                 [&](PartitionId id, const TopicRef& topic, const auto&, PartitionError& outcome) {
                   if (!exists(exchange.cluster, topic, id)) {
                     outcome.error = unknown(topic);
                     return;
                   }
                   request.partitions.insert(id);
                   outcomes.emplace_back(id, &outcome);
                 });
  exchange.ask(std::move(request), [&, outcomes](const OffsetDeleteResponse& reply) {
    exchange.response.error = reply.error;
    for (const auto& [id, outcome] : outcomes) {
      if (reply.subscribed.contains(id)) outcome->error = Error::group_subscribed_to_topic;
    }
    if (reply.error != Error::none) exchange.response.topics.clear();
  });
}

}  // namespace highwater::wire
