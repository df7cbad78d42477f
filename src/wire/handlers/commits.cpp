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
        if (!cluster.is_current(topic) || !cluster.cluster().has(id)) {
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

void tell_offset(const ServedCluster& cluster, const CommittedOffset& committed,
                 OffsetFetch::Outcome& outcome) {
  outcome.offset = committed.offset;
  outcome.leader_epoch = committed.leader_epoch.value_or(outcome.leader_epoch);
  outcome.metadata = cluster.words.bytes_of(committed.metadata);
}

void tell_all_offsets(const ServedCluster& cluster, const CommittedOffsets& offsets,
                      OffsetFetch::Group& group) {
  std::map<TopicPartition, CommittedOffset> by_place;
  for (const auto& [id, committed] : offsets)
    by_place.emplace(cluster.roster.names().places[raw(id)], committed);
  for (const auto& [place, committed] : by_place)
    tell_offset(cluster, committed,
                add_to(group.topics, cluster.reference_to(place.topic)) = {place.index});
}

// A partition that does not exist simply has no offset.
void fetch_offsets(Served<OffsetFetch>& exchange, const OffsetFetch::Wanted& wanted,
                   OffsetFetch::Group& group) {
  OffsetFetchRequest request{
      .from = credentials_of(exchange, wanted.group, wanted.member.value_or(""), {}, wanted.epoch),
      .requires_stable = exchange.request.requires_stable};
  std::vector<std::pair<PartitionId, OffsetFetch::Outcome*>> outcomes;
  if (wanted.topics) {
    for_each_known(
        exchange.cluster.roster, *wanted.topics, group.topics,
        [&](PartitionId id, const TopicRef&, std::int32_t, OffsetFetch::Outcome& outcome) {
          request.partitions.push_back(id);
          outcomes.emplace_back(id, &outcome);
        });
  }
  for (auto& topic : group.topics) {
    for (OffsetFetch::Outcome& outcome : topic.partitions) {
      if (outcome.error == Error::unknown_topic_or_partition) outcome.error = Error::none;
    }
  }
  exchange.ask(std::move(request), [&, outcomes](const OffsetFetchResponse& reply) {
    if (reply.error == Error::unstable_offset_commit || !exchange.since(2)) {
      spread_error(group.topics, reply.error);
    } else if (reply.error != Error::none) {
      group = {.group = group.group, .error = reply.error};
      return;
    }
    if (!wanted.topics) tell_all_offsets(exchange.cluster, reply.partitions, group);
    for (const auto& [id, outcome] : outcomes) {
      if (reply.partitions.contains(id))
        tell_offset(exchange.cluster, reply.partitions.at(id), *outcome);
    }
  });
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
  exchange.ask(
      TxnOffsetCommitRequest{
          transactor_of(exchange, asked.transactional_id, {asked.producer, asked.epoch}, 4, 5),
          credentials_of(exchange, asked.group, asked.member, asked.instance, asked.generation),
          offsets_to_commit(exchange)},
      [&](const TxnOffsetCommitResponse& reply) {
        const bool is_too_new = reply.error == Error::stale_member_epoch && !exchange.since(6);
        spread_error(exchange.response.topics,
                     is_too_new ? Error::illegal_generation : reply.error);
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
  OffsetDeleteRequest request{credentials_of(exchange, exchange.request.group)};
  std::vector<std::pair<PartitionId, PartitionError*>> outcomes;
  for_each_known(exchange.cluster.roster, exchange.request.topics, exchange.response.topics,
                 [&](PartitionId id, const TopicRef&, const auto&, PartitionError& outcome) {
                   request.partitions.insert(id);
                   outcomes.emplace_back(id, &outcome);
                 });
  exchange.ask(std::move(request), [&, outcomes](const OffsetDeleteResponse& reply) {
    exchange.response.error = reply.error;
    for (const auto& [id, outcome] : outcomes) {
      if (reply.subscribed.contains(id)) outcome->error = Error::group_subscribed_to_topic;
    }
  });
}

}  // namespace highwater::wire
