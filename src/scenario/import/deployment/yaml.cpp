// Builds trees from libyaml's events.
#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "base/words.hpp"
#include "scenario/import/deployment/tree.hpp"
#include "scenario/import/passages.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

using scenario::Json;

// Aliases of aliases grow without bound.
constexpr scenario::Limit copied_bytes{64 << 20, "64 MiB for what its aliases stand for"};

struct YamlRefusal {
  std::size_t line = 0;  // from zero
  std::string why;
};

std::string_view text_of(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

// The later of two keys counts, and a key of its own beats one that `<<` brings.
void settle_members(Json& mapping) {
  std::vector<Json> merged;
  std::vector<Json> members;
  for (Json& member : mapping.items)
    (member.key == "<<" ? merged : members).push_back(std::move(member));
  std::set<std::string> seen;
  std::ranges::reverse(members);
  std::erase_if(members, [&](const Json& each) { return !seen.insert(each.key).second; });
  std::ranges::reverse(members);
  const auto take_from = [&](Json& source) {
    for (Json& member : source.items) {
      if (seen.insert(member.key).second) members.push_back(std::move(member));
    }
  };
  for (Json& source : merged) {
    if (source.is_array()) std::ranges::for_each(source.items, take_from);
    if (source.is_object()) take_from(source);
  }
  mapping.items = std::move(members);
}

class YamlParser {
 public:
  YamlParser(std::string_view text, std::int32_t first_line) : first_line_(first_line) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
  }
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  std::vector<Json> documents() {
    std::vector<Json> all;
    while (advance() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      advance();
      all.push_back(value(0));
    }
    return all;
  }

 private:
  // libyaml's messages quote nothing of the file.
  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0)
      throw YamlRefusal{
          parser_.problem_mark.line,
          fmt::format("is malformed: {}", parser_.problem != nullptr ? parser_.problem : "")};
    return event_.type;
  }

  void demand(const scenario::Limit& limit, std::int64_t amount) const {
    if (amount > limit.most) throw YamlRefusal{event_.start_mark.line, limit.exceeded()};
  }

  Json copy_of(const Json& json, std::int64_t depth) {
    demand(scenario::limits::nesting, depth);
    demand(copied_bytes,
           copied_ += static_cast<std::int64_t>(sizeof json + json.key.size() + json.text.size()));
    Json copy{.type = json.type, .origin = json.origin, .key = json.key, .text = json.text};
    for (const Json& item : json.items) copy.items.push_back(copy_of(item, depth + 1));
    return copy;
  }

  Json value(std::int64_t depth) {
    demand(scenario::limits::nesting, depth);
    demand(scenario::limits::values, ++values_);
    if (event_.type == YAML_ALIAS_EVENT) return aliased(depth);
    const scenario::Origin origin{first_line_ + static_cast<std::int32_t>(event_.start_mark.line)};
    const std::string anchor{text_of(event_.data.scalar.anchor)};  // all three kinds begin with it
    const auto collection =
        event_.type == YAML_SEQUENCE_START_EVENT ? &YamlParser::sequence : &YamlParser::mapping;
    Json json = event_.type == YAML_SCALAR_EVENT ? scalar() : (this->*collection)(depth);
    json.origin = origin;
    if (!anchor.empty()) anchors_[anchor] = copy_of(json, depth);
    return json;
  }

  Json aliased(std::int64_t depth) {
    const auto anchored = anchors_.find(text_of(event_.data.alias.anchor));
    if (anchored == anchors_.end())
      throw YamlRefusal{event_.start_mark.line, "has an alias without an anchor"};
    return copy_of(anchored->second, depth);
  }

  [[nodiscard]] Json scalar() const {
    const auto& given = event_.data.scalar;
    const std::string_view text{reinterpret_cast<const char*>(given.value), given.length};
    const bool is_null = text.empty() || text == "~" || equal_ignoring_case(text, "null");
    // A tag such as !Ref or !vault stands for a value that is elsewhere.
    if (text_of(given.tag).starts_with('!')) return Json::string("${}");
    return is_null && given.style == YAML_PLAIN_SCALAR_STYLE ? Json{} : Json::string(text);
  }

  Json sequence(std::int64_t depth) {
    Json json = Json::array();
    while (advance() != YAML_SEQUENCE_END_EVENT) json.items.push_back(value(depth + 1));
    return json;
  }

  Json mapping(std::int64_t depth) {
    Json json = Json::object();
    while (advance() != YAML_MAPPING_END_EVENT) {
      const Json key = value(depth + 1);
      advance();
      Json& member = json.items.emplace_back(value(depth + 1));
      member.key = key.text;
      member.origin = key.origin;
    }
    settle_members(json);
    return json;
  }

  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::int32_t first_line_;
  std::map<std::string, Json, std::less<>> anchors_;
  std::int64_t values_ = 0;
  std::int64_t copied_ = 0;
};

// Follows `key: |` and the text below it, which is none of YAML's business.
class BlockScalars {
 public:
  bool holds(std::string_view line) {
    const std::size_t indent = line.find_first_not_of(' ');
    if (opened_at_ && indent > *opened_at_) return true;
    const std::string_view last = trimmed(line).substr(trimmed(line).rfind(' ') + 1);
    const bool opens = is_listed(last, "| |- |+ > >- >+") && !is_comment(line);
    opened_at_ = opens ? std::optional{indent} : std::nullopt;
    return false;
  }

 private:
  std::optional<std::size_t> opened_at_;
};

// To YAML, "{{ rf }}" is a mapping in a mapping. A line that a template decides on is another
// matter.
std::string with_plain_placeholders(std::string_view text) {
  std::string plain;
  BlockScalars blocks;
  for (const Line& line : lines_in(text, 0)) {
    std::string_view rest = line.text;
    const bool decides = trimmed(rest).starts_with("{{") || trimmed(rest).starts_with("{%");
    if (!blocks.holds(rest) && decides)
      throw YamlRefusal{static_cast<std::size_t>(line.number),
                        "is a template; give a file that was made from it, as by helm template"};
    for (std::size_t open = decides ? std::string_view::npos : rest.find("{{");
         open != std::string_view::npos; open = rest.find("{{")) {
      const std::size_t close = rest.find("}}", open);
      if (close == std::string_view::npos || is_comment(line.text)) break;
      const std::string_view name = trimmed(rest.substr(open + 2, close - open - 2));
      const bool is_name = name.find_first_of(" \"'|:#(,{") == std::string_view::npos;
      plain.append(rest.substr(0, open)).append("$(").append(is_name ? name : "").append(")");
      rest.remove_prefix(close + 2);
    }
    plain.append(rest).push_back('\n');
  }
  return plain;
}

}  // namespace

std::optional<std::vector<Tree>> yaml_in(std::string_view text, const Where& start,
                                         Remarks& remarks) {
  try {
    const std::string plain = with_plain_placeholders(text);
    std::vector<Tree> trees;
    for (Json& json : YamlParser{plain, start.line}.documents())
      trees.push_back({start.file, std::move(json)});
    return trees;
  } catch (const YamlRefusal& refusal) {
    remarks.error({start.file, start.line + static_cast<std::int32_t>(refusal.line)},
                  "this YAML " + refusal.why);
    return std::nullopt;
  }
}

}  // namespace highwater::importer
