// How a request gets from its socket to an I/O thread, and its response back. Kafka's SocketServer,
// RequestChannel and KafkaRequestHandlerPool. It knows nothing of what the requests mean.
//
//   socket -> network thread -> request queue -> I/O thread -> (purgatory) -> network thread
//
// A connection is muted from the read of a request until its response is written, so it has one
// request in the broker at most, and a slow one holds up all that follow it.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "kafka/broker/client_quotas.hpp"
#include "kafka/broker/vocabulary.hpp"
#include "kafka/runtime/context.hpp"
#include "sim/fifo.hpp"
#include "sim/slab.hpp"

namespace highwater::broker {

// An accepted connection, and so also its present request. Numbers are small, and reused.
using ChannelId = std::uint32_t;

class RequestPath {
 public:
  struct Turn {
    ChannelId channel = 0;
    bool closed = false;  // if not, an I/O thread holds the channel's request: serve it
  };

  explicit RequestPath(const BrokerSetup& setup);

  static void open(Context& context);
  // Drops every connection, with whatever it was waiting for.
  void close(Context& context);

  std::optional<Turn> handle(Context& context, const Input& input);

  Message& request(ChannelId channel) { return channels_[channel].message; }
  // As it arrived.
  [[nodiscard]] Api api_on(ChannelId channel) const { return channels_[channel].api; }

  // When it joined the request queue, and when it left it.
  [[nodiscard]] std::pair<Instant, Instant> time_in_queue(ChannelId channel) const {
    return {channels_[channel].read, channels_[channel].dequeued};
  }

  // Serving a request takes both of these, the first before the second.
  void release_io_thread(Context& context, ChannelId channel);
  // `cold_bytes` of the response are not in the page cache.
  void respond(Context& context, ChannelId id, Message&& response, Bytes cold_bytes = 0);

  // For a request that has given up its I/O thread, and is to be served again.
  void queue_again(Context& context, ChannelId id);
  // Instead of a response, under acks=0.
  void skip_response(Context& context, ChannelId id);
  void disconnect(Context& context, ChannelId channel);

  ClientQuotas& quotas() { return quotas_; }
  [[nodiscard]] ConnectionId connection_of(ChannelId channel) const {
    return *channels_[channel].connection;
  }
  // What its client has, if that is no version that this broker has.
  std::optional<VersionRange>& foreign_versions(ChannelId channel) {
    return channels_[channel].foreign_versions;
  }

  [[nodiscard]] std::int64_t queued_requests() const {
    return static_cast<std::int64_t>(std::min(request_queue_.size(), queue_capacity_));
  }

 private:
  enum class Kind : std::uint8_t { socket, io_done, cold_read, response_held, muted };

  struct Channel {
    std::optional<ConnectionId> connection;  // none: the slot is free
    std::uint32_t network_thread = 0;
    Message message;  // the request; later the response, if that has to wait
    Bytes cold_bytes = 0;
    Api api{};
    Bytes request_bytes = 0;
    std::optional<VersionRange> foreign_versions;
    std::uint8_t mutes = 0;  // a throttle and a full socket each keep it muted
    Instant throttled_until = never;
    // When the request passed each stage.
    Instant read;
    Instant dequeued;
    Instant handled;
    Instant responded;
    Instant sending;
  };

  struct NetworkThread {
    Instant busy_until;
    bool blocked = false;          // on a full request queue, or on the disk
    sim::Fifo<ChannelId> backlog;  // channels with a request to read or a response to write
  };

  void accept(Context& context, ConnectionId connection);
  void give_to_network_thread(Context& context, ChannelId id);
  void unblock(Context& context, ChannelId id);
  Instant occupy_network_thread(Instant now, const Channel& channel, Bytes bytes);
  void read_request(Context& context, ChannelId id);
  void start_io(Context& context, ChannelId id);
  void write_response(Context& context, ChannelId id, Message&& response);
  static void report_served(Context& context, const Channel& channel, Instant sent,
                            Bytes record_bytes);
  void forget(ChannelId id);
  bool throttle(Context& context, ChannelId id, Message& response, Bytes cold_bytes);
  void mute_for(Context& context, ChannelId id, Duration time);
  void unmute(Context& context, ChannelId id);
  void send_response(Context& context, ChannelId id, Message&& response, Bytes cold_bytes);

  ServiceTimes service_times_;
  bool answers_before_throttling_;
  std::size_t queue_capacity_;
  std::int32_t idle_io_threads_;
  std::uint32_t network_thread_count_;
  std::uint32_t next_network_thread_ = 0;
  std::vector<NetworkThread> network_threads_;  // those that have had a connection
  sim::Slab<Channel> channels_;
  // Those beyond its capacity are still in the hands of their blocked network threads.
  sim::Fifo<ChannelId> request_queue_;
  ClientQuotas quotas_;
};

}  // namespace highwater::broker
