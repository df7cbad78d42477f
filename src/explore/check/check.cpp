#include "explore/check/check.hpp"

#include <algorithm>

#include "explore/check/causes.hpp"
#include "explore/fuzz/representative.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "explore/parallel.hpp"
#include "kafka/config/keys.hpp"
#include "run/layout.hpp"
#include "scenario/settings.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;

// A file that sizes that topic shows that the cluster has it, even if none shows a group.
Scenario with_offsets_topic(Scenario scenario) {
  const bool is_sized =
      scenario::value_in(scenario.cluster.config, keys::offsets_topic_replication_factor)
          .has_value();
  if (!is_sized || scenario.topics.empty() || !rules_of(scenario).consumer_groups)
    return cluster::with_placement(std::move(scenario));
  scenario::Consumer reader = explore::default_reader(scenario);
  reader.topics = {scenario.topics.front().name};
  scenario.consumers.push_back(std::move(reader));
  scenario = cluster::with_placement(std::move(scenario));
  scenario.consumers.pop_back();
  return scenario;
}

std::vector<std::string> assumptions_about(const Scenario& given, const Scenario& placed) {
  std::vector<std::string> assumed;
  if (explore::has_own_faults(explore::without_expectations(given)))
    assumed.emplace_back("the scenario's own faults are left out");
  const auto is_unwritten = [&](const scenario::Topic& topic) {
    return topic.name != offsets_topic_name &&
           std::ranges::none_of(placed.producers, [&](const scenario::Producer& each) {
             return contains(each.topics, topic.name);
           });
  };
  if (std::ranges::any_of(placed.topics, is_unwritten))
    assumed.emplace_back(
        "a topic that no producer names is written with the defaults of that release's Java "
        "client");
  if (std::ranges::count(placed.topics, offsets_topic_name, &scenario::Topic::name) == 0)
    assumed.emplace_back("nothing shows a __consumer_offsets, so it is not checked");
  return assumed;
}

std::set<std::string> unlisted_topics(const Scenario& given, const Scenario& placed) {
  std::set<std::string> names;
  for (const scenario::Topic& topic : placed.topics) names.insert(topic.name);
  for (const scenario::Topic& topic : given.topics) {
    if (std::holds_alternative<Assignment>(topic.layout)) names.erase(topic.name);
  }
  return names;
}

std::vector<Hazard> hazards_of(const Scenario& scenario, const Matrix& matrix) {
  const auto has_rack = [](const scenario::Server& server) { return server.rack.has_value(); };
  const bool has_racks = std::ranges::any_of(scenario.cluster.brokers, has_rack) ||
                         std::ranges::any_of(scenario.cluster.dedicated(), has_rack);
  std::vector<Hazard> hazards;
  for (const HazardInfo& info : all_hazards) {
    const Hazard hazard = info.value;
    const auto is_harmed = [&](const Row* row) {
      return row->harms[hazard].outcome != Outcome::ok;
    };
    const bool is_racks = hazard == Hazard::rack_outage || hazard == Hazard::rack_isolated;
    if (is_risk(hazard) ? std::ranges::any_of(matrix.rows(), is_harmed) : has_racks || !is_racks)
      hazards.push_back(hazard);
  }
  return hazards;
}

class Checker {
 public:
  Checker(int jobs, const std::function<void(const Progress&)>& progress)
      : jobs_(jobs), progress_(&progress) {}

  Findings check(const Scenario& given, const Gate& gate) {
    Findings findings{
        with_offsets_topic(explore::without_faults(explore::without_expectations(given))), gate};
    std::vector<Examined> classes = classes_in(findings.scenario);
    std::vector<std::vector<Benefit>> benefits(classes.size());
    for_each_of(classes, false, [&](std::size_t index, const explore::ShouldStop& should_stop) {
      benefits[index] = advise(classes[index].members, gate, examiner_, should_stop);
    });
    findings.matrix = matrix_of(findings.scenario, classes);
    findings.hazards = hazards_of(findings.scenario, findings.matrix);
    findings.causes = causes_of(classes, benefits, gate);
    findings.advised = with_advice(findings.scenario, findings.causes);
    std::vector<Examined> mended = classes_in(findings.advised);
    for_each_of(mended, true, [](std::size_t, const explore::ShouldStop&) {});
    findings.after_advice = matrix_of(findings.advised, mended);
    findings.assumptions = assumptions_about(given, findings.scenario);
    findings.unlisted = unlisted_topics(given, findings.scenario);
    findings.classes = std::ssize(classes);
    findings.runs = examiner_.runs();
    return findings;
  }

 private:
  static std::vector<Examined> classes_in(const Scenario& scenario) {
    std::vector<Examined> classes;
    for (explore::PartitionClass& each : explore::classes_of(scenario))
      classes.push_back({std::move(each)});
    return classes;
  }

  // Examines each, and then does that.
  void for_each_of(std::vector<Examined>& classes, bool tries_the_advice,
                   const std::function<void(std::size_t, const explore::ShouldStop&)>& then) {
    const auto work = [&](std::size_t index, const explore::ShouldStop& should_stop) {
      classes[index].examination =
          &examiner_.examine(classes[index].members.representative, should_stop);
      then(index, should_stop);
    };
    explore::in_parallel(classes.size(), jobs_, work, [&](std::size_t done) {
      (*progress_)({tries_the_advice, static_cast<std::int64_t>(done), std::ssize(classes),
                    examiner_.runs()});
    });
  }

  int jobs_;
  const std::function<void(const Progress&)>* progress_;
  Examiner examiner_;
};

}  // namespace

Findings run_check(const Scenario& scenario, const Gate& gate, int jobs,
                   const std::function<void(const Progress&)>& progress) {
  return Checker{jobs, progress}.check(scenario, gate);
}

}  // namespace highwater::check
