#pragma once

#include <stdexcept>

namespace highwater::sim {

// A bug in Highwater itself. It is thrown rather than fatal so that the caller can say which
// scenario and seed reproduce it.
class AssertionFailure : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace highwater::sim

// Checked in every build: a wrong answer is worse than none.
#define HW_ASSERT(condition) \
  ((condition) ? void() : ::highwater::sim::fail_assertion(#condition, __FILE__, __LINE__))

#define HW_UNREACHABLE() ::highwater::sim::fail_assertion("unreachable", __FILE__, __LINE__)
