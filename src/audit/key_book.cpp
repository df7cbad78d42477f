#include "audit/key_book.hpp"

#include <algorithm>

namespace highwater::audit {

void KeyBook::enter(const Batch& batch, const RecordKeys& keys) {
  if (!keys.may_repeat_in(batch)) {
    if (!batch.is_backlog()) unique_.push_back(batch);
    return;
  }
  for (std::int32_t index = 0; index < batch.records.count; ++index) {
    const RecordKey key = keys.of(batch, index);
    const Last record{batch.piece(index, 1), key.is_tombstone};
    Last& last = keyed_.try_emplace(key.id, record).first->second;
    if (last.record.base_offset < record.record.base_offset) last = record;
  }
}

std::vector<Batch> KeyBook::forget_if(const auto& is_gone) {
  std::vector<Batch> gone;
  const auto goes = [&](const Batch& batch) {
    if (is_gone(batch)) gone.push_back(batch);
    return is_gone(batch);
  };
  std::erase_if(keyed_, [&](const auto& entry) { return goes(entry.second.record); });
  std::erase_if(unique_, goes);
  return gone;
}

std::vector<Batch> KeyBook::forget_below(Offset offset) {
  return forget_if([offset](const Batch& batch) { return batch.base_offset < offset; });
}

std::vector<Batch> KeyBook::forget_from(Offset offset) {
  return forget_if([offset](const Batch& batch) { return batch.base_offset >= offset; });
}

std::vector<Batch> KeyBook::values() const {
  std::vector<Batch> all = unique_;
  for (const auto& [key, last] : keyed_) {
    if (!last.is_tombstone) all.push_back(last.record);
  }
  std::ranges::sort(all, {}, &Batch::base_offset);
  return all;
}

}  // namespace highwater::audit
