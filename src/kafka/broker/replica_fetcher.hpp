#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <span>
#include <vector>

#include "kafka/broker/vocabulary.hpp"
#include "kafka/runtime/alarm.hpp"
#include "sim/fifo.hpp"

namespace highwater::broker {

// One thread that follows some partitions of one leader, with one blocking request at a time.
// Kafka's ReplicaFetcherThread.
class ReplicaFetcher {
 public:
  // `index` comes back in the tag of each of its inputs.
  ReplicaFetcher(BrokerId leader, std::uint32_t index) : leader_(leader), index_(index) {}

  void add(PartitionId partition, const FetchState& state);
  void remove(PartitionId partition);
  // After adding and removing: starts a thread that has work, and ends one that has none.
  void resume(Context& context, ReplicaManager& replicas);
  void stop(Context& context);

  void handle(Context& context, const Input& input, ReplicaManager& replicas);

  [[nodiscard]] bool waits_for_disk(PartitionId partition) const {
    return state_ == State::writing && followed_.contains(partition);
  }

 private:
  enum class Kind : std::uint8_t { socket, disk, timeout, backoff };
  enum class State : std::uint8_t { idle, awaiting_leader, writing };

  struct Followed : FetchState {
    Instant delayed_until;
    bool held_back = false;  // by the follower's throttle

    [[nodiscard]] bool is_ready(Instant now) const { return delayed_until <= now && !held_back; }
  };
  // A partition whose fetch offset the leader does not have.
  struct OutOfRange {
    PartitionId partition{};
    std::optional<LeaderEpoch> epoch;
    ListOffsetsRequest::Which asking = ListOffsetsRequest::Which::latest;
  };

  [[nodiscard]] Tag tag_for(Kind kind) const { return tag(Owner::replica_fetcher, kind, index_); }

  void work(Context& context, ReplicaManager& replicas);
  void connect(Context& context, const ServerSettings& settings);
  void send(Context& context, const ReplicaManager& replicas, Message&& request);
  void send_fetch(Context& context, ReplicaManager& replicas);
  void fail_connection(Context& context, const ReplicaManager& replicas);
  void disconnect(Context& context);

  void apply_fetch(Context& context, const FetchResponse& response, ReplicaManager& replicas);
  void apply_records(Context& context, ReplicaManager& replicas, Partition& partition,
                     const FetchResponse::Partition& told, std::span<const Batch> batches);
  void apply_offset(Context& context, const ListOffsetsResponse& response,
                    ReplicaManager& replicas);
  void apply_error(Context& context, PartitionId partition, Error error,
                   const ReplicaManager& replicas);
  void delay(Context& context, PartitionId partition, const ReplicaManager& replicas);
  void end_delays(Instant now);
  void apply_throttle(Instant now, ReplicaManager& replicas);
  [[nodiscard]] bool follows(PartitionId partition, std::optional<LeaderEpoch> epoch) const;

  // For partitions that are `truncating`, in replica_fetcher_history.cpp. The first returns whether
  // there was anything to ask.
  bool ask_for_epoch_ends(Context& context, ReplicaManager& replicas);
  void apply_epoch_ends(Context& context, const OffsetsForLeaderEpochResponse& response,
                        ReplicaManager& replicas);

  BrokerId leader_;
  std::uint32_t index_;
  State state_ = State::idle;
  std::optional<ConnectionId> connection_;
  std::int64_t failed_connects_ = 0;
  int disk_waits_ = 0;
  bool holds_back_ = false;  // some partition
  bool has_had_truncating_ = false;
  Alarm timeout_;
  Alarm backoff_;

  boost::container::flat_map<PartitionId, Followed> followed_;
  sim::Fifo<std::pair<Instant, PartitionId>> delayed_;
  sim::Fifo<OutOfRange> out_of_range_;
  OffsetsForLeaderEpochRequest epoch_question_;  // the last that it sent
  // What the leader's session holds, and the partitions for which that may be out of date.
  boost::container::flat_map<PartitionId, FetchRequest::Partition> session_;
  std::vector<PartitionId> stale_;
};

}  // namespace highwater::broker
