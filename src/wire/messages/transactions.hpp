// The requests of idempotent and transactional producers, besides Produce.
#pragma once

#include "wire/messages/common.hpp"

namespace highwater::wire {

struct InitProducerId {
  struct Request {
    MaybeText transactional_id;
    std::int32_t timeout_ms = 0;
    ProducerId producer{-1};
    ProducerEpoch epoch{-1};
    void fields(auto& io) { io(transactional_id, timeout_ms).since(3, producer, epoch); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    ProducerId producer{-1};
    ProducerEpoch epoch{-1};
    void fields(auto& io) { io(throttle_ms, error, producer, epoch); }
  };
};

// Up to version 3. Later ones are for brokers.
struct AddPartitionsToTxn {
  struct Request {
    Text transactional_id;
    ProducerId producer{};
    ProducerEpoch epoch{};
    ByTopic<std::int32_t> topics;
    void fields(auto& io) { io(transactional_id, producer, epoch, topics); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    ByTopic<PartitionError> topics;
    void fields(auto& io) { io(throttle_ms, topics); }
  };
};

struct AddOffsetsToTxn {
  struct Request {
    Text transactional_id;
    ProducerId producer{};
    ProducerEpoch epoch{};
    Text group;
    void fields(auto& io) { io(transactional_id, producer, epoch, group); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    void fields(auto& io) { io(throttle_ms, error); }
  };
};

struct TxnOffsetCommit {
  struct Partition {
    std::int32_t index = 0;
    Offset offset;
    LeaderEpoch leader_epoch{-1};
    Text metadata;
    void fields(auto& io) { io(index, offset).since(2, leader_epoch)(metadata); }
  };
  struct Request {
    Text transactional_id;
    Text group;
    ProducerId producer{};
    ProducerEpoch epoch{};
    Generation generation{-1};
    Text member;
    MaybeText instance;
    ByTopic<Partition, 6> topics;
    void fields(auto& io) {
      io(transactional_id, group, producer, epoch).since(3, generation, member, instance)(topics);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    ByTopic<PartitionError, 6> topics;
    void fields(auto& io) { io(throttle_ms, topics); }
  };
};

struct EndTxn {
  struct Request {
    Text transactional_id;
    ProducerId producer{};
    ProducerEpoch epoch{};
    bool commits = false;
    void fields(auto& io) { io(transactional_id, producer, epoch, commits); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    ProducerId producer{-1};
    ProducerEpoch epoch{-1};
    void fields(auto& io) { io(throttle_ms, error).since(5, producer, epoch); }
  };
};

}  // namespace highwater::wire
