// What a run came to, on real Kafka or in Highwater, in the terms that the two are compared in.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "run/simulation.hpp"
#include "scenario/load/read.hpp"

namespace highwater::agreement {

// A partition as one metadata record left it.
struct Transition {
  double at_ms = 0;
  std::string state;  // leader, epochs, ISR, ELR and last known ELR
};
using History = std::vector<Transition>;

// Each key names its subject: "orders-0", "checkout errors".
struct Outcome {
  std::map<std::string, History> histories;
  std::map<std::string, std::string> fates;   // whether records were lost, duplicated and so on
  std::map<std::string, std::string> errors;  // the kinds that each client saw
  std::map<std::string, double> times_ms;
  std::map<std::string, double> counts;
};

struct Recording {
  std::string name;
  std::string kafka;
  scenario::Scenario scenario;
  Outcome outcome;
  double played_ms = 0;  // from time 0 until the cluster had settled
};

// The overrides change what Highwater will play. Throws std::runtime_error if it is no recording.
[[nodiscard]] Recording read_recording(const std::filesystem::path& path,
                                       const scenario::Overrides& overrides);

// Throws std::runtime_error if it is not valid.
[[nodiscard]] scenario::Scenario scenario_from(const std::string& json, const std::string& file,
                                               const scenario::Overrides& overrides);

// Takes the cluster as the run has left it.
[[nodiscard]] Outcome outcome_of(const cluster::Result& result, const cluster::Cluster& cluster);

// A difference that is understood, and has not been fixed.
struct KnownDifference {
  std::string recording;
  std::string subject;
  std::string real;  // Kafka's side, so that no other difference in the subject passes for it
  std::string cause;
};

[[nodiscard]] std::vector<KnownDifference> read_known_differences(
    const std::filesystem::path& path);

}  // namespace highwater::agreement
