// A consumer's fetch sessions (KIP-227), and the records that they have brought.
#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <vector>

#include "kafka/client/network_client.hpp"
#include "kafka/client/subscription.hpp"
#include "sim/fifo.hpp"

namespace highwater::client {

class Fetcher {
 public:
  Fetcher(ConsumerSettings settings, std::optional<RackId> rack)
      : settings_(std::move(settings)), rack_(rack) {}

  // One fetch to each leader that has none in flight, and none of whose records are still buffered.
  void send_fetches(Context& context, NetworkClient& network, Subscription& subscription);
  void on_reply(Context& context, const Reply& reply, Metadata& metadata,
                Subscription& subscription);

  [[nodiscard]] bool has_buffered() const { return !completed_.empty(); }
  // Hands up to max.poll.records to the application, and says how many.
  std::int64_t collect(Context& context, Metadata& metadata, Subscription& subscription,
                       sim::Fifo<RecordsConsumed>& records);

 private:
  struct Session {
    // What should be fetched from this broker, with the offset that it was last told, if any.
    boost::container::flat_map<Slot, std::optional<Offset>> members;
    std::vector<Slot> changed;               // since the last request; there may be repeats
    std::optional<ConnectionId> connection;  // on which the broker knows the session
    Instant not_before;
    std::int64_t buffered = 0;
    bool busy = false;  // a fetch is in flight, or the session is listed as idle
  };

  // One partition's share of a response.
  struct Completed {
    Slot slot{};
    BrokerId broker{};
    Error error = Error::none;
    Offset next_offset;
    std::uint32_t batches = 0;  // how many are left, at the front of batches_
    std::optional<BrokerId> read_replica;
  };

  void place(Slot slot, const Subscription& subscription);
  void buffer(const FetchResponse& response, PartitionId partition, std::size_t first,
              std::size_t end);
  bool try_fetch(Context& context, BrokerId broker, NetworkClient& network,
                 const Subscription& subscription);
  static void list_partitions(Session& session, const Subscription& subscription,
                              FetchRequest& request);
  static void review_read_replicas(Instant now, Metadata& metadata, Subscription& subscription);
  static void handle_error(Context& context, const Completed& fetch, Metadata& metadata,
                           Subscription& subscription);
  std::int64_t read_batch(Completed& fetch, std::int64_t most, Subscription& subscription,
                          sim::Fifo<RecordsConsumed>& records);
  void drop_first(const Subscription& subscription);

  ConsumerSettings settings_;
  std::optional<RackId> rack_;
  boost::container::flat_map<BrokerId, Session> sessions_;
  std::vector<BrokerId> idle_;
  BySlot<std::optional<BrokerId>> placed_;
  sim::Fifo<Completed> completed_;
  sim::Fifo<Batch> batches_;
};

}  // namespace highwater::client
