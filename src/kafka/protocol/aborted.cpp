#include "kafka/protocol/aborted.hpp"

#include <algorithm>

namespace highwater {

AbortedFilter::AbortedFilter(std::vector<AbortedTransaction> aborted) : ahead_(std::move(aborted)) {
  std::ranges::sort(ahead_, std::greater{}, &AbortedTransaction::first);
}

bool AbortedFilter::drops(const Batch& batch) {
  for (; !ahead_.empty() && ahead_.back().first < batch.end_offset(); ahead_.pop_back())
    aborting_.push_back(ahead_.back().producer);
  if (batch.kind == Batch::Kind::abort_marker && !batch.is_hole)
    aborting_.erase(std::ranges::remove(aborting_, batch.producer_id).begin(), aborting_.end());
  return batch.kind == Batch::Kind::transactional && contains(aborting_, batch.producer_id);
}

}  // namespace highwater
