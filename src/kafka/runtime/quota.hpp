// One side's replication throttle: Kafka's ReplicationQuotaManager. It slows no fetch down. It only
// says when to leave partitions out, which is while the recent average is too high.
#pragma once

#include <optional>

#include "kafka/protocol/ids.hpp"
#include "sim/fifo.hpp"

namespace highwater {

class Quota {
 public:
  void set_limit(std::optional<sim::Bandwidth> limit) { limit_ = limit; }
  [[nodiscard]] bool has_limit() const { return limit_.has_value(); }

  void record(Instant now, Bytes bytes);
  [[nodiscard]] bool is_exceeded(Instant now) const;

 private:
  struct Sample {
    Instant start;
    Instant last;
    Bytes bytes = 0;
  };

  std::optional<sim::Bandwidth> limit_;
  sim::Fifo<Sample> samples_;
};

}  // namespace highwater
