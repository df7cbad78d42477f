// Where each of the mirrors' copies comes from.
#pragma once

#include <algorithm>
#include <memory>

#include "audit/crossing/record_bag.hpp"
#include "audit/crossing/setup.hpp"

namespace highwater::audit {

class Provenance {
 public:
  explicit Provenance(std::shared_ptr<const CrossingSetup> setup) : setup_(std::move(setup)) {}

  void note(NodeId mirror, const RecordsMirrored& mirrored);

  // Calls `visit(Origin)` for those records of that partition, be they copies or not. It leaves out
  // what no application wrote, such as heartbeats.
  void for_each_origin(const Origin& records, auto visit) const {
    if (setup_->clients.contains(records.producer)) {
      visit(records);
      return;
    }
    for_each_copy(records, [&](const Copy& copy, std::int64_t first, std::int64_t end) {
      const std::int64_t shift = copy.origin.first - copy.first;
      visit(Origin{copy.origin.partition, copy.origin.producer, first + shift, end + shift});
    });
  }
  // The offset on the mirror's source that follows the last of those copies.
  [[nodiscard]] std::optional<Offset> source_end(const Origin& copies) const;

 private:
  struct Copy {
    std::int64_t first = 0;  // by the mirror's own count
    Offset source_offset;
    Origin origin;

    [[nodiscard]] std::int64_t end() const { return first + (origin.end - origin.first); }
  };

  void for_each_copy(const Origin& records, auto visit) const {
    const auto entry = copies_.find({records.partition, records.producer});
    if (entry == copies_.end()) return;
    for (auto copy = std::ranges::upper_bound(entry->second, records.first, {}, &Copy::end);
         copy != entry->second.end() && copy->first < records.end; ++copy)
      visit(*copy, std::max(copy->first, records.first), std::min(copy->end(), records.end));
  }

  std::shared_ptr<const CrossingSetup> setup_;
  boost::container::flat_map<std::pair<PartitionId, NodeId>, std::vector<Copy>> copies_;
};

[[nodiscard]] inline Origin place_of(PartitionId partition, const Records& records) {
  return {partition, records.producer, records.first, records.end()};
}

}  // namespace highwater::audit
