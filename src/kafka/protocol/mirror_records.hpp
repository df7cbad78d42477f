// What MirrorMaker stores in its own topics.
#pragma once

#include <boost/container/flat_map.hpp>
#include <span>
#include <utility>
#include <vector>

#include "kafka/protocol/batch.hpp"

namespace highwater {

// An offset of a source partition. A stored position has nothing more, an offset sync adds where
// that record went, and a checkpoint whose offset it is.
struct MirrorRecord {
  PartitionId partition{};
  Offset upstream;
  Offset downstream;
  GroupId group{};
};

// Logs hold no payloads, so these are kept here, as GroupWrites keeps those of the coordinators.
class MirrorRecords {
 public:
  // Each writer's come in the order of their numbers.
  void add(PartitionId log, NodeId writer, const MirrorRecord& record) {
    written_[{log, writer}].push_back(record);
  }
  // Empty for what an application has written there.
  [[nodiscard]] std::span<const MirrorRecord> in(PartitionId log, const Records& records) const {
    const auto entry = written_.find({log, records.producer});
    if (entry == written_.end()) return {};
    return std::span{entry->second}.subspan(static_cast<std::size_t>(records.first),
                                            static_cast<std::size_t>(records.count));
  }

 private:
  boost::container::flat_map<std::pair<PartitionId, NodeId>, std::vector<MirrorRecord>> written_;
};

}  // namespace highwater
