// MirrorSourceTask, with the WorkerSourceTask that runs it:
//
//   loop { poll(); send() each record to the partition of the same number; }
#pragma once

#include <span>

#include "apps/mirror/offset_sync_writer.hpp"

namespace highwater::mirror {

// For each source partition, the offset of the last record that is known to have been copied.
using StoredPositions = boost::container::flat_map<PartitionId, Offset>;

class CopyTask {
 public:
  // Of `partitions`, it takes every `count`th from its `index` on.
  CopyTask(const Turn& turn, std::span<const CopiedPartition> partitions, std::size_t index,
           std::size_t count);

  // In exactly-once mode it must fence its predecessor before it reads the stored positions.
  [[nodiscard]] bool is_fencing() const;
  void begin(const Turn& turn, const StoredPositions& stored);

  void handle(Context& context, const Input& input);
  void run(const Turn& turn);
  // Stores the positions that have moved since the last time.
  void flush(const Turn& turn);

  void stop_polling() { is_polling_ = false; }
  [[nodiscard]] bool is_drained() const;
  void abandon(Context& context);

  [[nodiscard]] bool has_failed() const { return has_failed_; }
  [[nodiscard]] bool has(PartitionId source) const { return partitions_.contains(source); }
  // It has had an answer for all that it has read below this. None until it has a position.
  [[nodiscard]] std::optional<Offset> done_below(PartitionId source) const;

 private:
  using State = client::Transactions::State;

  // Records that were sent together: SubmittedRecords.
  struct Submitted {
    std::int64_t first_copy = 0;
    Offset upstream;
    std::int64_t count = 0;
    std::int64_t acked = 0;
  };
  struct Partition {
    PartitionId remote{};
    std::optional<Offset> expected;  // the next that it should read
    sim::Fifo<Submitted> submitted;
    std::optional<Offset> committable;  // the position to store next
  };

  // Both return whether it can go on at once.
  bool poll(const Turn& turn);
  bool send_next(const Turn& turn);
  [[nodiscard]] std::optional<Offset> next_to_copy(PartitionId source) const;
  void check_for_gaps(const Turn& turn);
  void on_answer(const Turn& turn, const client::SendAnswer& answer);
  void fail(Context& context, const MirrorEvent& why);

  // In exactly_once.cpp:
  [[nodiscard]] bool is_exactly_once() const { return producer_.client.transactions() != nullptr; }
  void run_in_transactions(const Turn& turn);
  void steer_transaction(const Turn& turn);
  void begin_transaction(const Turn& turn);
  // Returns whether all have been sent.
  bool send_positions(const Turn& turn);
  void close_producer(Context& context);

  std::vector<CopiedPartition> share_;
  boost::container::flat_map<PartitionId, Partition> partitions_;  // by source
  boost::container::flat_map<PartitionId, PartitionId> sources_;   // by remote
  OnLane<client::Consumer> consumer_;
  OnLane<client::Producer> producer_;
  OffsetSyncWriter syncs_;
  sim::Fifo<RecordsConsumed> in_hand_;
  std::optional<client::Producer::Send> positions_;  // that its transaction has yet to take
  bool is_polling_ = false;
  bool is_out_of_memory_ = false;
  bool has_failed_ = false;
  bool is_closed_ = false;
};

}  // namespace highwater::mirror
