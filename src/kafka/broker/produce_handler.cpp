#include "kafka/broker/produce_handler.hpp"

#include <algorithm>

#include "kafka/broker/disk_work.hpp"
#include "kafka/broker/queries.hpp"

namespace highwater::broker {

namespace {

void report_queueing(Context& context, ChannelId channel, RequestPath& path) {
  const auto [queued, dequeued] = path.time_in_queue(channel);
  context.observe_batches(path.request(channel), BatchMoved::Stage::queued, queued);
  context.observe_batches(path.request(channel), BatchMoved::Stage::dequeued, dequeued);
}

void report_answers(Context& context, const ProduceRequest& request,
                    const ProduceResponse& response) {
  for (std::size_t entry = 0; entry < request.partitions.size(); ++entry) {
    const auto& [id, batch, topic] = request.partitions[entry];
    if (batch.is_marker()) continue;
    context.observe(BatchMoved{id, batch, BatchMoved::Stage::answered, context.now(),
                               response.partitions[entry].error});
  }
}

}  // namespace

// An error never undoes an append: a write that fails from here on may still commit.
void ProduceHandler::append(Context& context, ChannelId channel, RequestPath& path,
                            ReplicaManager& replicas, const Clearances& clearances) {
  if (channel >= operations_.size()) operations_.resize(channel + 1);
  Operation& operation = operations_[channel];
  const auto& request = std::get<ProduceRequest>(path.request(channel));
  if (context.wants_detail()) report_queueing(context, channel, path);
  operation.response.partitions.clear();
  for (const auto& [id, batch, topic] : request.partitions) {
    const auto entry = static_cast<std::uint32_t>(operation.response.partitions.size());
    auto& answer = operation.response.partitions.emplace_back(ProduceResponse::Partition{id});
    Partition* partition = replicas.find(id);
    // KafkaApis looks in the metadata cache first, which a new process may still find empty.
    const PartitionState* state = replicas.metadata().find(id);
    if (topic != no_topic_uuid && replicas.setup().rules.produces_by_topic_id &&
        (state == nullptr || state->uuid != topic)) {
      answer.error = Error::unknown_topic_id;
      continue;
    }
    if (partition == nullptr || state == nullptr) {
      answer.error = replicas.not_hosted(id);
      continue;
    }
    const Clearance clearance = clearances.contains(id) ? clearances.at(id) : Clearance{};
    const log::AppendResult result =
        clearance.error != Error::none
            ? log::AppendResult{clearance.error}
            : append_as_leader(context, *partition, batch, request.acks, clearance.guard);
    answer.error = result.error;
    answer.base_offset = result.base_offset;
    answer.log_start = partition->log.start_offset();
    if (result.error == Error::kafka_storage_error) replicas.note_io_error();
    if (result.error != Error::none) continue;
    operation.unanswered.push_back({entry, replicas.slot_of(*partition),
                                    result.base_offset + batch.records.count,
                                    partition->topic_uuid()});
    operation.disk_waits += start_disk_work(context, partition->log, result.work,
                                            tag(Owner::produce_handler, Kind::disk, channel));
  }
  wait_for_log_locks(channel);
  if (operation.disk_waits == 0) {
    after_append(context, channel, path, replicas);
  } else {
    held_.push_back(channel);
  }
}

// An append keeps its log's lock while the disk holds it (UnifiedLog.append). Without this wait, a
// retry would be acknowledged as a duplicate before flush.messages had synced the first copy.
void ProduceHandler::wait_for_log_locks(ChannelId channel) {
  Operation& operation = operations_[channel];
  for (const ChannelId earlier : held_) {
    Operation& holder = operations_[earlier];
    const bool shares_log = std::ranges::any_of(operation.unanswered, [&](const Appended& ours) {
      return std::ranges::count(holder.unanswered, ours.slot, &Appended::slot) > 0;
    });
    if (!shares_log) continue;
    holder.behind.push_back(channel);
    ++operation.disk_waits;
  }
}

void ProduceHandler::end_disk_wait(Context& context, ChannelId channel, RequestPath& path,
                                   ReplicaManager& replicas) {
  SmallVector<ChannelId, 8> woken{channel};
  for (std::size_t index = 0; index < woken.size(); ++index) {
    const ChannelId next = woken[index];
    Operation& operation = operations_[next];
    if (--operation.disk_waits > 0) continue;
    std::erase(held_, next);
    woken.insert(woken.end(), operation.behind.begin(), operation.behind.end());
    operation.behind.clear();
    after_append(context, next, path, replicas);
  }
}

void ProduceHandler::handle(Context& context, const Input& input, RequestPath& path,
                            ReplicaManager& replicas) {
  const ChannelId channel = input.tag.index;
  Operation& operation = operations_[channel];
  if (input.cause == Cause::disk_done) {
    end_disk_wait(context, channel, path, replicas);
  } else if (operation.timeout.rings(context, input.tag)) {
    for (const Appended& appended : operation.unanswered) {
      operation.response.partitions[appended.entry].error = Error::request_timed_out;
      stop_watching(channel, appended.slot);
    }
    answer(context, channel, path, replicas);
  }
}

void ProduceHandler::after_append(Context& context, ChannelId channel, RequestPath& path,
                                  ReplicaManager& replicas) {
  Operation& operation = operations_[channel];
  const auto& request = std::get<ProduceRequest>(path.request(channel));
  for (const Appended& appended : operation.unanswered) {
    Partition& partition = replicas.partitions()[appended.slot];
    if (partition.is_offline()) [[unlikely]]
      operation.response.partitions[appended.entry].error = Error::kafka_storage_error;
    replicas.mark_changed(partition);
    advance_high_watermark(context, replicas, partition);
  }
  path.release_io_thread(context, channel);
  if (request.acks == Acks::none) {
    finish_unacknowledged(context, channel, path);
    return;
  }
  if (request.acks == Acks::leader || settle(channel, replicas)) {
    answer(context, channel, path, replicas);
    return;
  }
  if (context.wants_detail())
    context.observe_batches(path.request(channel), BatchMoved::Stage::parked, context.now());
  watchers_.resize(replicas.partitions().size());
  for (const Appended& appended : operation.unanswered) watch(channel, appended);
  operation.timeout.set(context, context.now() + request.timeout,
                        tag(Owner::produce_handler, Kind::timeout, channel));
}

// With no response to carry an error, closing the connection is all that a broker can say.
void ProduceHandler::finish_unacknowledged(Context& context, ChannelId channel, RequestPath& path) {
  Operation& operation = operations_[channel];
  if (operation.unanswered.size() == operation.response.partitions.size()) {
    path.skip_response(context, channel);
  } else {
    path.disconnect(context, channel);
  }
  operation.unanswered.clear();
}

[[gnu::flatten]] void ProduceHandler::recheck(Context& context, Slot slot, RequestPath& path,
                                              ReplicaManager& replicas) {
  if (slot >= watchers_.size() || watchers_[slot].channels.empty()) return;
  Watchers& watchers = watchers_[slot];
  const Partition& partition = replicas.partitions()[slot];
  // Most changes are appends, which answer nobody, however many wait.
  if (partition.topic_uuid() == watchers.topic && !check_replicated(partition, watchers.least_end))
    return;
  watchers.least_end = Offset{unlimited};
  for (const ChannelId channel : SmallVector<ChannelId, 2>(watchers.channels)) {
    Operation& operation = operations_[channel];
    if (std::exchange(operation.checked_in, replicas.round()) != replicas.round() &&
        settle(channel, replicas))
      answer(context, channel, path, replicas);
    for (const Appended& appended : operation.unanswered) {
      if (appended.slot == slot) watchers.least_end = std::min(watchers.least_end, appended.end);
    }
  }
}

// DelayedProduce.tryComplete. Returns whether every partition now has its answer.
bool ProduceHandler::settle(ChannelId channel, ReplicaManager& replicas) {
  Operation& operation = operations_[channel];
  const auto settled = [&](const Appended& appended) {
    const Partition& partition = replicas.partitions()[appended.slot];
    const std::optional<Error> error = partition.topic_uuid() == appended.topic
                                           ? check_replicated(partition, appended.end)
                                           : Error::not_leader_or_follower;
    if (!error) return false;
    operation.response.partitions[appended.entry].error = *error;
    stop_watching(channel, appended.slot);
    return true;
  };
  auto& unanswered = operation.unanswered;
  unanswered.erase(std::remove_if(unanswered.begin(), unanswered.end(), settled), unanswered.end());
  return unanswered.empty();
}

void ProduceHandler::answer(Context& context, ChannelId channel, RequestPath& path,
                            const ReplicaManager& replicas) {
  Operation& operation = operations_[channel];
  operation.unanswered.clear();
  operation.timeout.clear();
  for (auto& partition : operation.response.partitions) {
    partition.current_leader = leader_hint(replicas, partition.partition, partition.error);
  }
  if (context.wants_detail())
    report_answers(context, std::get<ProduceRequest>(path.request(channel)), operation.response);
  if (path.api_on(channel) == Api::write_txn_markers) [[unlikely]] {
    path.respond(context, channel, WriteTxnMarkersResponse{std::move(operation.response)});
  } else {
    path.respond(context, channel, std::move(operation.response));
  }
}

void ProduceHandler::watch(ChannelId channel, const Appended& appended) {
  Watchers& watchers = watchers_[appended.slot];
  if (watchers.channels.empty()) watchers = {.least_end = appended.end, .topic = appended.topic};
  watchers.least_end = std::min(watchers.least_end, appended.end);
  watchers.channels.push_back(channel);
}

// A request may have several markers for one partition, and watches it once for each.
void ProduceHandler::stop_watching(ChannelId channel, Slot slot) {
  if (slot >= watchers_.size()) return;
  auto& watchers = watchers_[slot].channels;
  if (const auto one = std::ranges::find(watchers, channel); one != watchers.end())
    watchers.erase(one);
}

bool ProduceHandler::waits_for_disk(Slot slot) const {
  return std::ranges::any_of(held_, [&](ChannelId channel) {
    return std::ranges::count(operations_[channel].unanswered, slot, &Appended::slot) > 0;
  });
}

PurgatoryGauges ProduceHandler::purgatory() const {
  PurgatoryGauges gauges;
  for (const Operation& operation : operations_) {
    if (!operation.timeout.is_set()) continue;
    ++gauges.operations;
    gauges.watches += std::ssize(operation.response.partitions);
  }
  return gauges;
}

}  // namespace highwater::broker
