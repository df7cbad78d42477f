// The folders beside this file seed libFuzzer, and keep what it has found.
#include <filesystem>
#include <map>

#include "scenario/load/read.hpp"
#include "sim/random.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/source.hpp"
#include "tools/input_fuzzer/readers.hpp"

namespace highwater::input_fuzzer {
namespace {

// By the name of the file.
std::map<std::string, std::string> inputs_of(std::string_view reader) {
  std::map<std::string, std::string> inputs;
  const auto folder = std::filesystem::path{test::in_source("tests/inputs")} / reader;
  for (const auto& entry : std::filesystem::directory_iterator{folder})
    inputs[entry.path().filename()] = scenario::file_source(entry.path()).value.value().bytes;
  REQUIRE(!inputs.empty());
  return inputs;
}

TEST_CASE("Each kept input is accepted or refused, as its name says") {
  for (const auto& [reader, accepts] : readers) {
    for (const auto& [name, bytes] : inputs_of(reader)) {
      INFO(reader << "/" << name);
      CHECK(accepts(bytes) == !name.starts_with("refused-"));
    }
  }
}

TEST_CASE("No reader is at fault when a piece of its input lands in another place") {
  sim::Random random{1};
  for (const auto& [reader, accepts] : readers) {
    for (const auto& [name, bytes] : inputs_of(reader)) {
      for (int round = 0; round < 10; ++round) {
        std::string spliced = bytes;
        const std::string piece = bytes.substr(random.next() % bytes.size(), 1 + round);
        spliced.replace(random.next() % bytes.size(), round % 4, piece);
        INFO(reader << ": " << spliced);
        CHECK_NOTHROW(accepts(spliced));
      }
    }
  }
}

}  // namespace
}  // namespace highwater::input_fuzzer
