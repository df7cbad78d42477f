#pragma once

#include <cstddef>
#include <functional>

#include "explore/stop.hpp"

namespace highwater::explore {

// Does work(0) to work(count - 1) on that many threads. The calling thread meanwhile calls `wait`
// now and then, with the number that are done. If either throws, the ShouldStop that the work is
// given says yes, and the exception comes out once all threads have ended.
void in_parallel(std::size_t count, int jobs,
                 const std::function<void(std::size_t, const ShouldStop&)>& work,
                 const std::function<void(std::size_t)>& wait);

}  // namespace highwater::explore
