#include "kafka/broker/request_path.hpp"

#include <algorithm>

namespace highwater::broker {
namespace {

// Copying or checksumming a request's bytes, on top of the fixed service time.
constexpr sim::Bandwidth memory_bandwidth{1'000'000'000};

Bytes record_bytes_in(const Message& response) {
  const auto* fetched = std::get_if<FetchResponse>(&response);
  return fetched != nullptr ? bytes_in(fetched->batches) : 0;
}

}  // namespace

RequestPath::RequestPath(const BrokerSetup& setup)
    : service_times_(setup.service_times),
      answers_before_throttling_(setup.rules.answers_before_throttling),
      queue_capacity_(static_cast<std::size_t>(setup.settings->queued_max_requests)),
      idle_io_threads_(setup.settings->io_threads),
      network_thread_count_(static_cast<std::uint32_t>(setup.settings->network_threads)) {}

void RequestPath::open(Context& context) {
  context.listen(broker_port, tag(Owner::request_path, Kind::socket));
}

void RequestPath::close(Context& context) {
  context.stop_listening(broker_port);
  for (ChannelId id = 0; id < channels_.extent(); ++id) {
    if (channels_[id].connection) disconnect(context, id);
  }
}

std::optional<RequestPath::Turn> RequestPath::handle(Context& context, const Input& input) {
  const ChannelId id = input.tag.index;
  switch (input.cause) {
    case Cause::accepted: accept(context, input.connection); break;
    case Cause::message:
      context.mute(input.connection);
      channels_[id].mutes = 1;
      channels_[id].message = std::move(*input.message);
      give_to_network_thread(context, id);
      break;
    case Cause::timer:
      if (Kind{input.tag.kind} == Kind::io_done) [[likely]]
        return Turn{id};
      if (Kind{input.tag.kind} == Kind::muted) {
        // The channel may be another connection's by now.
        if (channels_[id].throttled_until > context.now()) break;
        channels_[id].throttled_until = never;
        unmute(context, id);
      } else {
        send_response(context, id, std::move(channels_[id].message), channels_[id].cold_bytes);
      }
      break;
    case Cause::disk_done:
      channels_[id].cold_bytes = 0;
      write_response(context, id, std::move(channels_[id].message));
      unblock(context, id);
      break;
    case Cause::written: unmute(context, id); break;
    case Cause::disconnected: forget(id); return Turn{id, true};
    case Cause::connected:
    case Cause::disk_failed: HW_UNREACHABLE();
  }
  return std::nullopt;
}

void RequestPath::accept(Context& context, ConnectionId connection) {
  const std::uint32_t thread = next_network_thread_++ % network_thread_count_;
  if (thread == network_threads_.size()) network_threads_.emplace_back();
  const ChannelId id = channels_.add(Channel{.connection = connection, .network_thread = thread});
  context.retag(connection, tag(Owner::request_path, Kind::socket, id));
}

void RequestPath::give_to_network_thread(Context& context, ChannelId id) {
  Channel& channel = channels_[id];
  NetworkThread& thread = network_threads_[channel.network_thread];
  if (thread.blocked) {
    thread.backlog.push_back(id);
    return;
  }
  if (is_request(channel.message)) {
    read_request(context, id);
    return;
  }
  channel.sending = std::max(context.now(), thread.busy_until);
  if (channel.cold_bytes == 0) {
    write_response(context, id, std::move(channel.message));
    return;
  }
  // Records go out through sendfile, so it is the network thread that waits for the disk, and
  // every connection on that thread waits with it.
  thread.blocked = true;
  context.read_cold(channel.cold_bytes, tag(Owner::request_path, Kind::cold_read, id));
}

void RequestPath::unblock(Context& context, ChannelId id) {
  NetworkThread& thread = network_threads_[channels_[id].network_thread];
  thread.blocked = false;
  while (!thread.blocked && !thread.backlog.empty()) {
    give_to_network_thread(context, thread.backlog.pop_front());
  }
}

// A network thread's work has a known length, so it needs no event of its own.
Instant RequestPath::occupy_network_thread(Instant now, const Channel& channel, Bytes bytes) {
  Instant& busy_until = network_threads_[channel.network_thread].busy_until;
  busy_until =
      std::max(now, busy_until) + service_times_.network + memory_bandwidth.time_for(bytes);
  return busy_until;
}

void RequestPath::read_request(Context& context, ChannelId id) {
  Channel& channel = channels_[id];
  channel.api = api_of(channel.message);
  channel.request_bytes = wire_size(channel.message);
  channel.read = occupy_network_thread(context.now(), channel, channel.request_bytes);
  if (idle_io_threads_ > 0) {
    --idle_io_threads_;
    start_io(context, id);
    return;
  }
  request_queue_.push_back(id);
  network_threads_[channel.network_thread].blocked = request_queue_.size() > queue_capacity_;
}

void RequestPath::queue_again(Context& context, ChannelId id) {
  if (idle_io_threads_ == 0) {
    request_queue_.push_back(id);
    return;
  }
  --idle_io_threads_;
  start_io(context, id);
}

void RequestPath::start_io(Context& context, ChannelId id) {
  Channel& channel = channels_[id];
  channel.dequeued = std::max(context.now(), channel.read);
  const Duration service = service_times_.io + memory_bandwidth.time_for(channel.request_bytes);
  context.set_timer(context.ready_to_serve(channel.api, channel.dequeued) + service,
                    tag(Owner::request_path, Kind::io_done, id));
}

void RequestPath::release_io_thread(Context& context, ChannelId channel) {
  channels_[channel].handled = context.now();
  if (request_queue_.empty()) {
    ++idle_io_threads_;
    return;
  }
  start_io(context, request_queue_.pop_front());
  if (request_queue_.size() >= queue_capacity_) {
    unblock(context, request_queue_[queue_capacity_ - 1]);
  }
}

void RequestPath::respond(Context& context, ChannelId id, Message&& response, Bytes cold_bytes) {
  if (quotas_.are_set() && throttle(context, id, response, cold_bytes)) [[unlikely]]
    return;
  send_response(context, id, std::move(response), cold_bytes);
}

// Returns whether it has seen to the answer. Before KIP-219 (2.0) that was held back, which counted
// against the client's timeout. Now the client is told at once, and its connection is muted.
bool RequestPath::throttle(Context& context, ChannelId id, Message& response, Bytes cold_bytes) {
  Channel& channel = channels_[id];
  Duration wait{};
  if (auto* produced = std::get_if<ProduceResponse>(&response)) {
    wait = quotas_.charge_produce(context, *channel.connection, channel.request_bytes);
    if (answers_before_throttling_) produced->throttle = wait;
  } else if (channel.api == Api::consumer_fetch) {
    wait = quotas_.charge_fetch(context, *channel.connection, wire_size(response),
                                answers_before_throttling_);
    if (wait > Duration{} && answers_before_throttling_) {
      mute_for(context, id, wait);
      send_response(context, id, FetchResponse{.throttle = wait}, 0);
      return true;
    }
  }
  if (wait == Duration{} || answers_before_throttling_) {
    mute_for(context, id, wait);
    return false;
  }
  channel.message = std::move(response);
  channel.cold_bytes = cold_bytes;
  context.set_timer(context.now() + wait, tag(Owner::request_path, Kind::response_held, id));
  return true;
}

void RequestPath::mute_for(Context& context, ChannelId id, Duration time) {
  if (time == Duration{}) return;
  ++channels_[id].mutes;
  channels_[id].throttled_until = context.now() + time;
  context.set_timer(context.now() + time, tag(Owner::request_path, Kind::muted, id));
}

void RequestPath::unmute(Context& context, ChannelId id) {
  Channel& channel = channels_[id];
  if (!channel.connection || channel.mutes == 0) return;
  if (--channel.mutes == 0) context.unmute(*channel.connection);
}

void RequestPath::send_response(Context& context, ChannelId id, Message&& response,
                                Bytes cold_bytes) {
  Channel& channel = channels_[id];
  const NetworkThread& thread = network_threads_[channel.network_thread];
  channel.responded = context.now();
  if (cold_bytes == 0 && !thread.blocked) {  // as below, less a move
    channel.sending = std::max(context.now(), thread.busy_until);
    write_response(context, id, std::move(response));
    return;
  }
  channel.message = std::move(response);
  channel.cold_bytes = cold_bytes;
  give_to_network_thread(context, id);
}

[[gnu::flatten]] void RequestPath::write_response(Context& context, ChannelId id,
                                                  Message&& response) {
  const Channel& channel = channels_[id];
  const Bytes bytes = wire_size(response);
  const Bytes records = context.wants_detail() ? record_bytes_in(response) : 0;
  const Instant sent = occupy_network_thread(context.now(), channel, bytes);
  const ConnectionId connection = *channel.connection;
  if (context.send_sized(connection, std::move(response), bytes, sent - context.now()) &&
      context.await_written(connection)) {
    unmute(context, id);
  }
  if (context.wants_detail()) report_served(context, channel, sent, records);
}

void RequestPath::report_served(Context& context, const Channel& channel, Instant sent,
                                Bytes record_bytes) {
  context.observe(RequestServed{.api = channel.api,
                                .request_queue = channel.dequeued - channel.read,
                                .local = channel.handled - channel.dequeued,
                                .remote = channel.responded - channel.handled,
                                .response_queue = channel.sending - channel.responded,
                                .response_send = sent - channel.sending,
                                .record_bytes = record_bytes});
}

void RequestPath::skip_response(Context& context, ChannelId id) {
  Channel& channel = channels_[id];
  if (quotas_.are_set())
    mute_for(context, id,
             quotas_.charge_produce(context, *channel.connection, channel.request_bytes));
  unmute(context, id);
  channel.responded = channel.sending = context.now();
  if (context.wants_detail()) report_served(context, channel, context.now(), 0);
}

void RequestPath::disconnect(Context& context, ChannelId channel) {
  context.close(*channels_[channel].connection);
  forget(channel);
}

void RequestPath::forget(ChannelId id) {
  channels_[id].connection.reset();
  channels_.free(id);
}

}  // namespace highwater::broker
