#pragma once

#include <map>

#include "audit/record_set.hpp"
#include "kafka/runtime/context.hpp"
#include "scenario/visit.hpp"

namespace highwater::cluster {

// Tells the audit what real producers have been told, as far as their requests show it. None of
// them says when it gives up, so a record has failed only if the run ends without its
// acknowledgement. And it counts as offered only once its fate is known, so that one that was given
// up is no stall.
class RealProducers {
 public:
  void note_sent(Context& context, BrokerId broker, const ProduceRequest& request,
                 const std::vector<scenario::BatchNotes>& notes);
  void note_answer(Context& context, BrokerId broker, const ProduceRequest& request,
                   const ProduceResponse& response);
  void note_sent(const EndTxnRequest& request);
  // Its coordinator has agreed.
  void note_end(Context& context, const EndTxnRequest& request);
  void abandon(Context& context);

 private:
  using Key = std::pair<NodeId, PartitionId>;
  struct Stream {
    audit::RecordSet sent;
    audit::RecordSet open;                       // those of them without a fate
    std::map<std::int64_t, Instant> first_sent;  // by the first record of a batch
  };
  struct Transaction {
    std::map<Key, audit::RecordSet> sent;
    std::vector<RecordsAcked> written;
    bool may_be_committed = false;
  };
  using Transactions = std::map<std::pair<ProducerId, ProducerEpoch>, Transaction>;

  void note_batch(Context& context, PartitionId partition, const Records& records,
                  const scenario::BatchNotes& notes);
  // Calls `visit(Records)` for each run of them that had no fate yet.
  void decide(Context& context, Key key, const audit::RecordSet& records, auto visit);
  void acknowledge(Context& context, const RecordsAcked& acked);
  void conclude(Context& context, const Transaction& transaction, TransactionEnded ended);

  std::map<Key, Stream> streams_;
  Transactions transactions_;
};

}  // namespace highwater::cluster
