#include "kafka/log/stored_log.hpp"

namespace highwater::log {

Bytes StoredLog::position_of(Offset offset) const {
  const std::size_t index = batches.find(offset);
  return index < batches.size() ? batches[index].position : end_position();
}

std::vector<Batch> StoredLog::keep_batches(std::size_t count) {
  std::vector<Batch> removed;
  removed.reserve(batches.size() - count);
  for (std::size_t index = count; index < batches.size(); ++index) {
    removed.push_back(batches[index].batch);
  }
  batches.keep_first(count);
  while (segments.back().base_offset > end_offset()) segments.pop_back();
  return removed;
}

std::vector<Batch> StoredLog::keep_bytes(Bytes size) {
  std::size_t count = batches.size();
  while (count > 0 && batches[count - 1].end_position() > size) --count;
  return keep_batches(count);
}

}  // namespace highwater::log
