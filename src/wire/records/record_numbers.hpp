#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include "scenario/visit.hpp"
#include "wire/records/record_batch.hpp"

namespace highwater::wire {

// Gives the records of real producers their numbers, so that one that is sent again is known for
// the same. An idempotent producer says so by its sequence. Otherwise a record is a retry if it
// equals one that was not acknowledged, but for its timestamp, which some libraries renew.
class RecordNumbers {
 public:
  // One sending of one batch.
  struct Attempt {
    PartitionId partition{};
    Batch batch;
    std::vector<std::size_t> hashes;        // of each record
    std::vector<std::size_t> dated_hashes;  // and of its timestamp
    bool is_distinctive = false;            // its producer does not seem to repeat itself
  };

  // Fills in `batch.records.first`.
  std::shared_ptr<const Attempt> number(PartitionId partition, Batch batch, const OpenBatch& open,
                                        scenario::BatchNotes& notes);
  // Its producer may send it again.
  void doubt(const Attempt& attempt);
  // It was acknowledged, but its connection was reset before the client need have read that. Only
  // a record with the same timestamp too is taken for a retry.
  void doubt_answer(const Attempt& attempt);
  // No key is kept, only which are equal.
  [[nodiscard]] std::vector<scenario::BatchNotes::Key> keys_of(PartitionId partition,
                                                               const OpenBatch& open);

 private:
  struct Stream {
    std::int64_t next = 0;
    std::size_t last_hash = 0;
    std::set<std::pair<std::size_t, std::int64_t>> doubtful;  // a hash, and that record's number
    std::map<ProducerId, std::deque<std::shared_ptr<const Attempt>>> recent;
  };

  void doubt(const Attempt& attempt, std::span<const std::size_t> hashes);
  static std::optional<std::int64_t> repeated(Stream& stream, const Attempt& attempt);
  static std::vector<scenario::BatchNotes::Resent> claim(Stream& stream, const Attempt& attempt);
  static std::int64_t first_number(Stream& stream, const Attempt& attempt,
                                   scenario::BatchNotes& notes);

  std::map<std::pair<NodeId, PartitionId>, Stream> streams_;
  std::map<PartitionId, std::unordered_map<std::size_t, std::uint32_t>> keys_;  // by hash
};

}  // namespace highwater::wire
