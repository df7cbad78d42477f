// The commands, with their arguments already parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/import/import.hpp"
#include "scenario/load/read.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/output_file.hpp"

namespace highwater::cli {

struct RunArguments {
  std::string scenario;
  scenario::Overrides overrides;
  std::optional<std::string> trace;
  std::optional<std::string> metrics;
  std::optional<std::string> metrics_interval;
  std::optional<std::string> metrics_start;
  std::optional<std::string> html;
  bool json = false;
  bool verbose = false;
};

struct ValidateArguments {
  std::vector<std::string> scenarios;
  scenario::Overrides overrides;
  bool resolved = false;
  bool given_config = false;
};

struct FuzzArguments {
  std::optional<std::string> scenario;
  scenario::Overrides overrides;  // its seed is the campaign's
  std::optional<std::string> runs;
  std::optional<std::string> time;
  std::optional<std::string> jobs;
  std::optional<std::string> find;
  std::optional<std::string> shard;
  std::optional<std::string> out;
  std::vector<std::string> faults;
  std::optional<std::string> clusters;
  bool any_faults = false;
  bool keep_going = false;
  bool json = false;
};

struct ShrinkArguments {
  std::string scenario;
  scenario::Overrides overrides;
  std::optional<std::string> find;
  std::optional<std::string> out;
};

struct MergeArguments {
  std::vector<std::string> folders;
  std::optional<std::string> out;
  bool json = false;
};

struct SweepArguments {
  std::string scenario;
  scenario::Overrides overrides;
  std::vector<std::string> vary;
  std::optional<std::string> seeds;
  std::optional<std::string> jobs;
  std::optional<std::string> csv;
  std::optional<std::string> html;
  bool json = false;
};

struct ShellArguments {
  std::optional<std::string> student;
  std::optional<std::string> scenario;
  scenario::Overrides overrides;
};

struct ServeArguments {
  std::optional<std::string> scenario;
  scenario::Overrides overrides;
  std::optional<std::string> port;
  std::optional<std::string> listen;
  std::optional<std::string> speed;
  std::optional<std::string> max_stored;
  std::vector<std::string> users;
  std::optional<std::string> result;
  std::optional<std::string> html;
  std::optional<std::string> record;
  bool verbose = false;
};

struct GradeArguments {
  std::string challenge;
  std::vector<std::string> answers;  // files and folders
  std::optional<std::string> csv;
  std::optional<std::string> gradescope;
  std::optional<std::string> student;
  bool vary = false;
};

// Where a user's cluster is described.
struct ClusterArguments {
  std::vector<std::string> files;  // and folders
  std::optional<std::string> bootstrap_server;
  std::optional<std::string> command_config;
  std::optional<std::string> timeout;
  importer::Options options;
};

struct ImportArguments : ClusterArguments {
  std::optional<std::string> out;
};

struct CheckArguments : ClusterArguments {
  scenario::Overrides overrides;  // those that `options` lacks
  std::vector<std::string> accept;
  std::vector<std::string> available;
  std::optional<std::string> max_lag;
  std::optional<std::string> jobs;
  std::optional<std::string> html;
  std::optional<std::string> junit;
  std::optional<std::string> out;
  std::optional<std::string> advised;
  bool json = false;
  bool verbose = false;
};

Exit check_command(const CheckArguments& arguments);
Exit import_command(const ImportArguments& arguments);
Exit sweep_command(const SweepArguments& arguments);
Exit shell_command(const ShellArguments& arguments);
Exit serve_command(const ServeArguments& arguments);
Exit grade_command(const GradeArguments& arguments);
Exit fuzz_command(const FuzzArguments& arguments);
Exit shrink_command(const ShrinkArguments& arguments);
Exit merge_command(const MergeArguments& arguments);
Exit run_command(const RunArguments& arguments);
Exit validate_command(const ValidateArguments& arguments);
Exit list_command();
Exit releases_command();
Exit schema_command();

// Each says on standard error what is wrong with the scenario.
scenario::Reading aloud(scenario::Reading reading);
// For the commands that vary a run.
void refuse_recording(const scenario::Reading& reading);
scenario::Reading load_aloud(const std::string& source, const scenario::Overrides& overrides);

// Says that an assertion failed, and how to play that run again.
Exit report_bug(const std::logic_error& bug, const std::string& source,
                const scenario::Overrides& overrides);

}  // namespace highwater::cli
