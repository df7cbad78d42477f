// Follows clients from one cluster to another: what they leave behind, and what a consumer then
// processes twice or never.
#pragma once

#include <set>

#include "audit/crossing/accounts.hpp"
#include "audit/crossing/holdings.hpp"

namespace highwater::audit {

class FailOverAudit {
 public:
  void note(const Holdings& holdings, const Observation& observation,
            const FailedOver& failed_over);
  void note(const Holdings& holdings, const Observation& observation, const PositionMoved& moved);
  void note(const Holdings& holdings, const Observation& observation,
            const RecordsConsumed& consumed);
  void note(const Holdings& holdings, const Observation& observation, const RecordsAcked& acked);
  void note(const Holdings& holdings, const Observation& observation,
            const GroupOffsetSynced& synced);

  // Of what they left behind, what their destinations still lack.
  [[nodiscard]] RecordBag still_behind(const Holdings& holdings) const;
  void close(const Holdings& holdings, Findings& findings);

  [[nodiscard]] std::vector<FailOverAccount> accounts() const;
  // What no one cluster's ledger counts: `reprocessed` and `skipped`, by consumer and by producer.
  [[nodiscard]] const boost::container::flat_map<NodeId, RecordCounts>& counts() const {
    return counts_;
  }

 private:
  struct Move {
    FailOverAccount account;
    std::set<PartitionId> partitions;  // that it has looked at
    RecordBag left_behind;
    std::set<NodeId> recovering;  // producers and readers
  };
  // A reader on one partition.
  struct Place {
    RecordBag processed;
    Offset examined;  // what lies below has been processed or passed over
    bool is_arriving = false;
    std::optional<GroupOffsetSynced> translation;  // by which it has arrived
  };
  struct Reader {
    RecordBag processed;
    RecordBag passed;
    bool has_moved = false;
    boost::container::flat_map<PartitionId, Place> places;
  };
  struct Skip {
    std::size_t move = 0;
    NodeId consumer{};
    Instant at;
    RecordBag records;
    std::optional<GroupOffsetSynced> translation;
  };

  Move& move_of(const Observation& observation, const FailedOver& failed_over);
  Place& place_on(const Holdings& holdings, NodeId consumer, PartitionId partition);
  void pass_over(const Holdings& holdings, const Observation& observation, PartitionId partition,
                 Offset to);
  void note_progress(const Holdings& holdings, const Observation& observation);

  std::vector<Move> moves_;
  boost::container::flat_map<NodeId, std::size_t> latest_moves_;  // by client
  boost::container::flat_map<NodeId, Reader> readers_;
  std::vector<GroupOffsetSynced> translations_;  // the latest of each group and partition
  std::vector<Skip> skips_;
  boost::container::flat_map<NodeId, RecordCounts> counts_;
};

}  // namespace highwater::audit
