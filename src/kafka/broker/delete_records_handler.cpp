#include "kafka/broker/delete_records_handler.hpp"

namespace highwater::broker {

namespace {

// Kafka looks again at each fetch. This spares the fetches.
constexpr Duration low_watermark_poll = 10ms;

// Partition.deleteRecordsOnLeader
Error check_deletion(const ReplicaManager& replicas, const Names& names,
                     const DeleteRecordsRequest& request) {
  if (names.is_internal(names.places[raw(request.partition)].topic))
    return Error::invalid_topic_exception;
  const Partition* partition = replicas.find(request.partition);
  if (partition == nullptr) return replicas.not_hosted(request.partition);
  if (!partition->leads()) return Error::not_leader_or_follower;
  if (!partition->log.settings().deletes) return Error::policy_violation;
  return request.before > partition->log.high_watermark() ? Error::offset_out_of_range
                                                          : Error::none;
}

}  // namespace

void DeleteRecordsHandler::serve(Context& context, ChannelId channel, RequestPath& path,
                                 ReplicaManager& replicas, const FetchHandler& fetches) {
  const auto request = std::get<DeleteRecordsRequest>(path.request(channel));
  path.release_io_thread(context, channel);
  if (const Error error = check_deletion(replicas, context.names(), request);
      error != Error::none) {
    path.respond(context, channel, DeleteRecordsResponse{error});
    return;
  }
  Partition& partition = *replicas.find(request.partition);
  const Offset before = request.before.value_or(partition.log.high_watermark());
  if (before > partition.log.start_offset()) {
    partition.log.raise_start_offset(before);
    context.observe(LogStartMoved{partition.id, before, true});
    replicas.mark_changed(partition);
  }
  operations_[channel] = {partition.id, before, context.now() + request.timeout};
  check(context, channel, path, replicas, fetches);
}

// DelayedDeleteRecords.tryComplete
void DeleteRecordsHandler::check(Context& context, ChannelId channel, RequestPath& path,
                                 const ReplicaManager& replicas, const FetchHandler& fetches) {
  const Operation operation = operations_.at(channel);
  const Partition* partition = replicas.find(operation.partition);
  const auto has_followed = [&](const replication::FollowerProgress& follower) {
    const BrokerRegistration* registration = replicas.metadata().find(follower.broker);
    return registration == nullptr || registration->fenced ||
           fetches.has_heard_of_start(replicas.slot_of(*partition), follower.broker,
                                      operation.before, context.now() - low_watermark_poll);
  };
  DeleteRecordsResponse response;
  if (partition == nullptr || !partition->leads()) {
    response.error = Error::not_leader_or_follower;
  } else if (std::ranges::all_of(partition->as_leader()->followers(), has_followed)) {
    response.low_watermark = partition->log.start_offset();
  } else if (context.now() >= operation.deadline) {
    response.error = Error::request_timed_out;
  } else {
    context.set_timer(context.now() + low_watermark_poll, tag(Owner::delete_records, 0, channel));
    return;
  }
  operations_.erase(channel);
  path.respond(context, channel, response);
}

}  // namespace highwater::broker
