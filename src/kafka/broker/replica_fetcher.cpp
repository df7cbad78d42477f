#include "kafka/broker/replica_fetcher.hpp"

#include <algorithm>

#include "kafka/broker/disk_work.hpp"
#include "kafka/runtime/backoff.hpp"

namespace highwater::broker {

namespace {

// Without any pause, a timeout of zero would retry for ever within one instant.
Duration backoff_of(const ReplicaManager& replicas) {
  return std::max<Duration>(replicas.settings().replica_fetch_backoff, 1ms);
}

}  // namespace

void ReplicaFetcher::add(PartitionId partition, const FetchState& state) {
  followed_[partition] = {state};
  has_had_truncating_ |= state.truncating;
  stale_.push_back(partition);
}

void ReplicaFetcher::remove(PartitionId partition) {
  if (followed_.erase(partition) > 0) stale_.push_back(partition);
}

void ReplicaFetcher::resume(Context& context, ReplicaManager& replicas) {
  if (followed_.empty()) {
    stop(context);
  } else if (state_ == State::idle) {
    work(context, replicas);
  }
}

void ReplicaFetcher::stop(Context& context) {
  disconnect(context);
  followed_.clear();
  delayed_.clear();
  stale_.clear();
  backoff_.clear();
  failed_connects_ = 0;
}

void ReplicaFetcher::disconnect(Context& context) {
  if (connection_) context.close(*connection_);
  connection_.reset();
  timeout_.clear();
  session_.clear();
  out_of_range_.clear();
  if (state_ != State::writing) state_ = State::idle;
}

void ReplicaFetcher::handle(Context& context, const Input& input, ReplicaManager& replicas) {
  switch (input.cause) {
    case Cause::connected:
      failed_connects_ = 0;
      state_ = State::idle;
      timeout_.clear();
      break;
    case Cause::message:
      timeout_.clear();
      if (const auto* fetched = std::get_if<FetchResponse>(input.message)) {
        apply_fetch(context, *fetched, replicas);
      } else if (const auto* ends = std::get_if<OffsetsForLeaderEpochResponse>(input.message)) {
        apply_epoch_ends(context, *ends, replicas);
      } else {
        apply_offset(context, std::get<ListOffsetsResponse>(*input.message), replicas);
      }
      state_ = disk_waits_ > 0 ? State::writing : State::idle;
      break;
    case Cause::disk_done:
      if (--disk_waits_ == 0) state_ = State::idle;
      break;
    case Cause::disconnected: fail_connection(context, replicas); break;
    case Cause::timer:
      if (input.tag == tag_for(Kind::timeout)) {
        if (timeout_.rings(context, input.tag)) fail_connection(context, replicas);
      } else {
        backoff_.rings(context, input.tag);
      }
      break;
    default: HW_UNREACHABLE();
  }
  if (state_ == State::idle) work(context, replicas);
}

// AbstractFetcherThread.doWork: decides what the thread does next.
void ReplicaFetcher::work(Context& context, ReplicaManager& replicas) {
  end_delays(context.now());
  if (holds_back_ || replicas.follower_quota().has_limit()) apply_throttle(context.now(), replicas);
  while (!out_of_range_.empty() &&
         !follows(out_of_range_.front().partition, out_of_range_.front().epoch)) {
    out_of_range_.pop_front();
  }
  const bool has_work = std::ranges::any_of(
      followed_, [&](const auto& entry) { return entry.second.is_ready(context.now()); });
  if (!has_work) {
    const Instant retry_at = holds_back_ ? context.now() + backoff_of(replicas) : never;
    backoff_.set(context, delayed_.empty() ? retry_at : std::min(retry_at, delayed_.front().first),
                 tag_for(Kind::backoff));
  } else if (!connection_) {
    connect(context, replicas.settings());
  } else if (!out_of_range_.empty()) {
    const auto& [partition, epoch, which] = out_of_range_.front();
    send(context, replicas, ListOffsetsRequest{true, {{partition, epoch, which}}});
  } else {
    const bool has_asked = has_had_truncating_ && ask_for_epoch_ends(context, replicas);
    if (!has_asked) send_fetch(context, replicas);
  }
}

void ReplicaFetcher::connect(Context& context, const ServerSettings& settings) {
  const std::optional<NodeId> address = context.address_of(leader_);
  HW_ASSERT(address.has_value());
  connection_ = context.connect(*address, broker_port, tag_for(Kind::socket));
  state_ = State::awaiting_leader;
  const Backoff setup{settings.connection.connection_setup_timeout,
                      settings.connection.connection_setup_timeout_max};
  const Duration patience =
      std::min(setup.after(failed_connects_++, context.random()), settings.replica_socket_timeout);
  timeout_.set(context, context.now() + patience, tag_for(Kind::timeout));
}

void ReplicaFetcher::send(Context& context, const ReplicaManager& replicas, Message&& request) {
  context.send(*connection_, std::move(request), replicas.setup().service_times.io);
  state_ = State::awaiting_leader;
  timeout_.set(context, context.now() + replicas.settings().connection.request_timeout,
               tag_for(Kind::timeout));
}

// A fetch session (KIP-227) lets the request name only the partitions whose offset has changed, and
// those that the leader is to forget.
[[gnu::flatten]] void ReplicaFetcher::send_fetch(Context& context, ReplicaManager& replicas) {
  const ServerSettings& settings = replicas.settings();
  Message message{std::in_place_type<FetchRequest>};
  auto& request = std::get<FetchRequest>(message);
  request.replica = {replicas.setup().id, replicas.setup().epoch};
  request.full = session_.empty();
  request.version = replicas.setup().sends.fetch;
  request.max_wait = settings.replica_fetch_wait_max;
  request.min_bytes = settings.replica_fetch_min_bytes;
  request.max_bytes = settings.replica_fetch_response_max_bytes;
  request.partition_max_bytes = settings.replica_fetch_max_bytes;
  for (const PartitionId id : stale_) {
    const auto followed = followed_.find(id);
    if (followed == followed_.end() || !followed->second.is_ready(context.now())) {
      if (session_.erase(id) > 0) request.forgotten.push_back(id);
      continue;
    }
    const log::Log& log = replicas.find(id)->log;
    const FetchRequest::Partition wanted{
        id,
        followed->second.epoch,
        log.end_offset(),
        replicas.algorithms().last_fetched_epoch(log),
        replicas.setup().rules.fetches_by_topic_id ? log.stored().topic : no_topic_uuid,
        log.start_offset()};
    const auto [known, is_new] = session_.try_emplace(id, wanted);
    if (is_new || std::exchange(known->second, wanted) != wanted) {
      request.partitions.push_back(wanted);
    }
  }
  stale_.clear();
  send(context, replicas, std::move(message));
}

void ReplicaFetcher::fail_connection(Context& context, const ReplicaManager& replicas) {
  disconnect(context);
  stale_.clear();
  for (const auto& entry : followed_) delay(context, entry.first, replicas);
}

// AbstractFetcherThread.processFetchRequest. The reply to a request from an earlier leader epoch,
// or for another offset, is dropped.
[[gnu::flatten]] void ReplicaFetcher::apply_fetch(Context& context, const FetchResponse& response,
                                                  ReplicaManager& replicas) {
  std::span<const Batch> remaining{response.batches.data(), response.batches.size()};
  for (const FetchResponse::Partition& told : response.partitions) {
    const std::span<const Batch> batches = remaining.first(told.batch_count);
    remaining = remaining.subspan(told.batch_count);
    const FetchRequest::Partition& asked = session_.at(told.partition);
    const auto followed = followed_.find(told.partition);
    if (followed == followed_.end() || followed->second.epoch != asked.current_leader_epoch ||
        followed->second.truncating)
      continue;
    Partition& partition = *replicas.find(told.partition);
    if (asked.offset != partition.log.end_offset() ||
        (asked.topic != no_topic_uuid && asked.topic != partition.topic_uuid()))
      continue;
    stale_.push_back(told.partition);
    if (told.error == Error::offset_out_of_range) {
      out_of_range_.push_back({told.partition, asked.current_leader_epoch});
    } else if (told.error != Error::none) {
      apply_error(context, told.partition, told.error, replicas);
    } else if (told.diverging_epoch) {
      truncate_diverging(context, partition, *told.diverging_epoch);
    } else {
      apply_records(context, replicas, partition, told, batches);
    }
  }
}

void ReplicaFetcher::apply_records(Context& context, ReplicaManager& replicas, Partition& partition,
                                   const FetchResponse::Partition& told,
                                   std::span<const Batch> batches) {
  const auto copied = append_as_follower(context, replicas, partition, told, batches);
  disk_waits_ += start_disk_work(context, partition.log, copied.work, tag_for(Kind::disk));
  if (!copied.fits) remove(partition.id);
  if (copied.met_io_error) replicas.note_io_error();
  // Part of a message is of no use. Without a pause, asking for it again would take a run's time.
  if (told.partial) delay(context, partition.id, replicas);
  if (partition.as_follower()->has_readers) replicas.mark_changed(partition);
  if (partition.follower_throttled)
    replicas.follower_quota().record(context.now(), bytes_in(batches));
}

// RemoteLeaderEndPoint.shouldFollowerThrottle
void ReplicaFetcher::apply_throttle(Instant now, ReplicaManager& replicas) {
  const bool exceeded = replicas.follower_quota().is_exceeded(now);
  holds_back_ = false;
  for (auto& [id, followed] : followed_) {
    const Partition& partition = *replicas.find(id);
    const bool held_back =
        exceeded && partition.follower_throttled && partition.as_follower()->lag != 0;
    if (std::exchange(followed.held_back, held_back) != held_back) stale_.push_back(id);
    holds_back_ = holds_back_ || held_back;
  }
}

// AbstractFetcherThread.fetchOffsetAndTruncate.
void ReplicaFetcher::apply_offset(Context& context, const ListOffsetsResponse& response,
                                  ReplicaManager& replicas) {
  OutOfRange& lost = out_of_range_.front();
  const ListOffsetsResponse::Partition& told = response.partitions.front();
  Partition& partition = replicas.partitions()[*replicas.slot_of(lost.partition)];
  const bool is_latest = lost.asking == ListOffsetsRequest::Which::latest;
  if (!follows(lost.partition, lost.epoch)) {
    // The answer is for a leadership that has ended.
  } else if (told.error != Error::none) {
    apply_error(context, lost.partition, told.error, replicas);
  } else if (is_latest && told.offset < partition.log.end_offset()) {
    replicas.algorithms().truncate_to_leader_end(context, partition, told.offset);
  } else if (is_latest) {
    lost.asking = ListOffsetsRequest::Which::earliest;
    return;
  } else if (told.offset > partition.log.end_offset()) {
    restart_log_at(context, partition, told.offset);
  }
  out_of_range_.pop_front();
}

// A fenced follower has nothing to ask this leader until the controller tells it more.
void ReplicaFetcher::apply_error(Context& context, PartitionId partition, Error error,
                                 const ReplicaManager& replicas) {
  if (error == Error::fenced_leader_epoch) {
    remove(partition);
  } else {
    delay(context, partition, replicas);
  }
}

void ReplicaFetcher::delay(Context& context, PartitionId partition,
                           const ReplicaManager& replicas) {
  Instant& until = followed_.at(partition).delayed_until;
  if (until > context.now()) return;
  until = context.now() + backoff_of(replicas);
  delayed_.push_back({until, partition});
}

void ReplicaFetcher::end_delays(Instant now) {
  while (!delayed_.empty() && delayed_.front().first <= now) {
    stale_.push_back(delayed_.pop_front().second);
  }
}

bool ReplicaFetcher::follows(PartitionId partition, std::optional<LeaderEpoch> epoch) const {
  const auto followed = followed_.find(partition);
  return followed != followed_.end() && followed->second.epoch == epoch;
}

}  // namespace highwater::broker
