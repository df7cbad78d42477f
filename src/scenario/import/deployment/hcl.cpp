// Terraform's language, as far as its values are literal.
#include <algorithm>
#include <cctype>

#include "base/words.hpp"
#include "kafka/protocol/ids.hpp"
#include "scenario/import/deployment/tree.hpp"
#include "scenario/import/passages.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

using scenario::Json;

struct HclRefusal {
  std::string why;
};

class HclParser {
 public:
  HclParser(std::string_view text, std::int32_t first_line) : at_{text, first_line} {}

  Json body(std::int64_t depth) {
    Json members = Json::object();
    for (skip(" \t\n,"); !at_.rest.empty() && next() != '}'; skip(" \t\n,")) {
      members.items.push_back(member(depth + 1));
    }
    if (at_.rest.empty() != (depth == 0)) throw HclRefusal{"has a brace too many or too few"};
    take(1);
    return members;
  }

  [[nodiscard]] std::int32_t line() const { return at_.line; }

 private:
  struct Position {
    std::string_view rest;
    std::int32_t line;
  };

  [[nodiscard]] char next() const { return at_.rest.empty() ? '\n' : at_.rest.front(); }

  std::string_view take(std::size_t length) {
    const std::string_view taken = at_.rest.substr(0, length);
    at_.rest.remove_prefix(taken.size());
    at_.line += static_cast<std::int32_t>(std::ranges::count(taken, '\n'));
    return taken;
  }

  // Those letters, and comments.
  void skip(std::string_view letters) {
    while (!at_.rest.empty()) {
      if (next() == '#' || at_.rest.starts_with("//")) {
        take(at_.rest.find('\n'));
      } else if (at_.rest.starts_with("/*")) {
        take(at_.rest.find("*/"));
        take(2);
      } else if (contains(letters, next())) {
        take(1);
      } else {
        return;
      }
    }
  }

  std::string_view word() {
    const auto is_in_word = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
    };
    return take(static_cast<std::size_t>(std::ranges::find_if_not(at_.rest, is_in_word) -
                                         at_.rest.begin()));
  }

  static void check_depth(std::int64_t depth) {
    if (depth > scenario::limits::nesting.most)
      throw HclRefusal{scenario::limits::nesting.exceeded()};
  }

  // `name = value`, or a block with its labels.
  Json member(std::int64_t depth) {
    check_depth(depth);
    const std::int32_t first_line = at_.line;
    std::string name = next() == '"' ? quoted() : std::string{word()};
    if (name.empty()) throw HclRefusal{"is malformed: a name is missing"};
    skip(" \t");
    Json json = Json::object();
    if (next() == '=' || next() == ':') {
      take(1);
      json = value(depth);
    } else if (next() == '{') {
      take(1);
      json = body(depth);
    } else {
      json.items.push_back(member(depth + 1));
    }
    json.key = std::move(name);
    json.origin.line = first_line;
    return json;
  }

  Json value(std::int64_t depth) {
    check_depth(depth);
    skip(" \t");
    const Position start = at_;
    std::optional<Json> json = literal(depth);
    skip(" \t");
    if (!json || !contains(std::string_view{"\n,]}"}, next())) {
      at_ = start;
      json = Json::string("${" + std::string{trimmed(expression())} + "}");
    }
    json->origin.line = start.line;
    return std::move(*json);
  }

  std::optional<Json> literal(std::int64_t depth) {
    if (next() == '"') return Json::string(quoted());
    if (at_.rest.starts_with("<<")) return Json::string(here_document());
    if (next() == '[' || next() == '{') {
      const bool is_list = take(1) == "[";
      skip(" \t\n");
      if (at_.rest.starts_with("for ") || (!is_list && next() == '(')) return std::nullopt;
      return is_list ? list(depth) : body(depth);
    }
    const std::string_view text = word();
    if (text == "null") return Json{};
    const bool is_number =
        !text.empty() && text.find_first_not_of("-.0123456789") == std::string_view::npos;
    return is_number || text == "true" || text == "false" ? std::optional{Json::string(text)}
                                                          : std::nullopt;
  }

  Json list(std::int64_t depth) {
    Json json = Json::array();
    for (skip(" \t\n,"); next() != ']'; skip(" \t\n,")) {
      if (at_.rest.empty() || next() == '}') throw HclRefusal{"has a list that does not end"};
      json.items.push_back(value(depth + 1));
    }
    take(1);
    return json;
  }

  // What is within "${...}" may have quotes of its own.
  std::string quoted() {
    std::string text;
    std::int64_t open = 0;
    for (take(1); next() != '"' || open > 0;) {
      if (at_.rest.empty()) throw HclRefusal{"has a text that does not end"};
      if (at_.rest.starts_with("${") || (open > 0 && next() == '{' && !text.ends_with('$'))) ++open;
      if (open > 0 && next() == '}') --open;
      const std::string_view taken = take(next() == '\\' ? 2 : 1);
      text += taken == "\\n" ? '\n' : taken.back();
    }
    take(1);
    return text;
  }

  std::string here_document() {
    const std::string_view opening = trimmed(take(at_.rest.find('\n')));
    const std::string_view mark =
        opening.substr(std::min(opening.find_first_not_of("<-"), opening.size()));
    std::string text;
    while (!take(1).empty()) {
      const std::string_view line = take(at_.rest.find('\n'));
      if (trimmed(line) == mark) return text;
      text.append(line).push_back('\n');
    }
    throw HclRefusal{"has a here document that does not end"};
  }

  std::string expression() {
    const std::string_view start = at_.rest;
    for (std::int64_t open = 0; !at_.rest.empty();) {
      const bool is_comment = next() == '#' || at_.rest.starts_with("//");
      if (open == 0 && (is_comment || contains(std::string_view{"\n,]}"}, next()))) break;
      if (contains(std::string_view{"([{"}, next())) ++open;
      if (contains(std::string_view{")]}"}, next())) --open;
      if (is_comment) {
        skip("");
      } else if (next() == '"') {
        quoted();
      } else if (at_.rest.starts_with("<<")) {
        here_document();
      } else {
        take(1);
      }
    }
    return std::string{start.substr(0, start.size() - at_.rest.size())};
  }

  Position at_;
};

}  // namespace

std::optional<Tree> hcl_in(std::string_view text, const Where& start, Remarks& remarks) {
  HclParser parser{text, start.line};
  try {
    return Tree{start.file, parser.body(0)};
  } catch (const HclRefusal& refusal) {
    remarks.error({start.file, parser.line()}, "this Terraform " + refusal.why);
    return std::nullopt;
  }
}

}  // namespace highwater::importer
