#include "scenario/import/passages.hpp"

#include <algorithm>
#include <utility>

#include "base/words.hpp"

namespace highwater::importer {
namespace {

// "$ ", "user@host:~$ ", "[user@host ~]# ", "bash-5.1$ ", "C:\\kafka>". A lone "#" is a comment.
bool has_prompt(std::string_view line) {
  if (line.starts_with("\u279c") || line.starts_with("\u276f")) return true;  // zsh's arrows
  const std::size_t sigil = line.find_first_of("$#%>");
  if (sigil == std::string_view::npos) return false;
  const std::string_view before = line.substr(0, sigil);
  if (mentions(before, "=") || mentions(before, "Topic:")) return false;
  // YAML's "key: >", and a template's "{% if" or "<% if".
  if (before.ends_with(": ") || before.ends_with('{') || before.ends_with('<')) return false;
  if (mentions(before, ":\\")) return line[sigil] == '>';
  const bool stands_apart = sigil + 1 == line.size() || line[sigil + 1] == ' ';
  if (before.empty()) return stands_apart && line[sigil] != '#';
  return stands_apart && (mentions(before, "@") || !mentions(trimmed(before), " "));
}

// Whatever the prompt looked like, or with none.
bool calls_tool(std::string_view line) {
  const std::string_view head = line.substr(0, line.find_first_of("=\t"));
  return mentions(head, "kafka-") && (mentions(head, " --") || is_continued(head)) &&
         !mentions(head, "Topic:");
}

// Even behind a root's "#".
bool shows_properties(std::string_view line) {
  const std::vector<std::string_view> words = split(line, " ");
  return words.size() >= 2 && words[words.size() - 2] == "cat" && line.ends_with(".properties") &&
         !mentions(line, "=");
}

// `head` and `tail` put "==> name <==" above each file.
bool begins_passage(std::string_view line) {
  return line.starts_with("==> ") || shows_properties(line) ||
         (!is_comment(line) && (has_prompt(line) || calls_tool(line)));
}

bool has_plain_prompt(std::string_view line) {
  const std::string_view user = line.substr(0, line.find(' '));
  return line.starts_with("$ ") || line.starts_with("==> ") ||
         (mentions(user, "@") && !is_comment(line) && has_prompt(line));
}

}  // namespace

bool is_continued(std::string_view line) {
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') || line.starts_with('!') || line.starts_with("```");
}

bool is_log_line(std::string_view line) {
  return mentions(line, " INFO ") || mentions(line, " WARN ") || mentions(line, "Config values:");
}

bool opens_document(std::string_view line) {
  line = trimmed(line);
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  if (word.starts_with("Topic:") || word == "ClusterId:" || word == "Feature:") return false;
  return word == "---" || word == "-" || word == "//" || word.starts_with("/*") ||
         (word.ends_with(':') && !mentions(word, "=")) ||
         (line.ends_with('{') && !mentions(line, "="));
}

const Line* Passage::first_content() const {
  const auto found = std::ranges::find_if(lines, [](const Line& line) {
    return !trimmed(line.text).empty() && !is_comment(line.text);
  });
  return found == lines.end() ? nullptr : &*found;
}

std::string Passage::text() const {
  std::string all;
  for (const Line& line : lines) all.append(line.text).push_back('\n');
  return all;
}

std::vector<Line> lines_in(std::string_view text, std::int32_t first_number) {
  std::vector<Line> lines;
  for (std::int32_t number = first_number; !text.empty(); ++number) {
    lines.push_back({number, text.substr(0, text.find('\n'))});
    text.remove_prefix(std::min(lines.back().text.size() + 1, text.size()));
  }
  return lines;
}

// A manifest or a log may quote commands, so only a plain prompt ends one.
std::vector<Passage> passages_in(std::string_view text) {
  std::vector<Passage> passages(1);
  bool goes_on = false;
  bool has_content = false;
  bool quotes_commands = false;
  for (const Line& line : lines_in(text)) {
    if (goes_on && passages.back().lines.empty()) {
      passages.back().command.append("\n").append(line.text);
    } else if (!goes_on && (quotes_commands ? has_plain_prompt(line.text)
                                            : begins_passage(trimmed(line.text)))) {
      passages.push_back({.command = std::string{line.text}, .command_line = line.number});
      has_content = quotes_commands = false;
    } else {
      passages.back().lines.push_back(line);
      if (trimmed(line.text).empty() || is_comment(line.text)) {
        goes_on = false;
        continue;
      }
      const bool is_first = !std::exchange(has_content, true);
      quotes_commands =
          quotes_commands || is_log_line(line.text) || (is_first && opens_document(line.text));
    }
    goes_on = is_continued(line.text);
  }
  return passages;
}

}  // namespace highwater::importer
