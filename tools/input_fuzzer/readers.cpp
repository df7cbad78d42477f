#include "tools/input_fuzzer/readers.hpp"

#include "scenario/import/import.hpp"
#include "scenario/json/write.hpp"
#include "teach/shell/shell.hpp"

namespace highwater::input_fuzzer {
namespace {

void check_reads_back(std::string_view written, const scenario::Scenario& scenario) {
  HW_ASSERT(scenario::read(written, "input.json").scenario == scenario);
}

// `wait 30d` is a fair command, and no fault of the shell's.
class Impatience final : public cluster::Listener {
 public:
  struct RanOut : std::exception {};

  void hear(const Observation& /*observation*/, const cluster::Cluster& /*cluster*/) override {}
  void tick(const cluster::Cluster& /*cluster*/) override {
    if (++ticks_ == 3) throw RanOut{};
  }

 private:
  int ticks_ = 0;
};

const scenario::Scenario& quiet_cluster() {
  static const scenario::Scenario cluster = scenario::read(R"({
    "duration": "2s",
    "cluster": {"controllers": 1, "racks": ["a", "b"],
                "config": {"offsets.topic.num.partitions": 1}},
    "topics": [{"name": "orders", "replication_factor": 3}],
    "producers": [{"name": "checkout", "topic": "orders", "rate": 1}]})",
                                                           "input.json")
                                                .scenario.value();
  return cluster;
}

bool is_done(shell::Shell& shell, std::string_view line) {
  const scenario::Scenario before = shell.session().scenario();
  const Instant then = shell.session().now();
  try {
    shell.execute(line);
    return true;
  } catch (const shell::Refusal& refusal) {
    HW_ASSERT(*refusal.what() != '\0');
    HW_ASSERT(shell.session().scenario() == before && shell.session().now() == then);
    return false;
  }
}

}  // namespace

bool try_scenario(std::string_view bytes) {
  const scenario::Reading reading = scenario::read(bytes, "input.json");
  HW_ASSERT(reading.scenario.has_value() != has_errors(reading.diagnostics));
  for (const scenario::Diagnostic& each : reading.diagnostics) HW_ASSERT(!each.cause.empty());
  if (reading.scenario) check_reads_back(write(*reading.scenario), *reading.scenario);
  return reading.scenario.has_value();
}

bool try_import(std::string_view bytes) {
  std::vector<scenario::Source> files;
  for (const std::string_view text : split(bytes, "\f"))
    files.push_back({"file-" + std::to_string(files.size()), std::string{text}});
  const importer::Imported imported = importer::import_cluster(files);
  HW_ASSERT(imported.scenario ? try_scenario(*imported.scenario) : !imported.remarks.empty());
  return imported.scenario.has_value();
}

bool try_shell(std::string_view bytes) {
  Impatience impatience;
  shell::Shell shell{quiet_cluster(),
                     {&impatience, [](const std::string& /*path*/, std::string_view /*text*/) {},
                      [](const std::string& /*path*/, const cluster::Result& /*result*/) {}}};
  bool all_done = true;
  try {
    // As a terminal gives them: not converted to UTF-8, as a script is.
    for (const std::string_view line : split(bytes, "\n")) all_done &= is_done(shell, line);
  } catch (const Impatience::RanOut&) {
    return false;
  }
  check_reads_back(write(shell.session().scenario()), shell.session().scenario());
  return all_done;
}

}  // namespace highwater::input_fuzzer
