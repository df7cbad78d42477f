// Bare event loops: each event schedules one more, at a pseudo-random delay, for one of 16 nodes.
// Both return the events that the first node got, so that the work cannot be optimised away.
#pragma once

#include <cstdint>

namespace highwater::bench {

// The unit of all speed figures: std::priority_queue of 24-byte events.
std::uint64_t run_baseline_loop(int pending, std::int64_t events);

std::uint64_t run_own_loop(int pending, std::int64_t events);

}  // namespace highwater::bench
