#include "kafka/broker/coordinator_runtime.hpp"

namespace highwater::broker {

namespace {

// Replaying the log, on a thread of its own.
constexpr Duration least_load_time = 10ms;
constexpr sim::Bandwidth load_speed{50'000'000};

// A timeout that is this late has fallen due while the process was frozen.
constexpr Duration frozen_after = 10ms;
// Long enough to serve the requests that have waited in the sockets meanwhile.
constexpr Duration requests_head_start = 10ms;

Tag alarm_tag(Slot slot) {
  return tag(Owner::coordinators, 0, slot);
}

CoordinatorKey key_of(const Message& request) {
  return std::visit(
      Overloaded{
          [](const JoinGroupRequest& asked) -> CoordinatorKey { return asked.group; },
          [](const OneOf<SyncGroupRequest, HeartbeatRequest, LeaveGroupRequest,
                         ConsumerGroupHeartbeatRequest, OffsetCommitRequest, OffsetFetchRequest,
                         DescribeGroupsRequest, DeleteGroupsRequest, OffsetDeleteRequest,
                         TxnOffsetCommitRequest> auto& asked) -> CoordinatorKey {
            return asked.from.group;
          },
          [](const InitProducerIdRequest& asked) -> CoordinatorKey {
            return *asked.transactional_id;
          },
          [](const OneOf<AddPartitionsToTxnRequest, AddOffsetsToTxnRequest, EndTxnRequest> auto&
                 asked) -> CoordinatorKey { return asked.from.id; },
          [](const auto&) -> CoordinatorKey { HW_UNREACHABLE(); }},
      request);
}

std::optional<Slot> slot_for(CoordinatorKey key, const Names& names,
                             const ReplicaManager& replicas) {
  const std::optional<PartitionId> id = partition_of(key, names, replicas.metadata());
  return id ? replicas.slot_of(*id) : std::nullopt;
}

void load_groups(Context& context, group::Coordinator& coordinator, const log::BatchList& batches) {
  for (std::size_t index = 0; index < batches.size(); ++index) {
    const Batch& batch = batches[index].batch;
    if (batch.is_marker()) coordinator.end_transaction(batch);
    if (!batch.has_records()) continue;
    const GroupWrites& writes = context.group_writes();
    coordinator.replay(writes.in(batch).part(writes.place_of(batch), batch.records.count),
                       context.now(), batch.base_offset);
  }
  for (const GroupId group : coordinator.groups())
    context.observe(GroupEvent{group, GroupEvent::Kind::coordinator_loaded});
}

void load_transactions(Context& context, transaction::Coordinator& coordinator,
                       const log::Log& log) {
  const log::BatchList& batches = log.stored().batches;
  for (std::size_t index = 0; index < batches.size(); ++index) {
    const Batch& batch = batches[index].batch;
    if (batch.has_records())
      coordinator.replay(context.transaction_records().in(batch),
                         batch.base_offset < log.high_watermark());
  }
  coordinator.finish_loading(context);
}

}  // namespace

TopicId topic_of(CoordinatorKey key, const Names& names) {
  return (std::holds_alternative<GroupId>(key) ? names.offsets_topic : names.transaction_topic)
      .value();
}

std::optional<PartitionId> partition_of(CoordinatorKey key, const Names& names,
                                        const MetadataImage& metadata) {
  const Topic* topic = metadata.find(topic_of(key, names));
  if (topic == nullptr || topic->partitions.empty()) return std::nullopt;
  const std::string_view name =
      std::visit([&](auto id) -> std::string_view { return names.of(id); }, key);
  return topic->partitions[coordinator_partition_for(name, topic->partitions.size())];
}

// A leader that only gets a new epoch keeps its groups, but loads its transactions anew.
void CoordinatorRuntime::follow_role(Context& context, PartitionId id, const Parts& parts) {
  const std::optional<Slot> slot = parts.replicas.slot_of(id);
  if (!slot) return;
  const Partition& partition = parts.replicas.partitions()[*slot];
  if (!context.names().is_internal(partition.place.topic)) return;
  if (const auto known = shards_.find(*slot); known != shards_.end()) {
    const bool holds_groups = partition.place.topic == context.names().offsets_topic;
    if (partition.leads() && (holds_groups || partition.leader_epoch == known->second.epoch))
      return;
    unload(context, shards_.extract(known).mapped(), *slot, parts);
  }
  if (!partition.leads()) return;
  const log::StoredLog& stored = partition.log.stored();
  const Instant loaded_at =
      context.now() + least_load_time +
      load_speed.time_for(stored.end_position() - stored.segments.front().position);
  Shard& shard = shards_[*slot] = {Loading{}, *partition.leader_epoch};
  if (context.now() == time_zero) {
    load(context, shard, partition, parts.replicas);
  } else {
    shard.alarm.set(context, loaded_at, alarm_tag(*slot));
  }
}

void CoordinatorRuntime::load(Context& context, Shard& shard, const Partition& partition,
                              const ReplicaManager& replicas) {
  const log::Log& log = partition.log;
  if (partition.place.topic == context.names().offsets_topic) {
    load_groups(context,
                shard.coordinator.emplace<group::Coordinator>(replicas.settings().coordinator,
                                                              context.now()),
                log.stored().batches);
    shard.marked = log.end_offset();
  } else if (log.high_watermark() == log.end_offset() ||
             !replicas.setup().rules.has(Fix::uncommitted_prepare)) {
    load_transactions(context,
                      shard.coordinator.emplace<transaction::Coordinator>(
                          replicas.settings().transactions, shard.epoch),
                      log);
  }
}

void CoordinatorRuntime::unload(Context& context, Shard& shard, Slot slot, const Parts& parts) {
  PartitionWriter writer{context, slot, parts};
  std::visit(Overloaded{[](Loading&) {}, [&](auto& loaded) { loaded.unload(context, writer); }},
             shard.coordinator);
}

// A coordinator that is still loading misses it, and keeps those offsets.
void CoordinatorRuntime::forget_offsets(Context& context, const Topic& deleted,
                                        const Parts& parts) {
  if (!parts.replicas.setup().rules.deletes_group_offsets) return;
  for (auto& [slot, shard] : shards_) {
    PartitionWriter writer{context, slot, parts};
    if (auto* groups = std::get_if<group::Coordinator>(&shard.coordinator))
      groups->forget_offsets(context, writer, deleted.partitions);
  }
}

void CoordinatorRuntime::serve(Context& context, ChannelId channel, const Parts& parts,
                               std::optional<log::VerificationGuard> guard) {
  const Message request = std::move(parts.path.request(channel));
  const Api api = api_of(request);
  const auto refuse = [&](Error error) {
    parts.path.respond(context, channel, error_response(api, error));
  };
  parts.path.release_io_thread(context, channel);
  if (api == Api::consumer_group_heartbeat && !parts.replicas.setup().rules.consumer_protocol) {
    refuse(Error::unsupported_version);
    return;
  }
  const std::optional<Slot> slot = slot_for(key_of(request), context.names(), parts.replicas);
  const auto shard = slot ? shards_.find(*slot) : shards_.end();
  if (shard == shards_.end()) {
    refuse(Error::not_coordinator);
    return;
  }
  PartitionWriter writer{context, *slot, parts, guard};
  std::visit(
      Overloaded{
          // Members are let be meanwhile, so that a failover is no reason to rebalance.
          [&](Loading&) {
            refuse(api == Api::heartbeat ? Error::none : Error::coordinator_load_in_progress);
          },
          [&](auto& loaded) {
            loaded.serve(context, writer, channel, request);
            advance(context, shard->second, *slot, parts, loaded);
          },
      },
      shard->second.coordinator);
}

void CoordinatorRuntime::handle(Context& context, const Input& input, const Parts& parts) {
  const Slot slot = input.tag.index;
  if (input.cause == Cause::disk_done) {
    PartitionWriter{context, slot, parts}.publish();
    return;
  }
  const auto shard = shards_.find(slot);
  if (shard != shards_.end() && shard->second.alarm.rings(context, input.tag))
    advance(context, slot, parts);
}

void CoordinatorRuntime::advance(Context& context, Slot slot, const Parts& parts) {
  const auto entry = shards_.find(slot);
  if (entry == shards_.end()) return;
  Shard& shard = entry->second;
  if (std::holds_alternative<Loading>(shard.coordinator) && !shard.alarm.is_set())
    load(context, shard, parts.replicas.partitions()[slot], parts.replicas);
  std::visit(Overloaded{[](Loading&) {},
                        [&](auto& loaded) { advance(context, shard, slot, parts, loaded); }},
             shard.coordinator);
}

void CoordinatorRuntime::advance(Context& context, Shard& shard, Slot slot, const Parts& parts,
                                 auto& coordinator) {
  constexpr bool holds_groups = std::is_same_v<decltype(coordinator), group::Coordinator&>;
  parts.replicas.begin_round();  // it may append
  if constexpr (holds_groups) {
    show_markers(shard, parts.replicas.partitions()[slot].log, parts.replicas.setup().rules);
    // Timeouts and requests have threads of their own, and after a pause either may be the first to
    // run. A heartbeat that is first saves its member, however late it is.
    const Instant due = coordinator.next_deadline();
    if (due > shard.thawed_at && due < context.now() - frozen_after)
      shard.thawed_at =
          context.now() + (context.whim() % 2 == 0 ? Duration{} : requests_head_start);
    if (context.now() < shard.thawed_at) {
      shard.alarm.set(context, shard.thawed_at, alarm_tag(slot));
      return;
    }
  }
  PartitionWriter writer{context, slot, parts};
  coordinator.advance(context, writer);
  if constexpr (!holds_groups) has_marker_news_ |= coordinator.take_marker_news();
  // No timeout is shorter than the millisecond in which Kafka counts them.
  shard.alarm.set(context, std::max(coordinator.next_deadline(), context.now() + 1ms),
                  alarm_tag(slot));
}

// Before 4.0 a marker counted once it was committed. Now it does at once, and answers wait.
void CoordinatorRuntime::show_markers(Shard& shard, const log::Log& log, const Rules& rules) {
  auto& groups = std::get<group::Coordinator>(shard.coordinator);
  if (!groups.first_pending()) return;
  const log::BatchList& batches = log.stored().batches;
  const std::size_t first = batches.find(std::max(shard.marked, *groups.first_pending()));
  shard.marked = std::max(
      shard.marked, rules.coordinator_defers_answers ? log.end_offset() : log.high_watermark());
  for (std::size_t index = first; index < batches.find(shard.marked); ++index) {
    if (batches[index].batch.is_marker()) groups.end_transaction(batches[index].batch);
  }
}

ListGroupsResponse CoordinatorRuntime::list_groups() const {
  ListGroupsResponse list;
  for (const auto& [slot, shard] : shards_) {
    if (std::holds_alternative<Loading>(shard.coordinator))
      list.error = Error::coordinator_load_in_progress;
    if (const auto* loaded = std::get_if<group::Coordinator>(&shard.coordinator))
      loaded->list_groups(list);
  }
  return list;
}

std::vector<transaction::Marker> CoordinatorRuntime::markers() const {
  std::vector<transaction::Marker> wanted;
  for (const auto& [slot, shard] : shards_) {
    if (const auto* loaded = std::get_if<transaction::Coordinator>(&shard.coordinator))
      loaded->list_markers(wanted);
  }
  return wanted;
}

void CoordinatorRuntime::on_marker(Context& context, const transaction::Marker& marker, Error error,
                                   const Parts& parts) {
  if (find(marker.id, context.names(), parts.replicas) == nullptr) return;
  const Slot slot = *slot_for(marker.id, context.names(), parts.replicas);
  std::get<transaction::Coordinator>(shards_.at(slot).coordinator).on_marker(marker, error);
  advance(context, slot, parts);
}

template <class Coordinator>
const Coordinator* CoordinatorRuntime::coordinator_of(auto key, const Names& names,
                                                      const ReplicaManager& replicas) const {
  const std::optional<Slot> slot = slot_for(key, names, replicas);
  const auto shard = slot ? shards_.find(*slot) : shards_.end();
  return shard == shards_.end() ? nullptr : std::get_if<Coordinator>(&shard->second.coordinator);
}

std::optional<group::State> CoordinatorRuntime::state_of(GroupId group, const Names& names,
                                                         const ReplicaManager& replicas) const {
  const auto* loaded = coordinator_of<group::Coordinator>(group, names, replicas);
  return loaded != nullptr ? std::optional{loaded->state_of(group)} : std::nullopt;
}

const TransactionRecord* CoordinatorRuntime::find(TransactionalId id, const Names& names,
                                                  const ReplicaManager& replicas) const {
  const auto* loaded = coordinator_of<transaction::Coordinator>(id, names, replicas);
  return loaded != nullptr ? loaded->find(id) : nullptr;
}

}  // namespace highwater::broker
