// The requests of a transaction, besides InitProducerId and Produce.
#pragma once

#include "kafka/protocol/broker_messages.hpp"
#include "kafka/protocol/group_messages.hpp"

namespace highwater {

// From a producer, or from a leader that has been sent one of its writes (KIP-890).
struct AddPartitionsToTxnRequest {
  Transactor from;
  PartitionSet partitions;
  bool verify_only = false;
};
struct AddPartitionsToTxnResponse {
  Error error = Error::none;
  PartitionSet missing;  // those that were to be verified, and are not in the transaction
};

struct AddOffsetsToTxnRequest {
  Transactor from;
  GroupId group{};
};
struct AddOffsetsToTxnResponse {
  Error error = Error::none;
};

// To the group's coordinator.
struct TxnOffsetCommitRequest {
  Transactor transactor;
  Credentials from;  // before KIP-447, only the group
  CommittedOffsets partitions;
};
struct TxnOffsetCommitResponse {
  Error error = Error::none;
};

struct EndTxnRequest {
  Transactor from;
  bool commits = false;
};
struct EndTxnResponse {
  Error error = Error::none;
  std::optional<ProducerIdentity> next;  // with transaction version 2
};

// A leader appends and answers them as it does records under acks=all.
struct WriteTxnMarkersRequest {
  ProduceRequest markers;
};
struct WriteTxnMarkersResponse {
  ProduceResponse outcomes;
};

}  // namespace highwater
