// Holds each mirror to its job: all that its source keeps reaches its target.
#pragma once

#include <set>

#include "audit/crossing/accounts.hpp"
#include "audit/crossing/holdings.hpp"

namespace highwater::audit {

// A mirror, and a source partition that it has copied to the end.
using FinishedRoutes = std::set<std::pair<NodeId, PartitionId>>;

class MirrorAudit {
 public:
  explicit MirrorAudit(const CrossingSetup& setup);

  void note(const Holdings& holdings, const Observation& observation, const PositionMoved& moved);
  void note(const Holdings& holdings, const Observation& observation, const RecordsAcked& acked);

  [[nodiscard]] MirrorAccount account(const Holdings& holdings, NodeId mirror) const;
  // Once the ledgers are closed. Returns what the mirrors had yet to copy.
  RecordBag close(const Holdings& holdings, const FinishedRoutes& finished, Instant now,
                  Findings& findings);

 private:
  struct Route {
    PartitionId remote{};
    bool has_begun = false;  // a new mirror begins with its first copy
    RecordBag not_owed;      // what lay below that
    Offset copied_below;
    Instant newest_copied;  // the timestamp of that record
    std::optional<Instant> jumped_at;
  };

  boost::container::flat_map<std::pair<NodeId, PartitionId>, Route> routes_;  // by the source
  boost::container::flat_map<std::pair<NodeId, PartitionId>, PartitionId> sources_;
  boost::container::flat_map<NodeId, MirrorAccount> accounts_;
};

}  // namespace highwater::audit
