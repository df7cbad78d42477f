// Bare event loops: each event schedules one more, at a pseudo-random delay, for one of 16 nodes.
// All return the events that the first node got, so that the work cannot be optimised away.
#pragma once

#include <cstdint>
#include <string>

namespace highwater::bench {

inline constexpr std::uint64_t node_count = 16;
inline constexpr std::uint64_t delay_range = 1024;

// The unit of all speed figures: std::priority_queue of 24-byte events.
std::uint64_t run_baseline_loop(int pending, std::int64_t events);

std::uint64_t run_own_loop(int pending, std::int64_t events);

// `scheduler` is "Heap" for ns3::HeapScheduler, and so on.
std::uint64_t run_ns3_loop(const std::string& scheduler, int pending, std::int64_t events);

}  // namespace highwater::bench
