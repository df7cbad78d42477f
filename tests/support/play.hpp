// Runs scenarios that a test writes out as JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "present/report/text.hpp"
#include "run/simulation.hpp"
#include "scenario/load/read.hpp"
#include "tests/support/catch.hpp"

namespace highwater::test {

inline scenario::Scenario valid(scenario::Reading reading) {
  std::string problems;
  for (const scenario::Diagnostic& each : reading.diagnostics) problems += to_text(each) + "\n";
  INFO(problems);
  REQUIRE(reading.scenario.has_value());
  return std::move(*reading.scenario);
}

inline scenario::Scenario parse_as_given(std::string_view json,
                                         const scenario::Overrides& overrides = {}) {
  return valid(scenario::read(json, "test.json", overrides));
}

// A test of a rule counts on exact times, so its cluster is punctual unless it says otherwise.
inline scenario::Scenario parse(std::string_view json, const scenario::Overrides& overrides = {}) {
  scenario::Scenario parsed = parse_as_given(json, overrides);
  if (json.find("\"punctual\"") != std::string_view::npos) return parsed;
  for (const SiteId site : parsed.sites()) parsed.at(site).punctual = true;
  return parsed;
}

// Fails the test, and shows the whole report, unless the scenario's expectations hold.
inline cluster::Result expect_ok(const scenario::Scenario& scenario,
                                 cluster::Listener* listener = nullptr) {
  cluster::Result result = cluster::Simulation{scenario}.finish(listener);
  if (!result.ok) cluster::explain(result);
  INFO((result.ok ? std::string{} : report::to_text(result, {.everything = true})));
  CHECK(result.ok);
  return result;
}

inline cluster::Result expect_ok(std::string_view json, cluster::Listener* listener = nullptr) {
  return expect_ok(parse(json), listener);
}

// Keeps every observation of a run.
struct Recorder final : cluster::Listener {
  [[nodiscard]] bool wants_detail() const override { return true; }
  void hear(const Observation& observation, const cluster::Cluster& /*cluster*/) override {
    heard.push_back(observation);
  }

  template <class Observed>
  struct Seen {
    Instant at;
    NodeId node;
    Observed fact;
  };

  template <class Observed>
  [[nodiscard]] std::vector<Seen<Observed>> all() const {
    std::vector<Seen<Observed>> seen;
    for (const Observation& each : heard) {
      if (const auto* fact = std::get_if<Observed>(&each.fact)) {
        seen.push_back({each.at, each.node, *fact});
      }
    }
    return seen;
  }

  std::vector<Observation> heard;
};

}  // namespace highwater::test
