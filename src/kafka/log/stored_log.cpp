#include "kafka/log/stored_log.hpp"

#include <algorithm>

namespace highwater::log {

Bytes StoredLog::position_of(Offset offset) const {
  const std::size_t index = batches.find(offset);
  if (index == batches.size()) return end_position();
  const auto& [batch, position] = batches[index];
  if (!batch.is_backlog() || offset <= batch.base_offset) return position;
  return position + (offset - batch.base_offset) * Batch::backlog_record_bytes;
}

std::vector<AbortedTransaction> StoredLog::aborted_between(Offset from, Offset to) const {
  std::vector<AbortedTransaction> overlapping;
  std::copy_if(std::ranges::lower_bound(aborted, from, {}, &AbortedTransaction::marker),
               aborted.end(), std::back_inserter(overlapping),
               [to](const AbortedTransaction& each) { return each.first < to; });
  return overlapping;
}

void StoredLog::add(const Batch& batch) {
  const bool continues = batch.is_backlog() && !batches.empty() &&
                         segments.back().base_offset < batch.base_offset &&
                         batches.back().batch.timestamp == batch.timestamp;
  if (!continues) [[likely]] {
    batches.push_back({batch, end_position()});
    return;
  }
  const auto [last, position] = batches.back();
  batches.keep_first(batches.size() - 1);
  batches.push_back({last.backlog_between(last.base_offset, batch.end_offset()), position});
}

void StoredLog::split_backlog(Offset offset) {
  const std::size_t index = batches.find(offset);
  if (index == batches.size()) return;
  const auto [whole, position] = batches[index];
  if (!whole.is_backlog() || offset <= whole.base_offset) return;
  std::vector<StoredBatch> rest{
      {whole.backlog_between(whole.base_offset, offset), position},
      {whole.backlog_between(offset, whole.end_offset()), position_of(offset)}};
  for (std::size_t later = index + 1; later < batches.size(); ++later)
    rest.push_back(batches[later]);
  batches.keep_first(index);
  for (const StoredBatch& each : rest) batches.push_back(each);
}

std::vector<Batch> StoredLog::keep_batches(std::size_t count) {
  while (count < batches.size() && batches[count].batch.continues) --count;
  std::vector<Batch> removed;
  removed.reserve(batches.size() - count);
  for (std::size_t index = count; index < batches.size(); ++index) {
    removed.push_back(batches[index].batch);
  }
  batches.keep_first(count);
  while (segments.back().base_offset > end_offset()) segments.pop_back();
  while (!aborted.empty() && aborted.back().marker >= end_offset()) aborted.pop_back();
  delete_horizons.erase(delete_horizons.lower_bound(end_offset()), delete_horizons.end());
  first_dirty = std::min(first_dirty, segments.back().base_offset);
  return removed;
}

std::vector<Batch> StoredLog::keep_bytes(Bytes size) {
  std::size_t count = batches.size();
  while (count > 0 && batches[count - 1].end_position() > size) --count;
  if (count < batches.size() && batches[count].batch.is_backlog()) {
    const Offset end =
        offset_at(count) + (size - batches[count].position) / Batch::backlog_record_bytes;
    split_backlog(end);
    count = batches.find(end);
  }
  return keep_batches(count);
}

}  // namespace highwater::log
