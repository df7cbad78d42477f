#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include <array>

#include "sim/random.hpp"
#include "tools/bench/event_loops.hpp"

namespace highwater::bench {
namespace {

class Ns3Loop {
 public:
  explicit Ns3Loop(std::int64_t events) : events_left_(events) {}

  void schedule() {
    const std::uint64_t dice = random_.next();
    ns3::Simulator::Schedule(ns3::TimeStep(1 + dice % delay_range), &Ns3Loop::handle, this,
                             dice / delay_range % node_count);
  }
  [[nodiscard]] std::uint64_t handled_by_first() const { return handled_[0]; }

 private:
  void handle(std::uint64_t node) {
    ++handled_[node];
    schedule();
    if (--events_left_ == 0) ns3::Simulator::Stop();
  }

  sim::Random random_{1};
  std::array<std::uint64_t, node_count> handled_{};
  std::int64_t events_left_;
};

}  // namespace

std::uint64_t run_ns3_loop(const std::string& scheduler, int pending, std::int64_t events) {
  ns3::Simulator::SetScheduler(ns3::ObjectFactory{"ns3::" + scheduler + "Scheduler"});
  // Until a simulation has run, ns-3 keeps a set of all its times, in case their unit changes.
  ns3::Simulator::Run();
  Ns3Loop loop{events};
  for (int count = 0; count < pending; ++count) loop.schedule();
  ns3::Simulator::Run();
  ns3::Simulator::Destroy();
  return loop.handled_by_first();
}

}  // namespace highwater::bench
