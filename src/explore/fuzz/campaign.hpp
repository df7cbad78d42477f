#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "explore/fuzz/summary.hpp"
#include "explore/stop.hpp"

namespace highwater::explore {

struct Limits {
  // Of the whole campaign, over all shards. It is raised to fit a scenario's drills.
  std::optional<std::int64_t> runs;
  std::optional<std::chrono::milliseconds> time;
  bool time_is_firm = false;  // if not, drills and shrinking take as long as they need
  Shard shard;
  bool keep_going = false;  // if not, it ends with the tree that makes it Summary::is_done
  int jobs = 1;
};

struct Callbacks {
  ShouldStop should_stop = [] { return false; };
  // A few times a second, on the calling thread.
  std::function<void(const Summary&)> progress = [](const Summary&) {};
  // As soon as something new is found, and again once it is shrunk, with the key that it had
  // at first. The summary may yet leave it out. It is called on any thread, but one at a time.
  std::function<void(std::uint64_t, const Discovery&)> found = [](std::uint64_t, const Discovery&) {
  };
};

// Explores trees on several threads, and takes their reports in order of index. Unless the clock or
// `should_stop` ends it, the summary does not depend on the number of jobs.
[[nodiscard]] Summary run_campaign(const Plan& plan, const Limits& limits,
                                   const Callbacks& callbacks = {});

}  // namespace highwater::explore
