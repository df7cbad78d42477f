// Holds transactions to their promise: one that was committed is whole, one that was aborted is
// never seen under read_committed, one in doubt is either, and none stays open.
#pragma once

#include <map>
#include <vector>

#include "audit/ledger.hpp"

namespace highwater::audit {

class TransactionAudit {
 public:
  explicit TransactionAudit(const AuditSetup& setup)
      : transactional_(setup.transactional), reading_committed_(setup.reading_committed) {}

  void widen(const AuditSetup& setup) {
    transactional_ = setup.transactional;
    reading_committed_ = setup.reading_committed;
  }

  [[nodiscard]] bool has_producers() const { return !transactional_.empty(); }
  [[nodiscard]] bool is_transactional(NodeId producer) const {
    return transactional_.contains(producer);
  }
  void note(const TransactionEnded& ended);
  void note(NodeId consumer, const RecordsConsumed& consumed);
  // At the end, it has no marker: in the partition's history, or only on that replica.
  void note_open(PartitionId partition, const std::vector<Batch>& batches,
                 std::optional<BrokerId> replica);

  // After the partitions. Without `had_time`, what is open may yet be closed.
  void close(Instant now, std::size_t partitions, bool had_time, Excuse excuse, Ledger& ledger,
             Findings& findings) const;

 private:
  using Stream = std::pair<PartitionId, NodeId>;
  struct Open {
    PartitionId partition{};
    Records first;
    std::int64_t records = 0;
    std::optional<BrokerId> replica;
  };

  void check_stream(Finding finding, NodeId producer, Ledger& ledger, Findings& findings) const;
  void check_doubt(Finding finding, const TransactionEnded& ended, const Ledger& ledger,
                   Findings& findings) const;

  boost::container::flat_set<NodeId> transactional_;
  boost::container::flat_set<NodeId> reading_committed_;
  std::vector<TransactionEnded> in_doubt_;
  std::map<Stream, std::map<NodeId, RecordSet>> read_;  // by consumer
  std::map<Stream, RecordSet> undecided_;
  std::vector<Open> open_;
};

}  // namespace highwater::audit
