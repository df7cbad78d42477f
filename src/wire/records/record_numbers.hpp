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
    TopicId topic{};
    PartitionId partition{};
    Batch batch;
    bool may_have_moved = false;            // its library may choose a partition for each attempt
    std::vector<std::size_t> hashes;        // of each record
    std::vector<std::size_t> dated_hashes;  // and of its timestamp, unless it has a sequence
    bool is_distinctive = false;            // its producer does not seem to repeat itself
  };

  // Fills in all that follows `may_have_moved`, and `batch.records.first`.
  std::shared_ptr<const Attempt> number(Attempt begun, const OpenBatch& open,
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
    std::map<ProducerId, std::deque<std::shared_ptr<const Attempt>>> recent;
  };
  struct Doubt {
    std::size_t hash = 0;
    PartitionId partition{};
    std::int64_t number = 0;
    auto operator<=>(const Doubt&) const = default;
  };
  using Doubts = std::set<Doubt>;

  Doubts& doubts_about(const Attempt& attempt) {
    return doubts_[{attempt.batch.records.producer, attempt.topic}];
  }
  void doubt(const Attempt& attempt, std::span<const std::size_t> hashes);
  std::optional<std::int64_t> repeated(const Stream& stream, const Attempt& attempt);
  std::optional<Doubt> claim(const Attempt& attempt, std::size_t place);
  std::vector<scenario::BatchNotes::Resent> claim(const Attempt& attempt);
  std::int64_t first_number(const Stream& stream, const Attempt& attempt,
                            scenario::BatchNotes& notes);

  std::map<std::pair<NodeId, PartitionId>, Stream> streams_;
  std::map<std::pair<NodeId, TopicId>, Doubts> doubts_;
  std::map<PartitionId, std::unordered_map<std::size_t, std::uint32_t>> keys_;  // by hash
};

}  // namespace highwater::wire
