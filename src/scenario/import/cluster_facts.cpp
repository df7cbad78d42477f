#include "scenario/import/cluster_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.hpp"
#include "base/words.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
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

void note_command(ClusterFacts& facts, std::string_view command) {
  if (!mentions(command, "--zookeeper")) return;
  facts.add_clue(mentions(command, "kafka-configs") ? "3.9" : "2.8", "a command has --zookeeper");
}

struct Sorted {
  std::vector<Line> others;
  bool has_tool_output = false;
};

// Reads what Kafka's tools printed.
Sorted read_tool_output(const FileReading& reading, std::span<const Line> lines) {
  Sorted sorted;
  ConfigsReader configs{reading};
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
      taken = read_plan(reading, lines, is_current);
      if (taken > 0 || configs.read(line) || read_topic_line(reading, line)) {
        sorted.has_tool_output = true;
        continue;
      }
    }
    sorted.others.push_back(line);
    goes_on = is_continued(line.text);
  }
  return sorted;
}

void report_unread(const FileReading& reading, std::span<const Line> lines) {
  while (!lines.empty()) {
    std::size_t run = 1;
    while (run < lines.size() && lines[run].number == lines[run - 1].number + 1) ++run;
    reading.remarks.warn(reading.at(lines.front()),
                         run == 1 ? "cannot read this line, so it is left out"
                                  : fmt::format("cannot read lines {} to {}, so they are left out",
                                                lines.front().number, lines[run - 1].number));
    lines = lines.subspan(run);
  }
}

struct PassageContent {
  bool has_facts = false;
  std::optional<Foreign> foreign;
};

PassageContent read_passage(const FileReading& reading, const Passage& passage) {
  note_command(reading.facts, passage.command);
  const auto [others, has_tool_output] = read_tool_output(reading, passage.lines);
  if (others.empty()) return {has_tool_output};
  if (mentions(passage.command, "kafka-topics") && mentions(passage.command, "--list")) {
    reading.remarks.ignored(reading.at(others.front()), "the names that --list printed");
    return {has_tool_output};
  }
  const PropertiesFile file{reading.at(others.front()), properties_in(reading, others)};
  std::optional<Foreign> foreign = foreign_syntax_in(others);
  if (!foreign) foreign = foreign_keys_in(file.settings);
  if (foreign) return {.foreign = foreign};
  if (read_properties(reading, file,
                      passage.command + reading.file.substr(reading.file.rfind('/') + 1)))
    return {true};
  report_unread(reading, others);
  return {has_tool_output};
}

void refuse_foreign(const FileReading& reading, const Foreign& foreign) {
  reading.remarks.error({reading.file, foreign.line},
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

void refuse_without_facts(const FileReading& reading, std::span<const Passage> passages) {
  if (std::ranges::any_of(passages, changes_cluster, &Passage::command)) {
    refuse_foreign(reading, {0, "a script of commands", give_cluster_files});
  } else if (std::ranges::any_of(passages.front().lines, is_log_line)) {
    refuse_foreign(reading, {0, "a log", give_cluster_files});
  } else {
    reading.remarks.error({reading.file},
                          "holds no output of kafka-topics.sh or kafka-configs.sh --describe, no "
                          "Kafka properties and no reassignment JSON");
  }
}

void read_passages(const FileReading& reading, std::span<const Passage> passages) {
  bool has_facts = false;
  bool is_outdated = false;
  for (const Passage& passage : passages) {
    const PassageContent content = read_passage(reading, passage);
    if (content.foreign) {
      refuse_foreign(reading, *content.foreign);
      return;
    }
    has_facts = has_facts || content.has_facts;
    is_outdated = !content.has_facts && (is_outdated || changes_cluster(passage.command));
  }
  if (!has_facts) {
    refuse_without_facts(reading, passages);
  } else if (is_outdated) {
    reading.remarks.error({reading.file},
                          "ends with a command that creates or alters something, which import does "
                          "not read; add what --describe prints after it");
  }
}

// Web pages put no-break spaces where there were tabs.
std::string plain_text(std::string_view bytes) {
  std::string text = to_utf8(bytes);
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

void ClusterFacts::add_clue(std::string_view release, std::string_view what) {
  const Release newest = release_named(release).value();
  if (!clue ||
      std::tie(newest.major, newest.minor) < std::tie(clue->newest.major, clue->newest.minor))
    clue = {newest, what};
}

void read_into(ClusterFacts& facts, const std::string& file, std::string_view bytes,
               Remarks& remarks) {
  if (std::ssize(bytes) > scenario::limits::file_bytes.most) {
    remarks.error({file}, scenario::limits::file_bytes.exceeded());
    return;
  }
  const std::string text = plain_text(bytes);
  const FileReading reading{file, facts, remarks};
  if (text.starts_with("#!/")) {
    refuse_foreign(reading, {1, "a shell script", give_cluster_files});
  } else {
    read_passages(reading, passages_in(text));
  }
}

}  // namespace highwater::importer
