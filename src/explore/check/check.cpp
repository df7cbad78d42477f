#include "explore/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "explore/check/causes.hpp"
#include "explore/check/one_cluster.hpp"
#include "explore/check/outage_advice.hpp"
#include "explore/check/outage_trials.hpp"
#include "explore/check/plan_advice.hpp"
#include "explore/check/rehearsal.hpp"
#include "explore/fuzz/representative.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "explore/parallel.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/load/edit.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;

// A file that sizes that topic shows that the cluster has it, even if none shows a group.
Scenario with_offsets_topic(Scenario scenario) {
  const auto is_sized = [&](SiteId site) {
    return scenario::value_in(scenario.at(site).config, keys::offsets_topic_replication_factor) &&
           rules_of(scenario, site).consumer_groups;
  };
  if (scenario.topics.empty() || std::ranges::none_of(scenario.sites(), is_sized))
    return with_copies_placed(std::move(scenario));
  scenario::Consumer reader = explore::default_reader(scenario);
  reader.topics = {scenario.topics.front().name};
  if (scenario.names_clusters()) reader.cluster = scenario::cluster_in(reader.topics.front());
  scenario.consumers.push_back(std::move(reader));
  scenario = with_copies_placed(std::move(scenario));
  scenario.consumers.pop_back();
  return scenario;
}

// Without its faults and fail-overs, and with mirrors that have long been running.
Scenario at_rest(const Scenario& given) {
  Scenario calm = explore::without_faults(explore::without_expectations(given));
  for (std::size_t index = calm.timeline.size(); index-- > 0;) {
    if (std::holds_alternative<scenario::FailOver>(calm.timeline[index].action))
      erase_step(calm, index);
  }
  for (scenario::Mirror& mirror : calm.mirrors) mirror.starts.reset();
  return with_offsets_topic(std::move(calm));
}

// A glob that names no cluster is for each of them.
Gate on_every_cluster(const Gate& given, const Scenario& scenario) {
  Gate gate = given;
  if (!scenario.names_clusters()) return gate;
  for (const SiteId site : scenario.sites()) {
    for (const auto& [hazard, glob] : given.accepted)
      gate.accepted.push_back({hazard, scenario::qualified(scenario.at(site).name, glob)});
  }
  return gate;
}

std::vector<std::string> assumptions_about(const Scenario& given, const Scenario& placed) {
  std::vector<std::string> assumed;
  if (explore::has_own_faults(explore::without_expectations(given)))
    assumed.emplace_back(has_plan(given) ? "the scenario's own faults are played only with the plan"
                                         : "the scenario's own faults are left out");
  if (placed.cluster.disk.capacity && !placed.timeline.empty())
    assumed.emplace_back("disk space is reckoned by the topics and settings of time 0");
  bool has_unwritten = false;
  std::vector<std::string> without_offsets;
  for (const SiteId site : placed.sites()) {
    const Scenario alone = cluster_alone(placed, site);
    has_unwritten |= std::ranges::any_of(alone.topics, [&](const scenario::Topic& topic) {
      return !is_internal_topic(topic.name) && !has_producer(alone, topic.name);
    });
    if (std::ranges::count(alone.topics, offsets_topic_name, &scenario::Topic::name) == 0)
      without_offsets.push_back(scenario::qualified(placed.at(site).name, offsets_topic_name));
  }
  if (has_unwritten)
    assumed.emplace_back(
        "a topic that no producer names is written with the defaults of that release's Java "
        "client");
  for (const std::string& topic : without_offsets)
    assumed.push_back("nothing shows a " + topic + ", so it is not checked");
  if (!placed.mirrors.empty())
    assumed.emplace_back("MirrorMaker has long been running. Its own topics are not checked");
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

std::vector<Hazard> hazards_of(const Matrix& matrix) {
  std::vector<Hazard> hazards;
  for (const HazardInfo& info : all_hazards) {
    const Hazard hazard = info.value;
    const auto shows = [&](const Row* row) {
      return is_risk(hazard) ? row->harms[hazard].outcome != Outcome::ok
                             : !row->untried.contains(hazard);
    };
    if (std::ranges::any_of(matrix.rows(), shows)) hazards.push_back(hazard);
  }
  return hazards;
}

void add_plans_assumptions(const PlanFindings& plan, std::vector<std::string>& assumed) {
  const auto add_load = [&](std::string_view which, const Rehearsal& rehearsal) {
    if (rehearsal.load_divisor > 1)
      assumed.push_back(fmt::format(
          "{} is long, so it was played at 1/{} of the load. At the full load, replicas take "
          "longer to catch up, and disks fill sooner",
          which, rehearsal.load_divisor));
  };
  add_load("the plan", plan.rehearsal);
  if (plan.advice) add_load("the advised plan", plan.advice->rehearsal);
}

class Ticker final : public cluster::Listener {
 public:
  explicit Ticker(std::function<void()> on_tick) : on_tick_(std::move(on_tick)) {}

  void hear(const Observation& /*observation*/, const cluster::Cluster& /*cluster*/) override {}
  void tick(const cluster::Cluster& /*cluster*/) override { on_tick_(); }

 private:
  std::function<void()> on_tick_;
};

class Checker {
 public:
  Checker(int jobs, const std::function<void(const Progress&)>& progress, const Gate& gate)
      : jobs_(jobs),
        progress_(&progress),
        gate_(&gate),
        outages_(gate.max_lag, jobs, [this] { tell_progress(0, 0); }) {}

  Findings check(const Scenario& given) {
    Findings findings{at_rest(has_plan(given) ? without_plan(given) : given), *gate_};
    if (has_plan(given)) check_plan(given, findings);
    findings.assumptions = assumptions_about(given, findings.scenario);
    if (findings.plan) add_plans_assumptions(*findings.plan, findings.assumptions);
    for (const SiteId site : given.sites()) check_cluster(site, findings);
    if (!given.more_clusters.empty()) check_outages(findings);
    findings.hazards = hazards_of(findings.matrix);
    put_worst_first(findings.causes);
    findings.advised = with_advice(findings.scenario, findings.causes);
    findings.after_advice = try_advice(findings.advised);
    findings.unlisted = unlisted_topics(given, findings.scenario);
    findings.full_disks = full_disks_in(findings.scenario);
    findings.full_after_advice = full_disks_in(findings.advised);
    findings.runs = runs();
    return findings;
  }

 private:
  void check_plan(const Scenario& given, Findings& findings) {
    Scenario plan = with_offsets_topic(scenario::without_checks(given));
    plan.challenge.reset();
    const std::vector<scenario::PartitionName> at_risk =
        moves_leaders(plan) ? lost_in_a_roll(findings.scenario)
                            : std::vector<scenario::PartitionName>{};
    Ticker ticker{[this] { (*progress_)({.runs = runs(), .plays_the_plan = true}); }};
    PlanFindings& found =
        findings.plan.emplace(PlanFindings{rehearse(plan, *gate_, at_risk, ticker)});
    if (!found.rehearsal.is_safe()) found.advice = advice_on(plan, found.rehearsal);
    if (found.advice)
      found.advice->rehearsal = rehearse(found.advice->plan, *gate_, at_risk, ticker);
    found.hazards_come_after = found.rehearsal.is_safe() && found.rehearsal.leaves;
    if (found.hazards_come_after) findings.scenario = at_rest(*found.rehearsal.leaves);
  }

  // One run of a plan seldom hits the worst moment, which the hazard looks for.
  std::vector<scenario::PartitionName> lost_in_a_roll(const Scenario& before) {
    std::vector<scenario::PartitionName> partitions;
    for (const SiteId site : before.sites()) {
      std::vector<Examined> classes = classes_in(cluster_alone(before, site));
      for_each_of(classes, [](std::size_t, const explore::ShouldStop&) {});
      for (const Examined& each : classes) {
        if ((*each.examination)[Hazard::rolling_restart].partition.outcome != Outcome::loss)
          continue;
        for (const auto& [topic, index] : each.members.partitions)
          partitions.push_back({scenario::qualified(before.at(site).name, topic), index});
      }
    }
    return partitions;
  }

  void check_cluster(SiteId site, Findings& findings) {
    const Scenario alone = cluster_alone(findings.scenario, site);
    Gate gate = *gate_;
    gate.cluster = findings.scenario.at(site).name;
    std::vector<Examined> classes = classes_in(alone);
    std::vector<std::vector<Benefit>> benefits(classes.size());
    for_each_of(classes, [&](std::size_t index, const explore::ShouldStop& should_stop) {
      benefits[index] = advise(classes[index].members, gate, examiner_, should_stop);
    });
    add_rows(matrix_of(alone, classes), findings.scenario.at(site), findings.matrix);
    for (Cause& cause : causes_of(classes, benefits, gate))
      findings.causes.push_back(on_cluster(std::move(cause), findings.scenario, site));
    findings.classes += std::ssize(classes);
  }

  void check_outages(Findings& findings) {
    const Scenario& scenario = findings.scenario;
    for (const SiteId site : scenario.sites()) {
      add_outage(outages_.examine(scenario, site), findings.matrix);
      std::ranges::move(advise_on_outage(scenario, site, *gate_, outages_),
                        std::back_inserter(findings.causes));
    }
    std::ranges::move(assumptions_of_outages(scenario), std::back_inserter(findings.assumptions));
  }

  Matrix try_advice(const Scenario& advised) {
    tries_the_advice_ = true;
    Matrix matrix;
    for (const SiteId site : advised.sites()) {
      const Scenario alone = cluster_alone(advised, site);
      std::vector<Examined> classes = classes_in(alone);
      for_each_of(classes, [](std::size_t, const explore::ShouldStop&) {});
      add_rows(matrix_of(alone, classes), advised.at(site), matrix);
      if (!advised.more_clusters.empty()) add_outage(outages_.examine(advised, site), matrix);
    }
    return matrix;
  }

  // Examines each, and then does that.
  void for_each_of(std::vector<Examined>& classes,
                   const std::function<void(std::size_t, const explore::ShouldStop&)>& then) {
    const auto work = [&](std::size_t index, const explore::ShouldStop& should_stop) {
      classes[index].examination =
          &examiner_.examine(classes[index].members.representative, should_stop);
      then(index, should_stop);
    };
    explore::in_parallel(classes.size(), jobs_, work, [&](std::size_t done) {
      tell_progress(static_cast<std::int64_t>(done), std::ssize(classes));
    });
  }

  void tell_progress(std::int64_t done, std::int64_t classes) const {
    (*progress_)({tries_the_advice_, done, classes, runs()});
  }
  [[nodiscard]] std::int64_t runs() const { return examiner_.runs() + outages_.runs(); }

  int jobs_;
  const std::function<void(const Progress&)>* progress_;
  const Gate* gate_;
  Examiner examiner_;
  OutageExaminer outages_;
  bool tries_the_advice_ = false;
};

}  // namespace

bool Findings::ok() const {
  return matrix.passes(gate) && (!plan || plan->rehearsal.is_safe()) &&
         (full_disks.empty() || accepts_full_disks());
}

bool Findings::ok_after_advice() const {
  return after_advice.passes(gate) && (!plan || plan->is_safe_after_advice()) &&
         (full_after_advice.empty() || accepts_full_disks());
}

Findings run_check(const Scenario& scenario, const Gate& gate, int jobs,
                   const std::function<void(const Progress&)>& progress) {
  const Gate everywhere = on_every_cluster(gate, scenario);
  return Checker{jobs, progress, everywhere}.check(scenario);
}

}  // namespace highwater::check
