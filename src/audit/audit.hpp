#pragma once

#include <memory>
#include <set>
#include <vector>

#include "audit/dead_brokers.hpp"
#include "audit/group_audit.hpp"
#include "audit/partition_audit.hpp"
#include "audit/processor_audit.hpp"
#include "audit/setup.hpp"

namespace highwater::audit {

struct Conclusion {
  Verdict verdict = Verdict::no_loss;
  std::vector<Finding> findings;
  // Invariants that broke with a permit, where no record went in the end.
  std::vector<Finding> near_misses;
};

// What settling has left undone.
struct Unsettled {
  std::set<PartitionId> partitions;  // whose replicas need not end alike
  // Those of them that are stuck, and not only busy. One empty entry if something else is.
  std::vector<std::optional<PartitionId>> stalls;
  bool transactions_had_time = true;  // so any that is open hangs
};

// Holds a run to Kafka's promise. It stands outside the cluster: it follows the observations, reads
// the stored logs for itself, and shares no decision with the nodes.
class Audit {
 public:
  Audit(const AuditSetup& setup, const observer::Observer& observer);

  // The same clients and names, and more.
  void widen(const AuditSetup& setup);

  // After the observer has seen it, and made `news` of it.
  void observe(const Observation& observation, const observer::News& news,
               const observer::Observer& observer, const StoredFiles& stored_files);

  // A fail-over is observed on the cluster that the client goes to. This is for the other.
  void note_departure(NodeId client) { ledger_.note_departure(client); }

  // Once, at the end.
  Conclusion conclude(Instant now, const observer::Observer& observer,
                      const StoredFiles& stored_files, const Unsettled& left,
                      bool has_controller = true);

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const PartitionAudit& partition(PartitionId id) const {
    return partitions_[raw(id)];
  }
  [[nodiscard]] const GroupAudit& groups() const { return groups_; }
  [[nodiscard]] const TransactionAudit& transactions() const { return transactions_; }
  [[nodiscard]] const ProcessorAudit& processors() const { return processors_; }
  // What only the clients themselves can show, just before the end.
  void report(const Finding& finding) { reported_.push_back(finding); }
  // Invariants broken so far. Losses are known only at the end.
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_.all(); }
  [[nodiscard]] bool stayed_within_budget() const;
  [[nodiscard]] Excuse metadata_loss() const { return storage_.excuse(); }
  [[nodiscard]] Excuse excuse_for_transactions() const;
  // The servers that have ever had a suspect replica, or lost committed metadata.
  [[nodiscard]] std::vector<NodeId> suspects() const;

 private:
  struct Server {
    std::optional<BrokerId> broker;
    std::optional<IncarnationId> running;
    bool was_suspect = false;
    bool will_register_unclean = false;
    bool is_removed = false;
    bool is_blank = false;             // wiped, and has seen no metadata committed since
    std::optional<Instant> halted_at;  // last, on what it heard of the metadata
    QuorumEpoch quorum_epoch{};
    std::vector<PartitionId> partitions;
  };

  void take_news(AuditContext& context, NodeId node, const observer::News& news);
  void note_harm();
  void note_replacement(AuditContext& context);
  void note_fault(Instant now, NodeId node, ExitReason reason);
  void note_exit(AuditContext& context, NodeId node, const ProcessEnded& ended);
  void note_quorum_role(NodeId voter, const QuorumRoleChanged& changed);
  void note_power_cut(NodeId node, const PowerLost& lost);
  void note_consumed(AuditContext& context, NodeId node, const RecordsConsumed& consumed);
  void note_position(Instant now, NodeId consumer, const PositionMoved& moved);
  void close_partitions(AuditContext& context, const Unsettled& left);
  void close_transactions(AuditContext& context, bool had_time);
  void note_committed(AuditContext& context, const MetadataEntry& entry);
  void note_deletion(AuditContext& context, const RemoveTopicRecord& removed);
  void check_additions(AuditContext& context, const MetadataEntry& entry);
  void note_registration(AuditContext& context, BrokerId broker);
  [[nodiscard]] bool is_current(const observer::Observer& observer, BrokerId broker) const;
  void adopt(Instant now, const observer::Observer& observer, PartitionId id);
  void update_settings(const observer::Observer& observer, TopicId topic);
  void update_all_settings(const observer::Observer& observer);
  template <class Observed>
  void note_of_replica(AuditContext& context, NodeId node, const Observed& fact);
  void read_groups(AuditContext& context, PartitionId id);
  bool is_of_deleted_topic(AuditContext& context, NodeId node, PartitionId id, const LogCut* cut);
  [[nodiscard]] bool is_quorum_stuck(Instant now, const observer::Observer& observer,
                                     bool has_controller) const;
  [[nodiscard]] Excuse excuse_for_stall(std::optional<PartitionId> id, const Names& names) const;
  void note_failed_directory(const observer::Observer& observer, NodeId node);
  void suspect(NodeId node, bool was_struck);

  bool controller_writes_isrs_;
  std::optional<TopicId> offsets_topic_;
  std::vector<Server> servers_;  // by node
  permits::ControllerStorage storage_;
  bool has_diverged_ = false;
  QuorumEpoch led_epoch_{};        // of the quorum's latest leader
  QuorumEpoch forgotten_epoch_{};  // the highest that a wipe has taken
  DeadBrokers dead_;
  std::vector<PartitionAudit> partitions_;
  GroupAudit groups_;
  TransactionAudit transactions_;
  ProcessorAudit processors_;
  Ledger ledger_;
  Findings findings_;
  std::vector<Finding> reported_;  // only the end tells what permits them
};

}  // namespace highwater::audit
