#include "present/report/check.hpp"
#include "present/report/json_values.hpp"

namespace highwater::report {
namespace {

Json hazard_names_json(const auto& hazards) {
  return json_array(hazards, [](check::Hazard each) { return name_of(each); });
}

constexpr auto fail_over_kind_names = std::to_array<Named<check::FailOverHarm::Kind>>({
    {"latest-records", check::FailOverHarm::Kind::latest_records},
    {"old-records", check::FailOverHarm::Kind::old_records},
    {"not-mirrored", check::FailOverHarm::Kind::all_records},
    {"goes-on", check::FailOverHarm::Kind::goes_on},
    {"starts-over", check::FailOverHarm::Kind::starts_over},
    {"skips", check::FailOverHarm::Kind::skips},
    {"nothing-to-read", check::FailOverHarm::Kind::nothing_to_read},
});

Json fail_over_harm_json(const check::FailOverHarm& harm) {
  Json json{{"to", harm.to}, {"kind", name_in(fail_over_kind_names, harm.kind)}};
  if (harm.is_of_topic()) {
    json["left_behind"] = harm.left_behind;
    json["rate"] = harm.rate;
  } else {
    json["skipped"] = harm.skipped;
    json["reread"] = harm.reread;
  }
  json["recovery_ms"] = harm.recovery ? Json(*harm.recovery / 1ms) : Json(nullptr);
  return json;
}

Json check_row_json(const check::Findings& findings, const check::Row& row) {
  Json json{{"name", row.name}, {"hazards", Json::object()}, {"risks", Json::object()}};
  for (const check::Hazard hazard : findings.hazards) {
    const check::Harm& harm = row.harms[hazard];
    if (row.untried.contains(hazard) || (is_risk(hazard) && harm.outcome == check::Outcome::ok))
      continue;
    Json& cell = json[is_risk(hazard) ? "risks" : "hazards"][std::string{name_of(hazard)}];
    cell = {{"outcome", name_of(harm.outcome)}, {"stall_ms", harm.stall / 1ms}};
    if (!row.partitions[hazard].empty()) cell["partitions"] = row.partitions[hazard];
    if (harm.outcome == check::Outcome::loss)
      cell["accepted"] = !findings.gate.fails(hazard, row.name, harm);
    if (harm.fail_over) cell["fail_over"] = fail_over_harm_json(*harm.fail_over);
  }
  return json;
}

Json advice_json(const check::Findings& findings, std::size_t index) {
  const check::Cause& cause = findings.causes[index];
  const CauseText told = tell_cause(findings, index);
  std::vector<check::Hazard> fixes = findings.hazards;
  std::erase_if(fixes, [&](check::Hazard each) {
    return cause.harms[each].outcome == check::Outcome::ok && !cause.harms[each].fail_over;
  });
  Json json{{"topics", cause.topics()},
            {"cause", told.cause},
            {"change", told.advice},
            {"cost", told.cost},
            {"commands", told.commands},
            {"fixes", hazard_names_json(fixes)},
            {"worsens", hazard_names_json(cause.worsens)}};
  if (cause.is_of_cluster_outage()) json["groups"] = cause.groups;
  return json;
}

}  // namespace

std::string check_json(const check::Findings& findings) {
  const auto row_json = [&](const check::Row& row) { return check_row_json(findings, row); };
  Json advice = Json::array();
  for (std::size_t index = 0; index < findings.causes.size(); ++index) {
    if (findings.causes[index].has_advice()) advice.push_back(advice_json(findings, index));
  }
  const std::vector<check::Row>& quorums = findings.matrix.quorums;
  const bool is_one = !findings.scenario.names_clusters();
  return dump({{"format", 1},
               {"ok", findings.ok()},
               {"kafka", name_of(findings.scenario.kafka)},
               {"topics", json_array(findings.matrix.topics, row_json)},
               {"groups", json_array(findings.matrix.groups, row_json)},
               {is_one ? "quorum" : "quorums",
                is_one ? row_json(quorums.front()) : json_array(quorums, row_json)},
               {"advice", advice},
               {"ok_after_advice", findings.after_advice.passes(findings.gate)},
               {"assumptions", findings.assumptions},
               {"classes", findings.classes},
               {"runs", findings.runs}},
              2);
}

}  // namespace highwater::report
