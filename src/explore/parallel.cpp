#include "explore/parallel.hpp"

#include <atomic>
#include <future>
#include <vector>

namespace highwater::explore {

void in_parallel(std::size_t count, int jobs,
                 const std::function<void(std::size_t, const ShouldStop&)>& work,
                 const std::function<void(std::size_t)>& wait) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::atomic<bool> is_called_off = false;
  const ShouldStop should_stop = [&] { return is_called_off.load(); };
  const auto calling_off_on_failure = [&](const auto& attempt) {
    try {
      attempt();
    } catch (const Cancelled&) {
      return;  // whoever called it off has the reason
    } catch (...) {
      is_called_off = true;
      throw;
    }
  };
  const auto take_turns = [&] {
    for (std::size_t index = next++; index < count && !is_called_off; index = next++, ++done)
      work(index, should_stop);
  };
  std::vector<std::future<void>> workers;
  calling_off_on_failure([&] {
    while (workers.size() < std::min(static_cast<std::size_t>(jobs), count))
      workers.push_back(
          std::async(std::launch::async, [&] { calling_off_on_failure(take_turns); }));
    for (const std::future<void>& worker : workers) {
      while (worker.wait_for(100ms) != std::future_status::ready) wait(done);
    }
  });
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace highwater::explore
