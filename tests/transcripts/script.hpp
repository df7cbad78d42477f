// A transcript's file: what it shows, a scenario, a line of dashes, and what happened.
// docs/architecture.md describes it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::test {

struct Script {
  std::string head;        // all above the dashes
  std::string transcript;  // all below them
  std::vector<std::string> shown;
  scenario::Scenario scenario;
};

[[nodiscard]] Script read_script(const std::filesystem::path& file);
void write_script(const std::filesystem::path& file, const Script& script);

}  // namespace highwater::test
