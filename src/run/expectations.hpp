#pragma once

#include <vector>

#include "run/cluster.hpp"

namespace highwater::cluster {

// What it takes to change a field. Each is rarer than the one before, and comes with it.
enum class Stir : std::uint8_t { event, observation, news };

// An `expect` or a `when`, with the names that cannot change during a run looked up once.
class Watch {
 public:
  Watch(const Layout& layout, scenario::Expectation expectation);

  // Each check of each thing that the subject matches now.
  [[nodiscard]] std::vector<CheckedField> check(const Cluster& cluster) const;
  // The least that must happen before it can hold. None if it holds now, which takes a subject that
  // matches something.
  [[nodiscard]] std::optional<Stir> waits_for(const Cluster& cluster) const;

 private:
  // Calls `visit(id, check, found)` until it returns false.
  template <class Visit>
  bool for_each_check(const Cluster& cluster, Visit visit) const;

  scenario::Expectation expectation_;
  std::vector<PartitionId> partitions_;
  std::vector<NodeId> clients_;
};

[[nodiscard]] inline bool holds(const CheckedField& checked) {
  return scenario::holds(checked.check.matcher, checked.found);
}

// Adds the scenario's own `expect` to the result's expectations, and decides `ok`.
void judge_outcome(Result& result);

}  // namespace highwater::cluster
