#include "explore/fuzz/drills.hpp"

#include <algorithm>
#include <map>

#include "explore/fuzz/targets.hpp"

namespace highwater::explore {
namespace {

// For each producer, early enough that the kernel has not yet written its records back. A time
// serves every producer that is writing then.
std::vector<Duration> midsts_of_writes(const scenario::Scenario& scenario) {
  std::vector<Duration> times;
  for (const scenario::Producer& producer : scenario.producers) {
    const Duration from = std::min(producer.from, scenario.duration);
    const Duration until = std::clamp(producer.until.value_or(forever), from, scenario.duration);
    if (std::ranges::any_of(times, [&](Duration at) { return from < at && at < until; })) continue;
    times.push_back(from + std::min<Duration>((until - from) / 2, 20s));
  }
  // A group writes its commits throughout.
  if (times.empty()) times.push_back(std::min<Duration>(scenario.duration / 2, 20s));
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

// A power cut in the midst of the writes, a wipe after them, and a wipe after it has taken writes
// with every other broker of its cluster stopped.
std::vector<Steps> losses_of(const std::vector<NodeId>& zone, const scenario::Scenario& scenario,
                             const cluster::Layout& layout) {
  const std::vector<Duration> times = midsts_of_writes(scenario);
  const scenario::Selectors nodes = selectors_for(layout, zone);
  const scenario::Step wipe{.at = scenario.duration, .action = scenario::Wipe{nodes}};
  std::vector<Steps> losses;
  losses.reserve(times.size() + 2);
  for (const Duration at : times)
    losses.push_back({{.at = at, .action = scenario::PowerOff{nodes}}});
  losses.push_back({wipe});
  std::vector<NodeId> others = layout.nodes_where([&](const auto& node) {
    return node.broker && !node.added && node.site == layout.node(zone.front()).site;
  });
  if (std::erase_if(others, [&](NodeId node) { return contains(zone, node); }) > 0 &&
      !others.empty())
    losses.push_back(
        {{.at = times.front(), .action = scenario::Stop{selectors_for(layout, others)}}, wipe});
  return losses;
}

// Its leader is cut off from all but the clients; or a follower that has been away is the only
// replica to come back.
std::vector<Steps> failovers_of(const std::vector<NodeId>& replicas,
                                const cluster::Layout& layout) {
  if (replicas.size() < 2) return {};
  const scenario::Selectors clients{{scenario::Selector::Kind::clients}};
  const scenario::Selectors last = selectors_for(layout, {replicas.back()});
  const scenario::Selectors rest = selectors_for(layout, {replicas.begin(), replicas.end() - 1});
  return {{{.at = 10s,
            .action = scenario::Isolate{selectors_for(layout, {replicas.front()}), clients}}},
          {{.at = 5s, .action = scenario::Stop{last}, .lasts = 25s},
           {.at = 20s, .action = scenario::Stop{rest}}}};
}

}  // namespace

std::vector<Steps> crashes_of_consumers(const scenario::Scenario& scenario) {
  constexpr std::int64_t burst = 20;
  std::vector<Steps> crashes;
  for (const scenario::Consumer& consumer : scenario.consumers) {
    if (consumer.processing_time == Duration{} || scenario.producers.empty()) continue;
    const scenario::Selectors victim{
        {.kind = scenario::Selector::Kind::client, .name = consumer.name}};
    scenario::Selectors others;
    for (const scenario::Consumer& each : scenario.consumers) {
      if (&each != &consumer)
        others.push_back({.kind = scenario::Selector::Kind::client, .name = each.name});
    }
    for (const Duration latency : {20ms, 300ms}) {
      const Duration halfway =
          std::min<Duration>(latency + consumer.processing_time * burst / 2, 30s);
      Steps& steps = crashes.emplace_back();
      if (!others.empty()) steps.push_back({.at = 0s, .action = scenario::Stop{others}});
      steps.push_back(
          {.at = 20s, .action = scenario::Produce{scenario.producers.front().name, burst}});
      steps.push_back({.at = 20s + halfway, .action = scenario::Crash{victim}, .lasts = 1s});
      if (!commits_in_background(consumer)) continue;
      steps.back().when = scenario::Sent{.apis = only(Api::offset_commit)};
      steps.back().after = latency / 10;
    }
  }
  return crashes;
}

std::vector<std::vector<NodeId>> zones_of(const cluster::Layout& layout) {
  const std::vector<NodeId> servers = layout.nodes_where(
      [](const auto& node) { return node.kind == cluster::NodeKind::server && !node.added; });
  std::map<RackId, std::vector<NodeId>> racks;
  for (const NodeId node : servers) {
    if (const std::optional<RackId> rack = layout.node(node).rack) racks[*rack].push_back(node);
  }
  std::vector<std::vector<NodeId>> zones;
  for (auto& [rack, nodes] : racks) {
    if (nodes.size() > 1) zones.push_back(std::move(nodes));
  }
  for (const NodeId node : servers) zones.push_back({node});
  return zones;
}

std::vector<Steps> drills_on_first_partition(const scenario::Scenario& scenario, bool with_quorum) {
  const cluster::Layout layout{scenario};
  std::vector<NodeId> replicas;
  for (const BrokerId broker : layout.metadata()->partitions.front()->replicas)
    replicas.push_back(layout.brokers().at(broker));
  std::vector<Steps> drills;
  const auto add = [&](const std::vector<Steps>& more) {
    drills.insert(drills.end(), more.begin(), more.end());
  };
  for (const std::vector<NodeId>& zone : zones_of(layout)) {
    const auto has_one_of = [&](const std::vector<NodeId>& nodes) {
      return std::ranges::find_first_of(zone, nodes) != zone.end();
    };
    if (has_one_of(replicas) || (with_quorum && has_one_of(layout.voters())))
      add(losses_of(zone, scenario, layout));
  }
  add(failovers_of(replicas, layout));
  add(crashes_of_consumers(scenario));
  return drills;
}

std::vector<Drill> drills_for(const Plan& plan) {
  std::vector<Drill> drills;
  // The quorum is the same for every class.
  for (std::size_t index = 0; index < plan.classes.size(); ++index) {
    for (Steps& steps : drills_on_first_partition(plan.subject(index), index == 0))
      drills.push_back({index, std::move(steps)});
  }
  std::ranges::stable_sort(drills, {}, [](const Drill& each) { return each.steps.size(); });
  if (!plan.whole) return drills;
  drills.push_back({plan.classes.size()});
  const cluster::Layout layout{*plan.whole};
  for (const std::vector<NodeId>& zone : zones_of(layout)) {
    for (Steps& steps : losses_of(zone, *plan.whole, layout))
      drills.push_back({plan.classes.size(), std::move(steps)});
  }
  return drills;
}

}  // namespace highwater::explore
