#include "tools/bench/event_loops.hpp"

#include <array>
#include <queue>
#include <vector>

#include "sim/event_queue.hpp"
#include "sim/random.hpp"

namespace highwater::bench {
namespace {

struct BaselineEvent {
  std::uint64_t at;
  std::uint64_t sequence;
  std::uint64_t node;

  bool operator>(const BaselineEvent& other) const {
    return at != other.at ? at > other.at : sequence > other.sequence;
  }
};

}  // namespace

std::uint64_t run_baseline_loop(int pending, std::int64_t events) {
  sim::Random random{1};
  std::priority_queue<BaselineEvent, std::vector<BaselineEvent>, std::greater<>> queue;
  std::array<std::uint64_t, node_count> handled{};
  std::uint64_t sequence = 0;
  const auto schedule = [&](std::uint64_t now) {
    const std::uint64_t dice = random.next();
    queue.push({now + 1 + dice % delay_range, sequence++, dice / delay_range % node_count});
  };
  for (int count = 0; count < pending; ++count) schedule(0);
  for (; events > 0; --events) {
    const BaselineEvent event = queue.top();
    queue.pop();
    ++handled[event.node];
    schedule(event.at);
  }
  return handled[0];
}

std::uint64_t run_own_loop(int pending, std::int64_t events) {
  sim::Random random{1};
  sim::EventQueue<std::uint64_t> queue;
  std::array<std::uint64_t, node_count> handled{};
  const auto schedule = [&] {
    const std::uint64_t dice = random.next();
    queue.schedule(queue.now() + sim::Duration{1 + dice % delay_range},
                   dice / delay_range % node_count);
  };
  for (int count = 0; count < pending; ++count) schedule();
  for (; events > 0; --events) {
    ++handled[queue.pop()];
    schedule();
  }
  return handled[0];
}

}  // namespace highwater::bench
