#include "present/report/check.hpp"
#include "present/report/json_values.hpp"

namespace highwater::report {
namespace {

Json hazard_names_json(const auto& hazards) {
  return json_array(hazards, [](check::Hazard each) { return name_of(each); });
}

Json check_row_json(const check::Findings& findings, const check::Row& row) {
  Json json{{"name", row.name}, {"hazards", Json::object()}, {"risks", Json::object()}};
  for (const check::Hazard hazard : findings.hazards) {
    const check::Harm& harm = row.harms[hazard];
    if (is_risk(hazard) && harm.outcome == check::Outcome::ok) continue;
    Json& cell = json[is_risk(hazard) ? "risks" : "hazards"][std::string{name_of(hazard)}];
    cell = {{"outcome", name_of(harm.outcome)}, {"stall_ms", harm.stall / 1ms}};
    if (!row.partitions[hazard].empty()) cell["partitions"] = row.partitions[hazard];
    if (harm.outcome == check::Outcome::loss)
      cell["accepted"] = !findings.gate.fails(hazard, row.name, harm);
  }
  return json;
}

Json advice_json(const check::Findings& findings, std::size_t index) {
  const check::Cause& cause = findings.causes[index];
  const CauseText told = tell_cause(findings, index);
  std::vector<check::Hazard> fixes = findings.hazards;
  std::erase_if(
      fixes, [&](check::Hazard each) { return cause.harms[each].outcome == check::Outcome::ok; });
  return {{"topics", cause.topics()},
          {"cause", told.cause},
          {"change", told.advice},
          {"cost", told.cost},
          {"commands", told.commands},
          {"fixes", hazard_names_json(fixes)},
          {"worsens", hazard_names_json(cause.worsens)}};
}

}  // namespace

std::string check_json(const check::Findings& findings) {
  const auto row_json = [&](const check::Row& row) { return check_row_json(findings, row); };
  Json advice = Json::array();
  for (std::size_t index = 0; index < findings.causes.size(); ++index) {
    if (findings.causes[index].remedy) advice.push_back(advice_json(findings, index));
  }
  return dump({{"format", 1},
               {"ok", findings.ok()},
               {"kafka", name_of(findings.scenario.kafka)},
               {"topics", json_array(findings.matrix.topics, row_json)},
               {"groups", json_array(findings.matrix.groups, row_json)},
               {"quorum", row_json(findings.matrix.quorum)},
               {"advice", advice},
               {"ok_after_advice", findings.after_advice.passes(findings.gate)},
               {"assumptions", findings.assumptions},
               {"classes", findings.classes},
               {"runs", findings.runs}},
              2);
}

}  // namespace highwater::report
