#include "explore/check/examiner.hpp"

#include <algorithm>

#include "explore/check/second_look.hpp"
#include "explore/fuzz/representative.hpp"
#include "explore/fuzz/stand_ins.hpp"
#include "kafka/config/keys.hpp"
#include "run/cluster.hpp"
#include "run/simulation.hpp"
#include "scenario/config_edits.hpp"

namespace highwater::check {
namespace {

using cluster::Result;
using scenario::Scenario;

// One group of each kind is enough.
Scenario with_few_consumers(Scenario subject) {
  std::vector<scenario::Consumer> kept;
  for (const scenario::Consumer& consumer : subject.consumers) {
    const auto stands_for_it = [&](const scenario::Consumer& each) {
      return behave_alike(each, consumer) && group_of(each) != group_of(consumer);
    };
    if (std::ranges::none_of(kept, stands_for_it)) kept.push_back(consumer);
  }
  subject.consumers = std::move(kept);
  if (subject.producers.size() == 1 && subject.producers.front().name.starts_with("fuzz-"))
    subject.producers.front().name = explore::unused_name(subject, "producer");
  return subject;
}

// Without acks=all, a write needs only a leader. From 3.7 nobody can read it below min ISR.
bool needs_min_isr(const Scenario& scenario) {
  return rules_of(scenario).strict_min_isr || scenario.producers.empty() ||
         std::ranges::any_of(scenario.producers, [&](const scenario::Producer& each) {
           return settings_of(scenario, each).acks == Acks::all;
         });
}

// Plays up to the scenario's duration. Returns the longest that the partition failed its clients.
Duration play_timeline(cluster::Simulation& simulation, const Scenario& scenario,
                       PartitionId partition, cluster::Listener& listener) {
  constexpr Duration step = 500ms;
  const bool writes_count = needs_min_isr(scenario);
  Duration longest{};
  Duration present{};
  Duration total{};
  for (Duration at = step; at <= scenario.duration; at += step) {
    simulation.run_until(time_zero + at, &listener);
    const cluster::Outages& outages = simulation.cluster().outages.front();
    const Duration so_far = writes_count ? outages.unwritable(partition, simulation.now())
                                         : outages.unreadable(partition, simulation.now());
    const Duration added = so_far - std::exchange(total, so_far);
    longest = std::max(longest, present += added);
    if (added < step) present = added;
  }
  return longest;
}

// What follows from a loss in the coordinator's log is for that log's own class to show.
bool has_finding_of_its_own(const Result& result, PartitionId partition, FindingKind kind) {
  return std::ranges::any_of(result.findings,
                             [&](const audit::Finding& each) {
                               return each.kind == kind && each.partition == partition;
                             }) &&
         std::ranges::none_of(result.findings, [&](const audit::Finding& each) {
           return is_loss(each) && each.partition != partition;
         });
}

bool has_lost(const Result& result, PartitionId partition, Hazard hazard) {
  if (!is_risk(hazard) && has_finding_of_its_own(result, partition, FindingKind::torn_transaction))
    return true;
  return hazard != Hazard::consumer_crash &&
         std::ranges::any_of(result.findings, [&](const audit::Finding& each) {
           return is_loss(each) && each.partition == partition &&
                  (hazard != Hazard::unclean_election ||
                   each.permitted_by == Permit::unclean_election);
         });
}

bool has_lost_metadata(const Result& result) {
  return !result.forgotten.empty() ||
         std::ranges::any_of(result.findings, [](const audit::Finding& each) {
           return each.kind == FindingKind::metadata_divergence;
         });
}

void add_skips(const Result& result, const Harm& harm, Effects& effects) {
  for (const audit::Episode& episode : result.episodes) {
    if (episode.kind != audit::Episode::Kind::skipped || !episode.group) continue;
    const scenario::Consumer& member =
        result.scenario->consumers[result.layout->node(episode.consumer).index];
    if (std::ranges::none_of(effects.skipping,
                             [&](const auto& each) { return behave_alike(each.first, member); }))
      effects.skipping.emplace_back(member, harm);
  }
}

void judge(Hazard hazard, Trial trial, Effects& effects, SecondLook& second_look,
           const explore::ShouldStop& should_stop) {
  const Duration failover = longest_failover(trial.scenario);
  trial.scenario.experiment.longest_settling = 10 * failover;
  explore::Stoppable listener{should_stop};
  cluster::Simulation simulation{trial.scenario};
  const PartitionId partition =
      simulation.cluster().layout().partition_named({trial.scenario.topics.front().name});
  Duration stall = play_timeline(simulation, trial.scenario, partition, listener);
  const bool stayed_down = stall >= failover;
  const Result result = simulation.finish(&listener);
  for (const cluster::ProducerStatus& each : result.status.producers)
    stall = std::max(stall, each.account.longest_stall);
  const bool never_recovered =
      has_finding_of_its_own(result, partition, FindingKind::hanging_transaction) ||
      std::ranges::any_of(result.findings, [&](const audit::Finding& each) {
        return each.kind == FindingKind::stall && each.partition == partition;
      });
  const auto harm = [&](bool is_lost, bool is_down, Duration time) {
    const Outcome unless_lost = is_down && !is_risk(hazard) ? Outcome::unavailable : Outcome::ok;
    const Outcome outcome = is_lost ? Outcome::loss : unless_lost;
    return Harm{outcome, time, outcome == Outcome::ok ? nullptr : result.scenario};
  };
  const bool is_lost = has_lost(result, partition, hazard);
  if (!is_lost && !is_risk(hazard)) second_look.note(trial, simulation.cluster(), result);
  if (trial.is_second_look) stall = {};  // its fault may last far longer than the others
  effects.took_writes |= result.records.acked > 0 || trial.scenario.producers.empty();
  effects.partition.take_worse(harm(is_lost, stayed_down || never_recovered, stall));
  effects.quorum.take_worse(
      harm(has_lost_metadata(result) && !is_risk(hazard), trial.takes_the_quorum, {}));
  if (hazard != Hazard::unclean_election || is_lost)
    add_skips(result, harm(true, false, {}), effects);
}

}  // namespace

bool behave_alike(const scenario::Consumer& one, const scenario::Consumer& other) {
  const auto habits = [](const scenario::Consumer& member) {
    const scenario::Consumer consumer = explore::as_reader(member);
    Config config = consumer.config;
    scenario::erase_keys(
        config, {{keys::group_id, ""}, {keys::group_instance_id, ""}, {keys::client_id, ""}});
    return std::tuple{config, consumer.build(), commit_of(consumer)};
  };
  return habits(one) == habits(other);
}

Effects Examiner::effects_of(Hazard hazard, const Scenario& subject,
                             const explore::ShouldStop& should_stop) {
  Effects effects;
  SecondLook second_look;
  const auto is_needed = [&](const Trial& trial) {
    return !trial.seeks_only_loss || effects.partition.outcome != Outcome::loss;
  };
  const auto play = [&](const Trial& trial) {
    if (should_stop()) throw explore::Cancelled{};
    try {
      judge(hazard, trial, effects, second_look, should_stop);
    } catch (const std::logic_error& bug) {
      throw TrialBug{bug, trial.scenario};
    }
    ++runs_;
  };
  for (const Trial& trial : trials_of(hazard, subject)) {
    if (is_needed(trial)) play(trial);
  }
  for (auto again = second_look.next(); again && is_needed(*again); again = second_look.next())
    play(*again);
  return effects;
}

const Examination& Examiner::examine(const Scenario& subject,
                                     const explore::ShouldStop& should_stop) {
  const Scenario lean = with_few_consumers(subject);
  std::unique_lock lock{mutex_};
  if (const auto known = std::ranges::find(done_, lean, &std::pair<Scenario, Examination>::first);
      known != done_.end())
    return known->second;
  lock.unlock();
  Examination examination;
  for (const HazardInfo& hazard : all_hazards) {
    if (hazard.value != Hazard::cluster_outage)
      examination[hazard.value] = effects_of(hazard.value, lean, should_stop);
  }
  lock.lock();
  return done_.emplace_back(lean, std::move(examination)).second;
}

}  // namespace highwater::check
