// What a producing application wants to send, and when.
#pragma once

#include <cstdint>
#include <optional>

#include "kafka/config/settings.hpp"
#include "sim/fifo.hpp"

namespace highwater::apps {

struct Workload {
  SmallVector<TopicId, 4> topics;                // records go to them in turn
  std::int64_t records_per_million_seconds = 0;  // evenly spaced; 0: only ProducerApp::offer()
  Instant from;                                  // when the first record is due
  Instant until = never;                         // exclusive
  std::int64_t records = unlimited;              // the most that the rate offers
  Bytes record_size = 0;                         // key and value together
  std::int32_t compressed_percent = 100;         // what compression leaves, if it is on
  bool sync = false;                             // waits for each record's answer
  std::optional<std::int64_t> keys;              // distinct keys, from "key-0" on, drawn at random
  std::optional<std::int32_t> partition;
  bool may_create_topics = true;  // a real producer always may
  // With a transactional id
  std::int64_t records_per_transaction = 1;
  std::int64_t abort_every = unlimited;
};

struct RateProgress {
  std::int64_t next = 0;  // counts the records that have fallen due, offered or not
  std::int64_t offered = 0;
};

// The records that are due and not yet offered, oldest first.
//
// Above a thousand records a second, those of one millisecond fall due together at its start.
class Demand {
 public:
  struct Run {
    std::int64_t count = 0;
    std::optional<PartitionId> partition;
    Instant due_at;
    bool from_rate = false;
  };

  Demand(const Workload& workload, RateProgress progress);

  // What fell due before the process started is never offered.
  void start(Instant now);
  void add(Instant now, std::int64_t count, std::optional<PartitionId> partition);
  // Ends the rate, and drops what is waiting.
  void stop();

  // The next records, all alike. None if the count is zero.
  [[nodiscard]] Run due(Instant now) const;
  // Gives up what fell due before now and waits, and returns how many records that was.
  std::int64_t drop_backlog(Instant now);
  void take(const Run& run, std::int64_t count);

  // What fell due before the rate ended may still be offered now.
  void excuse_lateness(Instant now) { until_ = std::max(until_, now + 1us); }

  [[nodiscard]] Instant next_due_at(Instant now) const { return now < until_ ? next_at_ : never; }
  [[nodiscard]] bool has_extras() const { return !extras_.empty(); }
  [[nodiscard]] RateProgress progress() const { return progress_; }

 private:
  [[nodiscard]] std::int64_t count_within(Duration span) const;
  [[nodiscard]] std::int64_t count_due_by(Instant at) const;
  void find_next();

  std::int64_t rate_;
  Instant from_;
  Instant until_;
  std::int64_t cap_;
  Duration grain_;
  std::int64_t end_;  // how many fall due before the rate ends
  RateProgress progress_;
  Instant next_at_ = never;
  sim::Fifo<Run> extras_;
};

}  // namespace highwater::apps
