#include "present/replay/mirrors.hpp"

namespace highwater::replay {

Mirrors::Mirrors(const cluster::Cluster& cluster, const Budget& budget,
                 std::span<const Instant> exact)
    : meter_(cluster), lags_(budget.frames / 4) {
  for (const NodeId mirror : cluster.layout().nodes_of(cluster::NodeKind::mirror))
    tracks_[mirror] = lags_.add(exact);
}

void Mirrors::hear(const Observation& observation, const cluster::Cluster& cluster) {
  meter_.hear(observation, cluster);
  note_lags(cluster.now());
}

void Mirrors::look_around(const cluster::Cluster& cluster) {
  meter_.look_around(cluster);
  note_lags(cluster.now());
}

void Mirrors::note_lags(Instant now) {
  for (const auto& [mirror, track] : tracks_) lags_.set(track, now, meter_.lag_of(mirror));
}

}  // namespace highwater::replay
