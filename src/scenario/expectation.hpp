// What a scenario expects of the cluster, during a run and after it has settled.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scenario/selector.hpp"
#include "scenario/verdict.hpp"

namespace highwater::scenario {

// The result fields that can be checked. Each comment gives the alternative of `Found` to offer.
enum class Field : std::uint8_t {
  // Of a partition.
  replicas,            // BrokerList
  leader,              // number, or null
  leader_epoch,        // number
  partition_epoch,     // number
  isr,                 // BrokerList
  elr,                 // BrokerList
  last_known_elr,      // BrokerList
  high_watermark,      // number, or null
  log_end,             // number, or null; the key is a broker id
  high_watermarks,     // number, or null; the key is a broker id
  offline_ms,          // Duration
  under_min_isr_ms,    // Duration
  unwritable_ms,       // Duration
  unreadable_ms,       // Duration
  last_stable_offset,  // number, or null

  // Of a node.
  state,   // text
  reason,  // text, or null

  // Numbers of records: of a producer, or of the whole run. The last three also of a consumer.
  sent,
  acked,
  failed,
  unsent,
  lost,                // only after settling
  committed_lost,      // only after settling
  duplicated,          // only after settling
  reordered,           // only after settling
  failed_but_written,  // only after settling
  consumed_then_lost,  // only after settling
  deleted,             // only after settling
  aborted,
  aborted_read,  // only after settling
  compacted,     // only after settling
  consumed,
  reprocessed,
  skipped,

  // Of a client.
  errors,            // number, zero if never seen; the key is name_of(Error)
  latency_ms,        // Duration, or null; of a producer; the key is "p50", "p99" or "max"
  longest_stall_ms,  // Duration
  lag,               // number; of a consumer
  assignment,        // partition names; of a consumer
  generation,        // number, or null; of a consumer

  // Of a mirror, which has a `lag` too; or after settling, of all of them.
  max_lag_ms,  // Duration
  // Of the run.
  mirrored,
  missing,
  mirror_duplicated,
  left_behind,
  reread,
  recovery_ms,  // Duration, or null
  processed,
  processor_duplicated,
  processor_missing,
};

// A broker or a partition name.
using Item = std::variant<BrokerId, std::string>;

struct IsNull {
  bool operator==(const IsNull&) const = default;
};
// Includes both ends, which are equal for an exact number. A time is in microseconds.
struct InRange {
  std::optional<std::int64_t> min;
  std::optional<std::int64_t> max;
  bool operator==(const InRange&) const = default;
};
struct IsText {
  std::string text;  // in any letter case
  bool operator==(const IsText&) const = default;
};
struct IsSet {
  std::vector<Item> items;
  bool operator==(const IsSet&) const = default;
};
struct IsList {
  std::vector<Item> items;
  bool operator==(const IsList&) const = default;
};
struct Contains {
  std::vector<Item> items;
  bool operator==(const Contains&) const = default;
};
struct HasSize {
  InRange size;
  bool operator==(const HasSize&) const = default;
};
using Matcher = std::variant<IsNull, InRange, IsText, IsSet, IsList, Contains, HasSize>;

struct Check {
  Field field{};
  std::optional<std::string> key;  // when the field is a map
  Matcher matcher;
  bool operator==(const Check&) const = default;
};

// Each pattern is a name or a glob; see glob_matches.
struct PartitionsNamed {
  std::string pattern;
  bool operator==(const PartitionsNamed&) const = default;
};
struct ProducersNamed {
  std::string pattern;
  bool operator==(const ProducersNamed&) const = default;
};
struct ConsumersNamed {
  std::string pattern;
  bool operator==(const ConsumersNamed&) const = default;
};
struct MirrorsNamed {
  std::string pattern;
  bool operator==(const MirrorsNamed&) const = default;
};
using Subject =
    std::variant<PartitionsNamed, Selector, ProducersNamed, ConsumersNamed, MirrorsNamed>;

// Holds when every check holds for everything that the subject matches.
struct Expectation {
  Subject subject;
  std::vector<Check> checks;
  bool operator==(const Expectation& other) const;  // whatever the order of the checks
};

// The scenario's own `expect`.
struct Outcome {
  std::vector<Verdict> verdicts;      // any one of them; empty: not checked
  std::vector<FindingKind> findings;  // all of them
  std::vector<Check> records;
  bool operator==(const Outcome& other) const;  // whatever the order of the checks
};

// The value of a field, or of one key of a map. The first alternative is null.
using Found = std::variant<std::monostate, std::int64_t, Duration, std::string, BrokerList,
                           std::vector<std::string>>;

[[nodiscard]] bool holds(const Matcher& matcher, const Found& found);

[[nodiscard]] std::string_view name_of(Field field);
// "isr", "log_end[2]"
[[nodiscard]] std::string field_text(const Check& check);
// "[2, 3]", "at least 5000", "of size 2"
[[nodiscard]] std::string expected_text(const Check& check);
// Times are in milliseconds, as in expected_text.
[[nodiscard]] std::string to_text(const Found& found);
// "partition orders-0", "node broker-1"
[[nodiscard]] std::string to_text(const Subject& subject);

}  // namespace highwater::scenario
