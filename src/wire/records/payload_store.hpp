#pragma once

#include <cstdio>
#include <map>
#include <memory>
#include "kafka/protocol/batch.hpp"

namespace highwater::wire {

// The bytes of real producers' batches, once for all replicas, under the batch's identity. They lie
// in temporary files that have no name, and so go with the process.
class PayloadStore {
 public:
  struct Payload {
    Records records;
    std::int64_t largest_timestamp = 0;
    std::uint32_t connection = 0;  // that it came on
    std::shared_ptr<std::FILE> file;
    Bytes position = 0;
    Bytes size = 0;
    bool is_travelling = true;  // it may yet reach a log
    bool is_marked = false;
  };

  [[nodiscard]] Bytes size() const { return size_; }
  // Returns false, with errno set, if it cannot be written.
  bool add(PartitionId partition, const Batch& batch, std::string_view bytes,
           std::int64_t largest_timestamp, std::uint32_t connection);
  // Of a batch, or of a piece of one. Null if there is none.
  [[nodiscard]] Payload* find(PartitionId partition, const Batch& batch);
  static void append_to(std::string& out, const Payload& payload);

  // A sweep drops all that is no longer on its way, and has not been marked since the last.
  void mark(PartitionId partition, const Batch& batch);
  void sweep(Instant now);

 private:
  // Each sending of a batch has its own timestamp.
  using Key = std::tuple<PartitionId, NodeId, Instant, std::int64_t>;
  static Key key_of(PartitionId partition, const Batch& batch) {
    return {partition, batch.records.producer, batch.timestamp, batch.records.first};
  }

  std::map<Key, Payload> payloads_;
  std::shared_ptr<std::FILE> file_;  // the newest
  Bytes file_end_ = 0;
  Bytes size_ = 0;
};

}  // namespace highwater::wire
