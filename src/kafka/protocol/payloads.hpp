// Logs hold no payloads, so those of the internal topics are kept here, under the numbers of their
// records. Only whoever has a batch can ask for its payload.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kafka/protocol/batch.hpp"
#include "sim/assert.hpp"

namespace highwater {

template <class Write>
class Payloads {
 public:
  // Returns the records of the batch that is to carry it.
  Records add(NodeId coordinator, Write write) {
    const Records records{coordinator, write.record_count(),
                          entries_.empty() ? 0 : entries_.back().end};
    HW_ASSERT(records.count > 0);
    entries_.push_back({records.end(), std::make_shared<const Write>(std::move(write))});
    return records;
  }

  // Of the whole batch, even if this is only a piece of it.
  [[nodiscard]] const Write& in(const Batch& batch) const { return *entry_of(batch).write; }
  // Where the piece begins in that.
  [[nodiscard]] std::int32_t place_of(const Batch& piece) const {
    const Entry& entry = entry_of(piece);
    return entry.write->record_count() - static_cast<std::int32_t>(entry.end - piece.records.first);
  }

 private:
  struct Entry {
    std::int64_t end = 0;  // one past its last record
    std::shared_ptr<const Write> write;
  };

  [[nodiscard]] const Entry& entry_of(const Batch& batch) const {
    const auto entry = std::ranges::lower_bound(entries_, batch.records.end(), {}, &Entry::end);
    HW_ASSERT(entry != entries_.end() && !batch.is_marker());
    return *entry;
  }

  std::vector<Entry> entries_;
};

}  // namespace highwater
