#include "scenario/import/deployment/tree.hpp"

#include "base/words.hpp"

namespace highwater::importer {
namespace {

void flatten(const Node& node, const std::string& prefix, Settings& settings) {
  constexpr std::size_t longest_key = 500;
  for (const Node& member : node.items()) {
    const std::string key = (prefix + member.key()).substr(0, longest_key);
    if (member.is_scalar() || member.is_list()) {
      settings.push_back(member.setting(key));
    } else {
      flatten(member, key + ".", settings);
    }
  }
}

void move_down(scenario::Json& json, std::int32_t lines) {
  json.origin.line += lines;
  for (scenario::Json& item : json.items) move_down(item, lines);
}

}  // namespace

Node Node::operator[](std::string_view key) const {
  static const scenario::Json absent;
  const scenario::Json* member = json_->is_object() ? json_->find(key) : nullptr;
  return {*file_, member != nullptr ? *member : absent};
}

std::vector<Node> Node::items() const {
  std::vector<Node> nodes;
  nodes.reserve(json_->items.size());
  for (const scenario::Json& item : json_->items) nodes.emplace_back(*file_, item);
  return nodes;
}

bool Node::is(std::string_view word) const {
  return equal_ignoring_case(json_->text, word);
}

std::string Node::text(std::string_view separator) const {
  std::string all{trimmed(json_->text)};
  if (!is_list()) return all;
  for (const Node& item : items())
    all.append(all.empty() ? "" : separator).append(item.text(separator));
  return all;
}

Settings Node::flattened() const {
  Settings settings;
  if (!is_list()) flatten(*this, "", settings);
  return settings;
}

std::optional<Tree> json_in(const std::string& file, std::string_view text,
                            std::int32_t first_line) {
  scenario::ParsedJson parsed = scenario::parse_json(text);
  if (!parsed.json || !parsed.problems.empty()) return std::nullopt;
  move_down(*parsed.json, first_line - 1);
  return Tree{file, std::move(*parsed.json)};
}

}  // namespace highwater::importer
