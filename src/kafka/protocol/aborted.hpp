// An entry of a replica's transaction index.
#pragma once

#include <vector>

#include "kafka/protocol/batch.hpp"

namespace highwater {

struct AbortedTransaction {
  ProducerId producer{};
  Offset first;
  Offset marker;
  bool operator==(const AbortedTransaction&) const = default;
};

// Tells which batches are aborted, as a consumer and the cleaner do: a producer's are from a
// transaction's first offset until they meet its marker.
class AbortedFilter {
 public:
  explicit AbortedFilter(std::vector<AbortedTransaction> aborted);

  // For each batch, in order.
  bool drops(const Batch& batch);

 private:
  std::vector<AbortedTransaction> ahead_;  // the next is last
  SmallVector<ProducerId, 4> aborting_;
};

}  // namespace highwater
