#include "scenario/import/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/words.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/json/encoding.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view current_plan_heading = "Current partition replica assignment";

// What kafka-reassign-partitions.sh says around its JSON.
bool is_chatter(std::string_view text) {
  constexpr auto openings =
      std::to_array<std::string_view>({current_plan_heading, "Proposed partition reassignment",
                                       "Save this to use as", "Successfully started"});
  return std::ranges::any_of(openings,
                             [text](std::string_view each) { return text.starts_with(each); });
}

void note_command(Survey& survey, std::string_view command) {
  if (!mentions(command, "--zookeeper")) return;
  survey.add_clue(mentions(command, "kafka-configs") ? "3.9" : "2.8", "a command has --zookeeper");
}

struct Sorted {
  std::vector<Line> others;
  bool has_tool_output = false;
};

// Reads what Kafka's tools printed.
Sorted read_tool_output(const Desk& desk, std::span<const Line> lines) {
  Sorted sorted;
  ConfigsReader configs{desk};
  bool is_current = false;
  bool goes_on = false;
  for (std::size_t taken = 0; !lines.empty();
       lines = lines.subspan(std::max<std::size_t>(taken, 1))) {
    const Line& line = lines.front();
    const std::string_view text = trimmed(line.text);
    taken = 0;
    if (!goes_on) {
      if (text.empty() || is_comment(text)) continue;
      if (is_chatter(text)) {
        is_current = text.starts_with(current_plan_heading);
        continue;
      }
      taken = read_plan(desk, lines, is_current);
      if (taken > 0 || configs.read(line) || read_topic_line(desk, line)) {
        sorted.has_tool_output = true;
        continue;
      }
    }
    sorted.others.push_back(line);
    goes_on = is_continued(line.text);
  }
  return sorted;
}

void report_unread(const Desk& desk, std::span<const Line> lines) {
  while (!lines.empty()) {
    std::size_t run = 1;
    while (run < lines.size() && lines[run].number == lines[run - 1].number + 1) ++run;
    desk.remarks.warn(desk.at(lines.front()),
                      run == 1 ? "cannot read this line, so it is left out"
                               : fmt::format("cannot read lines {} to {}, so they are left out",
                                             lines.front().number, lines[run - 1].number));
    lines = lines.subspan(run);
  }
}

struct Gist {
  bool has_facts = false;
  std::optional<Foreign> foreign;
};

Gist read_passage(const Desk& desk, const Passage& passage) {
  note_command(desk.survey, passage.command);
  const auto [others, has_tool_output] = read_tool_output(desk, passage.lines);
  if (others.empty()) return {has_tool_output};
  if (mentions(passage.command, "kafka-topics") && mentions(passage.command, "--list")) {
    desk.remarks.ignored(desk.at(others.front()), "the names that --list printed");
    return {has_tool_output};
  }
  const PropertiesFile file{desk.at(others.front()), properties_in(desk, others)};
  std::optional<Foreign> foreign = foreign_syntax_in(others);
  if (!foreign) foreign = foreign_keys_in(file.settings);
  if (foreign) return {.foreign = foreign};
  if (read_properties(desk, file, passage.command + desk.file.substr(desk.file.rfind('/') + 1)))
    return {true};
  report_unread(desk, others);
  return {has_tool_output};
}

void refuse_foreign(const Desk& desk, const Foreign& foreign) {
  desk.remarks.error({desk.file, foreign.line},
                     fmt::format("this looks like {}, which import does not read; give {}",
                                 foreign.kind, foreign.instead));
}

bool changes_cluster(std::string_view command) {
  return (mentions(command, "kafka-topics") || mentions(command, "kafka-configs")) &&
         (mentions(command, " --create") || mentions(command, " --alter"));
}

// "[2024-03-05 08:15:02,114] INFO ..."
bool is_log_line(const Line& line) {
  return mentions(line.text, " INFO ") || mentions(line.text, " WARN ");
}

void refuse_without_facts(const Desk& desk, std::span<const Passage> passages) {
  if (std::ranges::any_of(passages, changes_cluster, &Passage::command)) {
    refuse_foreign(desk, {0, "a script of commands", give_cluster_files});
  } else if (std::ranges::any_of(passages.front().lines, is_log_line)) {
    refuse_foreign(desk, {0, "a log", give_cluster_files});
  } else {
    desk.remarks.error({desk.file},
                       "holds no output of kafka-topics.sh or kafka-configs.sh --describe, no "
                       "Kafka properties and no reassignment JSON");
  }
}

void read_passages(const Desk& desk, std::span<const Passage> passages) {
  bool has_facts = false;
  bool is_outdated = false;
  for (const Passage& passage : passages) {
    const Gist gist = read_passage(desk, passage);
    if (gist.foreign) {
      refuse_foreign(desk, *gist.foreign);
      return;
    }
    has_facts = has_facts || gist.has_facts;
    is_outdated = !gist.has_facts && (is_outdated || changes_cluster(passage.command));
  }
  if (!has_facts) {
    refuse_without_facts(desk, passages);
  } else if (is_outdated) {
    desk.remarks.error({desk.file},
                       "ends with a command that creates or alters something, which import does "
                       "not read; add what --describe prints after it");
  }
}

// Web pages put no-break spaces where there were tabs.
std::string plain_text(std::string_view bytes) {
  std::string text = scenario::to_utf8(bytes);
  for (std::size_t at = text.find("\u00a0"); at != std::string::npos; at = text.find("\u00a0", at))
    text.replace(at, 2, "  ");
  return text;
}

}  // namespace

const Setting* setting_in(const Settings& settings, std::string_view key) {
  const auto found = std::find_if(settings.rbegin(), settings.rend(),
                                  [key](const Setting& each) { return each.key == key; });
  return found == settings.rend() ? nullptr : &*found;
}

void Survey::add_clue(std::string_view release, std::string_view what) {
  const Release newest = release_named(release).value();
  if (!clue ||
      std::tie(newest.major, newest.minor) < std::tie(clue->newest.major, clue->newest.minor))
    clue = {newest, what};
}

void read_into(Survey& survey, const std::string& file, std::string_view bytes, Remarks& remarks) {
  if (std::ssize(bytes) > scenario::limits::file_bytes.most) {
    remarks.error({file}, scenario::limits::file_bytes.exceeded());
    return;
  }
  const std::string text = plain_text(bytes);
  const Desk desk{file, survey, remarks};
  if (text.starts_with("#!/")) {
    refuse_foreign(desk, {1, "a shell script", give_cluster_files});
  } else {
    read_passages(desk, passages_in(text));
  }
}

}  // namespace highwater::importer
