#pragma once

#include <boost/container/flat_map.hpp>
#include <vector>

#include "kafka/broker/gauges.hpp"
#include "kafka/broker/request_path.hpp"
#include "kafka/broker/vocabulary.hpp"
#include "kafka/runtime/alarm.hpp"

namespace highwater::broker {

// Fetch requests from followers and consumers: their sessions, and Kafka's fetch purgatory.
//
// Kafka reads every partition of a session on every fetch. Here a partition with nothing to tell
// goes dormant until it changes, so that idle partitions cost nothing. All that the skipped fetches
// would have done is to note that the follower is still caught up, and its leader is told so later.
class FetchHandler {
 public:
  void serve(Context& context, ChannelId channel, RequestPath& path, ReplicaManager& replicas);
  // For inputs whose owner is Owner::fetch_handler.
  void handle(Context& context, const Input& input, RequestPath& path, ReplicaManager& replicas);

  // The partition has changed: sessions must read it again.
  void wake(Slot slot, ReplicaManager& replicas);
  // Before leaders look for followers that lag.
  void report_all_skipped(ReplicaManager& replicas) const;
  // Wakes it, and answers the parked fetches that now have something to say.
  void recheck(Context& context, Slot slot, RequestPath& path, ReplicaManager& replicas);
  void end_session(ChannelId channel, ReplicaManager& replicas);
  // Whether the follower has been told of that log start, and has fetched again: it is waiting, or
  // has fetched `lately`.
  [[nodiscard]] bool has_heard_of_start(Slot slot, BrokerId follower, Offset start,
                                        Instant lately) const;

  [[nodiscard]] PurgatoryGauges purgatory() const;

 private:
  // One partition of one session.
  using EntryId = std::uint32_t;
  struct Entry {
    ChannelId channel = 0;
    FetchRequest::Partition request;
    std::optional<Slot> slot;  // once the partition is known to be hosted
    bool dormant = false;
    replication::FetchCheck check;         // as of the latest read
    Offset high_watermark;                 // likewise
    std::optional<BrokerId> read_replica;  // likewise: the consumer is to go there instead
    std::optional<Offset> told_high_watermark;
    Offset told_log_start;
    bool told_all_in_sync = false;
  };
  // How far a session's partitions have been looked at.
  struct Reading {
    Round round{};
    std::size_t entries = 0;  // of those that are awake
    Bytes available = 0;
  };
  struct Session {
    std::optional<FetchRequest::Replica> replica;
    std::optional<RackId> rack;  // if this broker selects replicas by it
    Bytes min_bytes = 0;
    Bytes max_bytes = 0;
    Bytes partition_max_bytes = 0;
    bool reads_committed = false;
    boost::container::flat_map<PartitionId, EntryId> entries;
    std::vector<EntryId> awake;  // in the order they are served
    Reading reading;
    Instant last_fetch;
    Alarm max_wait;  // set while a fetch is parked
  };
  struct Reply {
    FetchResponse& response;
    Bytes bytes = 0;
    Bytes cold_bytes = 0;
    Bytes throttled_bytes = 0;
  };

  void update_session(ChannelId channel, const FetchRequest& request, ReplicaManager& replicas);
  void forget(ChannelId channel, PartitionId partition, ReplicaManager& replicas);
  void wake_entry(EntryId id, ReplicaManager& replicas);
  void report_skipped(const Entry& entry, ReplicaManager& replicas) const;
  bool read(Instant now, ChannelId channel, ReplicaManager& replicas);
  bool read_entry(Instant now, Session& session, EntryId id, ReplicaManager& replicas);
  [[nodiscard]] static Offset readable_end(const Partition& partition, const Session& session);
  static bool is_throttled(Instant now, const Session& session, const Partition& partition,
                           ReplicaManager& replicas);
  void watch(EntryId id, ReplicaManager& replicas);
  bool record_progress(Context& context, const Session& session, ReplicaManager& replicas);
  void answer(Context& context, ChannelId channel, RequestPath& path, ReplicaManager& replicas);
  static std::uint32_t add_records(Context& context, const Session& session, const Entry& entry,
                                   const Partition& partition, Reply& reply);
  static std::uint32_t add_backlog(Context& context, const log::StoredLog& stored,
                                   const Batch& whole, Offset from, Offset end, Bytes limit,
                                   Reply& reply);
  static bool add_partition(Context& context, const Session& session, Entry& entry,
                            ReplicaManager& replicas, Reply& reply);
  static bool has_nothing_to_tell(const Session& session, const Entry& entry,
                                  ReplicaManager& replicas);

  std::vector<Session> sessions_;  // by channel
  sim::Slab<Entry> entries_;
  std::vector<SmallVector<EntryId, 4>> watchers_;  // by slot
  // For answer() alone, and kept because setting them up anew costs more than filling them.
  std::vector<EntryId> served_;
  Message response_ = FetchResponse{};
};

}  // namespace highwater::broker
