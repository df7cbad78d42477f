// Questions about where a log begins and ends.
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

// What ListOffsets takes in place of a time. Any below these is about tiered storage.
constexpr std::int64_t latest_offset = -1;
constexpr std::int64_t earliest_offset = -2;
constexpr std::int64_t newest_record = -3;
constexpr std::int64_t earliest_local_offset = -4;

// ReplicaManager.isListOffsetsTimestampUnsupported
bool is_known_in(const Exchange& exchange, std::int64_t timestamp) {
  constexpr std::array first_versions{1, 1, 7, 8, 9, 11};  // of -1, -2 and so on
  return timestamp >= 0 || (timestamp >= -std::ssize(first_versions) &&
                            exchange.since(first_versions[static_cast<std::size_t>(~timestamp)]));
}

std::map<PartitionId, int> mentions_in(const Roster& roster, const ListOffsets::Request& request) {
  std::map<PartitionId, int> mentions;
  for (const auto& [topic, partitions] : request.topics) {
    for (const ListOffsets::Partition& each : partitions) {
      if (const std::optional<PartitionId> id = roster.find(topic, each.index)) ++mentions[*id];
    }
  }
  return mentions;
}

bool wants_earliest(std::int64_t timestamp) {
  return timestamp == earliest_offset || timestamp == earliest_local_offset;
}

// Simulated logs know no record's time, so the broker says only how far a client may look.
void find_offset(Exchange& exchange, std::int64_t timestamp,
                 const ListOffsetsResponse::Partition& told, ListOffsets::Outcome& outcome) {
  outcome.error = told.error;
  if (told.error == Error::offset_not_available && !exchange.since(5))
    outcome.error = Error::leader_not_available;
  if (told.error != Error::none || timestamp < earliest_local_offset) return;
  if (timestamp == latest_offset || wants_earliest(timestamp)) {
    outcome.offset = told.offset;
    outcome.leader_epoch = told.leader_epoch.value_or(outcome.leader_epoch);
    return;
  }
  ServedCluster& cluster = exchange.cluster;
  const log::Log* log =
      cluster.cluster().nodes.open_log(cluster.node_of(exchange.session.broker), told.partition);
  if (log == nullptr) {
    outcome.error = Error::not_leader_or_follower;
    return;
  }
  const LogBytes bytes = cluster.log_bytes(told.partition);
  const log::BatchList& batches = log->stored().batches;
  if (const auto found = timestamp == newest_record
                             ? bytes.newest(batches, log->start_offset(), told.offset)
                             : bytes.search(batches, log->start_offset(), told.offset, timestamp))
    outcome = {outcome.index, Error::none, found->timestamp, found->offset, found->leader_epoch};
}

}  // namespace

void serve(Served<ListOffsets>& exchange) {
  using Which = ListOffsetsRequest::Which;
  const Which end = exchange.request.reads_committed ? Which::last_stable : Which::latest;
  ListOffsetsRequest request;
  std::vector<std::pair<std::int64_t, ListOffsets::Outcome*>> wanted;
  const auto mentions = mentions_in(exchange.cluster.roster, exchange.request);
  for_each_known(
      exchange.cluster.roster, exchange.request.topics, exchange.response.topics,
      [&](PartitionId id, const TopicRef&, const ListOffsets::Partition& asked,
          ListOffsets::Outcome& outcome) {
        if (!is_known_in(exchange, asked.timestamp)) outcome.error = Error::unsupported_version;
        if (mentions.at(id) > 1) outcome.error = Error::invalid_request;
        if (outcome.error != Error::none) return;
        request.partitions.push_back({id, if_known(asked.leader_epoch),
                                      wants_earliest(asked.timestamp) ? Which::earliest : end});
        wanted.emplace_back(asked.timestamp, &outcome);
      });
  exchange.ask(std::move(request), [&exchange, wanted](const ListOffsetsResponse& reply) {
    for (std::size_t index = 0; index < wanted.size(); ++index)
      find_offset(exchange, wanted[index].first, reply.partitions[index], *wanted[index].second);
  });
}

void serve(Served<OffsetForLeaderEpoch>& exchange) {
  OffsetsForLeaderEpochRequest request;
  std::vector<OffsetForLeaderEpoch::Outcome*> outcomes;
  for_each_known(exchange.cluster.roster, exchange.request.topics, exchange.response.topics,
                 [&](PartitionId id, const TopicRef&, const auto& asked, auto& outcome) {
                   request.partitions.push_back({id, if_known(asked.leader_epoch), asked.epoch});
                   outcomes.push_back(&outcome);
                 });
  exchange.ask(std::move(request), [outcomes](const OffsetsForLeaderEpochResponse& reply) {
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
      const auto& [partition, error, end] = reply.partitions[index];
      outcomes[index]->error = error;
      if (end) *outcomes[index] = {error, outcomes[index]->index, end->epoch, end->end};
    }
  });
}

void serve(Served<DeleteRecords>& exchange) {
  for_each_known(
      exchange.cluster.roster, exchange.request.topics, exchange.response.topics,
      [&](PartitionId id, const TopicRef&, const DeleteRecords::Partition& asked,
          DeleteRecords::Outcome& outcome) {
        if (asked.before.value < latest_offset) {
          outcome.error = Error::offset_out_of_range;
          return;
        }
        const auto before =
            asked.before.value == latest_offset ? std::nullopt : std::optional{asked.before};
        exchange.ask(DeleteRecordsRequest{id, before, time_from(exchange.request.timeout_ms)},
                     [&](const DeleteRecordsResponse& reply) {
                       outcome.error = reply.error;
                       if (reply.error == Error::none) outcome.low_watermark = reply.low_watermark;
                     });
      });
}

}  // namespace highwater::wire
