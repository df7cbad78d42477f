// What a request does to one transactional id, as pure rules: Kafka's TransactionCoordinator and
// TransactionMetadata.
#pragma once

#include <optional>

#include "kafka/protocol/transaction_messages.hpp"
#include "kafka/protocol/transaction_records.hpp"

namespace highwater::transaction {

// A producer's epochs run out here. The one above is left for fencing it.
inline constexpr ProducerEpoch last_epoch{32'766};

// With neither an error nor a record to log, all is as it was asked to be.
struct Decision {
  Error error = Error::none;
  std::optional<TransactionRecord> next;
};

// Not for a transaction that is ongoing: that is fenced first. `bumped_from` is the epoch of the
// producer that last asked for a new one, and may ask again.
[[nodiscard]] Decision initialize(const TransactionRecord& known,
                                  const InitProducerIdRequest& request,
                                  std::optional<ProducerEpoch> bumped_from);
// Whether the producer that asks for an epoch can be the one that the id has.
[[nodiscard]] bool may_initialize(const TransactionRecord& known,
                                  const InitProducerIdRequest& request);
[[nodiscard]] Decision add_partitions(const TransactionRecord& known, const Transactor& from,
                                      const PartitionSet& partitions, Instant now);
[[nodiscard]] AddPartitionsToTxnResponse verify(const TransactionRecord& known,
                                                const AddPartitionsToTxnRequest& request);
[[nodiscard]] Decision end(const TransactionRecord& known, const EndTxnRequest& request);
// Aborts an ongoing transaction in an epoch that its producer does not have.
[[nodiscard]] TransactionRecord fenced(TransactionRecord known, bool has_version_2);
// Once every partition has its marker.
[[nodiscard]] TransactionRecord completed(TransactionRecord record);

// Who the producer is once the transaction has ended.
[[nodiscard]] inline ProducerIdentity successor_in(const TransactionRecord& record) {
  return record.next_id == no_producer_id ? record.producer : ProducerIdentity{record.next_id};
}

}  // namespace highwater::transaction
