#pragma once

#include <map>
#include <span>

#include "present/replay/budget.hpp"
#include "present/replay/tracks.hpp"
#include "run/cluster.hpp"
#include "run/copy_meter.hpp"

namespace highwater::replay {

// How far each mirror is behind, over time.
class Mirrors {
 public:
  Mirrors(const cluster::Cluster& cluster, const Budget& budget, std::span<const Instant> exact);

  void hear(const Observation& observation, const cluster::Cluster& cluster);
  void look_around(const cluster::Cluster& cluster);

  [[nodiscard]] const Track<cluster::MirrorLag>& lags_of(NodeId mirror) const {
    return lags_[tracks_.at(mirror)];
  }
  [[nodiscard]] Duration grain() const { return lags_.grain(); }

 private:
  void note_lags(Instant now);

  cluster::CopyMeter meter_;
  Tracks<cluster::MirrorLag> lags_;
  std::map<NodeId, std::size_t> tracks_;
};

}  // namespace highwater::replay
