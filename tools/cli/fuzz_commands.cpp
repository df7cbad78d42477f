// fuzz, shrink and merge.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>

#include "explore/fuzz/shrink.hpp"
#include "explore/fuzz/starts.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "present/report/campaign.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "run/simulation.hpp"
#include "tools/cli/findings_folder.hpp"
#include "tools/cli/fuzz_arguments.hpp"

namespace highwater::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* default_folder = "findings";

Exit exit_for(const explore::Summary& summary, const fs::path& folder) {
  Exit exit = Exit::fine;
  for (const explore::Discovery& each : summary.findings()) {
    const explore::Symptom& symptom = each.symptom;
    exit = std::max(exit, symptom.kind ? Exit::failed : Exit::bug);
    if (symptom.kind) continue;
    say(fmt::format("highwater: this is a bug in Highwater, not a finding about Kafka: {}",
                    symptom.assertion));
    const fs::path file = folder / report::finding_file(each).name;
    say("To reproduce it: highwater run " + report::printable(report::shell_word(file.string())));
  }
  return exit;
}

Exit publish(const explore::Summary& summary, FindingsFolder& folder, bool json,
             OutputFile* shard_file = nullptr) {
  const auto print_summary = [&] {
    print(json ? report::campaign_json(summary, folder.path())
               : report::campaign_text(summary, folder.path(), {.colour = wants_colour()}));
  };
  const auto save_shard = [&] {
    if (shard_file != nullptr) shard_file->commit(report::shard_json(summary));
  };
  return deliver(exit_for(summary, folder.path()),
                 {[&] { folder.save_all(summary); }, save_shard, print_summary});
}

void start_aloud(explore::Plan& plan, const scenario::Scenario& scenario) {
  if (!explore::has_something_to_lose(scenario))
    throw UserError("the scenario has no topic, so there is nothing to lose");
  const auto [writers, reader] = explore::start_from(plan, scenario);
  for (const scenario::Producer& writer : writers) {
    say(fmt::format("warning: no producer writes to {}; adding {}, with Kafka's defaults",
                    report::enumerated(writer.topics), writer.name));
  }
  if (reader) {
    say(fmt::format("warning: no group commits to __consumer_offsets; adding {}, which reads {}",
                    reader->name, reader->topics.front()));
  }
}

explore::Summary search(const explore::Plan& plan, const explore::Limits& limits,
                        FindingsFolder& folder) {
  ProgressLine line;
  const auto progress = [&](const explore::Summary& so_far) {
    if (!line.is_due()) return;
    line.show(fmt::format("fuzzing: {} in {}s, {}", report::counted(so_far.tally.runs, "run"),
                          so_far.wall_ms / 1000,
                          report::counted(std::ssize(so_far.findings()), "finding")));
  };
  try {
    return explore::run_campaign(
        plan, limits,
        {is_interrupted, progress, std::bind_front(&FindingsFolder::save_draft, &folder)});
  } catch (const explore::UnfitOverrides& unfit) {
    throw UserError(unfit.what());
  }
}

// By the name of their file.
std::map<fs::path, explore::Summary> read_shards(const std::vector<std::string>& folders) {
  std::map<fs::path, explore::Summary> shards;
  for (const std::string& folder : folders) {
    std::error_code error;
    bool has_shard = false;
    for (const fs::directory_entry& entry : fs::directory_iterator{folder, error}) {
      const fs::path& path = entry.path();
      if (!path.filename().string().starts_with("shard-") || path.extension() != ".json") continue;
      std::ostringstream text;
      text << std::ifstream{path, std::ios::binary}.rdbuf();
      std::optional<explore::Summary> summary = report::read_shard(text.str());
      if (!summary) throw UserError(path.string() + " is not a shard that this version wrote");
      shards.emplace(path, std::move(*summary));
      has_shard = true;
    }
    if (error)
      throw UserError(fmt::format("cannot read the folder {}: {}", folder, error.message()));
    if (!has_shard)
      throw UserError(folder + " holds no shard; fuzz writes one with --shard or --out");
  }
  return shards;
}

std::vector<explore::Summary> whole_campaign(std::map<fs::path, explore::Summary> files) {
  const auto [first_path, first] = *files.begin();
  std::map<std::int64_t, fs::path> paths;
  std::vector<explore::Summary> shards;
  for (auto& [path, summary] : files) {
    if (summary.campaign != first.campaign || summary.shard.count != first.shard.count) {
      throw UserError(fmt::format("{} and {} are from different campaigns", first_path.string(),
                                  path.string()));
    }
    if (const auto [known, is_new] = paths.emplace(summary.shard.number, path); !is_new) {
      throw UserError(
          fmt::format("{} and {} are the same shard", known->second.string(), path.string()));
    }
    shards.push_back(std::move(summary));
  }
  for (std::int64_t number = 1; number <= first.shard.count; ++number) {
    if (!paths.contains(number))
      throw UserError(fmt::format("shard {}/{} is missing", number, first.shard.count));
  }
  return shards;
}

std::optional<explore::Discovery> discover_in(const scenario::Scenario& scenario,
                                              const explore::Goal& goal) {
  try {
    const auto found =
        explore::discover(cluster::Simulation{scenario}.finish(), goal, explore::never_stop);
    return found.empty() ? std::nullopt : std::optional{found.front()};
  } catch (const std::logic_error& bug) {
    return explore::discover_assertion(scenario, bug.what());
  }
}

}  // namespace

Exit fuzz_command(const FuzzArguments& arguments) {
  explore::Plan plan = plan_of(arguments);
  const explore::Limits limits = limits_of(arguments);
  std::vector<std::string> caveats;
  if (arguments.scenario) {
    const scenario::Reading reading =
        load_aloud(*arguments.scenario, std::exchange(plan.overrides, {}));
    if (!reading.scenario) return Exit::bad_input;
    refuse_recording(reading);
    caveats = report::caveats_in(reading.diagnostics);
    start_aloud(plan, *reading.scenario);
  }
  // Opened first, so that a folder that cannot be written is known before the search and not after.
  FindingsFolder folder{arguments.out.value_or(default_folder)};
  std::optional<OutputFile> shard_file;
  if (arguments.out || arguments.shard) {
    make_folder(folder.path());
    const explore::Shard& shard = limits.shard;
    shard_file
        .emplace(folder.path() / fmt::format("shard-{}-of-{}.json", shard.number, shard.count))
        .check();
  }
  defer_interrupts();
  explore::Summary summary = search(plan, limits, folder);
  summary.caveats = std::move(caveats);
  if (is_interrupted()) say("highwater: interrupted; this is what had been found");
  return publish(summary, folder, arguments.json, shard_file ? &*shard_file : nullptr);
}

Exit merge_command(const MergeArguments& arguments) {
  const explore::Summary summary = explore::merge(whole_campaign(read_shards(arguments.folders)));
  FindingsFolder folder{arguments.out.value_or(default_folder)};
  return publish(summary, folder, arguments.json);
}

Exit shrink_command(const ShrinkArguments& arguments) {
  explore::Goal goal = goal_of(arguments.find);
  goal.any_faults = true;
  const scenario::Reading reading = load_aloud(arguments.scenario, arguments.overrides);
  if (!reading.scenario) return Exit::bad_input;
  refuse_recording(reading);
  check_distinct({arguments.scenario}, {{"--out", &arguments.out}});
  const std::optional<explore::Discovery> found =
      discover_in(explore::without_expectations(*reading.scenario), goal);
  if (!found) {
    throw UserError(fmt::format("{} shows no {}, so there is nothing to shrink", arguments.scenario,
                                arguments.find.value_or("loss and no violation")));
  }
  std::optional<OutputFile> file;
  if (arguments.out) file.emplace(*arguments.out).check();
  defer_interrupts();
  const explore::Discovery shrunk =
      explore::shrink(*found, goal, explore::Settings::users, is_interrupted);
  const std::string text = report::finding_file(shrunk).text;
  say(fmt::format("Shrunk from {}. {}",
                  report::counted(explore::count_faults(*reading.scenario), "fault"),
                  trimmed(report::discovery_text(shrunk, {}))));
  if (file) {
    file->commit(text);
  } else {
    print(text);
  }
  return shrunk.symptom.kind ? Exit::fine : Exit::bug;
}

}  // namespace highwater::cli
