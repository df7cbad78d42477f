// The offset syncs that a checkpoint task remembers, and what it translates by them.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <optional>

#include "kafka/config/rules.hpp"
#include "kafka/protocol/mirror_records.hpp"

namespace highwater::mirror {

class OffsetSyncStore {
 public:
  // `keeps_older`: if not, this one replaces all that went before.
  void add(const MirrorRecord& sync, bool keeps_older);
  [[nodiscard]] std::optional<Offset> translate(const Rules& rules, PartitionId partition,
                                                Offset upstream) const;

 private:
  struct Sync {
    Offset upstream;
    Offset downstream;
    bool operator==(const Sync&) const = default;
  };
  // The latest first. The one in place N is at most 2^N offsets older, so a translation is the
  // coarser the further a group lags.
  using Syncs = std::array<Sync, 64>;

  static void push(Syncs& syncs, const Sync& latest);

  boost::container::flat_map<PartitionId, Syncs> partitions_;
};

}  // namespace highwater::mirror
