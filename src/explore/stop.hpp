// How work that is under way is called off.
#pragma once

#include <functional>

#include "run/listener.hpp"

namespace highwater::explore {

// Thrown out of a run when its campaign is called off.
struct Cancelled {};

// Says whether to give up. It is asked often, from any thread.
using ShouldStop = std::function<bool()>;
inline const ShouldStop never_stop = [] { return false; };

// Does nothing but heed a ShouldStop.
class Stoppable : public cluster::Listener {
 public:
  explicit Stoppable(const ShouldStop& should_stop) : should_stop_(&should_stop) {}
  explicit Stoppable(ShouldStop&& temporary) = delete;

  void hear(const Observation& /*observation*/, const cluster::Cluster& /*cluster*/) override {}
  void tick(const cluster::Cluster& /*cluster*/) override {
    if ((*should_stop_)()) throw Cancelled{};
  }

 private:
  const ShouldStop* should_stop_;
};

}  // namespace highwater::explore
