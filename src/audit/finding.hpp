#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "kafka/protocol/batch.hpp"
#include "scenario/verdict.hpp"

namespace highwater::audit {

// What permits something. None: nothing does, and it is a violation.
using Excuse = std::optional<Permit>;

struct Finding {
  FindingKind kind{};
  std::optional<PartitionId> partition;  // none: the quorum, or the cluster as a whole
  Excuse permitted_by;
  std::int64_t count = 1;  // records, or the times that an invariant broke
  // Of the first case:
  Instant at;
  std::optional<Records> record;  // one record
  std::optional<BrokerId> broker;
  std::optional<GroupId> group;
  std::optional<NodeId> mirror;
  SiteId site{};                    // of its partition or its quorum
  std::optional<NodeId> processor;  // the finding is about its inputs
};

// Records that a consumer, or its group, processed twice or never. Usually that is no fault of
// Kafka's, and so no finding, but it has a story all the same.
struct Episode {
  enum class Kind : std::uint8_t { reprocessed, skipped };
  Kind kind{};
  PartitionId partition{};
  std::optional<GroupId> group;
  std::int64_t count = 0;

  // Of the first case:
  Instant at;
  NodeId consumer{};
  Offset offset;
};

// One finding for each kind, partition and permit, in the order they first arose.
class Findings {
 public:
  void add(const Finding& finding);
  [[nodiscard]] const std::vector<Finding>& all() const { return findings_; }

 private:
  using Key = std::tuple<std::optional<PartitionId>, FindingKind, Excuse>;

  std::vector<Finding> findings_;
  std::map<Key, std::size_t> index_;
};

[[nodiscard]] inline bool is_loss(const Finding& finding) {
  return finding.kind == FindingKind::acked_loss || finding.kind == FindingKind::committed_loss;
}

// Readers see what they should not, or never see what they should, though no record need be gone.
[[nodiscard]] inline bool is_of_contents(const Finding& finding) {
  return finding.processor || (finding.kind >= FindingKind::torn_transaction &&
                               finding.kind <= FindingKind::hanging_transaction);
}

// Its partition and its record are those where the record was first written.
[[nodiscard]] inline bool is_across_clusters(const Finding& finding) {
  return finding.kind >= FindingKind::mirror_gap;
}

// Violations before what is permitted, and lost records before what led to them.
[[nodiscard]] inline bool is_graver(const Finding& one, const Finding& other) {
  return std::pair{one.permitted_by.has_value(), one.kind} <
         std::pair{other.permitted_by.has_value(), other.kind};
}

}  // namespace highwater::audit
