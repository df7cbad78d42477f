#include "explore/check/stage.hpp"

#include <algorithm>
#include <map>

#include "explore/fuzz/representative.hpp"
#include "explore/fuzz/targets.hpp"
#include "kafka/config/keys.hpp"
#include "run/simulation.hpp"
#include "scenario/config_edits.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;

// What acks=0 and acks=1 lose may be written within one millisecond. These stand for the many
// instances of an application, some of which write just then.
Scenario with_rush(Scenario scenario, scenario::Producer copy, int timing) {
  constexpr int instances = 4;
  const sim::NetworkSpec& network = scenario.cluster.network;
  Duration trip = std::max(network.latency, network.cross_rack_latency) + network.jitter;
  for (const scenario::Link& link : scenario.links)
    trip = std::max(trip, link.latency + link.jitter);
  if (settings_of(scenario, copy).linger > Duration{})
    scenario::put_entries(copy.config, {{keys::linger_ms, "0"}});
  copy.records_per_million_seconds = 2'000'000'000 * 2ms / std::max<Duration>(trip, 2ms);
  copy.record_size = std::min<Bytes>(copy.record_size, 1000);
  // Before 4.1 a leader can hear of its successor a long poll or two later than that one does.
  copy.until = onset + (timing % 2 == 0 ? 150ms : 1500ms) + 16 * trip;
  const std::string name = copy.name.substr(0, 200) + "-rush";
  for (int instance = 0; instance < instances; ++instance) {
    copy.name = explore::unused_name(scenario, name + std::to_string(instance + 1));
    copy.from = std::max<Duration>(onset - 10ms - 12 * trip - timing * (3037us + trip / 3), {}) +
                instance * 125us;
    scenario.producers.push_back(copy);
  }
  scenario.seed += static_cast<std::uint64_t>(timing);
  return scenario;
}

// Where Kafka flushes now and then, a power cut can happen to find nothing in memory.
bool may_have_just_flushed(const Scenario& scenario) {
  const auto sets_flush = [](const Config& config) {
    return std::ranges::any_of(config, [](const ConfigEntry& each) {
      return each.key.find("flush.") != std::string::npos;
    });
  };
  const auto cuts_power = [](const scenario::Step& step) {
    return std::holds_alternative<scenario::PowerOff>(step.action);
  };
  return std::ranges::any_of(scenario.timeline, cuts_power) &&
         (sets_flush(scenario.cluster.config) || sets_flush(scenario.topics.front().config) ||
          std::ranges::any_of(scenario.cluster.brokers, sets_flush, &scenario::Server::config));
}

// From the end of the last step until the broker has registered again.
std::optional<Duration> time_to_register(BrokerId broker, Scenario scenario) {
  const scenario::Step& step = scenario.timeline.back();
  const Instant back = time_zero + step.at.value() + step.lasts.value();
  scenario.duration += scenario.cluster.startup_time;
  cluster::Simulation pilot{scenario};
  pilot.run_until(time_zero + scenario.duration);
  for (const cluster::Happening& each : pilot.so_far().happenings) {
    const auto* record = std::get_if<RegisterBrokerRecord>(&each.moment.what);
    if (record != nullptr && record->registration.id == broker && each.moment.at > back)
      return each.moment.at - back;
  }
  return std::nullopt;
}

}  // namespace

Timeouts timeouts_of(const Scenario& scenario) {
  Timeouts longest;
  for (const auto* servers : {&scenario.cluster.brokers, &scenario.cluster.dedicated()}) {
    for (const scenario::Server& server : *servers) {
      const ServerSettings settings = settings_of(scenario, server);
      longest.liveness =
          std::max(longest.liveness, settings.liveness_timeout(scenario.cluster.mode));
      longest.lag = std::max(longest.lag, settings.replica_lag_time_max);
    }
  }
  return {std::min<Duration>(longest.liveness, 10min), std::min<Duration>(longest.lag, 10min)};
}

std::optional<std::size_t> hasty_producer_in(const Scenario& scenario) {
  for (std::size_t index = 0; index < scenario.producers.size(); ++index) {
    if (settings_of(scenario, scenario.producers[index]).acks != Acks::all) return index;
  }
  return std::nullopt;
}

Stage::Stage(Scenario subject, std::vector<Trial>& trials)
    : subject_(std::move(subject)), layout_(subject_), trials_(&trials) {
  for (const BrokerId broker :
       std::get<scenario::Assignment>(subject_.topics.front().layout).front())
    replicas_.push_back(layout_.brokers().at(broker));
}

scenario::Selectors Stage::named(const Nodes& nodes) const {
  return explore::selectors_for(layout_, nodes);
}

Nodes Stage::victims() const {
  Nodes others = layout_.voters();
  std::erase_if(others, [&](NodeId node) { return contains(replicas_, node); });
  if (others.size() > 2) others.erase(others.begin() + 1, others.end() - 1);
  others.insert(others.begin(), replicas_.begin(), replicas_.end());
  return others;
}

std::vector<Nodes> Stage::racks() const {
  std::map<RackId, Nodes> by_rack;
  for (const NodeId node : layout_.nodes_of(cluster::NodeKind::server)) {
    if (const std::optional<RackId> rack = layout_.node(node).rack) by_rack[*rack].push_back(node);
  }
  std::vector<Nodes> all;
  all.reserve(by_rack.size());
  for (auto& [rack, nodes] : by_rack) all.push_back(std::move(nodes));
  return all;
}

Scenario Stage::with_steps(Steps steps) const {
  Scenario scenario = subject_;
  scenario.duration = {};
  for (const scenario::Step& step : steps)
    scenario.duration =
        std::max(scenario.duration, step.at.value() + step.lasts.value_or(Duration{}) + aftermath);
  scenario.timeline = std::move(steps);
  return scenario;
}

std::optional<Duration> Stage::when_isr_is(std::size_t size, const Scenario& scenario) const {
  cluster::Simulation pilot{scenario};
  pilot.run_until(time_zero + scenario.duration);
  const cluster::Result so_far = pilot.so_far();
  const PartitionId partition = layout_.partition_named({scenario.topics.front().name});
  for (const cluster::Change& change :
       std::ranges::find(so_far.status.partitions, partition, &cluster::PartitionStatus::id)
           ->history) {
    if (change.at > time_zero + scenario.timeline.back().at.value() &&
        change.state->isr.size() <= size)
      return change.at.time_since_epoch();
  }
  return std::nullopt;
}

std::set<std::optional<BrokerId>> Stage::controllers_for(const Nodes& hit) const {
  std::map<bool, BrokerId> by_whether_hit;
  for (const NodeId node : layout_.nodes_of(cluster::NodeKind::server)) {
    const std::optional<BrokerId> id = layout_.node(node).controller;
    if (id && contains(subject_.cluster.controller_ids(), *id))
      by_whether_hit[contains(hit, node)] = *id;
  }
  const bool hits_replica = std::ranges::find_first_of(hit, replicas_) != hit.end();
  if (!hits_replica && by_whether_hit.size() > 1) by_whether_hit.erase(false);
  std::set<std::optional<BrokerId>> ids;
  for (const auto& [is_hit, id] : by_whether_hit) ids.insert(id);
  return ids;
}

void Stage::add(const Nodes& hit, const Steps& steps) {
  const Nodes& voters = layout_.voters();
  const bool is_majority =
      2 * std::ranges::count_if(hit, [&](NodeId node) { return contains(voters, node); }) >=
      std::ssize(voters);
  for (const std::optional<BrokerId>& controller : controllers_for(hit)) {
    Scenario scenario = with_steps(steps);
    scenario.cluster.active_controller = controller;
    add({scenario, is_majority});
    for (int shift = 0; shift < 2 && may_have_just_flushed(scenario); ++shift) {
      for (scenario::Step& step : scenario.timeline) *step.at += 230ms;
      add({.scenario = scenario, .seeks_only_loss = true});
    }
  }
}

void Stage::add_rushes(const Steps& steps) {
  constexpr int timings = 8;
  const std::optional<std::size_t> hasty = hasty_producer_in(subject_);
  for (int timing = 0; timing < timings && hasty; ++timing)
    add({.scenario = with_rush(with_steps(steps), subject_.producers[*hasty], timing),
         .seeks_only_loss = true});
}

// A failover that takes longer than a session deposes leaders that are still at work.
void Stage::add_controller_failovers(NodeId voter, const Steps& steps) {
  constexpr int timings = 8;
  const std::optional<std::size_t> hasty = hasty_producer_in(subject_);
  if (!hasty || timeouts_of(subject_).liveness > 5s) return;
  Scenario scenario = with_steps(steps);
  scenario.producers[*hasty].records_per_million_seconds = 20'000'000;
  if (!subject_.cluster.uses_zookeeper())
    scenario.cluster.active_controller = layout_.node(voter).controller;
  for (int timing = 0; timing < timings;
       ++timing, ++scenario.seed, *scenario.timeline.back().at += 131ms)
    add({.scenario = scenario, .seeks_only_loss = true});
}

// The window opens as the old session ends, and closes as a new controller lists the brokers. Both
// take some round trips, so each try comes back a third earlier.
void Stage::add_narrow_returns(const Nodes& zone, Steps steps) {
  if (!subject_.cluster.uses_zookeeper() || !contains(zone, leader()) || replicas_.size() < 2)
    return;
  const auto with_controller = [&] {
    Scenario scenario = with_steps(steps);
    scenario.cluster.active_controller = layout_.node(leader()).broker;
    return scenario;
  };
  const std::optional<Duration> missed = when_isr_is(replicas_.size() - 1, with_controller());
  const std::optional<Duration> start =
      time_to_register(layout_.node(leader()).broker.value(), with_controller());
  for (Duration early = 1ms; missed && start && early < 2s; early += early / 3) {
    steps.back().lasts = *missed - early - *start - steps.back().at.value();
    if (steps.back().lasts > Duration{})
      add({.scenario = with_controller(), .seeks_only_loss = true});
  }
}

// A coordinator that is back within its session writes by its own timers, if it still has the
// group's members. So some power cuts take only the last few commits. It has longer if the active
// controller goes down with it, since a new one starts every session anew.
void Stage::add_quick_returns(const Nodes& zone, Steps steps) {
  constexpr int timings = 8;
  for (int timing = 0; timing < timings && subject_.producers.empty(); ++timing) {
    *steps.front().at -= 410ms;
    for (const std::optional<BrokerId>& controller : controllers_for(zone)) {
      Scenario scenario = with_steps(steps);
      scenario.cluster.active_controller = controller;
      add({.scenario = scenario, .seeks_only_loss = true});
      auto* cut = std::get_if<scenario::PowerOff>(&scenario.timeline.front().action);
      if (cut == nullptr) continue;
      cut->lose = {scenario::Lose::Kind::records, 1};
      add({.scenario = scenario, .seeks_only_loss = true});
    }
  }
}

// What comes of losing a voter turns on which timeouts have run out when it is back.
void Stage::add_varied_returns(const Nodes& zone, const Steps& steps) {
  const Nodes& voters = layout_.voters();
  const auto is_hit = [&](NodeId node) { return contains(zone, node); };
  const bool matters = std::ranges::any_of(replicas_, is_hit) || voters.size() < 3;
  if (!matters || std::ranges::none_of(voters, is_hit)) return;
  const Duration liveness = timeouts_of(subject_).liveness;
  Scenario scenario = with_steps(steps);
  const std::vector<BrokerId> controllers = subject_.cluster.controller_ids();
  for (Duration lasts = liveness / 8; lasts < 2 * liveness + 5s;
       lasts += std::max<Duration>(lasts / 9, 1ms)) {
    scenario.timeline.back().lasts = lasts;
    // An ensemble's election can end other sessions too, in an order that takes luck to hit.
    for (int tries = subject_.cluster.uses_zookeeper() ? 4 : 1; tries > 0; --tries) {
      scenario.cluster.active_controller = controllers[++scenario.seed % controllers.size()];
      *scenario.timeline.back().at += 37ms;
      add({.scenario = scenario, .seeks_only_loss = true});
    }
  }
}

void Stage::add_ensemble_failovers(const Nodes& zone, const Steps& steps) {
  constexpr int timings = 6;
  const Nodes& voters = layout_.voters();
  const auto voter = std::ranges::find_first_of(zone, voters);
  if (!subject_.cluster.uses_zookeeper() || subject_.cluster.combined() || voter == zone.end() ||
      std::ranges::find_first_of(zone, replicas_) == zone.end())
    return;
  // The highest id leads, so the two change places.
  Scenario scenario = with_steps(steps);
  std::vector<scenario::Server>& servers = scenario.cluster.zookeepers;
  std::swap(servers[layout_.node(*voter).index].rack,
            servers[layout_.node(voters.back()).index].rack);
  Nodes hit = zone;
  if (!contains(zone, voters.back())) std::ranges::replace(hit, *voter, voters.back());
  std::get<scenario::PowerOff>(scenario.timeline.back().action).nodes = named(hit);
  for (int timing = 0; timing < timings;
       ++timing, ++scenario.seed, *scenario.timeline.back().at += 331ms)
    add({.scenario = scenario, .seeks_only_loss = true});
}

}  // namespace highwater::check
