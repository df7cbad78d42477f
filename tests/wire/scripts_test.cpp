#include "tests/wire/support.hpp"
#include "tools/input_fuzzer/rig/script.hpp"

namespace highwater::wire {
namespace {

TEST_CASE("The fuzzer's seeds play without a fault") {
  for (std::size_t number = 0; const std::string& script : valid_scripts()) {
    ++number;
    CAPTURE(number);
    CHECK_NOTHROW(try_script(script));
  }
}

}  // namespace
}  // namespace highwater::wire
