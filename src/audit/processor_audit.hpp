// Counts the outputs of each input. Processors that work in transactions promise exactly one,
// unless their group's position was taken from them.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "audit/group_audit.hpp"
#include "audit/ledger.hpp"
#include "audit/partition_audit.hpp"

namespace highwater::audit {

class ProcessorAudit {
 public:
  explicit ProcessorAudit(const AuditSetup& setup) : processors_(setup.processors) {}

  void note(NodeId processor, const RecordsProcessed& processed, TopicUuid input);
  void note(NodeId consumer, const PositionMoved& moved);
  void note(const OffsetsChanged& changed);

  // After the ledger is closed.
  void close(Instant now, const MetadataImage& metadata, std::span<const PartitionAudit> partitions,
             const GroupAudit& groups, const Ledger& ledger, Excuse excuse, Findings& findings);
  [[nodiscard]] ProcessorCounts counts(NodeId processor) const;

 private:
  struct Run {
    NodeId processor{};
    RecordsProcessed records;
  };
  // One group's work on one partition.
  struct Source {
    GroupId group{};
    PartitionId partition{};
    TopicUuid topic{};
    auto operator<=>(const Source&) const = default;
  };

  // Returns the offsets that have an output.
  RecordSet count_outputs(const std::vector<Run>& runs, const Ledger& ledger, const auto& report);
  void count_missing(const std::vector<Run>& runs, RecordSet accounted, Offset committed,
                     const auto& report);

  boost::container::flat_map<NodeId, AuditSetup::Processor> processors_;
  std::map<Source, std::vector<Run>> runs_;
  std::map<std::pair<GroupId, PartitionId>, Offset> first_positions_;
  std::set<std::pair<GroupId, PartitionId>> displaced_;
  std::map<NodeId, ProcessorCounts> counts_;
};

}  // namespace highwater::audit
