#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "explore/stop.hpp"
#include "explore/summary.hpp"

namespace highwater::explore {

struct Limits {
  // Of the whole campaign, over all shards. It is raised to fit a scenario's zone losses.
  std::optional<std::int64_t> runs;
  std::optional<std::chrono::milliseconds> time;  // for searching; shrinking may take longer
  Shard shard;
  bool keep_going = false;  // if not, it ends with the first tree that finds something
  int jobs = 1;
};

struct Callbacks {
  ShouldStop should_stop = [] { return false; };
  // A few times a second, on the calling thread.
  std::function<void(const Summary&)> progress = [](const Summary&) {};
};

// Explores trees on several threads, and takes their reports in order of index. Unless the clock or
// `should_stop` ends it, the summary does not depend on the number of jobs.
[[nodiscard]] Summary run_campaign(const Plan& plan, const Limits& limits,
                                   const Callbacks& callbacks = {});

}  // namespace highwater::explore
