#include "scenario/import/passages.hpp"

#include <algorithm>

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

}  // namespace

bool is_continued(std::string_view line) {
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') || line.starts_with('!') || line.starts_with("```");
}

bool has_placeholder(std::string_view value) {
  return mentions(value, "${") || mentions(value, "$(") || mentions(value, "{{") ||
         mentions(value, "<%") || value.starts_with('$') ||
         (value.starts_with('<') && value.ends_with('>'));
}

std::vector<Passage> passages_in(std::string_view text) {
  std::vector<Passage> passages(1);
  bool goes_on = false;
  for (std::int32_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (goes_on && passages.back().lines.empty()) {
      passages.back().command += line;
    } else if (!goes_on && begins_passage(trimmed(line))) {
      passages.push_back({.command = std::string{line}});
    } else {
      passages.back().lines.push_back({number, line});
    }
    goes_on = is_continued(line) && (goes_on || !is_comment(line));
  }
  return passages;
}

}  // namespace highwater::importer
