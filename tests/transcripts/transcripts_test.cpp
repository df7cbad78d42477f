#include <cstdlib>
#include <set>

#include "scenario/settings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/source.hpp"
#include "tests/transcripts/script.hpp"
#include "tests/transcripts/switches.hpp"
#include "tests/transcripts/transcript.hpp"

namespace highwater::test {
namespace {

std::set<std::filesystem::path> scripts_in(const std::string& folder) {
  const std::filesystem::directory_iterator files{in_source("tests/transcripts/" + folder)};
  return {begin(files), end(files)};
}

// With that switch set so, and every other as its release has it.
scenario::Scenario with_switch(scenario::Scenario scenario, const std::string& name, bool on) {
  const Rules rules = rules_of(scenario);
  if (const auto* row = row_named(switches, name)) {
    if (rules.*row->value != on) scenario.experiment.flipped = {row->value};
    return scenario;
  }
  const auto* row = row_named(log_switches, name);
  REQUIRE(row != nullptr);
  if (rules.log.*row->value != on) scenario.experiment.flipped_in_log = {row->value};
  return scenario;
}

void check_or_update(const std::filesystem::path& file, Script script, const Lines& lines) {
  std::string transcript;
  for (const std::string& line : lines) transcript += line + "\n";
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread runs here
  if (std::getenv("HIGHWATER_UPDATE_TRANSCRIPTS") != nullptr) {
    script.transcript = transcript;
    write_script(file, script);
  }
  INFO("HIGHWATER_UPDATE_TRANSCRIPTS=1 rewrites it. Keep only what Kafka would do.");
  CHECK(transcript == script.transcript);
}

TEST_CASE("Each rule of replication plays as its transcript says") {
  const std::set<std::filesystem::path> files = scripts_in("replication");
  CHECK_FALSE(files.empty());
  for (const std::filesystem::path& file : files) {
    DYNAMIC_SECTION(file.stem().string()) {
      const Script script = read_script(file);
      check_or_update(file, script, transcript_of(script.scenario, script.shown));
    }
  }
}

TEST_CASE("Each release switch makes the difference that its transcript shows") {
  std::vector<std::string_view> names = names_in(switches);
  for (const auto& row : log_switches) names.push_back(row.name);
  CHECK(scripts_in("switches").size() == names.size());
  for (const std::string_view view : names) {
    const std::string name{view};
    DYNAMIC_SECTION(name) {
      const std::filesystem::path file = in_source("tests/transcripts/switches/" + name + ".txt");
      Script script = read_script(file);
      const auto played = [&](bool on) {
        return transcript_of(with_switch(script.scenario, name, on), script.shown);
      };
      const Lines without = played(false);
      const Lines with = played(true);
      check_or_update(file, script, difference(without, with));
      CHECK(without != with);  // a switch that changes nothing is dead
      ++script.scenario.seed;
      CHECK(played(false) != played(true));
    }
  }
}

}  // namespace
}  // namespace highwater::test
