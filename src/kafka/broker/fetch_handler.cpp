#include "kafka/broker/fetch_handler.hpp"

#include <algorithm>
#include <bit>

#include "kafka/broker/queries.hpp"
#include "kafka/replication/history/history.hpp"

namespace highwater::broker {
namespace {

// As much as a fetch would get: at least one batch, and beyond that no more than `limit`.
Bytes bytes_between(const log::StoredLog& stored, Offset from, Offset to, Bytes limit) {
  return std::min(stored.position_of(to) - stored.position_of(from), std::max(limit, Bytes{1}));
}

Tag max_wait_tag(ChannelId channel) {
  return tag(Owner::fetch_handler, 0, channel);
}

}  // namespace

// Followers read to the log's end; consumers only what is committed, or what is decided too.
Offset FetchHandler::readable_end(const Partition& partition, const Session& session) {
  if (session.replica) return partition.log.end_offset();
  return session.reads_committed ? partition.log.last_stable_offset()
                                 : partition.log.high_watermark();
}

void FetchHandler::serve(Context& context, ChannelId channel, RequestPath& path,
                         ReplicaManager& replicas) {
  const auto& request = std::get<FetchRequest>(path.request(channel));
  update_session(channel, request, replicas);
  Session& session = sessions_[channel];
  session.last_fetch = context.now();
  replicas.begin_round();
  const bool has_news = read(context.now(), channel, replicas);
  const bool refused = session.replica && !record_progress(context, session, replicas);
  path.release_io_thread(context, channel);
  if (has_news || refused || request.max_wait <= Duration{} || session.entries.empty()) {
    answer(context, channel, path, replicas);
  } else {
    session.max_wait.set(context, context.now() + request.max_wait, max_wait_tag(channel));
  }
}

void FetchHandler::handle(Context& context, const Input& input, RequestPath& path,
                          ReplicaManager& replicas) {
  const ChannelId channel = input.tag.index;
  if (!sessions_[channel].max_wait.rings(context, input.tag)) return;
  replicas.begin_round();
  read(context.now(), channel, replicas);
  answer(context, channel, path, replicas);
}

// A higher high watermark alone does not release a follower's fetch, so a follower's own high
// watermark can trail by a whole long poll.
void FetchHandler::recheck(Context& context, Slot slot, RequestPath& path,
                           ReplicaManager& replicas) {
  if (slot >= watchers_.size()) return;
  wake(slot, replicas);
  // NOLINTNEXTLINE(modernize-loop-convert): a read may add watchers, and so move these
  for (std::size_t index = 0; index < watchers_[slot].size(); ++index) {
    const ChannelId channel = entries_[watchers_[slot][index]].channel;
    if (sessions_[channel].max_wait.is_set() && read(context.now(), channel, replicas)) {
      answer(context, channel, path, replicas);
    }
  }
}

void FetchHandler::wake(Slot slot, ReplicaManager& replicas) {
  if (slot >= watchers_.size()) return;
  for (const EntryId id : watchers_[slot]) {
    if (entries_[id].dormant) wake_entry(id, replicas);
  }
}

void FetchHandler::wake_entry(EntryId id, ReplicaManager& replicas) {
  Entry& entry = entries_[id];
  entry.dormant = false;
  sessions_[entry.channel].awake.push_back(id);
  report_skipped(entry, replicas);
}

void FetchHandler::report_all_skipped(ReplicaManager& replicas) const {
  for (const auto& watchers : watchers_) {
    for (const EntryId id : watchers) {
      if (entries_[id].dormant) report_skipped(entries_[id], replicas);
    }
  }
}

void FetchHandler::report_skipped(const Entry& entry, ReplicaManager& replicas) const {
  const Session& session = sessions_[entry.channel];
  Partition& partition = replicas.partitions()[*entry.slot];
  if (session.replica && partition.check_leader(entry.request.current_leader_epoch) == Error::none)
    partition.as_leader()->record_skipped_fetches(*session.replica, session.last_fetch);
}

[[gnu::flatten]] void FetchHandler::update_session(ChannelId channel, const FetchRequest& request,
                                                   ReplicaManager& replicas) {
  if (channel >= sessions_.size()) sessions_.resize(channel + 1);
  if (request.full) end_session(channel, replicas);
  Session& session = sessions_[channel];
  session.replica = request.replica;
  session.rack = replicas.settings().rack_aware_reads ? request.rack : std::nullopt;
  session.min_bytes = request.min_bytes;
  session.reads_committed = request.reads_committed;
  session.max_bytes = request.max_bytes;
  session.partition_max_bytes = request.partition_max_bytes;
  for (const PartitionId id : request.forgotten) forget(channel, id, replicas);
  for (const FetchRequest::Partition& partition : request.partitions) {
    const auto [known, is_new] = session.entries.try_emplace(partition.partition);
    EntryId& id = known->second;
    if (is_new) {
      id = entries_.add(Entry{channel});
      session.awake.push_back(id);
    }
    if (entries_[id].dormant) wake_entry(id, replicas);
    entries_[id].request = partition;
  }
}

void FetchHandler::end_session(ChannelId channel, ReplicaManager& replicas) {
  if (channel >= sessions_.size()) return;
  Session& session = sessions_[channel];
  while (!session.entries.empty()) forget(channel, session.entries.rbegin()->first, replicas);
}

void FetchHandler::forget(ChannelId channel, PartitionId partition, ReplicaManager& replicas) {
  Session& session = sessions_[channel];
  const auto known = session.entries.find(partition);
  if (known == session.entries.end()) return;
  const EntryId id = known->second;
  if (entries_[id].dormant) wake_entry(id, replicas);
  session.awake.erase(std::find(session.awake.rbegin(), session.awake.rend(), id).base() - 1);
  if (const std::optional<Slot> slot = entries_[id].slot) {
    watchers_[*slot].erase(std::ranges::find(watchers_[*slot], id));
  }
  session.entries.erase(known);
  entries_.free(id);
}

// Looks at each partition that is awake, once in a round. Returns whether that gives reason to
// answer now.
[[gnu::flatten]] bool FetchHandler::read(Instant now, ChannelId channel, ReplicaManager& replicas) {
  Session& session = sessions_[channel];
  Reading& reading = session.reading;
  if (reading.round != replicas.round()) reading = {replicas.round()};
  bool is_urgent = false;
  for (; reading.entries < session.awake.size(); ++reading.entries)
    is_urgent |= read_entry(now, session, session.awake[reading.entries], replicas);
  return is_urgent || reading.available >= session.min_bytes;
}

// Adds what it has to the session's reading. Returns whether it must be told at once.
bool FetchHandler::read_entry(Instant now, Session& session, EntryId id, ReplicaManager& replicas) {
  Entry& entry = entries_[id];
  if (!entry.slot) watch(id, replicas);
  if (!entry.slot || !replicas.partitions()[*entry.slot].leader_epoch) {
    entry.check = {
        error_without_role(replicas, entry.request.partition, entry.request.current_leader_epoch)};
    return true;
  }
  Partition& partition = replicas.partitions()[*entry.slot];
  entry.check =
      replicas.algorithms().check_fetch(partition, entry.request, session.replica.has_value());
  entry.high_watermark = partition.log.high_watermark();
  if (!entry.check.passed()) return true;

  const Offset end = readable_end(partition, session);
  if (end > entry.request.offset && !is_throttled(now, session, partition, replicas)) {
    session.reading.available += session.min_bytes > 1
                                     ? bytes_between(partition.log.stored(), entry.request.offset,
                                                     end, session.partition_max_bytes)
                                     : 1;
  }
  if (replication::Follower* follower = partition.as_follower()) {
    follower->has_readers = true;
  } else if (session.rack) {
    entry.read_replica = preferred_read_replica(*partition.as_leader(), *session.rack,
                                                entry.request.offset, replicas.metadata());
    if (entry.read_replica) return true;
  }
  return session.replica && replicas.setup().rules.pushes_high_watermark &&
         entry.told_high_watermark < entry.high_watermark;
}

// ReplicaManager.shouldLeaderThrottle. A follower in the ISR is never held back, but uses the quota
// up.
bool FetchHandler::is_throttled(Instant now, const Session& session, const Partition& partition,
                                ReplicaManager& replicas) {
  return partition.leader_throttled && session.replica &&
         !partition.as_leader()->in_isr(session.replica->broker) &&
         replicas.leader_quota().is_exceeded(now);
}

void FetchHandler::watch(EntryId id, ReplicaManager& replicas) {
  Entry& entry = entries_[id];
  const Partition* partition = replicas.find(entry.request.partition);
  if (partition == nullptr) return;
  entry.slot = replicas.slot_of(*partition);
  watchers_.resize(replicas.partitions().size());
  watchers_[*entry.slot].push_back(id);
}

// Only when a fetch arrives. Returns false if the leader refuses the follower.
bool FetchHandler::record_progress(Context& context, const Session& session,
                                   ReplicaManager& replicas) {
  bool accepted = true;
  for (const EntryId id : session.awake) {
    Entry& entry = entries_[id];
    if (!entry.check.shows_progress) continue;
    entry.check.error = record_fetch(context, replicas, replicas.partitions()[*entry.slot],
                                     *session.replica, entry.request);
    accepted = accepted && entry.check.passed();
  }
  return accepted;
}

[[gnu::flatten]] void FetchHandler::answer(Context& context, ChannelId channel, RequestPath& path,
                                           ReplicaManager& replicas) {
  Session& session = sessions_[channel];
  session.max_wait.clear();
  Reply reply{std::get<FetchResponse>(response_)};
  reply.response.partitions.clear();
  reply.response.batches.clear();
  reply.response.aborted.clear();
  reply.response.to_replica = session.replica.has_value();
  // Partitions that got records go to the back, so that none starves when the response is full.
  served_.clear();
  std::size_t kept = 0;
  for (const EntryId id : session.awake) {
    Entry& entry = entries_[id];
    if (add_partition(context, session, entry, replicas, reply)) {
      served_.push_back(id);
    } else if (replicas.setup().skips_idle_fetches &&
               has_nothing_to_tell(session, entry, replicas)) {
      entry.dormant = true;
    } else {
      session.awake[kept++] = id;
    }
  }
  for (const EntryId id : served_) session.awake[kept++] = id;
  session.awake.resize(kept);
  // Empty fetches count too: they lengthen the window, so a new throttle starts with a burst.
  if (session.replica) replicas.leader_quota().record(context.now(), reply.throttled_bytes);
  if (reply.throttled_bytes > 0) replicas.begin_round();  // others may now be throttled
  path.respond(context, channel, std::move(response_), reply.cold_bytes);
}

// Returns whether the partition got records.
bool FetchHandler::add_partition(Context& context, const Session& session, Entry& entry,
                                 ReplicaManager& replicas, Reply& reply) {
  const PartitionId id = entry.request.partition;
  FetchResponse::Partition told{.partition = id, .error = entry.check.error};
  if (told.error != Error::none) {
    told.current_leader = leader_hint(replicas, id, told.error);
    entry.told_high_watermark.reset();
    reply.response.partitions.push_back(told);
    return false;
  }
  const Partition& partition = replicas.partitions()[*entry.slot];
  told.high_watermark = entry.high_watermark;
  told.log_start = partition.log.start_offset();
  if (!session.replica) told.last_stable = partition.log.last_stable_offset();
  told.diverging_epoch = entry.check.diverging_epoch;
  told.preferred_read_replica = std::exchange(entry.read_replica, std::nullopt);
  const bool sent_away = told.diverging_epoch || told.preferred_read_replica;
  told.partial = !replicas.setup().rules.exceeds_fetch_size &&
                 entry.request.offset < readable_end(partition, session) &&
                 replication::history::ends_in_first_message(partition.log, entry.request.offset,
                                                             session.partition_max_bytes);
  if (!sent_away && !told.partial && !is_throttled(context.now(), session, partition, replicas)) {
    const Bytes before = reply.bytes;
    told.batch_count = add_records(context, session, entry, partition, reply);
    if (partition.leader_throttled && session.replica)
      reply.throttled_bytes += reply.bytes - before;
  }
  if (replicas.setup().rules.has(Fix::deleted_key_returns) &&
      partition.log.settings().compaction.compacts && session.replica)
    told.all_in_sync = !partition.as_leader()->is_under_replicated();
  if (std::exchange(entry.told_all_in_sync, told.all_in_sync) != told.all_in_sync ||
      told.batch_count > 0 || sent_away || told.partial ||
      told.high_watermark != entry.told_high_watermark || told.log_start != entry.told_log_start) {
    entry.told_high_watermark = told.high_watermark;
    entry.told_log_start = told.log_start;
    // A follower that has diverged ignores the rest of the answer, which Kafka counts as told.
    if (told.diverging_epoch && replicas.setup().rules.has(Fix::follower_misses_watermark))
      entry.told_high_watermark.reset();
    reply.response.partitions.push_back(told);
  }
  return told.batch_count > 0;
}

// A response's first batch goes whatever its size, so that a reader always gets on (KIP-74).
std::uint32_t FetchHandler::add_records(Context& context, const Session& session,
                                        const Entry& entry, const Partition& partition,
                                        Reply& reply) {
  const Offset end = readable_end(partition, session);
  if (end <= entry.request.offset) return 0;
  const log::StoredLog& stored = partition.log.stored();
  const Bytes limit = std::min(session.partition_max_bytes, session.max_bytes - reply.bytes);
  const std::size_t first = stored.batches.find(entry.request.offset);
  if (first == stored.batches.size()) return 0;
  std::size_t index = first;
  Bytes bytes = 0;
  for (; index < stored.batches.size(); ++index) {
    const Batch& batch = stored.batches[index].batch;
    if (batch.is_backlog()) [[unlikely]]
      return add_backlog(context, stored, batch, entry.request.offset, end, limit, reply);
    const bool fits = bytes + batch.bytes <= limit || reply.bytes + bytes == 0 || batch.continues;
    if (batch.end_offset() > end || !fits) break;
    bytes += batch.bytes;
  }
  auto& batches = reply.response.batches;
  batches.reserve(std::bit_ceil(batches.size() + index - first));
  for (std::size_t each = first; each < index; ++each)
    batches.push_back(stored.batches[each].batch);
  if (session.reads_committed && index > first) {
    for (const AbortedTransaction& each :
         stored.aborted_between(entry.request.offset, batches.back().end_offset()))
      reply.response.aborted.emplace_back(partition.id, each);
  }
  reply.bytes += bytes;
  reply.cold_bytes += context.cold_bytes(stored.file, stored.batches[first].position, bytes);
  return static_cast<std::uint32_t>(index - first);
}

// As many of its records as fit.
std::uint32_t FetchHandler::add_backlog(Context& context, const log::StoredLog& stored,
                                        const Batch& whole, Offset from, Offset end, Bytes limit,
                                        Reply& reply) {
  const std::int64_t fitting = std::max<std::int64_t>(limit / Batch::backlog_record_bytes,
                                                      reply.response.batches.empty() ? 1 : 0);
  if (fitting == 0) return 0;
  const Batch& part = reply.response.batches.emplace_back(
      whole.backlog_between(from, std::min({from + fitting, whole.end_offset(), end})));
  reply.bytes += part.bytes;
  reply.cold_bytes += context.cold_bytes(stored.file, stored.position_of(from), part.bytes);
  return 1;
}

bool FetchHandler::has_nothing_to_tell(const Session& session, const Entry& entry,
                                       ReplicaManager& replicas) {
  if (!entry.check.passed()) return false;
  const Partition& partition = replicas.partitions()[*entry.slot];
  if (entry.told_high_watermark != partition.log.high_watermark()) return false;
  // Whether another replica is better can change without this one changing.
  if (!session.replica)
    return !session.rack && entry.request.offset >= partition.log.high_watermark();
  return may_skip_fetches(partition, session.replica->broker, entry.request.offset);
}

bool FetchHandler::has_heard_of_start(Slot slot, BrokerId follower, Offset start,
                                      Instant lately) const {
  return slot < watchers_.size() &&
         std::ranges::any_of(
             watchers_[slot],
             [&](EntryId id) {
               const Session& session = sessions_[entries_[id].channel];
               return session.replica && session.replica->broker == follower &&
                      entries_[id].told_log_start >= start &&
                      (session.max_wait.is_set() || session.last_fetch >= lately);
             });
}

PurgatoryGauges FetchHandler::purgatory() const {
  PurgatoryGauges gauges;
  for (const Session& session : sessions_) {
    if (!session.max_wait.is_set()) continue;
    ++gauges.operations;
    gauges.watches += std::ssize(session.entries);
  }
  return gauges;
}

}  // namespace highwater::broker
