#include "sim/assert.hpp"

#include <string>
#include <string_view>

namespace highwater::sim {

void fail_assertion(const char* condition, const char* file, int line) {
  const std::string_view path = file;
  const std::string name(path.substr(path.find_last_of('/') + 1));
  throw AssertionFailure(name + ":" + std::to_string(line) + ": " + condition);
}

}  // namespace highwater::sim
