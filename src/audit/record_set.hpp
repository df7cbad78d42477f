#pragma once

#include <cstdint>
#include <optional>

#include "kafka/protocol/batch.hpp"

namespace highwater::audit {

// Some of the records that one producer gave to one partition, as runs of their numbers. A healthy
// stream is a single run however long it gets.
class RecordSet {
 public:
  struct Run {
    std::int64_t first = 0;
    std::int64_t end = 0;
  };

  // Returns how many of them were there already.
  std::int64_t insert(std::int64_t first, std::int64_t end);
  std::int64_t insert(const Records& records) { return insert(records.first, records.end()); }

  [[nodiscard]] const SmallVector<Run, 1>& runs() const { return runs_; }
  [[nodiscard]] bool empty() const { return runs_.empty(); }
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] bool overlaps(std::int64_t first, std::int64_t end) const;
  // Those of them between these two.
  [[nodiscard]] RecordSet within(std::int64_t first, std::int64_t end) const;
  [[nodiscard]] std::int64_t front() const { return runs_.front().first; }
  // One past the highest number, or zero.
  [[nodiscard]] std::int64_t end() const { return empty() ? 0 : runs_.back().end; }

  friend RecordSet operator-(const RecordSet& left, const RecordSet& right);
  friend RecordSet operator&(const RecordSet& left, const RecordSet& right) {
    return left - (left - right);
  }
  RecordSet& operator|=(const RecordSet& other);

 private:
  SmallVector<Run, 1> runs_;  // in order, with a gap between each two
};

}  // namespace highwater::audit
