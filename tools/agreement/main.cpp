#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "scenario/json/write.hpp"
#include "tools/agreement/draw.hpp"
#include "tools/agreement/trial.hpp"

namespace highwater::agreement {
namespace {

struct Arguments {
  std::vector<std::string> recordings;
  scenario::Overrides overrides;
  std::string known;
  std::uint64_t seeds = 200;
  bool page = false;
  bool itself = false;
};

bool compare(const Arguments& arguments) {
  const std::vector<KnownDifference> known = arguments.known.empty()
                                                 ? std::vector<KnownDifference>{}
                                                 : read_known_differences(arguments.known);
  std::vector<Trial> trials;
  bool fine = true;
  for (const std::string& path : arguments.recordings) {
    Recording recording = read_recording(path, arguments.overrides);
    if (arguments.itself) recording = as_played_by_highwater(std::move(recording));
    trials.push_back(try_seeds(std::move(recording), arguments.seeds));
    fine = is_as_known(trials.back(), known) && fine;
    if (!arguments.page) fmt::print("{}", trial_text(trials.back(), known));
  }
  if (arguments.page) fmt::print("{}", trials_page(trials, known));
  return fine;
}

int dispatch(int argc, const char* const* argv) {
  CLI::App app{"Holds Highwater against recordings of real Kafka.", "highwater_agreement"};
  app.require_subcommand(1);
  Arguments arguments;
  CLI::App& comparing = *app.add_subcommand("compare", "Exits with 1 if they differ");
  comparing.add_option("recordings", arguments.recordings)->required();
  comparing.add_option("--seeds", arguments.seeds, "The most to try")->check(CLI::PositiveNumber);
  comparing.add_option("--known", arguments.known, "A file of differences and their causes");
  comparing.add_flag("--page", arguments.page, "Prints Markdown");
  comparing.add_flag("--itself", arguments.itself, "Takes a run of Highwater for each recording");
  comparing.add_option("--set", arguments.overrides.set, "For Highwater's side alone")
      ->allow_extra_args(false);
  comparing.add_option("--without", arguments.overrides.without, "Likewise")
      ->allow_extra_args(false);
  std::uint64_t seed = 0;
  Wish wish;
  CLI::App& drawing = *app.add_subcommand("draw", "Prints a fuzzed scenario with coarse timing");
  drawing.add_option("seed", seed)->required();
  drawing.add_option("--group", wish.has_group, "Whether it has a consumer group");
  const std::map<std::string, Subject> subjects{{"faults", Subject::faults},
                                                {"operations", Subject::operations},
                                                {"life-cycle", Subject::life_cycle},
                                                {"transactions", Subject::transactions},
                                                {"mirrors", Subject::mirrors}};
  drawing.add_option("--subject", wish.subject, "What it has besides faults")
      ->transform(CLI::CheckedTransformer(subjects));
  drawing.add_option("--pass-over", wish.passed_over, "How many of the seed's scenarios to skip");
  for (CLI::App* command : {&comparing, &drawing}) {
    command->add_option("--kafka", arguments.overrides.kafka, "The release that Highwater plays");
    command->add_option("--mode", arguments.overrides.mode, "kraft or zookeeper");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (comparing.parsed()) return compare(arguments) ? 0 : 1;
  const scenario::Scenario base = scenario_from("{}", "draw", arguments.overrides);
  fmt::print("{}", scenario::write(draw_coarse(seed, base, wish)));
  return 0;
}

}  // namespace
}  // namespace highwater::agreement

int main(int argc, char** argv) {
  try {
    return highwater::agreement::dispatch(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "highwater_agreement: {}\n", error.what());
    return 2;
  }
}
