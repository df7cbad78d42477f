#include "wire/served_cluster.hpp"
#include "scenario/limits.hpp"
#include "scenario/settings.hpp"

namespace highwater::wire {
namespace {

// The names of its timeline go first, since those that real clients bring must move no id.
scenario::Scenario open_ended(scenario::Scenario scenario) {
  scenario.duration = Duration{scenario::limits::microseconds.most};
  scenario.recording.emplace();
  scenario::Scenario still = scenario;
  still.timeline.clear();
  const scenario::Inventory before{still};
  const scenario::Inventory all{scenario};
  for (const auto& each : std::span{all.mentions}.subspan(before.mentions.size()))
    scenario.recording->topics.push_back({each.topic, each.partitions});
  for (const scenario::RealClient& client : scenario.real_clients) {
    std::vector<std::string>& groups = scenario.recording->groups;
    const auto has_member = [&](const scenario::Consumer& each) {
      return group_of(each) == client.group;
    };
    if (client.group && !contains(groups, *client.group) &&
        std::ranges::none_of(scenario.consumers, has_member))
      groups.push_back(*client.group);
  }
  return scenario;
}

// All of a client's traffic is its machine's, whichever account it is counted for.
void aim_at_machines(auto& action, const Roster& roster) {
  const auto aim = [&]<class Field>(Field& selectors) {
    if constexpr (std::is_same_v<Field, scenario::Selectors>) {
      for (scenario::Selector& each : selectors) {
        if (each.kind == scenario::Selector::Kind::client) each.name = roster.machine_of(each.name);
      }
    }
  };
  if constexpr (requires { action.nodes; }) aim(action.nodes);
  if constexpr (requires { action.except; }) aim(action.except);
  if constexpr (requires { action.from; }) aim(action.from);
  if constexpr (requires { action.to; }) aim(action.to);
}

}  // namespace

ServedCluster::ServedCluster(scenario::Scenario scenario, ServingOptions serving)
    : options(std::move(serving)),
      run(open_ended(std::move(scenario))),
      roster(run, sim::scramble(static_cast<std::uint64_t>(options.clock.began_ms) + 1) >> 1U) {
  std::vector<Delivery> none;
  run.take_deliveries(none);
  for (const NodeId node : cluster().layout().nodes_where(cluster::runs_kafka))
    default_partitions_ = std::max(
        default_partitions_,
        settings_of(setting(), cluster().layout().node(node)).default_sizes.partitions.value_or(1));
}

bool ServedCluster::is_current(const TopicRef& topic) const {
  const std::optional<TopicId> id = roster.find(topic);
  const Topic* known = id ? metadata().find(*id) : nullptr;
  return known != nullptr && (topic.id == Uuid{} || known->uuid == Roster::uuid_in(topic));
}

TopicRef ServedCluster::reference_to(TopicId topic) const {
  const Topic* known = metadata().find(topic);
  return {roster.names().of(topic).name,
          roster.id_of(topic, known != nullptr ? known->uuid : no_topic_uuid)};
}

Endpoint ServedCluster::endpoint_of(BrokerId broker) const {
  const std::optional<RackId> rack = cluster().layout().node(node_of(broker)).rack;
  return {broker, options.host, options.ports.at(broker),
          rack ? MaybeText{cluster().layout().name_of(*rack)} : std::nullopt};
}

Welcome ServedCluster::welcome_at(BrokerId broker) const {
  const sim::Network& network = cluster().nodes.world().network();
  const NodeId node = node_of(broker);
  if (!network.is_powered(node)) return Welcome::silence;
  if (network.is_listening(node, broker_port)) return Welcome::accepted;
  const auto is_cut_off = [&](NodeId client) {
    return network.links().stops({client, node, true}, {}, forever) ||
           network.links().stops({node, client, false}, {}, forever);
  };
  // A refusal would reach those too that should hear nothing.
  return std::ranges::any_of(cluster().layout().nodes_of(cluster::NodeKind::real), is_cut_off)
             ? Welcome::accepted
             : Welcome::refused;
}

std::optional<std::string> ServedCluster::make_room(Bytes bytes) {
  const auto fits = [&] { return payloads.size() + bytes <= options.most_stored; };
  if (!fits() && run.now() >= next_sweep_) {
    next_sweep_ = run.now() + 1s;
    for (const PartitionId id : cluster().layout().partitions()) {
      for (const auto& [broker, node] : cluster().layout().brokers()) {
        const log::StoredLog* stored = cluster().nodes.stored_log(node, id);
        if (stored == nullptr) stored = cluster().nodes.deleted_log(node, id);
        for (std::size_t index = 0; stored != nullptr && index < stored->batches.size(); ++index)
          payloads.mark(id, stored->batches[index].batch);
      }
    }
    payloads.sweep(run.now());
  }
  if (fits()) return std::nullopt;
  std::string why = "the logs hold as much as --max-stored allows, " +
                    quantity_text(Unit::size, options.most_stored);
  if (!std::exchange(has_been_full_, true))
    options.log("writes are refused with POLICY_VIOLATION: " + why);
  return why;
}

void ServedCluster::play(scenario::Visit visit) {
  visit.at = run.now();
  visits_.push_back(write_visit(visit, roster.cast()));
  run.add_visit(std::move(visit));
}

// A run starts again for a step that needs more ids, which it cannot do without the visits. So it
// is given the ids first.
void ServedCluster::add_step(scenario::Step step) {
  std::visit([&](auto& action) { aim_at_machines(action, roster); }, step.action);
  scenario::Scenario longer = run.scenario();
  longer.timeline.push_back(step);
  const scenario::Inventory inventory{longer};
  for (const auto& each : inventory.mentions) roster.topic(each.topic, each.partitions);
  run.add_step(std::move(step));
}

scenario::Scenario ServedCluster::recording() && {
  run.run_until(run.now() + 1us);
  scenario::Scenario recorded = run.scenario();
  recorded.duration = run.now().time_since_epoch();
  recorded.recording->digest = cluster().nodes.world().digest();
  recorded.recording->visits = std::move(visits_);
  bool is_too_late = false;
  for (scenario::Step& step : recorded.timeline) {
    if (step.at) is_too_late = *step.at > recorded.duration;
    step.optional |= is_too_late;
  }
  return recorded;
}

}  // namespace highwater::wire
