// Says which bug a violation is, by experiment: it belongs to the fix that makes it go away.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "run/listener.hpp"
#include "run/result.hpp"

namespace highwater::cluster {

class BugFinder {
 public:
  // Both must outlive it. The listener gets only ticks.
  BugFinder(const Result& result, Listener* listener);

  // For one of the result's violations. It takes some thirty runs, and few for the next.
  [[nodiscard]] std::optional<KnownBug> name(const audit::Finding& finding);
  // False if `name` cannot give that fix, which mostly takes a run or two to see.
  [[nodiscard]] bool may_be(const audit::Finding& finding, Fix fix);
  // In the run's own timing alone, which can be luck.
  [[nodiscard]] bool survives(const audit::Finding& finding, const std::vector<Fix>& fixes);

 private:
  using Fixes = std::vector<Fix>;
  // Ids can differ between two runs, and names do not.
  using Violation = std::pair<FindingKind, std::string>;

  struct Outcome {
    std::uint64_t digest = 0;
    std::set<Violation> violations;
    bool is_presumed = false;  // it was not settled when a hasty run gave up
  };
  // A bug that has been named, and the fixes that were on in both arms of its test.
  struct Proof {
    KnownBug bug;
    Fixes others;
    std::string partition;
  };

  static Violation violation_of(const Result& result, const audit::Finding& finding);
  static Outcome outcome_of(const Result& result);
  const Outcome& play(const Fixes& fixes, int timing, bool is_hasty);
  // A stall takes half an hour of simulated time to be sure of. While it is `hasty_`, this presumes
  // one much sooner. That is enough to search by, and to count beside a run that did settle that
  // soon.
  bool seems_to_show(const Violation& violation, const Fixes& fixes, int timing = 0);
  bool shows(const Violation& violation, const Fixes& fixes, int timing = 0);
  std::optional<Proof> test(const Violation& violation, Fix fix, const Fixes& others);
  std::optional<Proof> find(const Violation& violation);
  std::optional<Proof> find_needed(const Violation& violation);
  std::optional<Proof> find_sufficient(const Violation& violation);
  std::optional<KnownBug> apply(const Proof& proof, const Violation& violation);

  const Result* result_;
  Listener* listener_;
  Fixes missing_;
  bool hasty_ = false;
  std::map<std::pair<Fixes, int>, Outcome> outcomes_;
  std::vector<Proof> proofs_;
};

// Fills in Result::known_bugs. The listener gets only ticks.
void name_bugs(Result& result, Listener* listener = nullptr);

}  // namespace highwater::cluster
