#include "kafka/client/fetcher.hpp"

#include <algorithm>
#include <utility>

namespace highwater::client {

// --- Sessions

// Puts the partition in the session of the broker to read it from, if it can be, and in no other.
void Fetcher::place(Slot slot, const Subscription& subscription) {
  const Subscription::Partition& partition = subscription[slot];
  std::optional<BrokerId> leader;
  if (partition.is_fetchable() && partition.leader)
    leader = partition.read_replica.value_or(partition.leader->broker);
  const std::optional<BrokerId> before = std::exchange(placed_.at(slot), leader);
  if (before && before != leader) {
    Session& session = sessions_.at(*before);
    session.members.erase(slot);
    session.changed.push_back(slot);
  }
  if (leader) {
    Session& session = sessions_[*leader];
    session.members.try_emplace(slot);
    session.changed.push_back(slot);
    if (!std::exchange(session.busy, true)) idle_.push_back(*leader);
  }
}

// AbstractFetch.selectReadReplica. Going back to the leader now and then lets it choose anew.
void Fetcher::review_read_replicas(Instant now, Metadata& metadata, Subscription& subscription) {
  for (Slot slot{}; slot < subscription.partitions().end_slot(); slot = next(slot)) {
    const Subscription::Partition& partition = subscription[slot];
    if (!partition.read_replica) continue;
    const bool is_online = contains(metadata.brokers(), *partition.read_replica);
    if (!is_online) metadata.request_update();
    if (!is_online || partition.read_replica_expires < now)
      subscription.set_read_replica(slot, std::nullopt);
  }
}

void Fetcher::send_fetches(Context& context, NetworkClient& network, Subscription& subscription) {
  if (rack_) review_read_replicas(context.now(), network.metadata(), subscription);
  for (const Slot slot : subscription.take_changes()) place(slot, subscription);
  std::size_t still_idle = 0;
  for (const BrokerId broker : idle_) {
    if (!try_fetch(context, broker, network, subscription)) idle_[still_idle++] = broker;
  }
  idle_.resize(still_idle);
}

// AbstractFetch.prepareFetchRequests. False if it should be tried again.
bool Fetcher::try_fetch(Context& context, BrokerId broker, NetworkClient& network,
                        const Subscription& subscription) {
  Session& session = sessions_.at(broker);
  if (session.buffered > 0) return false;
  if (session.members.empty()) {
    session = {};
    return true;
  }
  if (context.now() < session.not_before) {
    network.wake_by(context, session.not_before);
    return false;
  }
  const Peer peer{broker};
  if (!network.ready(context, peer)) return false;

  Message message{std::in_place_type<FetchRequest>};
  auto& request = std::get<FetchRequest>(message);
  const ConnectionId connection = network.connection_to(peer);
  request.full = std::exchange(session.connection, connection) != connection;
  request.rack = rack_;
  request.reads_committed = settings_.reads_committed;
  request.max_wait = settings_.fetch_max_wait;
  request.min_bytes = settings_.fetch_min_bytes;
  request.max_bytes = settings_.fetch_max_bytes;
  request.partition_max_bytes = settings_.max_partition_fetch_bytes;
  list_partitions(session, subscription, request);
  network.send(context, peer, std::move(message), 0);
  // Kafka fetches again at once after an error or an empty answer. Here that loop has a top speed.
  session.not_before = context.now() + tick;
  return true;
}

void Fetcher::list_partitions(Session& session, const Subscription& subscription,
                              FetchRequest& request) {
  std::vector<Slot>& slots = session.changed;
  if (request.full) {
    slots.clear();
    for (const auto& [slot, offset] : session.members) slots.push_back(slot);
  } else if (slots.size() > 1) {
    std::ranges::sort(slots);
    slots.erase(std::ranges::unique(slots).begin(), slots.end());
  }
  for (const Slot slot : slots) {
    const Subscription::Partition& partition = subscription[slot];
    const auto member = session.members.find(slot);
    if (member != session.members.end() && partition.leader && partition.offset) {
      member->second = partition.offset;
      request.partitions.push_back(
          {partition.id, partition.leader->known_epoch(), *partition.offset});
    } else {
      request.forgotten.push_back(partition.id);
    }
  }
  slots.clear();
}

// AbstractFetch.handleFetchSuccess. Leader hints count at once; errors wait in line with records.
void Fetcher::on_reply(Context& context, const Reply& reply, Metadata& metadata,
                       Subscription& subscription) {
  idle_.push_back(reply.broker);
  const auto* response = reply.as<FetchResponse>();
  Session& session = sessions_.at(reply.broker);
  if (response == nullptr) {
    context.observe(ClientSawError{.error = reply.error, .broker = reply.broker});
    for (const auto& [slot, offset] : session.members)
      subscription.set_read_replica(slot, std::nullopt);
    return;
  }
  if (!response->batches.empty()) session.not_before = context.now();
  std::size_t next_batch = 0;
  for (const FetchResponse::Partition& answer : response->partitions) {
    const std::size_t first_batch = std::exchange(next_batch, next_batch + answer.batch_count);
    if (answer.error != Error::none) {
      context.observe(ClientSawError{answer.error, answer.partition, reply.broker});
      if (answer.current_leader) metadata.take_hint(answer.partition, *answer.current_leader);
    } else if (answer.batch_count == 0 && !answer.preferred_read_replica && !answer.partial) {
      continue;
    }
    const std::optional<Slot> slot = metadata.slot_of(answer.partition);
    const auto member = slot ? session.members.find(*slot) : session.members.end();
    const std::optional<Offset> asked =
        member != session.members.end() ? member->second : std::nullopt;
    if (!asked) continue;
    const Error error = answer.partial ? Error::record_too_large : answer.error;
    completed_.push_back({member->first, reply.broker, error, *asked, answer.batch_count,
                          answer.preferred_read_replica});
    ++session.buffered;
    buffer(*response, answer.partition, first_batch, next_batch);
  }
}

// CompletedFetch. The broker sends aborted records like any others.
void Fetcher::buffer(const FetchResponse& response, PartitionId partition, std::size_t first,
                     std::size_t end) {
  std::vector<AbortedTransaction> aborted = response.aborted_in(partition);
  for (std::size_t index = first; index < end; ++index) batches_.push_back(response.batches[index]);
  if (aborted.empty()) return;
  AbortedFilter filter{std::move(aborted)};
  for (std::size_t index = batches_.size() - (end - first); index < batches_.size(); ++index) {
    if (filter.drops(batches_[index])) batches_[index].is_hole = true;
  }
}

// --- The buffer

// FetchCollector.collectFetch. What was fetched for a position that no longer holds is dropped.
std::int64_t Fetcher::collect(Context& context, Metadata& metadata, Subscription& subscription,
                              sim::Fifo<RecordsConsumed>& records) {
  const std::int64_t most = std::max(settings_.max_poll_records, 1);
  std::int64_t collected = 0;
  while (collected < most && has_buffered() && !subscription.has_thrown()) {
    Completed& fetch = completed_.front();
    const Subscription::Partition& partition = subscription[fetch.slot];
    if (!partition.is_fetchable()) {
      // It has been revoked, or waits for a new position.
    } else if (fetch.error != Error::none) {
      handle_error(context, fetch, metadata, subscription);
    } else if (fetch.read_replica) {
      subscription.set_read_replica(fetch.slot, fetch.read_replica,
                                    context.now() + settings_.client.metadata_max_age);
    } else if (partition.offset == fetch.next_offset) {
      collected += read_batch(fetch, most - collected, subscription, records);
      if (fetch.batches > 0) continue;
    }
    drop_first(subscription);
  }
  return collected;
}

// FetchCollector.handleInitializeErrors. Only a leader's word makes a position out of range.
void Fetcher::handle_error(Context& context, const Completed& fetch, Metadata& metadata,
                           Subscription& subscription) {
  if (fetch.error == Error::unknown_leader_epoch) return;
  const Subscription::Partition& partition = subscription[fetch.slot];
  if (fetch.error == Error::record_too_large || fetch.error == Error::unsupported_version) {
    if (partition.offset == fetch.next_offset)
      subscription.throw_to_application(context, {{fetch.error, partition.id, fetch.broker}});
  } else if (fetch.error != Error::offset_out_of_range) {
    metadata.request_update();
  } else if (!partition.read_replica && partition.offset == fetch.next_offset) {
    subscription.out_of_range(context, fetch.slot);
  }
  subscription.set_read_replica(fetch.slot, std::nullopt);
}

std::int64_t Fetcher::read_batch(Completed& fetch, std::int64_t most, Subscription& subscription,
                                 sim::Fifo<RecordsConsumed>& records) {
  const Batch& batch = batches_.front();
  const bool has_records = batch.has_records();
  const Offset from = std::max(fetch.next_offset, batch.base_offset);
  const std::int64_t count =
      std::clamp<std::int64_t>(batch.end_offset() - from, 0, has_records ? most : unlimited);
  if (count > 0) {
    const Records read{batch.records.producer, static_cast<std::int32_t>(count),
                       batch.records.first + (from - batch.base_offset)};
    if (has_records) records.push_back({subscription[fetch.slot].id, from, read, batch.timestamp});
    fetch.next_offset = from + count;
    subscription.advance(fetch.slot, fetch.next_offset,
                         batch.old_format ? std::nullopt : std::optional{batch.leader_epoch});
  }
  if (from + count >= batch.end_offset()) {
    batches_.pop_front();
    --fetch.batches;
  }
  return has_records ? count : 0;
}

void Fetcher::drop_first(const Subscription& subscription) {
  Completed fetch = completed_.pop_front();
  for (; fetch.batches > 0; --fetch.batches) batches_.pop_front();
  --sessions_.at(fetch.broker).buffered;
  place(fetch.slot, subscription);
}

}  // namespace highwater::client
