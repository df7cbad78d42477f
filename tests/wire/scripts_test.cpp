#include <filesystem>

#include "scenario/load/read.hpp"
#include "tests/support/source.hpp"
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

TEST_CASE("What the fuzzer has found stays mended") {
  for (const auto& entry :
       std::filesystem::directory_iterator{test::in_source("tests/inputs/gateway")}) {
    CAPTURE(entry.path());
    CHECK_NOTHROW(try_script(scenario::file_source(entry.path()).value.value().bytes));
  }
}

}  // namespace
}  // namespace highwater::wire
