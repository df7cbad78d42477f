#include "kafka/broker/broker.hpp"

#include <algorithm>

#include "kafka/broker/queries.hpp"
#include "kafka/config/versions.hpp"
#include "kafka/replication/history/history.hpp"

namespace highwater::broker {

Broker::Broker(Context& context, const BrokerSetup& setup, MetadataImage metadata,
               log::LogDirectory directory, const BrokerLimits& limits)
    : limits_(limits),
      replicas_(context, setup, std::move(metadata), std::move(directory)),
      path_(setup),
      producer_ids_(setup),
      markers_(*setup.settings),
      verifier_(*setup.settings),
      fetchers_(*setup.settings) {
  Housekeeping::start(context, setup);
  adopt_features();
  // It deleted the logs of earlier topics only after it had started its replicas, and by name.
  for (const Partition& partition : replicas_.partitions()) {
    const PartitionState* state = replicas_.metadata().find(partition.id);
    if (state != nullptr && state->uuid != partition.topic_uuid() &&
        !setup.rules.drops_strays_first && !setup.rules.uses_zookeeper())
      shunned_.push_back(partition.id);
  }
  drop_earlier_copies(context);
  if (setup.established || !setup.rules.uses_zookeeper()) assume_all_roles(context);
  replicas_.partitions().shrink_to_fit();
  reconfigure(context);
}

// Kafka keeps the log of a broker that was taken off a partition and put back before it noticed. No
// cleaner has kept its tombstones for that broker meanwhile.
bool Broker::distrusts_earlier_copy(PartitionId id) const {
  const Partition* partition = replicas_.find(id);
  return rules().has(Fix::deleted_key_returns) && partition != nullptr &&
         partition->log.settings().compaction.compacts;
}

void Broker::drop_earlier_copies(Context& context) {
  const BrokerId self = replicas_.setup().id;
  for (Partition& partition : replicas_.partitions()) {
    const PartitionState* state = replicas_.metadata().find(partition.id);
    if (state != nullptr && contains(state->adding, self) && !contains(state->isr, self) &&
        !contains(state->elr, self) && distrusts_earlier_copy(partition.id))
      drop_replica(context, partition, LogCut::Cause::removed);
  }
}

void Broker::adopt_features() {
  const BrokerSetup& own = replicas_.setup();
  if (replicas_.metadata().features.are_unset()) return;
  const Rules agreed =
      under_features(own.release_rules, own.supports, replicas_.metadata().features);
  if (agreed != own.rules)
    replicas_.adopt_rules(agreed, replication::history::algorithms_for(agreed, own.release_rules));
}

void Broker::reconfigure(Context& context) {
  adopt_features();
  path_.quotas().set(replicas_.metadata().client_quotas);
  replicas_.reconfigure(context);
  cleaner_.review(context, replicas_);
}

void Broker::set_epoch(BrokerEpoch epoch) {
  replicas_.set_broker_epoch(epoch);
  producer_ids_.note_registration(replicas_.setup());
}

void Broker::handle(Context& context, const Input& input) {
  switch (owner_of(input.tag)) {
    case Owner::request_path:
      if (const std::optional<RequestPath::Turn> turn = path_.handle(context, input)) {
        if (turn->closed) {
          fetches_.end_session(turn->channel, replicas_);
        } else {
          serve(context, turn->channel);
        }
      }
      break;
    case Owner::produce_handler: produces_.handle(context, input, path_, replicas_); break;
    case Owner::fetch_handler: fetches_.handle(context, input, path_, replicas_); break;
    case Owner::replica_fetcher: fetchers_.handle(context, input, replicas_); break;
    case Owner::alter_partition: replicas_.isr_changes().end_backoff(); break;
    case Owner::assignments:
      if (auto request = assignments_.on_timer(replicas_))
        controller_calls_.push_back({std::move(*request), AssignmentsManager::token});
      break;
    case Owner::marker_channel: markers_.handle(context, input, coordinators_, parts()); break;
    case Owner::transaction_verifier: verifier_.handle(context, input, path_, replicas_); break;
    case Owner::log_cleaner: cleaner_.handle(context, input, replicas_); break;
    case Owner::coordinators: coordinators_.handle(context, input, parts()); break;
    case Owner::delete_records:
      deletions_.check(context, input.tag.index, path_, replicas_, fetches_);
      break;
    case Owner::housekeeping:
      if (input.tag == Housekeeping::isr_shrink) fetches_.report_all_skipped(replicas_);
      housekeeping_.handle(context, input, replicas_);
      break;
    default: HW_UNREACHABLE();
  }
  follow_up(context);
}

void Broker::serve(Context& context, ChannelId channel) {
  Message& request = path_.request(channel);
  if (is_writing_isr() && needs_held_lock(request)) {
    locked_out_.push_back(channel);
  } else if (auto* fetch = std::get_if<FetchRequest>(&request)) {
    if (fetch->version > limits_.understands.fetch || path_.foreign_versions(channel))
        [[unlikely]] {
      refuse_version(context, channel);
      return;
    }
    if (path_.quotas().are_set() && !fetch->replica && rules().bounds_fetch_by_quota)
      path_.quotas().bound(context, path_.connection_of(channel), *fetch);
    fetches_.serve(context, channel, path_, replicas_);
  } else if (std::holds_alternative<ProduceRequest>(request)) {
    serve_produce(context, channel);
  } else if (!understands(request)) {
    refuse_version(context, channel);
  } else if (std::holds_alternative<DeleteRecordsRequest>(request)) {
    deletions_.serve(context, channel, path_, replicas_, fetches_);
  } else {
    serve_other(context, channel);
  }
}

void Broker::serve_other(Context& context, ChannelId channel) {
  Message& request = path_.request(channel);
  const Api api = api_of(request);
  const auto* init = std::get_if<InitProducerIdRequest>(&request);
  if (auto* ending = std::get_if<WriteTxnMarkersRequest>(&request)) {
    request = Message{std::move(ending->markers)};
    serve(context, channel);
  } else if (api == Api::txn_offset_commit) {
    serve_offsets_in_transaction(context, channel);
  } else if (route_of(api) == Route::to_coordinator ||
             (init != nullptr && init->transactional_id)) {
    coordinators_.serve(context, channel, parts());
  } else if (route_of(api) == Route::forward) {
    controller_calls_.push_back({std::move(request), tag(Owner::request_path, api, channel)});
    path_.release_io_thread(context, channel);
  } else {
    Message response = route_of(api) == Route::obey ? obey(context, request)
                                                    : answer_at_once(context, channel, request);
    path_.release_io_thread(context, channel);
    path_.respond(context, channel, std::move(response));
  }
}

// While the disk holds the I/O thread, parked fetches are not yet told of the append, but a fetch
// that arrives meanwhile reads it.
void Broker::serve_produce(Context& context, ChannelId channel) {
  if (path_.foreign_versions(channel)) [[unlikely]] {
    refuse_version(context, channel);
    return;
  }
  const auto& request = std::get<ProduceRequest>(path_.request(channel));
  const std::optional<Clearances> clearances =
      request.transactor ? verifier_.clear(context, channel, path_, replicas_) : Clearances{};
  if (!clearances) return;
  for (const auto& each : request.partitions) {
    if (const Partition* partition = replicas_.find(each.partition)) {
      fetches_.wake(replicas_.slot_of(*partition), replicas_);
    }
  }
  produces_.append(context, channel, path_, replicas_, *clearances);
}

void Broker::serve_offsets_in_transaction(Context& context, ChannelId channel) {
  const std::optional<Clearances> clearances = verifier_.clear(context, channel, path_, replicas_);
  if (!clearances) return;
  const Clearance clearance = clearances->empty() ? Clearance{} : clearances->begin()->second;
  if (clearance.error == Error::none) {
    coordinators_.serve(context, channel, parts(), clearance.guard);
  } else {
    path_.release_io_thread(context, channel);
    path_.respond(context, channel, TxnOffsetCommitResponse{clearance.error});
  }
}

Message Broker::answer_at_once(Context& context, ChannelId channel, const Message& request) {
  return std::visit(
      Overloaded{
          [&](const ApiVersionsRequest& asked) -> Message {
            return compare_versions(channel, asked.versions);
          },
          [&](const MetadataRequest& asked) -> Message {
            if (asked.allow_auto_create && replicas_.settings().auto_create_topics) {
              for (const TopicId topic : asked.topics) create_if_missing(context, topic);
            }
            return answer_metadata(asked, replicas_.metadata());
          },
          [&](const FindCoordinatorRequest& asked) -> Message {
            const MetadataImage& metadata = replicas_.metadata();
            create_if_missing(context, topic_of(asked.key, context.names()));
            return answer_find_coordinator(partition_of(asked.key, context.names(), metadata),
                                           metadata);
          },
          [](const SaslHandshakeRequest&) -> Message { return SaslHandshakeResponse{}; },
          [](const SaslAuthenticateRequest& asked) -> Message {
            return SaslAuthenticateResponse{asked.is_right ? Error::none
                                                           : Error::sasl_authentication_failed};
          },
          [&](const ListGroupsRequest&) -> Message { return coordinators_.list_groups(); },
          [&](const InitProducerIdRequest&) -> Message { return producer_ids_.answer(); },
          [&](const ListOffsetsRequest& asked) -> Message {
            return answer_list_offsets(context, asked, replicas_);
          },
          [&](const OffsetsForLeaderEpochRequest& asked) -> Message {
            return answer_offsets_for_leader_epoch(asked, replicas_);
          },
          [](const auto&) -> Message { HW_UNREACHABLE(); },
      },
      request);
}

void Broker::create_if_missing(Context& context, TopicId topic) {
  if (has_partitions(replicas_.metadata(), topic)) return;
  if (auto request = auto_topics_.request(topic, context.names(), replicas_.settings(), rules(),
                                          replicas_.metadata()))
    controller_calls_.push_back({std::move(*request), AutoTopicCreation::token_for(topic)});
}

void Broker::handle_controller_reply(Context& context, Tag token, std::optional<Message> reply) {
  if (token == replication::IsrChanges::token) {
    replicas_.isr_changes().handle_reply(context, reply, replicas_);
    wake_fetches();
    for (const ChannelId channel : std::exchange(locked_out_, {})) serve(context, channel);
  } else if (token == AssignmentsManager::token) {
    assignments_.handle_reply(context, reply);
  } else if (token == ProducerIdManager::token) {
    producer_ids_.handle_reply(reply);
  } else if (owner_of(token) == Owner::auto_topic_creation) {
    auto_topics_.handle_reply(token);
  } else {
    path_.respond(
        context, token.index,
        std::move(reply).value_or(error_response(Api{token.kind}, Error::request_timed_out)));
  }
  follow_up(context);
}

void Broker::resume_fetchers(Context& context) {
  fetchers_.resume(context, replicas_);
  follow_up(context);
}

// What Kafka leaves to its action queue: work that a change makes possible elsewhere.
void Broker::follow_up(Context& context) {
  if (replicas_.has_io_error()) [[unlikely]]
    close_failed_directories(context);
  replicas_.begin_round();
  if (!replicas_.changed().empty()) recheck_parked(context);
  while (coordinators_.take_marker_news()) [[unlikely]] {
    markers_.send(context, coordinators_, parts());
    recheck_parked(context);
  }
  if (!replicas_.appended().empty()) wake_fetches();
  if (!replicas_.isr_changes().proposals().empty() || producer_ids_.is_due()) [[unlikely]]
    call_controller();
}

void Broker::recheck_parked(Context& context) {
  std::vector<Slot>& changed = replicas_.changed();
  if (changed.size() > 1 || !replicas_.appended().empty()) wake_fetches();  // recheck wakes one
  for (std::size_t index = 0; index < changed.size(); ++index) {
    if (index + 1 < changed.size() && changed[index] == changed[index + 1]) continue;
    produces_.recheck(context, changed[index], path_, replicas_);
    fetches_.recheck(context, changed[index], path_, replicas_);
    coordinators_.recheck(context, changed[index], parts());
  }
  changed.clear();
}

// Before any fetch is answered, for its answer covers all the partitions of its session.
void Broker::wake_fetches() {
  for (const Slot slot : replicas_.changed()) fetches_.wake(slot, replicas_);
  for (const Slot slot : replicas_.appended()) fetches_.wake(slot, replicas_);
  replicas_.appended().clear();
}

void Broker::call_controller() {
  if (auto request = replicas_.isr_changes().next_request(replicas_.setup())) {
    controller_calls_.push_back({std::move(*request), replication::IsrChanges::token});
  }
  if (const auto request = producer_ids_.next_request(replicas_.setup())) {
    controller_calls_.push_back({*request, ProducerIdManager::token});
  }
}

int Broker::close(Context& context, Tag tag) {
  path_.close(context);
  fetchers_.stop(context);
  markers_.close(context);
  verifier_.close(context);
  int flushes = 0;
  for (Partition& partition : replicas_.partitions()) {
    if (partition.is_offline()) continue;
    flushes += static_cast<int>(partition.log.flush(context, partition.log.end_offset(), tag));
  }
  return flushes;
}

void Broker::write_final_checkpoints() {
  for (Partition& partition : replicas_.partitions()) {
    if (partition.is_offline()) continue;
    log::Log& log = partition.log;
    log.take_producer_snapshot();
    log.checkpoints() = {log.high_watermark(), log.recovery_point(), log.start_to_checkpoint()};
  }
}

bool Broker::waits_for_disk(const Partition& partition) const {
  return produces_.waits_for_disk(replicas_.slot_of(partition)) ||
         fetchers_.waits_for_disk(partition.id);
}

Gauges Broker::gauges() const {
  Gauges gauges{.queued_requests = path_.queued_requests(),
                .produces = produces_.purgatory(),
                .fetches = fetches_.purgatory()};
  for (const Partition& partition : replicas_.partitions()) {
    if (partition.is_removed()) continue;
    ++gauges.partitions;
    if (const replication::Follower* follower = partition.as_follower())
      gauges.max_lag = std::max(gauges.max_lag, follower->lag.value_or(0));
    const replication::Leader* leader = partition.as_leader();
    if (leader == nullptr) continue;
    ++gauges.leaders;
    gauges.under_replicated += leader->is_under_replicated() ? 1 : 0;
    gauges.under_min_isr += leader->is_under_min_isr() ? 1 : 0;
    gauges.at_min_isr += leader->is_at_min_isr() ? 1 : 0;
  }
  return gauges;
}

}  // namespace highwater::broker
