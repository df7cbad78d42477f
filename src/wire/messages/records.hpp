// The requests about one partition's log.
#pragma once

#include "wire/messages/common.hpp"

namespace highwater::wire {

struct Produce {
  struct Partition {
    std::int32_t index = 0;
    Blob records;
    void fields(auto& io) { io(index, records); }
  };
  struct Request {
    MaybeText transactional_id;
    std::int16_t acks = 0;
    std::int32_t timeout_ms = 0;
    ByTopic<Partition, 13> topics;
    void fields(auto& io) { io(transactional_id, acks, timeout_ms, topics); }
  };
  struct RecordError {
    std::int32_t index = 0;
    MaybeText message;
    void fields(auto& io) { io(index, message); }
  };
  struct Outcome {
    std::int32_t index = 0;
    Error error{};
    Offset base_offset{-1};
    std::int64_t append_time_ms = -1;
    Offset log_start{-1};
    std::vector<RecordError> record_errors;
    MaybeText message;
    std::optional<CurrentLeader> leader;
    void fields(auto& io) {
      io(index, error, base_offset, append_time_ms)
          .since(5, log_start)
          .since(8, record_errors, message)
          .tagged(10, 0, leader);
    }
  };
  struct Response {
    ByTopic<Outcome, 13> topics;
    std::int32_t throttle_ms = 0;
    std::optional<std::vector<Endpoint>> endpoints;
    void fields(auto& io) { io(topics, throttle_ms).tagged(10, 0, endpoints); }
  };
};

struct Fetch {
  struct Partition {
    std::int32_t index = 0;
    LeaderEpoch leader_epoch{-1};
    Offset offset;
    LeaderEpoch last_fetched_epoch{-1};
    Offset log_start;
    std::int32_t max_bytes = 0;
    void fields(auto& io) {
      io(index)
          .since(9, leader_epoch)(offset)
          .since(12, last_fetched_epoch)
          .since(5, log_start)(max_bytes);
    }
  };
  struct Request {
    std::int32_t replica = -1;
    std::int32_t max_wait_ms = 0;
    std::int32_t min_bytes = 0;
    std::int32_t max_bytes = 0;
    bool reads_committed = false;
    std::int32_t session = 0;
    std::int32_t session_epoch = -1;
    ByTopic<Partition, 13> topics;
    ByTopic<std::int32_t, 13> forgotten;
    Text rack;
    void fields(auto& io) {
      io.until(14, replica)(max_wait_ms, min_bytes, max_bytes, reads_committed)
          .since(7, session, session_epoch)(topics)
          .since(7, forgotten)
          .since(11, rack);
    }
  };
  struct Aborted {
    ProducerId producer{};
    Offset first;
    void fields(auto& io) { io(producer, first); }
  };
  struct Outcome {
    std::int32_t index = 0;
    Error error{};
    Offset high_watermark{-1};
    Offset last_stable{-1};
    Offset log_start{-1};
    std::optional<std::vector<Aborted>> aborted;
    BrokerId read_replica{-1};
    Blob records;
    std::optional<CurrentLeader> leader;
    void fields(auto& io) {
      io(index, error, high_watermark, last_stable)
          .since(5, log_start)(aborted)
          .since(11, read_replica)(records)
          .tagged(16, 1, leader);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    std::int32_t session = 0;
    ByTopic<Outcome, 13> topics;
    std::optional<std::vector<Endpoint>> endpoints;
    void fields(auto& io) {
      io(throttle_ms).since(7, error, session)(topics).tagged(16, 0, endpoints);
    }
  };
};

struct ListOffsets {
  struct Partition {
    std::int32_t index = 0;
    LeaderEpoch leader_epoch{-1};
    std::int64_t timestamp = 0;
    void fields(auto& io) { io(index).since(4, leader_epoch)(timestamp); }
  };
  struct Request {
    std::int32_t replica = -1;
    bool reads_committed = false;
    ByTopic<Partition> topics;
    std::int32_t timeout_ms = 0;
    void fields(auto& io) { io(replica).since(2, reads_committed)(topics).since(10, timeout_ms); }
  };
  struct Outcome {
    std::int32_t index = 0;
    Error error{};
    std::int64_t timestamp = -1;
    Offset offset{-1};
    LeaderEpoch leader_epoch{-1};
    void fields(auto& io) { io(index, error, timestamp, offset).since(4, leader_epoch); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    ByTopic<Outcome> topics;
    void fields(auto& io) { io.since(2, throttle_ms)(topics); }
  };
};

struct OffsetForLeaderEpoch {
  struct Partition {
    std::int32_t index = 0;
    LeaderEpoch leader_epoch{};
    LeaderEpoch epoch{};
    void fields(auto& io) { io(index, leader_epoch, epoch); }
  };
  struct Request {
    std::int32_t replica = 0;
    ByTopic<Partition> topics;
    void fields(auto& io) { io.since(3, replica)(topics); }
  };
  struct Outcome {
    Error error{};
    std::int32_t index = 0;
    LeaderEpoch epoch{-1};
    Offset end{-1};
    void fields(auto& io) { io(error, index, epoch, end); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    ByTopic<Outcome> topics;
    void fields(auto& io) { io(throttle_ms, topics); }
  };
};

struct DeleteRecords {
  struct Partition {
    std::int32_t index = 0;
    Offset before;
    void fields(auto& io) { io(index, before); }
  };
  struct Request {
    ByTopic<Partition> topics;
    std::int32_t timeout_ms = 0;
    void fields(auto& io) { io(topics, timeout_ms); }
  };
  struct Outcome {
    std::int32_t index = 0;
    Offset low_watermark{-1};
    Error error{};
    void fields(auto& io) { io(index, low_watermark, error); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    ByTopic<Outcome> topics;
    void fields(auto& io) { io(throttle_ms, topics); }
  };
};

}  // namespace highwater::wire
