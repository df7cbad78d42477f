// The stages from a survey to a scenario, in order. Each says what it assumes.
#pragma once

#include <vector>

#include "scenario/import/import.hpp"
#include "scenario/import/sieve.hpp"
#include "scenario/import/survey.hpp"
#include "scenario/scenario.hpp"

namespace highwater::importer {

struct Draft {
  Survey survey;
  Options options;
  Remarks remarks;
  scenario::Scenario scenario;
  std::vector<scenario::ReassignmentPlan::Move> moves;  // under way, or planned
  std::vector<scenario::AlterConfig> throttles;         // which no server's file can hold
  bool has_combined_servers = false;  // a controller with a broker's id is on that broker's machine
};

void choose_release(Draft& draft);
void choose_elr(Draft& draft);
// A plan gives the replicas of partitions that no listing has, and moves the others.
void merge_plans(Draft& draft);
void add_servers(Draft& draft, Sieve& sieve);
void add_racks(Draft& draft);
void add_topics(Draft& draft, Sieve& sieve);
void add_clients(Draft& draft, Sieve& sieve);
void add_timeline(Draft& draft);

// Of a valid scenario.
void warn_of_risks(const scenario::Scenario& scenario, Remarks& remarks);

}  // namespace highwater::importer
