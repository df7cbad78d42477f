#pragma once

#include <memory>
#include <vector>

#include "audit/group_audit.hpp"
#include "audit/partition_audit.hpp"
#include "audit/quorum_audit.hpp"
#include "audit/setup.hpp"

namespace highwater::audit {

struct Conclusion {
  Verdict verdict = Verdict::no_loss;
  std::vector<Finding> findings;
  // Invariants that broke with a permit, where no record went in the end.
  std::vector<Finding> near_misses;
};

// Holds a run to Kafka's promise. It stands outside the cluster: it follows the observations, reads
// the stored logs for itself, and shares no decision with the nodes.
class Audit {
 public:
  explicit Audit(const AuditSetup& audit_setup);

  // Returns false for a metadata entry that another replica has reported before.
  bool observe(const Observation& observation, const StoredFiles& stored_files);

  // Once, at the end. `stalled` names the partitions that did not settle, or holds one empty entry
  // if something else did not. That is no finding unless it `is_stall`.
  Conclusion conclude(Instant now, const StoredFiles& stored_files,
                      const std::vector<std::optional<PartitionId>>& stalled, bool is_stall = true);

  [[nodiscard]] const MetadataImage& metadata() const { return quorum_.metadata(); }
  [[nodiscard]] const QuorumAudit& quorum() const { return quorum_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const PartitionAudit& partition(PartitionId id) const {
    return partitions_[raw(id)];
  }
  [[nodiscard]] const GroupAudit& groups() const { return groups_; }
  // What only the clients themselves can show.
  void report(Finding finding) {
    finding.permitted_by = quorum_.excuse();
    findings_.add(finding);
  }
  // Invariants broken so far. Losses are known only at the end.
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_.all(); }
  [[nodiscard]] bool stayed_within_budget() const;
  // The servers that have ever had a suspect replica, or lost committed metadata.
  [[nodiscard]] std::vector<NodeId> suspects() const;

 private:
  struct Server {
    std::optional<BrokerId> broker;
    std::optional<IncarnationId> running;
    bool was_suspect = false;
    bool is_blank = false;    // wiped, and has seen no metadata committed since
    bool has_halted = false;  // on what it heard of the metadata
    std::vector<PartitionId> partitions;
  };

  AuditContext context_at(Instant now, const StoredFiles& stored_files) {
    return {now, stored_files, ledger_, findings_, quorum_.excuse()};
  }
  void note(AuditContext& context, NodeId node, const ProcessStarted& started);
  void note(AuditContext& context, NodeId node, const ProcessEnded& ended);
  void note(AuditContext& context, NodeId node, const PowerLost& lost);
  void note(AuditContext& context, NodeId node, const QuorumRoleChanged& changed);
  void note(AuditContext& context, NodeId node, const ControllerActivated& activated);
  void note(AuditContext& context, NodeId node, const RecordsConsumed& consumed);
  void hold_against(AuditContext& context, const MetadataImage& leaders);
  bool note_committed(AuditContext& context, const MetadataEntry& entry);
  void note_registration(AuditContext& context, BrokerId broker);
  [[nodiscard]] bool is_current(BrokerId broker) const;
  void adopt(Instant now, PartitionId id);
  [[nodiscard]] DurabilitySettings terms_of(TopicId topic) const;
  void update_terms(TopicId topic);
  void update_all_terms();
  template <class Observed>
  void note_of_replica(AuditContext& context, NodeId node, const Observed& fact);
  void read_groups(AuditContext& context, PartitionId id);
  void suspect(NodeId node, bool was_struck);

  Mode mode_;
  boost::container::flat_map<BrokerId, NodeId> brokers_;
  std::vector<NodeId> voters_;
  std::shared_ptr<const std::vector<AuditSetup::ServerFile>> files_;
  std::optional<TopicId> offsets_topic_;
  std::vector<DurabilitySettings> terms_;  // by topic
  std::vector<Server> servers_;            // by node
  QuorumAudit quorum_;
  std::vector<PartitionAudit> partitions_;
  GroupAudit groups_;
  Ledger ledger_;
  Findings findings_;
};

}  // namespace highwater::audit
