#include "kafka/log/batch_list.hpp"

#include <array>

#include "sim/assert.hpp"
#include "sim/random.hpp"

namespace highwater::log {

// Nearly every search is for one of the last few batches, so it gallops back from the end.
std::size_t BatchList::find(Offset offset) const {
  const auto ends_after = [&](std::size_t index) {
    return (*this)[index].batch.end_offset() > offset;
  };
  if (empty() || back().batch.end_offset() <= offset) return size();
  if (back().batch.base_offset <= offset) return size() - 1;
  std::size_t low = 0;
  std::size_t high = size();
  for (std::size_t stride = 1; stride <= high; stride *= 2) {
    if (!ends_after(high - stride)) {
      low = high - stride + 1;
      break;
    }
    high -= stride;
  }
  while (low < high) {
    const std::size_t middle = low + (high - low) / 2;
    if (ends_after(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

const Batch* BatchList::next_marker(ProducerId producer, std::size_t from) const {
  for (std::size_t index = from; index < size(); ++index) {
    const Batch& batch = (*this)[index].batch;
    if (batch.is_marker() && batch.producer_id == producer) return &batch;
  }
  return nullptr;
}

// Replicas fill equal chunks one after the other. What is remembered here decides only how many
// copies there are, so it need belong to no simulation.
std::shared_ptr<const BatchList::Chunk> BatchList::shared_copy_of(const Chunk& full) {
  constexpr std::size_t places = 1U << 15U;
  thread_local std::array<std::weak_ptr<const Chunk>, places> recent;
  const Batch& last = full.back().batch;
  const auto time = static_cast<std::uint64_t>(last.timestamp.time_since_epoch().count());
  auto& place = recent[sim::fold(sim::fold(time, raw(last.records.producer)),
                                 static_cast<std::uint64_t>(last.base_offset.value)) %
                       places];
  std::shared_ptr<const Chunk> chunk = place.lock();
  if (!chunk || *chunk != full) place = chunk = std::make_shared<const Chunk>(full);
  return chunk;
}

void BatchList::push_back(const StoredBatch& batch) {
  if (tail_.size() == chunk_size) {
    sealed_.push_back(shared_copy_of(tail_));
    tail_.clear();
  }
  tail_.push_back(batch);
  ++size_;
}

void BatchList::keep_first(std::size_t count) {
  HW_ASSERT(count <= size());
  size_ = count;
  const std::size_t end = dropped_ + count;
  if (end < sealed_size()) {
    tail_ = *sealed_[end / chunk_size];
    sealed_.resize(end / chunk_size);
  }
  tail_.resize(end - sealed_size());
}

void BatchList::drop_first(std::size_t count) {
  HW_ASSERT(count <= size());
  size_ -= count;
  const std::size_t freed = dropped_ / chunk_size;
  dropped_ += count;
  const std::size_t chunks = std::min(dropped_ / chunk_size, sealed_.size());
  for (std::size_t index = freed; index < chunks; ++index) sealed_[index].reset();
  if (2 * chunks < sealed_.size()) return;  // so that dropping them one by one takes linear time
  sealed_.erase(sealed_.begin(), sealed_.begin() + static_cast<std::ptrdiff_t>(chunks));
  dropped_ -= chunks * chunk_size;
}

}  // namespace highwater::log
