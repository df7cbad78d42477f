#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "run/cluster.hpp"

namespace highwater::replay {

// Follows records from send() to the disk. A batch travels as one, so its newest record stands for
// it. When the budget is spent, every second journey of each partition is given up.
class Journeys {
 public:
  enum class Stage : std::uint8_t {
    offered,
    sent,
    received,
    queued,
    dequeued,
    appended,
    parked,
    copied,
    committed,
    answered,
    acknowledged,
    failed,
    consumed,
    flushed,
    dropped,
    deleted,    // with its topic
    picked_up,  // by a mirror
    mirrored,
    replicated,  // in place of `committed`, for a record in a transaction
    marked_committed,
    marked_aborted,
    compacted,
  };

  struct Step {
    Instant at;
    Stage stage{};
    NodeId node{};
    Error error = Error::none;
    Offset offset;  // where it is appended or copied to
  };

  struct Journey {
    Records batch;
    std::int64_t ordinal = 0;      // among its partition's; zero if it must be kept
    std::optional<Offset> offset;  // where a leader first put it
    std::vector<Step> steps;       // not quite in order of time
  };

  struct Record {
    PartitionId partition{};
    NodeId producer{};
    std::int64_t number = 0;
    auto operator<=>(const Record&) const = default;
  };

  // The records of the findings are always followed.
  Journeys(std::span<const PartitionId> followed, std::span<const audit::Finding> findings,
           std::size_t budget);

  void hear(const Observation& observation, const cluster::Cluster& cluster);
  // Sees which copies have reached a disk.
  void look_around(const cluster::Cluster& cluster);

  [[nodiscard]] const std::map<Record, Journey>& all() const { return journeys_; }
  // One batch in so many is followed.
  [[nodiscard]] std::int64_t stride() const { return stride_; }

 private:
  using Copy = std::tuple<NodeId, PartitionId, Offset>;

  void begin(const BatchMoved& moved);
  [[nodiscard]] Instant take_offer_time(const Record& newest, const Batch& batch);
  void note_move(NodeId node, const BatchMoved& moved);
  void note_append(const Observation& observation, const BatchAppended& appended);
  void note_marker(const Observation& observation, const BatchAppended& appended);
  void note_cleaning(const Observation& observation, const LogCleaned& cleaned,
                     const log::StoredLog& stored);
  void note_commit(const Observation& observation, const HighWatermarkMoved& moved);
  void note_pick_up(const Observation& observation, const RecordsMirrored& read);
  void note_answer(const Observation& observation, const RecordsAcked& acked);
  void note_cut(const Observation& observation, const LogCut& cut);
  void add_step(PartitionId partition, const Records& records, const Step& step);
  void add_step(const Record& record, const Step& step);

  std::size_t budget_;
  std::int64_t stride_ = 1;
  std::map<PartitionId, std::int64_t> batches_seen_;
  std::map<std::pair<PartitionId, NodeId>, std::int64_t> records_seen_;  // by producer
  std::vector<Record> wanted_;                                           // sorted
  std::map<Record, Journey> journeys_;
  std::map<Copy, Record> uncommitted_;
  std::map<Copy, Record> unflushed_;
  std::map<Copy, Record> uncompacted_;
  std::map<Copy, std::pair<Record, ProducerId>> unmarked_;
  std::set<NodeId> transactional_;
  // These two are by the records that mirrors write.
  std::map<Record, Record> originals_;
  std::map<Record, Instant> picked_up_at_;  // by the last of each send()
};

}  // namespace highwater::replay
