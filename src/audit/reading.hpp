// Reading a replica's stored log. One that has no files is null, and counts as empty.
#pragma once

#include "kafka/log/stored_log.hpp"

namespace highwater::audit {

// Visits the batches that end after `from` and not after `to`.
template <class Visit>
void for_each_batch(const log::StoredLog* stored, Offset from, Offset to, Visit visit) {
  if (stored == nullptr) return;
  for (std::size_t index = stored->batches.find(from); index < stored->batches.size(); ++index) {
    const Batch& batch = stored->batches[index].batch;
    if (batch.end_offset() > to) return;
    visit(batch);
  }
}

// Null at the end of the log.
inline const Batch* batch_at(const log::StoredLog* stored, Offset offset) {
  if (stored == nullptr) return nullptr;
  const std::size_t index = stored->batches.find(offset);
  return index < stored->batches.size() ? &stored->batches[index].batch : nullptr;
}

inline bool holds(const log::StoredLog* stored, const Batch& batch) {
  const Batch* found = batch_at(stored, batch.base_offset);
  return found != nullptr && *found == batch;
}

}  // namespace highwater::audit
