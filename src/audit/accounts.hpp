// The running totals of each client.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <cstdint>

#include "audit/latency.hpp"
#include "base/words.hpp"
#include "kafka/protocol/errors.hpp"

namespace highwater::audit {

struct RecordCounts {
  std::int64_t sent = 0;
  std::int64_t acked = 0;
  std::int64_t failed = 0;
  std::int64_t unsent = 0;       // due, and never sent: the application was blocked
  std::int64_t consumed = 0;     // every time that poll() returned a record
  std::int64_t reprocessed = 0;  // those of them that the consumer had had before
  std::int64_t skipped = 0;      // in the log, but passed over by a consumer

  // Known only once the final logs have been read.
  std::int64_t lost = 0;            // acknowledged, and gone
  std::int64_t committed_lost = 0;  // once below a high watermark, and gone
  std::int64_t duplicated = 0;      // extra copies
  std::int64_t reordered = 0;       // behind a record that was sent later
  std::int64_t failed_but_written = 0;
  std::int64_t consumed_then_lost = 0;
  std::int64_t deleted = 0;       // acknowledged, and removed by an operator
  std::int64_t aborted = 0;       // with their transaction; neither acked nor failed
  std::int64_t aborted_read = 0;  // by a consumer
  std::int64_t compacted = 0;     // removed by the cleaner

  RecordCounts& operator+=(const RecordCounts& other);
  bool operator==(const RecordCounts&) const = default;
};

// Under their names in a result, in its order.
inline constexpr auto record_count_fields = std::to_array<Named<std::int64_t RecordCounts::*>>({
    {"sent", &RecordCounts::sent},
    {"acked", &RecordCounts::acked},
    {"failed", &RecordCounts::failed},
    {"lost", &RecordCounts::lost},
    {"committed_lost", &RecordCounts::committed_lost},
    {"duplicated", &RecordCounts::duplicated},
    {"reordered", &RecordCounts::reordered},
    {"failed_but_written", &RecordCounts::failed_but_written},
    {"consumed", &RecordCounts::consumed},
    {"consumed_then_lost", &RecordCounts::consumed_then_lost},
    {"reprocessed", &RecordCounts::reprocessed},
    {"skipped", &RecordCounts::skipped},
    {"unsent", &RecordCounts::unsent},
    {"deleted", &RecordCounts::deleted},
    {"aborted", &RecordCounts::aborted},
    {"aborted_read", &RecordCounts::aborted_read},
    {"compacted", &RecordCounts::compacted},
});

// A processor's inputs, by what a read_committed reader of its output sees in the end.
struct ProcessorCounts {
  std::int64_t processed = 0;   // they have an output
  std::int64_t duplicated = 0;  // further outputs
  std::int64_t missing = 0;     // its group has gone past them, and they have none
};

struct Account {
  RecordCounts records;  // a producer's share of all of them; a consumer's own three
  boost::container::flat_map<Error, std::int64_t> errors;
  LatencyHistogram latency;  // from send() to the acknowledgement
  // The longest that a record waited on one partition while no other got through.
  Duration longest_stall{};

  // For a client that has used two clusters.
  Account& operator+=(const Account& other);
};

}  // namespace highwater::audit
