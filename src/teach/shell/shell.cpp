#include "teach/shell/shell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "present/report/text.hpp"
#include "run/cluster.hpp"
#include "scenario/json/write.hpp"
#include "scenario/limits.hpp"
#include "scenario/load/edit.hpp"
#include "teach/course/changes.hpp"
#include "teach/course/grade.hpp"
#include "teach/shell/address.hpp"
#include "teach/shell/console.hpp"
#include "teach/shell/kafka_tools.hpp"
#include "teach/shell/status.hpp"
#include "teach/shell/syntax.hpp"
#include "teach/shell/views.hpp"

namespace highwater::shell {
namespace {

// What an action takes, so that its first effects can be seen.
constexpr Duration moment = 1ms;
constexpr Duration longest_quiet = 5min;

// In a pasted tutorial, nothing but the next command shows where the typing ends.
bool ends_the_typing(std::string_view line) {
  const std::string first{trimmed(line).substr(0, trimmed(line).find(' '))};
  const bool is_piped =
      first == "echo" && line.find("kafka-console-producer") != std::string_view::npos;
  return is_piped || first == "$" || first == "^C" || first == "^D" ||
         (first == "docker" && line.find("kafka-") != std::string_view::npos) ||
         (!first.starts_with('>') && find_kafka_tool({&first, 1}));
}

bool is_answered_at_once(const scenario::Step& step) {
  using namespace scenario;
  const auto is_quick = []<class Action>(const Action&) {
    return is_one_of<Action, Elect, ListOffsets, CreateTopic, AddPartitions, AlterConfig,
                     SetFeature, DeleteTopic, DeleteRecords, ResetOffsets, RemoveController,
                     SetQuota>;
  };
  return !step.when && !step.after && std::visit(is_quick, step.action);
}

std::optional<std::string> topic_deleted_now(const scenario::Json& step) {
  const scenario::Json* action = step.find("do");
  const scenario::Json* topic = step.find("topic");
  if (action == nullptr || action->text != "delete_topic" || topic == nullptr ||
      step.find("at") != nullptr)
    return std::nullopt;
  return topic->text;
}

// A challenge's expectations are its goal. Any others are about to be upset.
scenario::Scenario to_work_on(scenario::Scenario opened, bool is_challenge) {
  const std::string student = course::student_of(opened);
  opened = course::as_attempt(std::move(opened), student);
  return is_challenge ? opened : without_checks(std::move(opened));
}

bool is_same_place(const Session::Bookmark& one, const Session::Bookmark& other) {
  return one.now == other.now && one.revisions.back().scenario == other.revisions.back().scenario;
}

}  // namespace

std::span<const Shell::Command> Shell::commands() {
  static constexpr auto table = std::to_array<Command>({
      {"wait", "TIME", "Lets that much time pass", &Shell::wait},
      {"until", "TIME", "Plays on to that moment", &Shell::until},
      {"next", "", "Plays on until something happens", &Shell::next},
      {"back", "[to] TIME", "Goes back, and forgets what you did since", &Shell::back},
      {"undo", "", "Takes back the last command that changed anything", &Shell::undo},
      {"status", "[CLUSTER]", "The nodes, and how far mirrors are behind", &Shell::status},
      {"logs", "[PARTITION]", "The replicas' logs, side by side", &Shell::logs},
      {"describe", "", "The topics and groups, as Kafka's tools print them", &Shell::describe},
      {"steps", "", "The timeline so far", &Shell::steps},
      {"expect", "PARTITION FIELD=VALUE...", "Checks the state, and adds the check",
       &Shell::expect},
      {"producer", "NAME TOPIC [KEY=VALUE...]", "Starts a producer", &Shell::producer},
      {"consumer", "NAME TOPIC [KEY=VALUE...]", "Starts a consumer", &Shell::consumer},
      {"set", "KEY=VALUE...", "Plays it all again with a setting, kafka or seed changed",
       &Shell::set},
      {"verdict", "", "Plays a copy to its end, and says what was lost", &Shell::verdict},
      {"save", "FILE", "Writes a scenario that replays this session", &Shell::save},
      {"report", "FILE", "Writes a visual replay, as HTML", &Shell::report},
      {"help", "[ACTION]", "This, or the fields of an action", &Shell::help},
      {"quit", "", "Ends the session", &Shell::quit},
  });
  return table;
}

std::vector<std::string_view> Shell::vocabulary() {
  std::vector<std::string_view> words = names_in(commands());
  for (const scenario::ActionInfo& action : scenario::all_actions()) {
    if (!contains(words, action.name)) words.push_back(action.name);
  }
  std::ranges::copy(kafka_tool_names(), std::back_inserter(words));
  return words;
}

Shell::Shell(scenario::Scenario scenario, Host host)
    : host_(std::move(host)),
      challenge_(course::challenge_behind(scenario)),
      session_(to_work_on(std::move(scenario), challenge_.has_value()),
               challenge_ ? Session::Length::fixed : Session::Length::grows, host_.listener) {}

std::string Shell::greeting() const {
  std::string text = fmt::format("{}.\nTime stands still until you move it. Try `help`.\n",
                                 report::setting_text(session_.scenario()));
  if (!challenge_) return text;
  text += fmt::format(
      "\n{}\n",
      report::wrapped(
          report::printable(
              course::set_for(course::student_of(session_.scenario()), *challenge_).description),
          0));
  for (const std::string& rule : course::tell_rules(*challenge_->challenge))
    text += fmt::format("  {}\n", report::wrapped(report::printable(rule), 4));
  return text + "`verdict` gives your mark.\n";
}

std::string Shell::mark_text() const {
  if (!challenge_) return "";
  const course::Grade grade = course::grade(*challenge_, session_.scenario(), host_.listener);
  std::string text = fmt::format("Mark: {}.\n", name_of(grade.mark));
  for (const std::string& reason : grade.reasons) text += "  " + report::printable(reason) + "\n";
  return text;
}

void Shell::resume(Instant now, Desk desk) {
  session_.run_until(now);
  desk_ = std::move(desk);
}

std::string Shell::execute(std::string_view line) {
  const Session before = session_;
  const Desk desk = desk_;
  const std::size_t undoable = undone_to_.size();
  try {
    std::string text = take(line);
    text += console_output(session_, before.now());
    if (undone_to_.size() == undoable && !is_same_place(before.bookmark(), session_.bookmark()))
      undone_to_.push_back(before.bookmark());
    return text;
  } catch (...) {
    session_ = before;
    desk_ = desk;
    throw;
  }
}

std::string Shell::take(std::string_view line) {
  if (!desk_.open_file.empty()) {
    desk_.add_to_file(line);
    return "";
  }
  const bool was_typing = !desk_.producer.empty();
  if (was_typing && !ends_the_typing(line)) {
    if (line.starts_with('>')) line.remove_prefix(1);
    return trimmed(line).empty() ? "" : type_to_producer(session_, desk_.producer, trimmed(line));
  }
  desk_.producer.clear();
  const std::vector<std::string> all = words_in(line);
  Words words = all;
  if (!words.empty() && (words.front() == "$" || words.front() == ">")) words = words.subspan(1);
  if (words.empty() || words.front() == "^D") return "";
  if (words.front() != "^C") return desk_.write_file(words) ? "" : dispatch(words);
  if (!was_typing) interrupt_consumer(session_);
  return "";
}

std::string Shell::file_text(const std::string& path) const {
  if (const auto own = desk_.files.find(path); own != desk_.files.end()) return own->second;
  if (!host_.read)
    throw Refusal(
        fmt::format("there is no file {}; write it with echo 'TEXT' > FILE", in_quotes(path)));
  return host_.read(path);
}

std::string Shell::run_tool(Words words, std::size_t name) {
  // As in bash -c "kafka-topics.sh --list".
  if (name > 0 && words[name - 1] == "-c" && words[name].find(' ') != std::string::npos)
    return take(words[name]);
  const Instant then = session_.now();
  const auto keeps_rules = [this] {
    return !challenge_ || course::forbidden_changes(
                              course::set_for(course::student_of(session_.scenario()), *challenge_),
                              session_.scenario())
                              .empty();
  };
  const bool kept_rules = keeps_rules();
  std::string printed = run_kafka_tool(
      words[name], {session_, desk_, [this](const std::string& path) { return file_text(path); },
                    words.first(name), words.subspan(name + 1)});
  if (kept_rules && !keeps_rules())
    printed += "warning: a new client is against this challenge's rules; `undo` takes it back\n";
  return session_.now() - then > 2s ? news_text(session_, then) + printed : printed;
}

std::string Shell::dispatch(Words words) {
  const std::string& first = words.front();
  const Words rest = words.subspan(1);
  if (first.starts_with('{')) {
    expect_no_words(rest);
    return play(json_in(first));
  }
  if (const Command* command = row_named(commands(), first == "exit" ? "quit" : first))
    return (this->*command->perform)(rest);
  if (const scenario::ActionInfo* action = row_named(scenario::all_actions(), first))
    return play(step_json(*action, rest));
  if (const std::optional<std::size_t> tool = find_kafka_tool(words)) return run_tool(words, *tool);
  const auto nearest = nearest_word(first, vocabulary());
  throw Refusal(fmt::format("unknown command {}; {}", in_quotes(first),
                            nearest ? "did you mean " + in_quotes(*nearest) + "?" : "try `help`"));
}

std::string Shell::play(scenario::Json step) {
  if (const auto topic = topic_deleted_now(step)) stop_console_producers(session_, *topic);
  const Instant then = session_.now();
  const std::string warnings = warnings_text(session_.add_step(std::move(step)));
  const scenario::Step added = session_.scenario().timeline.back();
  if (time_zero + *added.at > then)
    return warnings + fmt::format("It is set for {}.\n", report::exact_text(*added.at));
  if (is_answered_at_once(added)) {
    static_cast<void>(await_answer(session_));
  } else {
    session_.run_until(then + moment);
  }
  const std::size_t place = session_.scenario().timeline.size() - 1;
  for (const cluster::ExpectationResult& each : session_.simulation().so_far().expectations) {
    if (each.step != place || each.ok) continue;
    if (std::holds_alternative<cluster::MatchedNothing>(each.what))
      throw Refusal("that matches nothing at this moment");
    disappointed_ = true;
  }
  return warnings + news_text(session_, then);
}

std::string Shell::run_to(Instant until) {
  const Instant then = session_.now();
  session_.run_until(until);
  return news_text(session_, then);
}

std::string Shell::wait(Words words) {
  return run_to(session_.now() + time_in(words));
}

std::string Shell::until(Words words) {
  const Instant at = time_zero + time_in(words);
  if (at < session_.now()) throw Refusal("that moment has passed; `back to` goes back");
  return run_to(at);
}

std::string Shell::next(Words words) {
  expect_no_words(words);
  const Instant then = session_.now();
  const auto is_news = [then](const Observation& /*observation*/, const cluster::Cluster& cluster) {
    const std::vector<cluster::Happening>& happenings = cluster.event_log.happenings();
    return !happenings.empty() && happenings.back().moment.at >= then;
  };
  const Session before = session_;
  if (session_.run_until(is_news, then + longest_quiet)) return news_text(session_, then);
  session_ = before;
  return fmt::format("Nothing would happen in the next {}.\n", report::exact_text(longest_quiet));
}

std::string Shell::back(Words words) {
  const bool is_moment = !words.empty() && words.front() == "to";
  const Instant then = is_moment ? time_zero + time_in(words.subspan(1))
                                 : std::max(time_zero, session_.now() - time_in(words));
  if (then > session_.now()) throw Refusal("that moment is still to come; `until` goes there");
  session_.go_back_to(then);
  return fmt::format("Back at {}.\n", report::clock_text(then));
}

std::string Shell::undo(Words words) {
  expect_no_words(words);
  if (undone_to_.empty()) throw Refusal("there is nothing to undo");
  session_.restore(undone_to_.back());
  undone_to_.pop_back();
  return fmt::format("Undone. It is {}.\n", report::clock_text(session_.now()));
}

std::string Shell::status(Words words) {
  if (words.empty()) return status_text(session_);
  return status_text(session_, cluster_named(session_.scenario(), only_word(words, "")));
}

std::string Shell::logs(Words words) {
  return logs_text(session_.simulation().cluster(), words.empty() ? "*" : only_word(words, ""));
}

std::string Shell::steps(Words words) {
  expect_no_words(words);
  return steps_text(session_.scenario());
}

std::string Shell::describe(Words words) {
  expect_no_words(words);
  const cluster::Result so_far = session_.simulation().so_far();
  return report::describe_topics(so_far, so_far.status) +
         report::describe_groups(so_far, so_far.status);
}

std::string Shell::expect(Words words) {
  return play(expectation_json(words));
}

std::string Shell::producer(Words words) {
  return warnings_text(session_.add_client("producers", producer_json(words)));
}

std::string Shell::consumer(Words words) {
  return warnings_text(session_.add_client("consumers", consumer_json(words)));
}

std::string Shell::set(Words words) {
  if (words.empty()) throw Refusal("KEY=VALUE is missing");
  scenario::Overrides overrides;
  for (const std::string& word : words) {
    const std::string key = word.substr(0, word.find('='));
    const bool is_field = key == "kafka" || key == "seed" || key == "without" || key == "with";
    overrides.set.push_back(is_field ? "/" + word : word);
  }
  const std::string warnings = warnings_text(session_.override_with(overrides));
  return warnings + "Played again from the start:\n" + news_text(session_, time_zero);
}

std::string Shell::verdict(Words words) {
  expect_no_words(words);
  const cluster::Result result = session_.outcome();
  return fmt::format("Played on to {}, and settled.\n{}",
                     report::exact_text(result.scenario->duration),
                     report::outcome_text(result) + mark_text());
}

std::string Shell::save(Words words) {
  const std::string& path = only_word(words, "the file's name");
  host_.save(path, scenario::write(challenge_ ? course::as_answer(session_.scenario(), *challenge_)
                                              : session_.scenario()));
  return mark_text() + fmt::format("Saved. To replay it: highwater run {}\n",
                                   report::printable(report::shell_word(path)));
}

std::string Shell::report(Words words) {
  const std::string& path = only_word(words, "the file's name");
  host_.report(path, session_.outcome());
  return fmt::format("Open {} in a browser.\n", report::printable(path));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the table needs a member.
std::string Shell::help(Words words) {
  if (!words.empty()) {
    const std::string& name = only_word(words, "");
    if (const Command* command = row_named(commands(), name))
      return fmt::format("{} {}\n  {}\n", command->name, command->arguments, command->meaning);
    if (const scenario::ActionInfo* action = row_named(scenario::all_actions(), name))
      return fmt::format("{}\n  {}\n", usage_of(*action), action->meaning);
    throw Refusal("unknown command " + in_quotes(name) + suggestion(name, vocabulary()));
  }
  std::string text;
  for (const Command& each : commands())
    text +=
        fmt::format("  {:<35} {}\n", fmt::format("{} {}", each.name, each.arguments), each.meaning);
  const std::vector<std::string_view> names = names_in(scenario::all_actions());
  const std::vector<std::string> actions(names.begin(), names.end());
  return text + fmt::format(
                    "\nActions happen now, as in `crash leader(orders-0) for 20s`:\n  {}\n\n"
                    "Kafka's own tools work too:\n  {}\n",
                    report::wrapped(report::enumerated(actions, actions.size()), 2),
                    report::wrapped(fmt::format("{}", fmt::join(kafka_tool_names(), ", ")), 2));
}

std::string Shell::quit(Words words) {
  expect_no_words(words);
  ended_ = true;
  return "";
}

}  // namespace highwater::shell
