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
  for (auto& count : tally.known_bugs) visit(count);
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

Json remedies_json(const explore::Discovery& discovery) {
  if (!discovery.remedies) return {};
  return json_array(*discovery.remedies,
                    [](explore::Remedy each) { return name_in(explore::remedy_names, each); });
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json{};
}

Json bug_row(const std::optional<cluster::KnownBug>& bug) {
  return bug ? Json::array({name_of(bug->fix), bug->timings, bug->failures, bug->is_enough})
             : Json{};
}

Json case_json(const explore::Case& each) {
  const explore::Discovery& discovery = each.discovery;
  const explore::Symptom& symptom = discovery.symptom;
  return {{"tree", each.tree},
          {"key", each.key},
          {"was_unexplained", each.was_unexplained},
          {"is_weakness", each.is_weakness},
          {"kind", name_or_null(symptom.kind)},
          {"permitted_by", name_or_null(symptom.permitted_by)},
          {"verdict", name_of(symptom.verdict)},
          {"topic", symptom.topic},
          {"assertion", symptom.assertion},
          {"scenario", scenario::write(discovery.scenario)},
          {"known_bug", bug_row(discovery.known_bug)},
          {"signature", discovery.signature},
          {"topics", discovery.topics},
          {"class", or_null(discovery.partition_class)},
          {"shrunk", discovery.is_shrunk},
          {"remedies", remedies_json(discovery)},
          {"confirmed", or_null(discovery.is_confirmed)}};
}

explore::Case read_case(const Json& json) {
  explore::Discovery discovery{
      .symptom = {value_named(finding_kind_names, json.at("kind")),
                  value_named(permit_names, json.at("permitted_by")),
                  value_named(verdict_names, json.at("verdict")).value(), json.at("topic"),
                  json.at("assertion")},
      .scenario = scenario::read(json.at("scenario").get<std::string>(), "shard").scenario.value(),
      .signature = json.at("signature"),
      .topics = json.at("topics"),
      .is_shrunk = json.at("shrunk")};
  if (const Json& bug = json.at("known_bug"); !bug.is_null())
    discovery.known_bug = {value_named(all_fixes(), bug.at(0)).value(), bug.at(1), bug.at(2),
                           bug.at(3)};
  if (const Json& index = json.at("class"); !index.is_null())
    discovery.partition_class = index.get<std::size_t>();
  if (const Json& confirmed = json.at("confirmed"); !confirmed.is_null())
    discovery.is_confirmed = confirmed.get<bool>();
  if (const Json& remedies = json.at("remedies"); !remedies.is_null()) {
    discovery.remedies.emplace();
    for (const Json& each : remedies)
      discovery.remedies->push_back(value_named(explore::remedy_names, each).value());
  }
  return {json.at("tree"), json.at("key"), json.at("was_unexplained"), json.at("is_weakness"),
          std::move(discovery)};
}

Json finding_json(const explore::Discovery& finding, const std::filesystem::path& folder) {
  const explore::Symptom& symptom = finding.symptom;
  return {{"kind", symptom.kind ? name_of(*symptom.kind) : "assertion"},
          {"verdict", symptom.kind ? Json(name_of(symptom.verdict)) : Json{}},
          {"permitted_by", name_or_null(symptom.permitted_by)},
          {"known_bug", finding.known_bug ? Json(name_of(finding.known_bug->fix)) : Json{}},
          {"topics", finding.topics},
          {"confirmed", or_null(finding.is_confirmed)},
          {"prevented_by", finding.known_bug ? Json::array({name_of(finding.known_bug->fix)})
                                             : remedies_json(finding)},
          {"faults", explore::count_faults(finding.scenario)},
          {"shrunk", finding.is_shrunk},
          {"file", (folder / finding_file(finding).name).string()}};
}

explore::Summary read_summary(const Json& json) {
  const Json& goal = json.at("goal");
  explore::Summary summary{
      .campaign = json.at("campaign"),
      .seed = json.at("seed"),
      .goal = {goal.at("any_faults"), goal.at("one_zone"), goal.at("violations_only"),
               value_named(finding_kind_names, goal.at("kind")),
               value_named(all_fixes(), goal.at("bug"))},
      .shard = {json.at("shard"), json.at("shards")},
      .keep_going = json.at("keep_going"),
      .interrupted = json.at("interrupted"),
      .faults = explore::FaultKinds{json.at("faults").get<std::uint64_t>()},
      .classes = json.at("classes"),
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
  json["faults_left_out"] = explore::names_left_out(summary.faults);
  json["classes"] = summary.classes;
  json["known_bugs"] = Json::object();
  for (const auto& [fix, runs] : runs_by_bug(summary.tally))
    json["known_bugs"][std::string{name_of(fix)}] = runs;
  json["findings"] = json_array(summary.findings(), [&](const explore::Discovery& each) {
    return finding_json(each, folder);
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
                 {"kind", name_or_null(goal.kind)},
                 {"bug", name_or_null(goal.bug)}}},
               {"shard", summary.shard.number},
               {"shards", summary.shard.count},
               {"keep_going", summary.keep_going},
               {"interrupted", summary.interrupted},
               {"faults", summary.faults.to_ullong()},
               {"classes", summary.classes},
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
