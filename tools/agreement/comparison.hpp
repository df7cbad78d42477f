#pragma once

#include <string>
#include <vector>

#include "tools/agreement/outcome.hpp"

namespace highwater::agreement {

// The one tolerance. A time may lie this far outside Highwater's spread, and a count by the
// records that the scenario's producers offer in that time.
inline constexpr Duration tolerance = 1500ms;

struct Difference {
  std::string subject;
  std::string real;
  std::string simulated;
};

// Holds one recording against Highwater's runs of its scenario, a seed at a time.
//
// Real Kafka is one draw from many possible runs, so it has to be among Highwater's. A run *fits*
// if every partition goes through the recorded states, and records meet the same fates. Some
// fitting run must give each client the recorded kinds of error, and the fitting runs make the
// spread of each time and count. Another run can therefore only remove differences.
class Comparison {
 public:
  explicit Comparison(const Recording& recording);

  void add(const Outcome& run);
  [[nodiscard]] std::vector<Difference> differences() const;

 private:
  struct Spread {
    double least = 0;
    double most = 0;
  };
  using Spreads = std::map<std::string, Spread>;

  // Where a run parts from the recording, and how many states it had right.
  struct Misfit {
    std::vector<Difference> differences;
    std::size_t states_shared = 0;
  };

  [[nodiscard]] Misfit misfit_of(const Outcome& run) const;
  static void widen(Spreads& spreads, const std::map<std::string, double>& values);
  static void check(const std::map<std::string, double>& real, const Spreads& spreads, double slack,
                    std::vector<Difference>& differences);

  const Outcome* real_;
  double end_ms_;
  double count_slack_;
  std::optional<Misfit> closest_;
  std::map<std::string, std::map<std::string, int>> errors_;  // how many fitting runs had each
  Spreads times_ms_;
  Spreads counts_;
};

}  // namespace highwater::agreement
