#include "audit/crossing/provenance.hpp"

namespace highwater::audit {

void Provenance::note(NodeId mirror, const RecordsMirrored& mirrored) {
  SmallVector<Copy, 2> added;
  std::int64_t done = 0;
  for_each_origin(place_of(mirrored.partition, mirrored.records), [&](const Origin& origin) {
    added.push_back({mirrored.first_copy + done, mirrored.base_offset + done, origin});
    done += origin.end - origin.first;
  });
  if (added.empty()) return;
  std::vector<Copy>& copies = copies_[{mirrored.copied_to, mirror}];
  const auto continues = [](const Copy& last, const Copy& next) {
    return last.end() == next.first && last.origin.partition == next.origin.partition &&
           last.origin.producer == next.origin.producer && last.origin.end == next.origin.first &&
           next.source_offset - last.source_offset == next.first - last.first;
  };
  for (const Copy& copy : added) {
    if (!copies.empty() && continues(copies.back(), copy)) {
      copies.back().origin.end = copy.origin.end;
    } else {
      copies.push_back(copy);
    }
  }
}

std::optional<Offset> Provenance::source_end(const Origin& copies) const {
  std::optional<Offset> end;
  for_each_copy(copies, [&](const Copy& copy, std::int64_t /*first*/, std::int64_t last) {
    end = copy.source_offset + (last - copy.first);
  });
  return end;
}

}  // namespace highwater::audit
