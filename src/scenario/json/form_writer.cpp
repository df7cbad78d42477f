#include "scenario/json/form_writer.hpp"

#include <cstdlib>
#include <iterator>

namespace highwater::scenario {

Json write_config_value(const std::string& value) {
  if (value == "true" || value == "false") return Json::boolean(value == "true");
  // Many JSON tools would round a larger number.
  constexpr std::int64_t largest_exact = std::int64_t{1} << 53U;
  const std::optional<std::int64_t> number = parse_quantity(Unit::count, value).value;
  const bool plain =
      number && std::llabs(*number) <= largest_exact && std::to_string(*number) == value;
  return plain ? Json::number(value) : Json::string(value);
}

Json FormWriter::write_quantity(Unit unit, std::int64_t number) {
  std::string text = quantity_text(unit, number);
  const bool has_unit = unit == Unit::time || unit == Unit::size || unit == Unit::bandwidth;
  return has_unit ? Json::string(text) : Json::number(std::move(text));
}

Json FormWriter::write(kind::Flag /*kind*/, bool value) {
  return Json::boolean(value);
}

Json FormWriter::write(kind::Text /*kind*/, const std::string& text) {
  return Json::string(text);
}

Json FormWriter::write(kind::Name /*kind*/, const std::string& name) {
  return Json::string(name);
}

Json FormWriter::write(kind::Seed /*kind*/, std::uint64_t seed) {
  return write_config_value(std::to_string(seed));
}

Json FormWriter::write(kind::Release /*kind*/, const Release& release) {
  return Json::string(highwater::name_of(release));
}

Json FormWriter::write(kind::Node /*kind*/, const Selector& selector) {
  return write_selector(selector);
}

Json FormWriter::write(kind::Partition /*kind*/, const PartitionName& partition) {
  return Json::string(to_text(partition));
}

// The names that stand for several APIs come last in their table, and are tried first.
Json FormWriter::write(kind::Apis /*kind*/, ApiSet apis) {
  Json names = Json::array();
  const std::span<const ApiName> table = api_names();
  for (std::size_t index = table.size(); index-- > 0;) {
    if ((apis & table[index].apis) != table[index].apis) continue;
    apis &= ~table[index].apis;
    names.items.insert(names.items.begin(), Json::string(table[index].name));
  }
  return names.items.size() == 1 ? names.items.front() : names;
}

Json FormWriter::write(kind::Lose /*kind*/, const Lose& lose) {
  if (lose.kind != Lose::Kind::records) return Json::string(name_in(lose_words, lose.kind));
  Json json = Json::object();
  json.set("records", write_quantity(Unit::count, lose.records));
  return json;
}

Json FormWriter::write(kind::Config /*kind*/, const Config& config) {
  Json json = Json::object();
  for (const ConfigEntry& entry : config) json.set(entry.key, write_config_value(entry.value));
  return json;
}

Json FormWriter::write(const kind::Servers& /*kind*/, const std::vector<Server>& servers) const {
  if (servers.empty()) return Json::string("combined");
  const auto count = static_cast<std::int32_t>(servers.size());
  if (defaults_ == Defaults::left_out && servers == numbered_servers(count)) {
    return write_quantity(Unit::count, count);
  }
  Json json = Json::array();
  for (const Server& server : servers) json.items.push_back(write_members(server, "id"));
  return json;
}

Json FormWriter::write(kind::Condition /*kind*/, const Condition& condition) const {
  if (const auto* const sent = std::get_if<Sent>(&condition)) return write_members(*sent);
  return write_expectation(std::get<Expectation>(condition));
}

Json FormWriter::write(kind::Outcome /*kind*/, const Outcome& outcome) const {
  Json json = write_members(outcome);
  write_checks(outcome.records, json);
  return json;
}

// In the order of events: when it happens, what it does, how long that lasts.
Json FormWriter::write(kind::Step /*kind*/, const Step& step) const {
  Json json = write_members(step);
  json.one_line = true;
  if (step.note.empty()) json.erase("note");
  const auto rest = std::ranges::find_if(json.items, [](const Json& member) {
    return member.key != "at" && member.key != "when" && member.key != "after";
  });
  Json action = write_action(step.action);
  json.items.insert(rest, std::make_move_iterator(action.items.begin()),
                    std::make_move_iterator(action.items.end()));
  return json;
}

Json FormWriter::write_action(const Action& action) const {
  Json json = Json::object();
  const auto write_expect = [&json](const Expectation& expectation) {
    json.set("expect", write_expectation(expectation));
  };
  const auto write_do = [&](const auto& value) {
    const auto [one, other] = info_of(action)->either;
    json = this->write_members(value);
    if (!one.empty() && json.find(other) == nullptr) json = this->write_members(value, one);
    Json word = Json::string(name_of(action));
    word.key = "do";
    json.items.insert(json.items.begin(), std::move(word));
  };
  std::visit(Overloaded{write_expect, write_do}, action);
  return json;
}

}  // namespace highwater::scenario
