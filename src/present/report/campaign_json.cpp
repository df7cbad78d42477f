#include "present/report/campaign.hpp"
#include "present/report/json_values.hpp"
#include "scenario/json/write.hpp"

namespace highwater::report {
namespace {

constexpr int campaign_format = 1;

template <class Names, class Counts>
Json named_counts(const Names& names, const Counts& counts) {
  Json json = Json::object();
  for (const auto& [name, value] : names) json[std::string{name}] = counts.at(raw(value));
  return json;
}

template <class Enum>
Json name_or_null(const std::optional<Enum>& value) {
  return value ? Json(name_of(*value)) : Json{};
}

template <class Table>
auto value_named(const Table& table, const Json& name) -> std::optional<decltype(table[0].value)> {
  if (name.is_null()) return std::nullopt;
  const auto* row = row_named(table, name.get<std::string>());
  if (row == nullptr) throw std::invalid_argument("unknown name");
  return row->value;
}

// A tally as one row of numbers: a shard may hold one for each of many thousand trees.
template <class Tally, class Visit>
void for_each_count(Tally& tally, Visit visit) {
  for (const auto& [name, field] : explore::tally_fields) visit(tally.*field);
  for (auto& count : tally.faults) visit(count);
  for (auto& count : tally.situations) visit(count);
}

Json tally_row(const explore::Tally& tally) {
  Json row = Json::array();
  for_each_count(tally, [&](std::int64_t count) { row.push_back(count); });
  return row;
}

explore::Tally read_tally(const Json& row) {
  explore::Tally tally;
  std::size_t next = 0;
  for_each_count(tally, [&](std::int64_t& count) { count = row.at(next++).get<std::int64_t>(); });
  if (next != row.size()) throw std::invalid_argument("another version's tally");
  return tally;
}

Json case_json(const explore::Case& each) {
  const explore::Symptom& symptom = each.discovery.symptom;
  return {{"tree", each.tree},
          {"first_signature", each.first_signature},
          {"signature", each.discovery.signature},
          {"kind", name_or_null(symptom.kind)},
          {"permitted_by", name_or_null(symptom.permitted_by)},
          {"verdict", name_of(symptom.verdict)},
          {"assertion", symptom.assertion},
          {"shrunk", each.discovery.is_shrunk},
          {"scenario", scenario::write(each.discovery.scenario)}};
}

explore::Case read_case(const Json& json) {
  const explore::Symptom symptom{value_named(finding_kind_names, json.at("kind")),
                                 value_named(permit_names, json.at("permitted_by")),
                                 value_named(verdict_names, json.at("verdict")).value(),
                                 json.at("assertion")};
  return {json.at("tree"),
          json.at("first_signature"),
          {symptom, json.at("signature"),
           scenario::read(json.at("scenario").get<std::string>(), "shard").scenario.value(),
           json.at("shrunk")}};
}

explore::Summary read_summary(const Json& json) {
  const Json& goal = json.at("goal");
  explore::Summary summary{
      .campaign = json.at("campaign"),
      .seed = json.at("seed"),
      .goal = {goal.at("any_faults"), goal.at("one_zone"), goal.at("violations_only"),
               value_named(finding_kind_names, goal.at("kind"))},
      .shard = {json.at("shard"), json.at("shards")},
      .keep_going = json.at("keep_going"),
      .interrupted = json.at("interrupted"),
      .caveats = json.at("caveats"),
      .zone_losses = json.at("zone_losses"),
      .wall_ms = json.at("wall_ms"),
      .tally = read_tally(json.at("tally"))};
  for (const Json& each : json.at("cases")) summary.cases.push_back(read_case(each));
  for (const Json& each : json.at("trees"))
    summary.tallies_by_tree.emplace(each.at(0), read_tally(each.at(1)));
  return summary;
}

}  // namespace

std::string campaign_json(const explore::Summary& summary, const std::filesystem::path& folder) {
  Json json{{"format", campaign_format}, {"seed", summary.seed}};
  for (const auto& [name, field] : explore::tally_fields)
    json[std::string{name}] = summary.tally.*field;
  json["zone_losses_left_out"] = summary.zone_losses_left_out();
  json["wall_ms"] = summary.wall_ms;
  json["interrupted"] = summary.interrupted;
  json["caveats"] = summary.caveats;
  json["faults"] = named_counts(explore::fault_kind_names, summary.tally.faults);
  json["situations"] = named_counts(explore::situation_names, summary.tally.situations);
  json["findings"] = json_array(summary.distinct_cases(), [&](const explore::Case* each) {
    const explore::Symptom& symptom = each->discovery.symptom;
    return Json{{"kind", symptom.kind ? name_of(*symptom.kind) : "assertion"},
                {"verdict", symptom.kind ? Json(name_of(symptom.verdict)) : Json{}},
                {"permitted_by", name_or_null(symptom.permitted_by)},
                {"faults", explore::count_faults(each->discovery.scenario)},
                {"shrunk", each->discovery.is_shrunk},
                {"file", (folder / finding_file(each->discovery).name).string()}};
  });
  return dump(json, 2);
}

std::string shard_json(const explore::Summary& summary) {
  const explore::Goal& goal = summary.goal;
  return dump({{"format", campaign_format},
               {"campaign", summary.campaign},
               {"seed", summary.seed},
               {"goal",
                {{"any_faults", goal.any_faults},
                 {"one_zone", goal.one_zone},
                 {"violations_only", goal.violations_only},
                 {"kind", name_or_null(goal.kind)}}},
               {"shard", summary.shard.number},
               {"shards", summary.shard.count},
               {"keep_going", summary.keep_going},
               {"interrupted", summary.interrupted},
               {"caveats", summary.caveats},
               {"zone_losses", summary.zone_losses},
               {"wall_ms", summary.wall_ms},
               {"tally", tally_row(summary.tally)},
               {"cases", json_array(summary.cases, case_json)},
               {"trees", json_array(summary.tallies_by_tree, [](const auto& each) {
                  return Json::array({each.first, tally_row(each.second)});
                })}});
}

std::optional<explore::Summary> read_shard(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    explore::Summary summary = read_summary(json);
    const explore::Shard& shard = summary.shard;
    if (json.at("format") != campaign_format || shard.number < 1 || shard.number > shard.count)
      return std::nullopt;
    return summary;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace highwater::report
