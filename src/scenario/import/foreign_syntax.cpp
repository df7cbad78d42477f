// Files that are not properties at all, told by the shape of a line.
#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>

#include "base/words.hpp"
#include "scenario/import/foreign.hpp"

namespace highwater::importer {
namespace {

bool opens_with(std::string_view text, std::initializer_list<std::string_view> openings) {
  return std::ranges::any_of(openings, [text](auto each) { return text.starts_with(each); });
}

bool is_bare_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == '-';
  });
}

std::size_t indent_of(std::string_view line) {
  return line.find_first_not_of(" \t");
}

// A line without its indentation, and the next one if that is indented further.
struct Shape {
  std::string_view text;
  std::string_view nested;
};

bool is_yaml(const Shape& line) {
  if (opens_with(line.text, {"apiVersion:", "- name: ", "<<: "})) return true;
  const std::size_t colon = line.text.find(':');
  if (colon == std::string_view::npos || !is_bare_name(line.text.substr(0, colon))) return false;
  const std::string_view value = trimmed(line.text.substr(colon + 1));
  return (value.empty() && !line.nested.empty()) || opens_with(value, {"|", ">", "&", "# "}) ||
         (value.starts_with('{') && mentions(value, ": "));
}

bool is_terraform(const Shape& line) {
  return opens_with(line.text, {"resource \"", "module \"", "variable \"", "provider \"", "data \"",
                                "locals {", "terraform {"}) ||
         mentions(line.text, "= <<");
}

// A JAAS file's blocks begin with a capital, and hold nothing that could be misread.
bool opens_block(const Shape& line) {
  return line.text.ends_with(" {") && std::islower(static_cast<unsigned char>(line.text[0])) != 0;
}

bool opens_section(const Shape& line) {
  return line.text.starts_with('[') && line.text.ends_with(']') &&
         is_bare_name(line.text.substr(1, line.text.size() - 2));
}

// Both branches of a condition would be read. A placeholder for one value only draws a warning.
bool is_template(const Shape& line) {
  return opens_with(line.text, {"{{", "<%", "${", "%{"}) || mentions(line.text, "{% ") ||
         mentions(line.text, "{%-");
}

// AbstractConfig.logAll writes null for what is unset, and lists in brackets.
bool is_logged_config(const Shape& line) {
  return mentions(line.text, "Config values:") || line.text.ends_with(" = null") ||
         mentions(line.text, " = class ") || line.text.ends_with(" = [hidden]");
}

bool sets_variable(const Shape& line) {
  return opens_with(line.text, {"KAFKA_", "export KAFKA_", "- KAFKA_", "-e KAFKA_", "ENV KAFKA_"});
}

struct Syntax {
  bool (*shows)(const Shape&);
  std::string_view kind;
  std::string_view instead = give_cluster_files;
};

// Of two that one file shows, the first here names it: YAML may hold a template, or variables.
constexpr auto syntaxes = std::to_array<Syntax>({
    {is_terraform, "Terraform", "the output of terraform show -json"},
    {is_logged_config, "a part of a log", "the line that ends in \"Config values:\" too"},
    {is_yaml, "YAML",
     "the output of kafka-topics.sh --describe, and plain properties for each server and client"},
    {is_template, "a template", "a file that was made from it"},
    {sets_variable, "a list of environment variables"},
    {opens_block, "a file of nested blocks, such as HOCON or Terraform", give_client_file},
    {opens_section, "an INI or TOML file", give_client_file},
});

Shape shape_of(std::span<const Line> lines, std::size_t at) {
  const std::string_view text = lines[at].text;
  const bool nests = at + 1 < lines.size() && indent_of(lines[at + 1].text) > indent_of(text);
  return {trimmed(text), nests ? trimmed(lines[at + 1].text) : ""};
}

const Line* first_showing(std::span<const Line> lines, bool (*shows)(const Shape&)) {
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const bool is_part_of_value = at > 0 && is_continued(lines[at - 1].text);
    if (!is_part_of_value && shows(shape_of(lines, at))) return &lines[at];
  }
  return nullptr;
}

}  // namespace

bool shows_yaml(std::span<const Line> lines) {
  return first_showing(lines, is_yaml) != nullptr;
}

bool shows_terraform(std::span<const Line> lines) {
  return first_showing(lines, is_terraform) != nullptr;
}

std::optional<Foreign> foreign_syntax_in(std::span<const Line> lines) {
  for (const Syntax& syntax : syntaxes) {
    if (const Line* line = first_showing(lines, syntax.shows))
      return Foreign{line->number, syntax.kind, syntax.instead};
  }
  return std::nullopt;
}

}  // namespace highwater::importer
