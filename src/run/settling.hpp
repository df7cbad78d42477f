#pragma once

#include <optional>
#include <vector>

#include "run/cluster.hpp"
#include "run/copiers.hpp"
#include "run/open_transactions.hpp"
#include "run/readers.hpp"

namespace highwater::cluster {

// The end of a run: every fault is undone, and the cluster gets the time it needs to recover.
// Only then is loss counted, so a record on a machine that is merely down is not lost.
class Settling {
 public:
  explicit Settling(Cluster& cluster);

  [[nodiscard]] Instant next_check() const { return next_check_; }
  // Returns whether the run is over, settled or not.
  bool check(Cluster& cluster);
  void note(const Observation& observation, const Layout& layout);

  [[nodiscard]] bool has_settled() const { return settled_; }
  [[nodiscard]] audit::Unsettled unsettled(const Cluster& cluster) const;

  // It ended unsettled before its deadline, which is no stall.
  [[nodiscard]] bool was_cut_short() const { return cut_short_; }
  [[nodiscard]] audit::FinishedRoutes finished_routes() const {
    return probing_ ? copiers_.finished() : audit::FinishedRoutes{};
  }

 private:
  [[nodiscard]] bool is_ready_for_probes(Cluster& cluster);
  [[nodiscard]] bool partitions_are_whole(const Cluster& cluster);
  void send_probes(Cluster& cluster, SiteId site);
  void note_log_ends(const Cluster& cluster);
  void watch_transactions(const Cluster& cluster);
  [[nodiscard]] bool is_only_busy(const Cluster& cluster, PartitionId id) const;

  Instant began_;
  Instant deadline_;
  Instant next_check_;
  std::uint64_t last_event_;
  PartitionId last_laggard_{};  // where to look first
  Copiers copiers_;
  Readers readers_;
  OpenTransactions transactions_;
  bool transactions_are_over_ = false;
  bool probing_ = false;
  bool settled_ = false;
  bool cut_short_ = false;
  std::vector<bool> probed_;       // by partition
  std::vector<Offset> late_ends_;  // by partition: its longest log, shortly before the deadline
};

}  // namespace highwater::cluster
