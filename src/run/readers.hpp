#pragma once

#include "run/cluster.hpp"

namespace highwater::cluster {

// Follows the consumers while a run settles.
class Readers {
 public:
  void note(const Observation& observation);
  // Each has read all that there is for it to read, or never will.
  [[nodiscard]] bool are_done(const Cluster& cluster) const;
  // A group whose members are all at rest must own each of its partitions exactly once.
  static void check_ownership(Cluster& cluster);

 private:
  [[nodiscard]] bool is_done(const Cluster& cluster, GroupId group) const;

  std::map<GroupId, int> poll_timeouts_;
  std::map<NodeId, int> fencings_;
};

}  // namespace highwater::cluster
