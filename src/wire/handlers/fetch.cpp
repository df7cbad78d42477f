// A consumer's fetch, and its session.
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

// So that a reader which stops reading holds no more than this.
constexpr Bytes most_fetched = Bytes{8} << 20U;

// A simulated consumer's fetch has no topic ids, so it would read the next topic of that name.
bool is_gone(const ServedCluster& cluster, const TopicRef& topic) {
  return topic.id != Uuid{} && !cluster.is_current(topic);
}

// FetchManager.newContext
Error enter_session(Served<Fetch>& exchange) {
  Session::Fetching& session = exchange.session.fetching;
  const Fetch::Request& request = exchange.request;
  if (request.session_epoch <= 0) {
    session = {.id = session.id % 1'000'000 + 1, .account = session.account};
  } else if (request.session != session.id || session.epoch == 0) {
    return Error::fetch_session_id_not_found;
  } else if (request.session_epoch != session.epoch) {
    return Error::invalid_fetch_session_epoch;
  }
  if (request.session_epoch >= 0)
    session.epoch = session.epoch % std::numeric_limits<std::int32_t>::max() + 1;
  return Error::none;
}

// Returns whether all its partitions have come up. The others are answered here.
bool list_partitions(Served<Fetch>& exchange, FetchRequest& request) {
  const Roster& roster = exchange.cluster.roster;
  Session::Fetching& session = exchange.session.fetching;
  for (const PartitionId id : partitions_in(roster, exchange.request.forgotten)) {
    request.forgotten.push_back(id);
    session.topics.erase(id);
  }
  for (const auto& [topic, partitions] : exchange.request.topics) {
    for (const Fetch::Partition& each : partitions) {
      const std::optional<PartitionId> id = roster.find(topic, each.index);
      if (!id || is_gone(exchange.cluster, topic)) {
        add_to(exchange.response.topics, topic) = {each.index, unknown(topic)};
        continue;
      }
      request.partitions.push_back({*id, if_known(each.leader_epoch), each.offset});
      session.topics[*id] = topic;
      session.partition_max_bytes = std::max<Bytes>(session.partition_max_bytes, each.max_bytes);
    }
  }
  request.partition_max_bytes = session.partition_max_bytes;
  return exchange.response.topics.empty();
}

// A connection is one consumer's, so its first partition decides.
NodeId reader_of(Served<Fetch>& exchange, const FetchRequest& request) {
  ServedCluster& cluster = exchange.cluster;
  Session& session = exchange.session;
  if (!session.fetching.account) {
    const PartitionId first = request.partitions.front().partition;
    const auto group = cluster.words.group_behind(session.machine, first);
    session.fetching.account = cluster.roster.account(
        session.machine,
        {.consumes = true,
         .reads_committed = request.reads_committed,
         .is_shared = cluster.words.is_shared(session.machine, first),
         .group = group ? MaybeText{cluster.roster.names().of(*group)} : std::nullopt});
  }
  return *session.fetching.account;
}

void add_partition(Served<Fetch>& exchange, const FetchResponse& reply,
                   const FetchResponse::Partition& told, std::span<const Batch> batches) {
  ServedCluster& cluster = exchange.cluster;
  const TopicRef& topic = exchange.session.fetching.topics.at(told.partition);
  Fetch::Outcome& outcome = add_to(exchange.response.topics, topic);
  outcome = {cluster.roster.names().places[raw(told.partition)].index, told.error};
  add_hint(cluster, told.current_leader, outcome, exchange.response);
  if (is_gone(cluster, topic) || told.error == Error::unknown_topic_or_partition)
    outcome.error = unknown(topic);
  if (outcome.error == Error::kafka_storage_error && !exchange.since(6))
    outcome.error = Error::not_leader_or_follower;
  if (outcome.error != Error::none) return;
  outcome.high_watermark = told.high_watermark;
  outcome.last_stable = told.last_stable;
  outcome.log_start = told.log_start;
  outcome.read_replica = told.preferred_read_replica.value_or(outcome.read_replica);
  outcome.records.bytes = cluster.log_bytes(told.partition).of(batches);
  if (!exchange.request.reads_committed) return;
  outcome.aborted.emplace();
  for (const AbortedTransaction& each : reply.aborted_in(told.partition))
    outcome.aborted->push_back({each.producer, each.first});
}

void answer_fetch(Served<Fetch>& exchange, const FetchResponse& reply) {
  exchange.response.throttle_ms = milliseconds_in(reply.throttle);
  std::span<const Batch> rest{reply.batches.data(), reply.batches.size()};
  for (const FetchResponse::Partition& told : reply.partitions) {
    add_partition(exchange, reply, told, rest.first(told.batch_count));
    rest = rest.subspan(told.batch_count);
  }
}

}  // namespace

void serve(Served<Fetch>& exchange) {
  const Fetch::Request& asked = exchange.request;
  Session::Fetching& session = exchange.session.fetching;
  exchange.holds_up_others = true;
  exchange.response.error = enter_session(exchange);
  if (exchange.response.error != Error::none) return;
  FetchRequest request{.rack = exchange.cluster.cluster().layout().rack_named(asked.rack),
                       .full = asked.session_epoch <= 0,
                       .reads_committed = asked.reads_committed,
                       .max_wait = time_from(asked.max_wait_ms),
                       .min_bytes = std::clamp<Bytes>(asked.min_bytes, 0, most_fetched),
                       .max_bytes = std::clamp<Bytes>(asked.max_bytes, 0, most_fetched)};
  // No session can hold a partition that has no id.
  if (!list_partitions(exchange, request)) {
    session.epoch = 0;
    request.max_wait = {};
    if (!request.full) exchange.response = {.error = Error::fetch_session_id_not_found};
  }
  if (exchange.response.error != Error::none) return;
  if (request.full && request.partitions.empty()) {
    session.epoch = 0;
    return;
  }
  exchange.response.session = session.epoch > 0 ? session.id : 0;
  const NodeId account = reader_of(exchange, request);
  exchange
      .ask(std::move(request), [&](const FetchResponse& reply) { answer_fetch(exchange, reply); })
      .account = account;
}

}  // namespace highwater::wire
