// Batches that wait to be sent, in a queue per partition: Kafka's RecordAccumulator and BufferPool.
#pragma once

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
#include <optional>
#include <vector>

#include "kafka/client/idempotence.hpp"
#include "kafka/client/metadata.hpp"
#include "kafka/client/producer_batch.hpp"
#include "sim/fifo.hpp"

namespace highwater::client {

// How many records a producer has given to each partition.
using RecordCounts = boost::container::flat_map<PartitionId, std::int64_t>;
using BatchList = SmallVector<BatchId, 4>;

class Accumulator {
 public:
  Accumulator(RecordShape shape, const ProducerSettings& settings, RecordCounts earlier);

  // For a topic whose records are unlike the rest. Before any of them is appended.
  void set_shape(TopicId topic, RecordShape shape);

  // For a partition that another producer of this process writes too. No batch of it may be open.
  void number_from(PartitionId partition, std::int64_t next_record);

  // Call it whenever the metadata may have changed.
  void follow(const Metadata& metadata) {
    if (metadata.version() != metadata_version_) regroup(metadata);
  }

  // Whether a batch has been begun or filled since it last asked. KafkaProducer.doSend
  bool take_wakeup() { return std::exchange(wakes_sender_, false); }

  BatchPool& batches() { return batches_; }
  [[nodiscard]] PartitionId partition_of(BatchId id) const { return queues_[batches_[id].slot].id; }
  [[nodiscard]] std::int64_t unanswered() const { return unanswered_; }
  [[nodiscard]] RecordCounts record_counts() const;
  [[nodiscard]] std::int64_t records_given_to(Slot slot) const { return queues_[slot].next_record; }

  // --- The application's side

  [[nodiscard]] bool is_record_too_large() const;
  [[nodiscard]] bool has_memory() const { return largest_buffer_ <= free_memory_; }
  // Appends up to `count` records to one batch, and says how many: none if it needs memory.
  // Without a slot, the sticky partitioner chooses.
  std::int64_t append(Context& context, const TopicView& topic, std::optional<Slot> slot,
                      std::int64_t count, Instant offered_at);

  // --- The sender's side

  // Calls `send(leader, is_held)` for each leader that should be sent a request now, for as long as
  // that holds and it returns true. Returns when the next one should. In a hurry, batches do not
  // linger.
  template <class Send>
  Instant for_each_ready(Instant now, bool hurry, Send send) {
    Instant next_ready = never;
    for (std::size_t index = 0; index < backlogs_.size();) {
      auto& [leader, backlog] = *backlogs_.nth(index);
      const Instant at = ready_at(backlog, hurry);
      if (at > now) next_ready = std::min(next_ready, at);
      // A backlog that is drained dry goes, and the next takes its place.
      if (at > now || !send(leader, backlog.is_held)) ++index;
    }
    return next_ready;
  }
  // A leader whose next batch idempotence holds back counts as held, and need not be drained, until
  // something happens to that partition, or this is called. So call it if a connection or the
  // producer's epoch ends.
  void forget_holds();
  // At most one batch of each partition. The leader must have batches waiting.
  BatchList drain(BrokerId leader, Instant now, std::optional<Idempotence>& idempotence);

  // The partitions that have batches and no leader, if the producer does more about that than wait.
  std::vector<Slot> leaderless();
  // The first batch of a partition, if it would leave by now. Otherwise, lowers `next_ready`.
  std::optional<BatchId> first_ready(Slot slot, Instant now, Instant& next_ready) const;
  // Drains that batch alone, unless it is held back.
  bool drain_first(Slot slot, std::optional<Idempotence>& idempotence);

  // A drained batch's request has ended. One of put_back(), split() and release() follows.
  void landed(BatchId id);
  void put_back(BatchId id);
  // Before put_back(): the partitioner chooses again.
  void place_anew(Context& context, const TopicView& topic, BatchId id);
  // Queues its parts in its place, and releases it.
  BatchList split(BatchId id);
  // Takes the oldest batch out of its queue, unsent.
  void withdraw(BatchId id);
  // Of a batch that has never been sent.
  Records drop_first_record(BatchId id);
  void mark_answered(BatchId id);
  void release(BatchId id);

 private:
  struct Queue {
    PartitionId id{};
    TopicId topic{};
    std::optional<Leader> leader;
    SmallVector<BatchId, 2> returned;  // retried or split; these go first
    sim::Fifo<BatchId> fresh;
    std::int64_t next_record = 0;
    std::uint32_t shape = 0;  // its place in sizes_
    bool used = false;
    bool muted = false;
    bool is_held = false;  // its backlog may be, on its account

    [[nodiscard]] std::size_t size() const { return returned.size() + fresh.size(); }
    [[nodiscard]] BatchId first() const { return returned.empty() ? fresh.front() : returned[0]; }
  };

  struct TopicState {
    std::optional<Slot> sticky;
    Bytes sticky_bytes = 0;
    Instant sticks_until;
    std::optional<std::size_t> turn;
    std::size_t used_partitions = 0;
    CompressionEstimate estimate;
    std::uint32_t shape = 0;
  };

  // One leader's partitions whose queue is not empty.
  struct Backlog {
    SmallVector<Slot, 4> slots;  // sorted
    Slot drain_from{};
    Instant ready_at = never;
    Instant ready_in_a_hurry_at = never;
    bool stale = false;    // the two times need working out again
    bool is_held = false;  // a drain would stop at `drain_from`, with nothing
  };

  struct Appended {
    std::int64_t records = 0;
    Bytes bytes = 0;
  };

  std::int64_t append_to(Context& context, Slot slot, std::int64_t count, Instant offered_at);
  std::int64_t append_unkeyed(Context& context, const TopicView& topic, std::int64_t count,
                              Instant offered_at);
  Slot next_partition(Context& context, const TopicView& topic);
  std::int64_t append_sticky(Context& context, const TopicView& topic, std::int64_t count,
                             Instant offered_at);
  std::int64_t append_sticky_by_batch(Context& context, const TopicView& topic, std::int64_t count,
                                      Instant offered_at);
  void switch_partition(Context& context, const TopicView& topic, TopicState& state);
  void use(Slot slot);
  [[nodiscard]] const BatchSizes& sizes_of(Slot slot) const { return sizes_[queues_[slot].shape]; }
  [[nodiscard]] bool all_batches_full(Slot slot) const;
  Appended extend_batch(Instant now, Slot slot, std::int64_t count, Bytes budget,
                        Instant offered_at);
  Appended start_batch(Context& context, Slot slot, Instant offered_at);
  Bytes add_records(Instant now, ProducerBatch& batch, std::int64_t count, Instant offered_at);

  void regroup(const Metadata& metadata);
  void enlist(Slot slot);
  void review(Slot slot);
  void review_hold(Slot slot) {
    if (std::exchange(queues_[slot].is_held, false)) review(slot);
  }
  Instant ready_at(Backlog& backlog, bool hurry) const;
  void add_to_times(Backlog& backlog, const Queue& queue) const;
  [[nodiscard]] Instant backs_off_until(const Queue& queue) const;
  [[nodiscard]] Bytes size_so_far(const ProducerBatch& batch) const;
  [[nodiscard]] Instant ready_at(const Queue& queue) const;
  bool take_first(Queue& queue, std::optional<Idempotence>& idempotence);

  ProducerSettings settings_;
  SmallVector<BatchSizes, 1> sizes_;  // the usual shape's first
  Bytes largest_buffer_;
  RecordCounts earlier_counts_;
  bool wakes_sender_ = false;
  Bytes free_memory_;
  std::int64_t unanswered_ = 0;
  std::uint64_t metadata_version_ = 0;
  BatchPool batches_;
  BySlot<Queue> queues_;
  boost::container::flat_map<TopicId, TopicState> topics_;
  boost::container::flat_map<BrokerId, Backlog> backlogs_;  // none of them empty
  boost::container::flat_set<Slot> leaderless_;
};

}  // namespace highwater::client
