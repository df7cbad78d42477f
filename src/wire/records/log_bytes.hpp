#pragma once

#include "run/cluster.hpp"
#include "wire/records/payload_store.hpp"
#include "wire/records/record_batch.hpp"

namespace highwater::wire {

// Turns the batches of one partition's log into what a client reads. A real producer's come back as
// they were sent, less what the cleaner has taken. A simulated one's are made up: "checkout #12".
class LogBytes {
 public:
  struct Found {
    Offset offset;
    std::int64_t timestamp = 0;
    LeaderEpoch leader_epoch{};
  };

  // `began_ms` is the Unix time of time 0.
  LogBytes(const cluster::Cluster& cluster, PayloadStore& payloads, PartitionId partition,
           std::int64_t began_ms)
      : cluster_(&cluster), payloads_(&payloads), partition_(partition), began_ms_(began_ms) {}

  [[nodiscard]] std::string of(std::span<const Batch> batches) const;
  // The first record between those offsets that is no older; or without a time, the newest.
  [[nodiscard]] std::optional<Found> search(const log::BatchList& batches, Offset from, Offset to,
                                            std::optional<std::int64_t> timestamp) const;

 private:
  using Pieces = std::span<const Batch>;

  void add(std::string& out, Pieces pieces) const;
  [[nodiscard]] BatchHeader header_for(Pieces pieces) const;
  [[nodiscard]] std::string cleaned(Pieces pieces, const PayloadStore::Payload& payload) const;
  [[nodiscard]] std::string made_up(Pieces pieces) const;
  [[nodiscard]] std::string contents_of(const Batch& piece, std::int32_t index) const;
  [[nodiscard]] std::int64_t largest_timestamp(const Batch& batch) const;

  const cluster::Cluster* cluster_;
  PayloadStore* payloads_;
  PartitionId partition_;
  std::int64_t began_ms_;
};

}  // namespace highwater::wire
