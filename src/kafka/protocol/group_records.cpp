#include "kafka/protocol/group_records.hpp"

#include <algorithm>

namespace highwater {

std::int32_t GroupWrite::record_count() const {
  const auto count = Overloaded{[](const CommittedOffsets& offsets) { return offsets.size(); },
                                [](const DeletedOffsets& deleted) {
                                  return deleted.partitions.size() + (deleted.ends_group ? 1 : 0);
                                },
                                [](const auto&) { return std::size_t{1}; }};
  return static_cast<std::int32_t>(std::visit(count, content));
}

GroupWrite GroupWrite::part(std::int32_t first, std::int32_t count) const {
  GroupWrite kept = *this;
  const auto narrow = [&](auto& entries) {
    entries.erase(entries.begin() + std::min<std::ptrdiff_t>(first + count, std::ssize(entries)),
                  entries.end());
    entries.erase(entries.begin(), entries.begin() + first);
  };
  if (auto* offsets = std::get_if<CommittedOffsets>(&kept.content)) narrow(*offsets);
  if (auto* deleted = std::get_if<DeletedOffsets>(&kept.content)) {
    narrow(deleted->partitions);
    deleted->ends_group &= first + count == record_count();
  }
  return kept;
}

}  // namespace highwater
