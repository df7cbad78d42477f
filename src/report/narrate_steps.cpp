// Sentences about the timeline: its steps and its expectations.
#include <fmt/format.h>

#include <algorithm>

#include "protocol/quantity.hpp"
#include "report/narrator.hpp"
#include "report/phrases.hpp"

namespace highwater::report {
namespace {

std::string node_names(const cluster::Layout& layout, const std::vector<NodeId>& nodes) {
  if (nodes.size() == raw(layout.admin()) && nodes.size() > 1) return "every node";
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.push_back(printable(layout.name_of(node)));
  return enumerated(names);
}

std::string api_list(ApiSet apis) {
  std::vector<std::string> names;
  for (auto each = api_names().rbegin(); each != api_names().rend(); ++each) {
    if ((apis & each->apis) != each->apis) continue;
    names.emplace(names.begin(), each->name);
    apis &= ~each->apis;
  }
  return enumerated(names);
}

// The sentence for a step, and the one for the end of its hold.
struct Wording {
  std::string begins;
  std::string ends;
};

class StepTeller {
 public:
  StepTeller(const cluster::Layout& layout, const StepPlayed& played)
      : who_(node_names(layout, played.nodes)),
        peers_(node_names(layout, played.peers)),
        several_(played.nodes.size() > 1 && who_ != "every node") {}

  Wording operator()(const scenario::Stop& /*stop*/) const {
    return {is("told to stop (SIGTERM)"), is("started again")};
  }
  Wording operator()(const scenario::Crash& /*crash*/) const {
    return {is("killed (SIGKILL)"), is("started again")};
  }
  Wording operator()(const scenario::PowerOff& /*off*/) const {
    return {does("lose", "power"), does("get", "power back")};
  }
  Wording operator()(const scenario::Wipe& /*wipe*/) const {
    return {is("powered off and wiped"), is("started with an empty disk")};
  }
  Wording operator()(const scenario::Start& /*start*/) const { return {is("started")}; }
  Wording operator()(const scenario::Pause& /*pause*/) const {
    return {is("paused (SIGSTOP)"), is("resumed")};
  }
  Wording operator()(const scenario::Resume& /*resume*/) const { return {is("resumed")}; }
  Wording operator()(const scenario::Lag& lag) const {
    return {fmt::format("replica fetches by {} take {} longer", who_, exact_text(lag.by)),
            fmt::format("replica fetches by {} are back to normal", who_)};
  }
  Wording operator()(const scenario::Cut& cut) const {
    return {cut.one_way ? fmt::format("connections from {} to {} are blocked", who_, peers_)
                        : is("cut off from " + peers_),
            fmt::format("the cut that parted {} from {} is healed", who_, peers_)};
  }
  Wording operator()(const scenario::Isolate& isolate) const {
    return {is(isolate.except.empty() ? "isolated" : "cut off from all but " + peers_),
            is("connected again")};
  }
  Wording operator()(const scenario::Delay& delay) const {
    const std::string what = fmt::format(
        "{} from {} to {}", delay.requests ? api_list(*delay.requests) + " messages" : "packets",
        who_, peers_);
    return {fmt::format("{} are delayed by {}", what, exact_text(delay.by)),
            what + " are no longer delayed"};
  }
  Wording operator()(const scenario::Throttle& throttle) const {
    std::vector<std::string> effects;
    if (throttle.bandwidth) {
      effects.push_back("carries only " +
                        quantity_text(Unit::bandwidth, throttle.bandwidth->bytes_per_second));
    }
    if (throttle.loss > sim::Chance{} || effects.empty()) {
      effects.push_back(fmt::format("loses {}% of its packets", throttle.loss.millionths / 1e4));
    }
    const std::string link = fmt::format("the link that joins {} to {} ", who_, peers_);
    return {link + enumerated(effects), link + "is back to normal"};
  }
  Wording operator()(const scenario::Reset& /*reset*/) const {
    return {fmt::format("the connections of {} with {} are reset", who_, peers_)};
  }
  Wording operator()(const scenario::SlowDisk& slow) const {
    return {fmt::format("disk operations on {} take {} longer", who_, exact_text(slow.by)),
            fmt::format("disk operations on {} are back to normal", who_)};
  }
  Wording operator()(const scenario::FailDisk& /*fail*/) const {
    return {fmt::format("disk operations on {} fail", who_),
            fmt::format("disk operations on {} work again", who_)};
  }
  Wording operator()(const scenario::Heal& /*heal*/) const {
    return {fmt::format("the network and disk faults of {} are healed", who_)};
  }
  Wording operator()(const scenario::Produce& produce) const {
    return {does("send", counted(produce.count, "record"))};
  }
  Wording operator()(const scenario::Elect& elect) const {
    return {
        fmt::format("an operator asks for {} election on {}",
                    elect.type == scenario::Elect::Type::preferred ? "a preferred" : "an unclean",
                    elect.partition ? to_text(*elect.partition) : "every partition")};
  }
  Wording operator()(const scenario::ListOffsets& list) const {
    return {"an operator asks for the latest offset of " + to_text(list.partition)};
  }
  Wording operator()(const scenario::Describe& /*describe*/) const { return {}; }
  Wording operator()(const scenario::Expectation& /*expectation*/) const { return {}; }

 private:
  [[nodiscard]] std::string is(std::string_view rest) const {
    return fmt::format("{} {} {}", who_, several_ ? "are" : "is", rest);
  }
  [[nodiscard]] std::string does(std::string_view verb, std::string_view rest) const {
    return fmt::format("{} {}{} {}", who_, verb, several_ ? "" : "s", rest);
  }

  std::string who_;
  std::string peers_;
  bool several_;
};

std::string step_name(const cluster::Result& result, std::uint32_t step) {
  return fmt::format("/timeline/{} ({})", step, name_of(result.scenario->timeline[step].action));
}

std::string verdict_list(const std::vector<Verdict>& verdicts) {
  std::string text;
  for (const Verdict verdict : verdicts)
    text += fmt::format("{}{}", text.empty() ? "" : " or ", name_of(verdict));
  return text;
}

}  // namespace

std::string tell_step(const cluster::Result& result, const StepPlayed& played) {
  const scenario::Step& step = result.scenario->timeline[played.step];
  Wording wording = std::visit(StepTeller{*result.layout, played}, step.action);
  if (played.released) return std::move(wording.ends);
  if (std::ranges::count(result.idle_steps, played.step, &cluster::IdleStep::step) > 0) {
    wording.begins += ", which changes nothing";
  }
  if (!step.note.empty()) wording.begins += ". " + printable(step.note);
  return std::move(wording.begins);
}

ExpectationText tell_expectation(const cluster::Result& result,
                                 const cluster::ExpectationResult& expectation) {
  return std::visit(
      Overloaded{
          [](const cluster::CheckedField& field) -> ExpectationText {
            const std::string owner = field.subject.empty() ? "" : printable(field.subject) + " ";
            return {owner + field_text(field.check), printable(expected_text(field.check)),
                    printable(scenario::to_text(field.found))};
          },
          [](const cluster::CheckedVerdict& verdict) -> ExpectationText {
            return {"verdict", verdict_list(verdict.expected), std::string{name_of(verdict.found)}};
          },
          [&](const cluster::CheckedFinding& finding) -> ExpectationText {
            const bool found = finding.expected == expectation.ok;
            return {fmt::format("{} finding", name_of(finding.kind)),
                    finding.expected ? "one" : "none", found ? "one" : "none"};
          },
          [&](cluster::MatchedNothing) -> ExpectationText {
            return {step_name(result, *expectation.step), "its selectors to match", "no match"};
          },
          [&](cluster::NeverHappened) -> ExpectationText {
            return {step_name(result, *expectation.step), "it to happen", "that it never did"};
          },
      },
      expectation.what);
}

std::string tell_idle_step(const cluster::Result& result, const cluster::IdleStep& idle) {
  return fmt::format("{} changed nothing at {}", step_name(result, idle.step), clock_text(idle.at));
}

}  // namespace highwater::report
