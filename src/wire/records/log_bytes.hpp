#pragma once

#include "run/cluster.hpp"
#include "wire/records/payload_store.hpp"
#include "wire/records/record_batch.hpp"

namespace highwater::wire {

// What the clock of a real client shows, however fast the cluster's runs.
struct UnixClock {
  std::int64_t began_ms = 0;
  std::int64_t speed_percent = 100;

  [[nodiscard]] std::int64_t ms_at(Instant instant) const {
    return began_ms + (instant - time_zero) / 1ms * 100 / speed_percent;
  }
};

// Turns the batches of one partition's log into what a client reads. A real producer's come back as
// they were sent, less what the cleaner has taken. A simulated one's are made up: "checkout #12".
class LogBytes {
 public:
  struct Found {
    Offset offset;
    std::int64_t timestamp = 0;
    LeaderEpoch leader_epoch{};
  };

  LogBytes(const cluster::Cluster& cluster, PayloadStore& payloads, PartitionId partition,
           UnixClock clock)
      : cluster_(&cluster), payloads_(&payloads), partition_(partition), clock_(clock) {}

  [[nodiscard]] std::string of(std::span<const Batch> batches) const;
  // The first record between those offsets that is no older.
  [[nodiscard]] std::optional<Found> search(const log::BatchList& batches, Offset from, Offset to,
                                            std::int64_t timestamp) const;
  // The first of those that have the largest timestamp.
  [[nodiscard]] std::optional<Found> newest(const log::BatchList& batches, Offset from,
                                            Offset to) const;

 private:
  using Pieces = std::span<const Batch>;

  void add(std::string& out, Pieces pieces) const;
  [[nodiscard]] BatchHeader header_for(Pieces pieces) const;
  [[nodiscard]] std::string cleaned(Pieces pieces, const PayloadStore::Payload& payload) const;
  [[nodiscard]] std::string made_up(Pieces pieces) const;
  [[nodiscard]] std::string contents_of(const Batch& piece, std::int32_t index) const;
  [[nodiscard]] std::vector<Found> records_of(Batch batch, Offset from) const;
  [[nodiscard]] std::int64_t largest_timestamp(const Batch& batch) const;

  const cluster::Cluster* cluster_;
  PayloadStore* payloads_;
  PartitionId partition_;
  UnixClock clock_;
};

}  // namespace highwater::wire
