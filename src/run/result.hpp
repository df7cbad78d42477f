#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "audit/finding.hpp"
#include "audit/moment.hpp"
#include "run/layout.hpp"
#include "run/status.hpp"

namespace highwater::cluster {

// One check of one partition, node or client, or of the run's records.
struct CheckedField {
  std::string subject;  // its name; empty for the run
  scenario::Check check;
  scenario::Found found;
};
struct CheckedVerdict {
  std::vector<Verdict> expected;
  Verdict found{};
};
struct CheckedFinding {
  FindingKind kind{};
  bool expected = true;  // if not, it is a violation that the scenario does not list
};
struct MatchedNothing {};
struct NeverHappened {};

struct ExpectationResult {
  bool ok = false;
  Instant at;
  std::optional<std::uint32_t> step;  // none: the scenario's own `expect`
  std::variant<CheckedField, CheckedVerdict, CheckedFinding, MatchedNothing, NeverHappened> what;
};

// What keeps a rolling restart, or the start of a new broker, from going on.
struct RollWait {
  enum class For : std::uint8_t {
    stop,     // of `nodes`
    start,    // likewise
    in_sync,  // the ISR of `partition` is not full
    min_isr,  // `partition` cannot spare `nodes`
  };
  For what{};
  std::vector<NodeId> nodes;
  std::optional<PartitionId> partition;
  Instant since;
};

struct AdminResult {
  std::uint32_t step = 0;
  Instant at;
  std::optional<Instant> finished_at;
  AdminFinished answer;
  std::optional<RollWait> waiting;
};

// A step that changed nothing.
struct IdleStep {
  std::uint32_t step = 0;
  Instant at;
};

// Something that a person would want to hear of. A client's run of one error is one of these.
struct Happening {
  audit::Moment moment;
  std::int64_t count = 1;
  Instant until;
};

// The fix that makes a violation go away.
struct KnownBug {
  Fix fix{};
  int timings = 0;        // that were played with it, none of which had the violation
  int failures = 0;       // those of them that had it without the fix
  bool is_enough = true;  // if not, that takes other fixes too, which were on in all those runs
};

// Over all mirrors and all fail-overs: the sums, but for the three that are the worst of any.
struct CrossingTotals {
  std::int64_t mirrored = 0;
  std::int64_t missing = 0;
  std::int64_t duplicated = 0;
  std::int64_t orphaned = 0;
  std::int64_t reread = 0;
  std::int64_t left_behind = 0;
  Duration max_lag{};
  std::optional<Duration> recovery;  // none without a fail-over, or if a client never got through
  bool operator==(const CrossingTotals&) const = default;
};

// All that a run has to tell. Nothing in it is text for people: that is made in report/.
struct Result {
  std::shared_ptr<const scenario::Scenario> scenario;
  std::shared_ptr<const Layout> layout;
  std::uint64_t digest = 0;
  std::uint64_t events = 0;
  Instant ended_at;

  bool ok = false;
  Verdict verdict = Verdict::no_loss;
  audit::RecordCounts records;
  std::vector<audit::Finding> findings;
  std::vector<audit::Story> stories;  // one for each finding, once `explain` has added them
  std::vector<std::optional<KnownBug>> known_bugs;  // likewise, by `name_bugs`
  std::vector<audit::Finding> near_misses;
  std::vector<audit::Episode> episodes;
  std::vector<audit::Story> episode_stories;  // likewise
  std::vector<audit::FailOverAccount> fail_overs;
  std::vector<std::shared_ptr<const MetadataImage>> last_metadata;  // by site, after settling
  std::vector<PartitionId> forgotten;  // by then, with a controller's storage
  bool within_budget = true;
  bool settled = true;
  std::vector<SiteId> without_controller;  // when settling ended
  bool cut_short = false;                  // settling was given up before its deadline
  bool has_departed = false;               // from the course that its recording took
  bool workable = true;          // if not, the cluster fails to settle even without its timeline
  std::vector<NodeId> suspects;  // see Audit::suspects

  // Its partitions and nodes are as they were at `duration`; its clients and mirrors, after
  // settling.
  ClusterStatus status;
  std::vector<ClusterStatus> snapshots;
  std::vector<Happening> happenings;
  std::vector<AdminResult> admin;
  std::vector<ExpectationResult> expectations;
  std::vector<IdleStep> idle_steps;

  [[nodiscard]] CrossingTotals crossing_totals() const;
  [[nodiscard]] audit::ProcessorCounts processor_totals() const;
  [[nodiscard]] const MetadataImage& last_metadata_of(PartitionId partition) const {
    return *last_metadata[raw(layout->site_of(partition))];
  }
  // A roll that had been waiting for one thing, at `duration`, for longer than a healthy turn
  // takes.
  [[nodiscard]] bool is_stuck(const AdminResult& call) const {
    return call.waiting && status.at - call.waiting->since >= 30s;
  }
};

}  // namespace highwater::cluster
