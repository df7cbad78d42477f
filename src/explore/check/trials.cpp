#include "explore/check/trials.hpp"

#include <algorithm>

#include "explore/check/stage.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/config_edits.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;
using scenario::Selectors;

// Just after the kernel has written back.
constexpr Duration late_onset = 38s;

BrokerList& replicas_in(Scenario& subject) {
  return std::get<scenario::Assignment>(subject.topics.front().layout).front();
}

// The subject with each replica first that would make another kind of leader.
std::vector<Scenario> with_each_leader(Scenario subject) {
  const scenario::Cluster cluster = subject.cluster;
  const auto broker = [&](BrokerId id) {
    return *std::ranges::find(cluster.brokers, id, &scenario::Server::id);
  };
  BrokerList& replicas = replicas_in(subject);
  // Over long links, no two racks are alike.
  using Kind = std::tuple<std::int64_t, std::int64_t, bool, Config, std::optional<Release>,
                          std::optional<std::string>>;
  std::vector<Kind> seen;
  std::vector<Scenario> led;
  for (std::size_t turn = 0; turn < replicas.size(); ++turn) {
    const scenario::Server leader = broker(replicas.front());
    const Kind kind{
        std::ranges::count(replicas, leader.rack, [&](BrokerId id) { return broker(id).rack; }),
        std::ranges::count(cluster.dedicated(), leader.rack, &scenario::Server::rack),
        cluster.combined() && contains(cluster.voters(), leader.id),
        leader.config,
        leader.kafka,
        subject.links.empty() ? std::nullopt : leader.rack};
    if (!contains(seen, kind)) led.push_back(subject);
    seen.push_back(kind);
    std::ranges::rotate(replicas, replicas.begin() + 1);
  }
  return led;
}

// Where brokers run ZooKeeper, any may lead the ensemble. Here the highest id does, so that one is
// made the partition's leader.
std::optional<Scenario> led_by_ensembles_leader(Scenario subject) {
  if (!subject.cluster.uses_zookeeper() || !subject.cluster.combined()) return std::nullopt;
  BrokerList& replicas = replicas_in(subject);
  const BrokerId first = replicas.front();
  const BrokerId highest = subject.cluster.voters().back();
  if (first == highest) return std::nullopt;
  std::ranges::replace(replicas, highest, first);
  replicas.front() = highest;
  return subject;
}

// The steps of each hazard.
class Planner : Stage {
 public:
  Planner(Scenario led, std::vector<Trial>& trials)
      : Stage(std::move(led), trials),
        timeouts_(timeouts_of(subject())),
        long_(longest_failover(subject()) + 5s),
        absence_(2 * timeouts_.liveness + 10s) {}

  void plan(Hazard hazard) {
    switch (hazard) {
      using enum Hazard;
      case broker_restart: take_down<scenario::Stop>(servers()); break;
      case broker_crash: take_down<scenario::Crash>(servers()); break;
      case broker_power_loss: take_down<scenario::PowerOff>(servers()); break;
      case disk_loss: take_down<scenario::Wipe>(servers()); break;
      case disk_full: fill_disks(); break;
      case broker_isolated: isolate(servers()); break;
      case rack_outage: lose_racks(); break;
      case rack_isolated: isolate(racks()); break;
      case rolling_restart: roll(); break;
      case failure_during_restart: fail_during_restart(); break;
      case lag_then_power_loss: lag_then_lose_power(); break;
      case cluster_outage: HW_UNREACHABLE();
      case unclean_election: elect_uncleanly(); break;
      case consumer_crash: crash_consumers(); break;
    }
  }

 private:
  template <class Fault>
  [[nodiscard]] scenario::Step hold(const Nodes& nodes, Duration at, Duration lasts) const {
    return {.at = at, .action = Fault{named(nodes)}, .lasts = lasts};
  }

  [[nodiscard]] std::vector<Nodes> servers() const {
    std::vector<Nodes> alone;
    for (const NodeId node : victims()) alone.push_back({node});
    return alone;
  }

  // Kafka gives a partition back to its first replica within minutes. What that one lacks shows
  // then.
  [[nodiscard]] Steps with_failback(Steps steps) const {
    if (rules_of(subject()).preferred_request)
      steps.push_back({.at = onset + absence_ + subject().cluster.startup_time,
                       .action = scenario::Elect{},
                       .optional = true});
    return steps;
  }

  // For long, and for so short a time that it is back before it has been missed.
  template <class Fault>
  void take_down(const std::vector<Nodes>& zones) {
    for (const Nodes& zone : zones) {
      add(zone, {hold<Fault>(zone, onset, long_)});
      add(zone, with_failback({hold<Fault>(zone, onset, a_moment)}));
      if (contains(zone, layout().voters().back()))
        add_controller_failovers(layout().voters().back(), {hold<Fault>(zone, onset, absence_)});
      if (is_one_of<Fault, scenario::PowerOff, scenario::Wipe>)
        add_varied_returns(zone, {hold<Fault>(zone, onset, absence_)});
      if (!contains(zone, leader())) continue;
      add_rushes({hold<Fault>(zone, onset, absence_)});
      if (!is_one_of<Fault, scenario::PowerOff, scenario::Wipe>) continue;
      add_narrow_returns(zone, {hold<Fault>(zone, onset, absence_)});
      add_quick_returns(zone, with_failback({hold<Fault>(zone, onset, a_moment)}));
    }
  }

  // Where the partition's directory is not the only one, nor the metadata log's, the broker lives
  // on without that replica until it is restarted.
  void fill_disks() {
    take_down<scenario::FillDisk>(servers());
    if (subject().cluster.disk.volumes == 1) return;
    Scenario apart = subject();
    if (!apart.cluster.uses_zookeeper())
      scenario::put_entries(apart.cluster.config, {{keys::metadata_log_dir, "/metadata"}});
    Stage stage = beside(std::move(apart));
    for (const NodeId node : replicas()) {
      const Steps steps{
          {.at = onset, .action = scenario::FillDisk{named({node}), 0}, .lasts = long_},
          {.at = onset + long_, .action = scenario::Stop{named({node})}, .lasts = 5s}};
      stage.add({stage.with_steps(steps)});
      if (node == leader()) stage.add_rushes(steps);
    }
  }

  void lose_racks() {
    take_down<scenario::PowerOff>(racks());
    for (const Nodes& rack : racks())
      add_ensemble_failovers(rack, {hold<scenario::PowerOff>(rack, onset, long_)});
  }

  void isolate(const std::vector<Nodes>& zones) {
    const Selectors clients{{scenario::Selector::Kind::clients}};
    for (const Nodes& zone : zones) {
      add(zone, {hold<scenario::Isolate>(zone, onset, long_)});
      if (std::ranges::find_first_of(zone, replicas()) == zone.end()) continue;
      const Steps zombie{
          {.at = onset, .action = scenario::Isolate{named(zone), clients}, .lasts = long_}};
      add(zone, zombie);
      if (contains(zone, leader())) add_varied_returns(zone, zombie);
    }
  }

  // Once slowly, for what waits for a server. The leader goes first.
  void roll() {
    const Nodes order = victims();
    for (const Duration down : {long_, a_moment}) {
      Scenario scenario =
          with_steps({{.at = onset, .action = scenario::RollingRestart{named(order), down}}});
      scenario.duration +=
          (down + timeouts_.liveness + subject().cluster.startup_time) * std::ssize(order);
      add({std::move(scenario), layout().voters().size() < 3});
    }
    add_rushes({{.at = onset, .action = scenario::RollingRestart{named({leader()}), 2s}}});
  }

  // The one that lost power is back at once, or both are away for long. It may have just lost power
  // as the other's turn comes.
  void restart_with_failure(NodeId restarted, NodeId failing) {
    const auto both = [&](Duration gap, Duration stopped_for, Duration off_for) -> Steps {
      return {hold<scenario::Stop>({restarted}, onset, stopped_for),
              hold<scenario::PowerOff>({failing}, onset + gap, off_for)};
    };
    add({restarted, failing}, with_failback(both(3s, absence_, a_moment)));
    // Without its quorum, a controlled shutdown does not get far.
    if (contains(layout().voters(), restarted) && contains(layout().voters(), failing))
      add({restarted, failing}, both(1ms, 1s, absence_));
    add({restarted, failing}, both(-a_moment, absence_, a_moment));
    if (restarted == leader() || failing == leader())
      add({restarted, failing}, both(3s, long_ + 3s, long_));
  }

  void fail_during_restart() {
    Nodes brokers = victims();
    std::erase_if(brokers, [&](NodeId node) { return !layout().node(node).broker; });
    if (brokers.size() == 1)
      brokers = layout().nodes_where(
          [](const cluster::NodeInfo& node) { return node.broker.has_value(); });
    for (const NodeId failing : brokers) {
      for (const NodeId restarted : brokers) {
        if (restarted != failing &&
            (contains(replicas(), failing) || contains(replicas(), restarted)))
          restart_with_failure(restarted, failing);
      }
    }
    // The broker whose turn it is may hold nothing of this partition.
    lose_leader_alone();
    add_rushes({hold<scenario::Stop>({leader()}, onset, absence_)});
  }

  void lose_leader_alone() {
    const scenario::Step cut = hold<scenario::PowerOff>({leader()}, onset, absence_);
    add({leader()}, {cut});
    add_rushes({cut});
    add_narrow_returns({leader()}, {cut});
    add_quick_returns({leader()},
                      with_failback({hold<scenario::PowerOff>({leader()}, onset, a_moment)}));
  }

  // The leader loses power as soon as it is the whole ISR, or would be, or once it has taken some
  // writes alone.
  void lose_leader_behind(scenario::Step lagging) {
    const Duration start = lagging.at.value();
    lagging.lasts = timeouts_.lag * 3 / 2 + 2s;
    const Duration alone = when_isr_is(1, with_steps({lagging})).value_or(start + *lagging.lasts);
    for (const Duration at : {alone + a_moment, alone + 6s}) {
      lagging.lasts = std::max(at + absence_ - start, start == onset ? long_ : Duration{});
      add({leader()}, {lagging, hold<scenario::PowerOff>({leader()}, at, a_moment)});
    }
  }

  // They fall behind by a slow link, or by standing still, or by too little to be dropped.
  void lag_then_lose_power() {
    for (const Duration start : {onset, late_onset}) {
      if (followers().empty()) break;
      lose_leader_behind({.at = start, .action = scenario::Lag{named(followers()), 1h}});
      lose_leader_behind({.at = start, .action = scenario::Pause{named(followers())}});
    }
    lose_leader_alone();
  }

  // Where the quorum needs one of those in sync, it comes back after a crash, which makes it no
  // better a candidate than the other.
  void elect_uncleanly() {
    if (followers().empty()) return;
    const Duration away = 3 * timeouts_.liveness + 30s;
    const scenario::Step stale = hold<scenario::Stop>({leader()}, 5s, 20s + timeouts_.liveness);
    add({}, {stale, hold<scenario::Stop>(followers(), 20s, away)});
    if (followers().size() < 2) return;
    add({}, {stale, hold<scenario::Crash>({replicas()[1]}, 20s, away),
             hold<scenario::Crash>({replicas().begin() + 2, replicas().end()}, 20s, absence_)});
  }

  void crash_consumers() {
    Scenario slow = subject();
    for (scenario::Consumer& consumer : slow.consumers) {
      // One that commits by a timer must be busy whenever that rings.
      const Duration least = commits_in_background(consumer) ? 250ms : 50ms;
      consumer.processing_time =
          commits_early(consumer) ? std::max(consumer.processing_time, least) : Duration{};
    }
    for (Steps& steps : explore::crashes_of_consumers(slow)) {
      slow.duration = steps.back().at.value() + aftermath;
      slow.timeline = std::move(steps);
      add({slow});
    }
  }

  Timeouts timeouts_;
  Duration long_;     // enough to tell an outage from a failover
  Duration absence_;  // enough to be missed
};

}  // namespace

// A controller's failover starts a session anew, and a leader looks at its followers twice in each
// replica.lag.time.max.ms.
Duration longest_failover(const Scenario& scenario) {
  const Timeouts timeouts = timeouts_of(scenario);
  return std::max(2 * timeouts.liveness, timeouts.liveness + timeouts.lag * 3 / 2) + 10s;
}

std::vector<Trial> trials_of(Hazard hazard, const Scenario& subject) {
  std::vector<Trial> trials;
  for (Scenario& led : with_each_leader(subject)) Planner{std::move(led), trials}.plan(hazard);
  // That may move a replica to another rack, so not for the hazards of a rack.
  if (auto led = led_by_ensembles_leader(subject);
      led && hazard != Hazard::rack_outage && hazard != Hazard::rack_isolated)
    Planner{std::move(*led), trials}.plan(hazard);
  std::ranges::stable_partition(trials, [](const Trial& each) { return !each.seeks_only_loss; });
  return trials;
}

}  // namespace highwater::check
