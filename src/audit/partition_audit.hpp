#pragma once

#include <boost/container/flat_map.hpp>
#include <memory>
#include <span>

#include "audit/key_book.hpp"
#include "audit/ledger.hpp"
#include "audit/outcomes.hpp"
#include "audit/permits.hpp"
#include "audit/transaction_audit.hpp"

namespace highwater::audit {

// What a check may read, and where it reports.
struct AuditContext {
  Instant now;
  const observer::Observer& observer;
  const StoredFiles& stored_files;
  Ledger& ledger;
  Findings& findings;
  TransactionAudit& transactions;
  Excuse metadata_loss;  // see permits::ControllerStorage
  Excuse lost_epochs;    // what covers a loss on __transaction_state, once the run is over
};

// The invariants of one partition, and its fault budget.
class PartitionAudit {
 public:
  explicit PartitionAudit(PartitionId id) : id_(id) {}

  [[nodiscard]] bool exists() const { return state_ != nullptr; }
  [[nodiscard]] bool was_deleted() const { return was_deleted_; }
  // It cannot work without a replica on a broker that has been removed.
  [[nodiscard]] bool is_crippled() const;
  // Whether the broker is a replica, or has been.
  [[nodiscard]] bool knows(NodeId broker) const;
  // `current`: it runs under its registered epoch.
  void enrol(BrokerId broker, NodeId node, bool current, LeaderEpoch epoch);
  // Likewise for any change of its state, before the settings that go with it.
  void adopt(std::shared_ptr<const PartitionState> state);
  void set_settings(const observer::DurabilitySettings& settings);

  [[nodiscard]] const CommittedLog& committed_log() const { return committed_; }
  // Null until it exists.
  [[nodiscard]] const PartitionState* state() const { return state_.get(); }

  [[nodiscard]] bool exceeds_budget() const { return would_exceed_budget({}, false); }
  // If these brokers became suspect too, and perhaps lost data.
  [[nodiscard]] bool would_exceed_budget(std::span<const NodeId> brokers, bool destroys) const {
    return budget_after(brokers, destroys).is_exceeded();
  }
  [[nodiscard]] bool is_suspect(NodeId broker) const;
  [[nodiscard]] bool ever_exceeded_budget() const { return ever_exceeded_budget_; }
  // What has covered a loss here, or could have. Transactions are no more durable than their logs.
  [[nodiscard]] Excuse past_excuse() const { return past_excuse_; }
  // Where each transaction began whose first records have expired, and which has no marker yet. A
  // broker that has restarted since may know nothing of it.
  [[nodiscard]] std::vector<Offset> expired_and_open() const;
  // Of a closed partition: the offsets that a reader may rightly pass over. They were aborted, or
  // some cleaner may have removed them.
  [[nodiscard]] RecordSet skippable_offsets() const;

  // Lost metadata has done harm.
  void cover(Excuse excuse);
  [[nodiscard]] bool is_covered() const { return cover_.excuse().has_value(); }

  // After adopt().
  void note(AuditContext& context, const ChangeReason& reason);
  void note(AuditContext& context, NodeId broker, const RoleChanged& changed);
  void note(AuditContext& context, NodeId broker, const HighWatermarkMoved& moved);
  void note(AuditContext& context, NodeId broker, const LogCut& cut);
  void note(AuditContext& context, NodeId broker, const LogStartMoved& moved);
  void note(AuditContext& context, NodeId broker, const LogCleaned& cleaned);
  void note(AuditContext& context, NodeId broker, const LatestOffsetAnswered& answer);

  // Whether the broker runs under its registered epoch.
  void set_current(NodeId broker, bool current);
  void note_process_ended(NodeId broker);
  void suspect(NodeId broker);
  // Even if every record has expired, it destroys where the log ended.
  void note_wipe(NodeId broker) { replica(broker).damaged |= committed_.end() > Offset{}; }
  void note_removal(NodeId broker) { replica(broker).removed = true; }

  // In partition_deletion.cpp. The first is for time 0.
  void begin_with(std::int64_t backlog);
  // Its topic is deleted. It then exists no more, until one of that name is created.
  void note_deletion(AuditContext& context);
  // What a broker has of such a topic, which has yet to hear, is deleted too.
  void note_leftovers(AuditContext& context, NodeId broker, const log::StoredLog& stored);
  void note_leftover(AuditContext& context, const Batch& batch) const;
  // Before the metadata takes the partition from its replicas: what faults beyond the budget have
  // left on none of them is lost to those, whatever the metadata does.
  void write_off_destroyed(AuditContext& context);
  // Every ISR and ELR member that runs under its registered epoch must hold all that is committed.
  void check_members(AuditContext& context);

  enum class Ending : std::uint8_t {
    settled,  // its replicas must agree throughout
    unsettled,
    forgotten,  // the metadata no longer has it
  };
  // Enters the final log in the ledger. Returns the excuse for what is missing from it.
  [[nodiscard]] Excuse close(AuditContext& context, Ending ending, const Names& names);

 private:
  struct Replica {
    BrokerId broker{};
    NodeId node{};
    Offset matched;  // its log has been seen to hold the committed log up to here
    Offset high_watermark;
    bool assigned = true;  // if not, a reassignment has taken it away
    bool current = true;
    // A new process takes up the roles in its metadata before it has registered, but serves nobody.
    // It truly leads only from this epoch on; none until it has registered.
    std::optional<LeaderEpoch> first_own_epoch = LeaderEpoch{};
    bool leads = false;  // in its own eyes
    bool suspect = false;
    // Removing it restores no copy, so it counts until the ISR has met min ISR without it.
    bool left_as_suspect = false;
    bool damaged = false;  // a fault destroyed some of its data
    bool removed = false;  // with its broker
    // Set from when it is found lacking as a member until it is complete again.
    std::optional<Excuse> shortfall;
    bool shortfall_reported = false;
    // Its log starts beyond where a break took the committed log back to, and has no epoch left to
    // show that by. What it then lacks has that break's excuse.
    Excuse stranded;
    bool has_stale_start = false;  // only its checkpoint still strands it, should it crash
    std::optional<Offset> known_mismatch;
    // It had records beyond a leader that took over with the budget exceeded. That leader may write
    // others at their offsets and in their epoch, which no truncation can then tell apart.
    struct Tail {
      Offset start;
      Offset end;
      Permit permit{};
    };
    std::optional<Tail> doubtful_tail;

    // What covers its own flaws, whatever the state of the budget is by then.
    [[nodiscard]] Excuse excuse() const {
      return doubtful_tail && !stranded ? doubtful_tail->permit : stranded;
    }

    // Once metadata has been lost, epochs can go back.
    [[nodiscard]] bool owns(LeaderEpoch epoch, const AuditContext& context) const {
      return first_own_epoch && (context.metadata_loss || epoch >= *first_own_epoch);
    }
  };
  struct Answers {
    Offset first;
    Offset last;
  };

  Replica& replica(NodeId broker);
  [[nodiscard]] permits::Budget budget_after(std::span<const NodeId> brokers, bool destroys) const;
  // What covers a breach at this moment.
  [[nodiscard]] Excuse judge() const {
    return permits::for_breach(budget_after({}, false), cover_.excuse());
  }
  [[nodiscard]] Excuse judge(const Replica& replica) const {
    return replica.excuse() ? replica.excuse() : judge();
  }
  void report(AuditContext& context, FindingKind kind, Excuse excuse, const Replica& replica) const;
  void check_budget();
  const log::StoredLog* update_match(const AuditContext& context, Replica& replica) const;
  [[nodiscard]] bool is_whole() const;
  void check_member(AuditContext& context, Replica& replica);
  void end_stranding(const AuditContext& context, Replica& replica) const;
  void check_agreement(AuditContext& context, Replica& replica);
  void take_over(AuditContext& context, Replica& leader, LeaderEpoch epoch);
  void doubt_tails(const AuditContext& context, const Replica& leader, Excuse excuse);
  void break_committed_log(AuditContext& context, Replica& leader,
                           const CommittedLog::Break& cause);
  void commit(AuditContext& context, Replica& leader, LeaderEpoch epoch, Offset from);
  void commit_inherited(Replica& leader, Offset below);
  void note_purge(AuditContext& context, Offset below) const;
  void check_backlog(AuditContext& context, const log::StoredLog* stored, Excuse excuse);

  // In partition_close.cpp.
  const log::StoredLog* final_log(const AuditContext& context, Ending ending);
  void check_final_agreement(AuditContext& context, const log::StoredLog* final_log) const;
  void report_lost_writes(AuditContext& context, const log::StoredLog* final_log,
                          Excuse otherwise) const;

  // In partition_contents.cpp.
  void read_contents(AuditContext& context, const Batch& batch, bool is_kept);
  void expire_contents(AuditContext& context, Offset log_start);
  void rewind_contents(AuditContext& context, Offset resume, Excuse excuse);
  void close_contents(AuditContext& context, const log::StoredLog* final_log, Ending ending);
  void check_keys(AuditContext& context, const Replica& replica, const log::StoredLog& stored,
                  bool is_final);
  void write_off(AuditContext& context, const Batch& batch, Excuse excuse);

  PartitionId id_;
  std::shared_ptr<const PartitionState> state_;  // as the controller has committed it
  std::int32_t min_isr_ = 1;
  // The lowest since the ISR last met it: raising min ISR does not copy a record.
  std::int32_t promised_min_isr_ = std::numeric_limits<std::int32_t>::max();
  bool unclean_allowed_ = false;
  SmallVector<Replica, 3> replicas_;
  CommittedLog committed_;
  LeaderEpoch checked_epoch_{};  // the latest in which the committed log was held against a leader
  // What its leader had below the high watermark beyond the committed log, when it took over.
  NodeId heir_{};
  std::vector<Batch> inherited_;
  boost::container::flat_map<LeaderEpoch, NodeId> leaders_;
  boost::container::flat_map<LeaderEpoch, Answers> answers_;
  permits::Cover cover_;
  LeaderEpoch highest_epoch_{};
  bool ever_exceeded_budget_ = false;
  Excuse past_excuse_;
  // Of the batches that have left the committed log, by retention or for the cleaner.
  Outcomes outcomes_;
  std::optional<KeyBook> keys_;  // from the first cleaning on
  Offset expired_below_;
  Offset cleaned_below_;
  RecordSet aborted_offsets_;
  // What is left of the records that it had at time 0.
  Offset backlog_start_;
  Offset backlog_end_;
  bool was_deleted_ = false;
  boost::container::flat_map<NodeId, Batch> last_leftovers_;
};

}  // namespace highwater::audit
