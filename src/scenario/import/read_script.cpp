// Scripts of kafka-topics.sh --create, with plain variables and `for` loops.
#include <algorithm>

#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/import/shell_words.hpp"

namespace highwater::importer {
namespace {

// It bounds the work of nested loops and of quoted scripts.
constexpr std::int64_t most_script_words = 1'000'000;
constexpr int deepest_script = 8;

using Commands = std::span<const ShellCommand>;

// Kafka's tools take any beginning of an option's name that fits no other.
std::string spelled_out(const std::string& name) {
  if (name.starts_with("replicat") && std::string_view{"replication-factor"}.starts_with(name))
    return "replication-factor";
  if (name.starts_with("p") && std::string_view{"partitions"}.starts_with(name))
    return "partitions";
  return name;
}

// "--flag value" or "--flag=value"
Settings options_in(std::span<const Setting> words) {
  Settings options;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at].value;
    if (!word.starts_with("--")) continue;
    const bool takes_next =
        !mentions(word, "=") && at + 1 < words.size() && !words[at + 1].value.starts_with("--");
    Setting& option = options.emplace_back(words[takes_next ? at + 1 : at]);
    const Setting named = setting_of(word.substr(2), option.where);
    option.key = spelled_out(named.key);
    if (!takes_next) option.value = named.value;
  }
  return options;
}

// One that is no option's value could stand for any option.
const Setting* loose_variable_in(const Settings& words) {
  const auto create = std::ranges::find(words, "--create", &Setting::value);
  const auto pair =
      std::adjacent_find(create, words.end(), [](const Setting& before, const Setting& word) {
        return word.value.starts_with('$') && (!before.value.starts_with("--") ||
                                               is_listed(before.value, "--create --if-not-exists"));
      });
  return pair == words.end() ? nullptr : &*std::next(pair);
}

// Without the keywords that lead into it.
std::span<const std::string> plain_words(const ShellCommand& command) {
  std::span<const std::string> words = command.words;
  while (!words.empty() &&
         is_listed(words.front(), "do then else export local readonly declare -a -r {"))
    words = words.subspan(1);
  return words;
}

bool is_assignment(std::string_view word) {
  return mentions(word, "=") && !word.starts_with('-') &&
         word.find('=') < word.find_first_of(" $.");
}

// As in a function, which may be called any number of times.
bool uses_arguments(std::string_view word) {
  return std::ranges::any_of(split("$1 $2 $3 $4 $@ ${1 ${2 ${3 ${4", " "),
                             [&](std::string_view each) { return mentions(word, each); });
}

// Up to the `done` of the loop that the first one opens.
std::size_t loop_length(Commands commands) {
  int depth = 0;
  for (std::size_t at = 0; at < commands.size(); ++at) {
    const std::span<const std::string> words = plain_words(commands[at]);
    if (!words.empty() && is_listed(words.front(), "for while until")) ++depth;
    if (!words.empty() && words.front() == "done" && --depth == 0) return at;
  }
  return commands.size();
}

class ScriptReader {
 public:
  ScriptReader(const FileReading& reading, const Settings& environment) : reading_(&reading) {
    for (const Setting& each : environment) assign(each);
  }

  void read(Commands commands, int depth) {
    while (!commands.empty() && work_ <= most_script_words && depth <= deepest_script) {
      const std::span<const std::string> words = plain_words(commands.front());
      const Where where{reading_->file, commands.front().line};
      const bool is_loop = words.size() > 3 && words[0] == "for" && words[2] == "in";
      const std::size_t length = is_loop ? loop_length(commands) : 1;
      work_ += std::ssize(commands.front().words) + static_cast<std::int64_t>(length);
      if (is_loop) {
        for (const Setting& item : expanded(words.subspan(3), where)) {
          variables_[words[1]] = {item.value};
          read(commands.subspan(1, length - 1), depth + 1);
        }
      } else if (!words.empty()) {
        read_command(words, where, depth);
      }
      commands = commands.subspan(length);
    }
    is_cut_short_ = is_cut_short_ || !commands.empty();
  }

  [[nodiscard]] bool has_created() const { return has_created_; }
  [[nodiscard]] bool is_cut_short() const { return is_cut_short_; }

 private:
  // A word that is one variable comes apart at its blanks.
  Settings expanded(std::span<const std::string> words, const Where& where) {
    Settings all;
    for (const std::string& word : words) {
      const Setting whole =
          reading_->facts.unknowns.expanded({"", word, where}, variables_, Defaults::shell);
      work_ += std::ssize(whole.value) / 8;
      if (work_ > most_script_words) break;
      if (!word.starts_with('$') || mentions(whole.value, "$(")) {
        all.push_back(whole);
        continue;
      }
      for (const std::string_view part : split(whole.value, " \t\n"))
        all.emplace_back(whole).value = part;
    }
    return all;
  }

  void read_command(std::span<const std::string> words, const Where& where, int depth) {
    if (is_listed(words.front(), "if case")) ++conditions_;
    if (is_listed(words.front(), "fi esac")) --conditions_;
    if (std::ranges::find(words, "read") != words.end() ||
        std::ranges::any_of(words, uses_arguments))
      computes_values_ = true;
    if (std::ranges::all_of(words, is_assignment)) {
      for (const std::string& word : words) assign(setting_of(word, where));
      return;
    }
    if (is_listed(words.front(), "echo printf")) return;
    for (const std::string& word : words) {
      if (mentions(word, " --create") || mentions(word, " --alter"))
        read(commands_in(word, where.line), depth + 1);
    }
    const Settings given = expanded(words, where);
    const Settings options = options_in(given);
    const bool is_kafkas = setting_in(options, "bootstrap-server") != nullptr ||
                           setting_in(options, "zookeeper") != nullptr ||
                           setting_in(options, "topic") != nullptr;
    if (is_kafkas && setting_in(options, "create") != nullptr) create(given, options, where);
    if (is_kafkas && setting_in(options, "alter") != nullptr)
      reading_->refuse(where, "this alters something, which import does not read",
                       give_cluster_files);
  }

  // One that is set under a condition may have either value.
  void assign(const Setting& given) {
    const Setting value = reading_->facts.unknowns.expanded(given, variables_, Defaults::shell);
    if (conditions_ > 0 || has_placeholder(value.value)) {
      variables_.erase(given.key);
      if (mentions(value.value, "--create") && mentions(value.value, "topic")) {
        has_created_ = true;
        reading_->refuse(given.where, "this builds a --create from what only running it would tell",
                         give_cluster_files);
      }
    } else {
      variables_[given.key] = {value.value, !value.default_of.empty()};
    }
  }

  void create(const Settings& words, const Settings& options, const Where& where) {
    has_created_ = true;
    if (setting_in(options, "zookeeper") != nullptr)
      reading_->facts.add_clue("2.8", "a command has --zookeeper");
    if (const Setting* loose = loose_variable_in(words))
      reading_->remarks.error(where, demand_for({"options", loose->value}));
    const auto option = [&](const char* name) {
      const Setting* given = setting_in(options, name);
      return given != nullptr ? *given : Setting{name, "", where};
    };
    TopicWords topic{option("topic"), option("partitions"), option("replication-factor")};
    if ((computes_values_ || mentions(option("topic").value, "[$")) &&
        (has_placeholder(option("topic").value) || uses_arguments(option("topic").value))) {
      reading_->refuse(
          where,
          "this script works its topics out as it runs, from arguments, `read` or an array's index",
          give_cluster_files);
      return;
    }
    for (const Setting& each : options) {
      if (each.key != "config") continue;
      if (!mentions(each.value, "=")) reading_->remarks.error(where, demand_for(each));
      topic.settings.emplace_back(setting_of(each.value, where)).default_of = each.default_of;
    }
    if (DeclaredTopic* declared = reading_->declare(std::move(topic)))
      declared->assignment = assignment_in(option("replica-assignment"));
  }

  // "1:2,2:3"
  [[nodiscard]] Assignment assignment_in(const Setting& option) const {
    Assignment assignment;
    for (const std::string_view part : split(option.value, ",")) {
      std::string ids{part};
      std::ranges::replace(ids, ':', ',');
      const std::optional<BrokerList> replicas = brokers_in(ids);
      if (!replicas || replicas->empty()) {
        reading_->remarks.error(option.where, "replica-assignment must be like 1:2,2:3");
        return {};
      }
      assignment.push_back(*replicas);
    }
    return assignment;
  }

  const FileReading* reading_;
  Variables variables_;
  int conditions_ = 0;
  std::int64_t work_ = 0;
  bool has_created_ = false;
  bool computes_values_ = false;
  bool is_cut_short_ = false;
};

}  // namespace

bool read_script(const FileReading& reading, std::string_view text, std::int32_t first_line,
                 const Settings& environment) {
  ScriptReader reader{reading, environment};
  reader.read(commands_in(text, first_line), 0);
  if (reader.is_cut_short())
    reading.refuse({reading.file, first_line}, "this script is too long or too deeply nested",
                   give_cluster_files);
  return reader.has_created();
}

}  // namespace highwater::importer
