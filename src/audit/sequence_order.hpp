#pragma once

#include <map>
#include <span>

#include "kafka/runtime/observation.hpp"

namespace highwater::audit {

// Whether a real idempotent producer's batches are in the order that it wrote them. The records'
// numbers do not tell: a batch that is split after a refusal gets new ones, and several producers
// may share one client.id.
class SequenceOrder {
 public:
  enum class Place : std::uint8_t { in_turn, late_in_epoch, after_newer_of_earlier_epoch };

  // For each batch of the log in turn. `renumbered` is in the order of the new numbers.
  Place note(const Batch& batch, std::span<const RecordsRenumbered> renumbered);

 private:
  struct Session {
    ProducerEpoch epoch{};
    std::optional<std::int32_t> last_sequence;
    std::int64_t newest = -1;  // by the number that a record had first
    std::int64_t newest_of_earlier_epochs = -1;
  };

  std::map<ProducerId, Session> sessions_;
};

}  // namespace highwater::audit
