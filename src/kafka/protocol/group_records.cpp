#include "kafka/protocol/group_records.hpp"

#include <algorithm>

#include "sim/assert.hpp"

namespace highwater {

Records GroupWrites::add(NodeId coordinator, GroupWrite write) {
  const auto* offsets = std::get_if<CommittedOffsets>(&write.content);
  const Records records{coordinator,
                        offsets != nullptr ? static_cast<std::int32_t>(offsets->size()) : 1,
                        entries_.empty() ? 0 : entries_.back().end};
  HW_ASSERT(records.count > 0);
  entries_.push_back({records.end(), std::make_shared<const GroupWrite>(std::move(write))});
  return records;
}

const GroupWrite& GroupWrites::in(const Batch& batch) const {
  const auto entry = std::ranges::lower_bound(entries_, batch.records.end(), {}, &Entry::end);
  HW_ASSERT(entry != entries_.end() && entry->end == batch.records.end());
  return *entry->write;
}

}  // namespace highwater
