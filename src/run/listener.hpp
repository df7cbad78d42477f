#pragma once

#include "kafka/runtime/observation.hpp"

namespace highwater::cluster {

struct Cluster;

// Hears a run as it happens. Listening does not change it.
class Listener {
 public:
  virtual ~Listener() = default;

  // Whether it needs each message, append and request too.
  [[nodiscard]] virtual bool wants_detail() const { return false; }
  // Each metadata entry comes once, from the first replica to see it committed.
  virtual void hear(const Observation& observation, const Cluster& cluster) = 0;
  // Asked after each hear() and tick(). If so, Simulation::run_until ends with the present
  // microsecond.
  [[nodiscard]] virtual bool wants_pause() const { return false; }
  // Called every few thousand events. It may throw, to abandon the run.
  virtual void tick(const Cluster& /*cluster*/) {}
};

// Lets a run's listener abandon a second run that serves the first, without hearing it.
class TickListener : public Listener {
 public:
  explicit TickListener(Listener* ticked) : ticked_(ticked) {}

  void hear(const Observation& /*observation*/, const Cluster& /*cluster*/) override {}
  void tick(const Cluster& cluster) override {
    if (ticked_ != nullptr) ticked_->tick(cluster);
  }

 private:
  Listener* ticked_;
};

}  // namespace highwater::cluster
