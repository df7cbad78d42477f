#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>

#include "scenario/json/write.hpp"
#include "scenario/load/built_in.hpp"
#include "tests/scenario/reading.hpp"
#include "tests/support/source.hpp"

namespace highwater::scenario {
namespace {

namespace fs = std::filesystem;

std::string cause_of(const Reading& reading) {
  return reading.scenario ? "" : lines_of(reading.diagnostics);
}

TEST_CASE("a path is loaded, and gives the scenario its name") {
  const std::string name = "highwater-" + std::to_string(std::random_device{}());
  const fs::path path = fs::temp_directory_path() / (name + ".json");
  std::ofstream(path) << R"({"seed": 5})";
  const Reading reading = load(path.string());
  fs::remove(path);
  CHECK(reading.scenario == Scenario{.name = name, .seed = 5});
}

TEST_CASE("a dash is standard input") {
  const std::istringstream input(R"({"seed": 5})");
  std::streambuf* const original = std::cin.rdbuf(input.rdbuf());
  const Reading reading = load("-");
  std::cin.rdbuf(original);
  CHECK(reading.scenario == Scenario{.name = "stdin", .seed = 5});
}

TEST_CASE("what is no scenario file is refused") {
  CHECK(cause_of(load("nowhere/zzzz.json"))
            .starts_with("nowhere/zzzz.json: error: no such file or built-in"));
  CHECK(cause_of(load(test::in_source(""))).find("is a directory") != std::string::npos);
}

TEST_CASE("every file under scenarios/ is built in under its stem") {
  const fs::path folder = test::in_source("scenarios");
  std::error_code ignored;
  std::size_t files = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, ignored)) {
    if (entry.path().extension() != ".json") continue;
    ++files;
    const std::string name = entry.path().stem().string();
    INFO(name);
    const BuiltIn* const built_in = row_named(built_ins(), name);
    REQUIRE(built_in != nullptr);
    CHECK(folder / built_in->folder == entry.path().parent_path());
    const Scenario scenario = accepted(built_in->text);
    CHECK(load(name).scenario == load(entry.path().string()).scenario);
    CHECK(description_of(*built_in) == scenario.description);
    CHECK(accepted(write(scenario)) == scenario);
    CHECK(cause_of(load(name + "~")).find("did you mean") != std::string::npos);
  }
  CHECK(built_ins().size() == files);
}

}  // namespace
}  // namespace highwater::scenario
