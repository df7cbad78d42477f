#include "serve/console.hpp"
#include <fmt/format.h>
#include "present/report/phrases.hpp"
#include "present/report/text.hpp"
#include "teach/shell/status.hpp"
#include "teach/shell/syntax.hpp"
#include "teach/shell/views.hpp"

namespace highwater::serve {
namespace {

// Events that come together are told together.
constexpr Duration news_interval = 50ms;

constexpr const char* help_text =
    "  ACTION ...         Happens now, as in `crash leader(orders-0) for 20s`\n"
    "  expect ...         Checks the state, and adds the check\n"
    "  wait TIME          Holds the next commands back for that long\n"
    "  until TIME         Or until that moment\n"
    "  status, describe   The nodes; the topics and groups\n"
    "  logs [PARTITION]   The replicas' logs, side by side\n"
    "  steps              The timeline so far\n"
    "  quit               Settles, and prints the verdict\n";

bool changes_servers(const scenario::Step& step) {
  return std::visit(
      []<class Action>(const Action&) {
        return OneOf<Action, scenario::AddBroker, scenario::AddController,
                     scenario::RemoveController>;
      },
      step.action);
}

}  // namespace

Instant Console::next_time() const {
  return std::min(lines_.empty() ? never : waits_until_,
                  has_news() ? told_until_ + news_interval : never);
}

void Console::catch_up() {
  const Instant now = cluster_->run.now();
  if (has_news() && now >= told_until_ + news_interval) tell_news();
  while (!lines_.empty() && !has_ended_ && now >= waits_until_) {
    const std::string line = std::move(lines_.front());
    lines_.pop_front();
    try {
      const std::vector<std::string> words = shell::words_in(line);
      if (!words.empty()) perform(words);
    } catch (const std::runtime_error& refusal) {
      has_refused_ = true;
      cluster_->options.log(fmt::format("error: {}: {}", in_quotes(line), refusal.what()));
    }
  }
}

void Console::tell_news() {
  told_ = cluster_->cluster().event_log.happenings().size();
  print_(shell::news_text(cluster_->run.so_far(), std::exchange(told_until_, cluster_->run.now())));
}

void Console::perform(shell::Words words) {
  const std::string& name = words.front();
  const shell::Words rest = words.subspan(1);
  const cluster::Run& run = cluster_->run;
  if (const scenario::ActionInfo* action = row_named(scenario::all_actions(), name);
      action != nullptr && name != "describe") {
    play(shell::step_json(*action, rest));
  } else if (name == "expect" || name.starts_with('{')) {
    play(name == "expect" ? shell::expectation_json(rest) : shell::json_in(name));
  } else if (name == "wait" || name == "until") {
    waits_until_ = (name == "wait" ? run.now() : time_zero) + shell::time_in(rest);
  } else if (name == "status") {
    print_(shell::nodes_text(run.cluster(), {}));
  } else if (name == "describe") {
    const cluster::Result so_far = run.so_far();
    print_(report::describe_topics(so_far, so_far.status) +
           report::describe_groups(so_far, so_far.status));
  } else if (name == "logs") {
    print_(shell::logs_text(run.cluster(), rest.empty() ? "*" : shell::only_word(rest, "")));
  } else if (name == "steps") {
    print_(shell::steps_text(run.scenario()));
  } else if (name == "help") {
    print_(help_text);
  } else if (name == "quit" || name == "exit") {
    has_ended_ = true;
  } else {
    throw shell::Refusal("`serve` has no such command; try `help`");
  }
}

void Console::play(scenario::Json step) {
  const Duration now = cluster_->run.now().time_since_epoch();
  if (!step.is_object()) throw shell::Refusal("a step is a JSON object");
  if (step.find("at") == nullptr) step.set("at", scenario::Json::string(report::exact_text(now)));
  scenario::Scenario so_far = cluster_->run.scenario();
  so_far.duration = now + 1us;
  std::vector<std::string> warnings;
  const scenario::Step added = shell::with_step(so_far, step, warnings).timeline.back();
  if (!added.at || *added.at < now) throw shell::Refusal("that moment has passed");
  if (changes_servers(added))
    throw shell::Refusal("only the scenario's own timeline can add a server or change the voters");
  for (const std::string& warning : warnings) cluster_->options.log("warning: " + warning);
  cluster_->add_step(added);
  // So that the next command sees what it has done.
  waits_until_ = time_zero + now + 1ms;
}

}  // namespace highwater::serve
