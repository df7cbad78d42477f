#include "explore/fuzz/fault_generator.hpp"

#include <algorithm>
#include <functional>

#include "explore/fuzz/chain.hpp"
#include "explore/fuzz/life_cycle.hpp"
#include "explore/fuzz/operations.hpp"
#include "scenario/sites.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

constexpr int attempts_per_draw = 8;

// How often each kind comes up, when a run has it at all.
std::int64_t base_weight(FaultKind kind) {
  using enum FaultKind;
  switch (kind) {
    case stop:
    case crash:
    case power_off:
    case cut:
    case isolate:
    case delay: return 6;
    case pause:
    case lag:
    case elect:
    case reassign:
    case fail_over:
    case unclean: return 4;
    case wipe:
    case start:
    case produce:
    case alter_config:
    case rolling_restart:
    case fill_disk:
    case upgrade:
    case delete_topic:
    case slow_disk: return 2;
    default: return 1;
  }
}

// Faults are wasted on a partition that nobody writes to.
PartitionId draw_focus(Dice& dice, const cluster::Cluster& cluster) {
  const scenario::Scenario& scenario = cluster.nodes.blueprint().scenario;
  const cluster::Layout& layout = cluster.layout();
  if (scenario.producers.empty()) return dice.one_in(layout.partitions());
  const scenario::Producer& producer = dice.one_in(scenario.producers);
  const TopicId id = layout.topic_named(dice.one_in(producer.topics));
  const std::vector<PartitionId>& possible = layout.names()->of(id).partitions;
  if (producer.partition) return possible.at(static_cast<std::size_t>(*producer.partition));
  const Topic* topic = cluster.observer_of(id).metadata().find(id);
  return dice.one_in(topic != nullptr ? topic->partitions : possible);
}

scenario::Lose draw_lose(Dice& dice) {
  using Kind = scenario::Lose::Kind;
  const Kind kind =
      dice.one_of({Kind::all, Kind::all, Kind::all, Kind::random, Kind::none, Kind::records});
  return {kind, kind == Kind::records ? dice.between(1, 5) : 0};
}

std::optional<std::int32_t> draw_directory(const Occasion& occasion) {
  const std::int64_t count = occasion.scenario().at(occasion.site()).disk.volumes;
  if (count == 1 || occasion.dice.percent(15)) return std::nullopt;
  return static_cast<std::int32_t>(occasion.dice.below(count));
}

ApiSet draw_apis(const Occasion& occasion) {
  if (occasion.cue && occasion.cue->kind == Cue::Kind::message && occasion.dice.percent(70)) {
    return only(occasion.cue->api);
  }
  if (!occasion.cluster.layout().names()->groups.empty() && occasion.dice.percent(25)) {
    return only(occasion.dice.one_of({Api::join_group, Api::sync_group, Api::heartbeat,
                                      Api::consumer_group_heartbeat, Api::offset_commit}));
  }
  if (occasion.has_transactions() && occasion.dice.percent(40)) {
    return only(occasion.dice.one_of({Api::produce, Api::end_txn, Api::write_txn_markers,
                                      Api::add_partitions_to_txn, Api::txn_offset_commit}));
  }
  return only(in_mode_of(
      occasion.cluster, occasion.partition,
      occasion.dice.one_of({Api::produce, Api::replica_fetch, Api::replica_fetch,
                            Api::alter_partition, Api::alter_partition, Api::broker_heartbeat,
                            Api::quorum_fetch, Api::quorum_fetch, Api::broker_registration,
                            Api::vote, Api::begin_quorum_epoch, Api::metadata})));
}

std::optional<scenario::Action> draw_produce(const Occasion& occasion) {
  const auto& producers = occasion.scenario().producers;
  if (producers.empty()) return std::nullopt;
  return scenario::Produce{occasion.dice.one_in(producers).name,
                           occasion.dice.one_of({1, 3, 20, 100})};
}

// A group's members go together, as an operator would move them.
std::optional<scenario::Action> draw_fail_over(const Occasion& occasion) {
  const cluster::Layout& layout = occasion.cluster.layout();
  std::vector<NodeId> clients = layout.nodes_where(std::mem_fn(&cluster::NodeInfo::is_client));
  if (clients.empty()) return std::nullopt;
  const NodeId chosen = occasion.dice.one_in(clients);
  const std::optional<GroupId> group = layout.node(chosen).group;
  if (occasion.dice.percent(50)) {
    std::erase_if(clients, [&](NodeId each) {
      return each != chosen && (!group || layout.node(each).group != group);
    });
  }
  std::vector<SiteId> others = layout.sites();
  std::erase(others, occasion.cluster.nodes.site_of(chosen));
  return scenario::FailOver{selectors_for(layout, clients),
                            layout.name_of(occasion.dice.one_in(others))};
}

bool release_has(const Occasion& occasion, const scenario::Action& action) {
  return scenario::release_has(scenario::servers_of(occasion.scenario(), occasion.site()), action);
}

// A step that names no topic has to say whose admin client it takes.
std::optional<std::string> cluster_to_name(const Occasion& occasion,
                                           const scenario::Action& action) {
  const auto* alter = std::get_if<scenario::AlterConfig>(&action);
  const bool names_none =
      std::holds_alternative<scenario::AddBroker>(action) || (alter != nullptr && !alter->topic);
  if (!names_none || !occasion.scenario().names_clusters()) return std::nullopt;
  return occasion.scenario().at(occasion.site()).name;
}

void keep_where(const cluster::Layout& layout, std::vector<NodeId>& nodes, auto wanted) {
  std::erase_if(nodes, [&](NodeId node) { return !wanted(layout.node(node)); });
}

}  // namespace

FaultGenerator::FaultGenerator(Dice& dice, const cluster::Cluster& cluster, FaultKinds allowed,
                               Allowance allowance)
    : allowed_(allowed),
      allowance_(std::move(allowance)),
      focus_(draw_focus(dice, cluster)),
      quorum_percent_(dice.one_of({0, 10, 10, 30, 80})),
      chain_percent_(dice.one_of({0, 0, 25, 60})) {
  // Leaving kinds out lets the rest pile up in ways that a full mix would hardly ever reach.
  const std::int64_t share = dice.one_of({25, 50, 75});
  const auto has_harm = [this] {
    return std::ranges::any_of(weights_, [](const auto& each) { return is_harmful(each.first); });
  };
  for (const bool takes_all : {false, false, false, true}) {
    if (has_harm()) break;
    weights_.clear();
    for (const auto& [name, kind] : fault_kind_names) {
      if (cluster.layout().sites().size() == 1 ? kind == FaultKind::fail_over
                                               : is_of_life_cycle(kind))
        continue;
      if (allowed[raw(kind)] && (takes_all || dice.percent(share)))
        weights_.emplace_back(kind, base_weight(kind));
    }
  }
  const auto& setups = cluster.nodes.blueprint().setups;
  const auto settings_of = [&](NodeId node) {
    return std::get<broker::ServerSetup>(setups[raw(node)]).member.settings;
  };
  session_timeout_ = settings_of(cluster.layout().first_active_controller())
                         ->liveness_timeout(cluster.nodes.blueprint().scenario.cluster.mode);
  lag_timeout_ = settings_of(cluster.layout().brokers().begin()->second)->replica_lag_time_max;
}

// Whether a timeout expires within a fault decides what follows, so most spans are near one.
Duration FaultGenerator::draw_span(Dice& dice) const {
  const Duration timeout =
      dice.one_of({Duration{}, session_timeout_, session_timeout_, lag_timeout_});
  const Duration span =
      timeout == Duration{} ? dice.any_scale(1ms, 30s) : dice.between(timeout / 2, timeout * 4);
  return std::clamp<Duration>(std::chrono::floor<std::chrono::milliseconds>(span), 1ms, 1h);
}

std::vector<scenario::Step> FaultGenerator::draw(Dice& dice, const cluster::Cluster& cluster,
                                                 const std::optional<Cue>& cue) const {
  PartitionId partition = cue && cue->partition && dice.percent(70) ? *cue->partition : focus_;
  const cluster::Layout& layout = cluster.layout();
  if (const auto& groups = layout.names()->groups; !groups.empty() && dice.percent(25)) {
    const auto group = static_cast<GroupId>(dice.index_in(groups));
    partition = broker::partition_of(group, *layout.names(layout.site_of(group)),
                                     cluster.observer_of(group).metadata())
                    .value_or(partition);
  }
  if (const auto& ids = layout.names()->transactional_ids; !ids.empty() && dice.percent(25)) {
    const auto id = static_cast<TransactionalId>(dice.index_in(ids));
    const SiteId site = layout.sites().size() > 1 ? dice.one_in(layout.sites()) : SiteId{};
    if (layout.names(site)->transaction_topic)
      partition = broker::partition_of(id, *layout.names(site), cluster.observer(site).metadata())
                      .value_or(partition);
  }
  // Copies, and the topics in which a mirror keeps its place, have no producer to lead to them.
  if (layout.sites().size() > 1 && dice.percent(35)) {
    const std::vector<PartitionId> all = cluster.partitions();
    if (!all.empty()) partition = dice.one_in(all);
  }
  const Occasion occasion{dice, cluster, cue, partition, quorum_percent_};
  const bool can_straggle = occasion.has_transactions() && cue && cue->kind == Cue::Kind::message &&
                            cue->node != cue->peer && layout.node(cue->node).has_name() &&
                            layout.node(*cue->peer).has_name() && allowed_[raw(FaultKind::cut)];
  if (can_straggle && dice.percent(65)) return draw_straggler(occasion);
  return dice.percent(chain_percent_) ? draw_allowed_chain(occasion) : draw_single(occasion);
}

// What a cue sets going takes a message or a disk operation, so the delay is of any scale up to
// that.
std::vector<scenario::Step> FaultGenerator::draw_single(const Occasion& occasion) const {
  Dice& dice = occasion.dice;
  for (int attempt = 0; attempt < attempts_per_draw; ++attempt) {
    const FaultKind kind = dice.weighted(weights_);
    if (is_of_life_cycle(kind) && is_operation(kind)) {
      std::vector<scenario::Step> steps = draw_life_steps(occasion, kind, draw_span(dice));
      if (!steps.empty() && std::ranges::all_of(steps, [&](const auto& step) {
            return admit(occasion, step.action);
          }))
        return steps;
      continue;
    }
    std::optional<scenario::Action> action = draw_action(occasion, kind);
    if (!action || !release_has(occasion, *action)) continue;
    scenario::Step step{.action = std::move(*action)};
    step.cluster = cluster_to_name(occasion, step.action);
    if (class_of(kind) == FaultClass::lasting && dice.percent(88)) step.lasts = draw_span(dice);
    step.at = occasion.cue && dice.percent(70) ? dice.any_scale(10us, 300ms) : Duration{};
    return {std::move(step)};
  }
  return {};
}

// What has just been sent arrives once its sender has repeated it on a new connection, or has given
// up. After a cut, that is because TCP tries again ever less often. A sender that is gone by then
// covers nothing up with its later requests.
std::vector<scenario::Step> FaultGenerator::draw_straggler(const Occasion& occasion) const {
  Dice& dice = occasion.dice;
  const cluster::Layout& layout = occasion.cluster.layout();
  const Cue& cue = *occasion.cue;
  const scenario::Selectors sender = selectors_for(layout, {cue.node});
  const scenario::Selectors receiver = selectors_for(layout, {*cue.peer});
  const Duration span = draw_span(dice);
  std::vector<scenario::Step> steps{
      {.at = Duration{}, .action = scenario::Cut{sender, receiver, true}, .lasts = span}};
  if (allowed_[raw(FaultKind::delay)] && dice.percent(50))
    steps.back().action = scenario::Delay{sender, receiver, span, only(cue.api)};
  if (allowed_[raw(FaultKind::stop)] && layout.node(cue.node).is_client() && dice.percent(35))
    steps.push_back({.at = dice.below(span), .action = scenario::Stop{sender}});
  return steps;
}

// Only the victim is ever struck uncleanly.
std::vector<scenario::Step> FaultGenerator::draw_allowed_chain(const Occasion& occasion) const {
  const std::optional<NodeId> victim = draw_weakest(occasion);
  if (!victim) return {};
  std::vector<Link> links = draw_chain(occasion, *victim, session_timeout_);
  std::erase_if(links, [&](const Link& link) {
    const FaultKind kind = *kind_of(link.action);
    std::vector<NodeId> nodes{*victim};
    const bool destroys = kind == FaultKind::power_off || kind == FaultKind::wipe;
    return !allowed_[raw(kind)] || !admit(occasion, nodes, kind, destroys) ||
           !contains(nodes, *victim);
  });
  return links;
}

std::optional<scenario::Action> FaultGenerator::draw_action(const Occasion& occasion,
                                                            FaultKind kind) const {
  using enum FaultKind;
  using Election = scenario::Elect::Type;
  if (is_operation(kind)) return draw_operation(occasion, kind, draw_span(occasion.dice));
  const scenario::PartitionName partition =
      occasion.cluster.layout().partition_name(occasion.partition);
  switch (kind) {
    case cut:
    case isolate:
    case delay:
    case throttle:
    case reset: return draw_link_fault(occasion, kind);
    case elect: return scenario::Elect{partition, Election::preferred};
    case unclean: return scenario::Elect{partition, Election::unclean};
    case list_offsets: return scenario::ListOffsets{partition};
    case produce: return draw_produce(occasion);
    case fail_over: return draw_fail_over(occasion);
    default: return draw_node_fault(occasion, kind);
  }
}

std::optional<scenario::Action> FaultGenerator::draw_node_fault(const Occasion& occasion,
                                                                FaultKind kind) const {
  using enum FaultKind;
  const cluster::Nodes& machines = occasion.cluster.nodes;
  const cluster::Layout& layout = machines.layout();
  std::vector<NodeId> nodes = draw_targets(occasion);
  const scenario::Lose lose = draw_lose(occasion.dice);
  const Duration by = draw_span(occasion.dice);

  if (kind == lag)
    keep_where(layout, nodes, [](const auto& node) { return node.broker.has_value(); });
  if (kind == slow_disk || kind == fail_disk || kind == fill_disk || kind == wipe) {
    keep_where(layout, nodes,
               [](const auto& node) { return node.kind == cluster::NodeKind::server; });
  }
  const bool needs_process = kind == stop || kind == crash || kind == pause;
  std::erase_if(nodes, [&](NodeId node) {
    if (kind == resume) return !machines.world().is_paused(node);
    return machines.is_down(node) ? needs_process : kind == start;
  });
  const bool destroys =
      kind == wipe || (kind == power_off && lose.kind != scenario::Lose::Kind::none);
  if (!admit(occasion, nodes, kind, destroys) || nodes.empty()) return std::nullopt;

  scenario::Selectors named = selectors_for(layout, nodes);
  switch (kind) {
    case stop: return scenario::Stop{std::move(named)};
    case crash: return scenario::Crash{std::move(named)};
    case power_off: return scenario::PowerOff{std::move(named), lose};
    case wipe: return scenario::Wipe{std::move(named)};
    case pause: return scenario::Pause{std::move(named)};
    case lag: return scenario::Lag{std::move(named), by};
    case slow_disk: return scenario::SlowDisk{std::move(named), by};
    case fail_disk: return scenario::FailDisk{std::move(named), draw_directory(occasion)};
    case fill_disk: return scenario::FillDisk{std::move(named), draw_directory(occasion)};
    case start: return scenario::Start{std::move(named)};
    case resume: return scenario::Resume{std::move(named)};
    case heal: return scenario::Heal{std::move(named)};
    default: HW_UNREACHABLE();
  }
}

// A broker that is removed takes its disk along.
bool FaultGenerator::admit(const Occasion& occasion, const scenario::Action& action) const {
  const auto* removal = std::get_if<scenario::RemoveBroker>(&action);
  if (removal == nullptr) return release_has(occasion, action);
  const NodeId broker = occasion.cluster.layout().brokers().at(removal->id);
  std::vector<NodeId> nodes{broker};
  return admit(occasion, nodes, FaultKind::wipe, true) && contains(nodes, broker);
}

// May narrow the nodes to the allowance. Returns whether what is left is within it.
bool FaultGenerator::admit(const Occasion& occasion, std::vector<NodeId>& nodes, FaultKind kind,
                           bool destroys) const {
  using enum FaultKind;
  if (kind != crash && kind != power_off && kind != wipe && kind != fail_disk && kind != fill_disk)
    return true;
  const cluster::Cluster& cluster = occasion.cluster;
  switch (allowance_.kind) {
    case Allowance::Kind::budget:
      if (kind == wipe && std::ranges::any_of(nodes, [&](NodeId node) {
            return contains(cluster.layout().voters(cluster.layout().node(node).site), node);
          }))
        return false;
      return std::ranges::none_of(cluster.partitions(), [&](PartitionId id) {
        return cluster.audit_of(id).partition(id).would_exceed_budget(nodes, destroys);
      });
    case Allowance::Kind::zone:
      if (occasion.dice.percent(50)) nodes = allowance_.zone;
      std::erase_if(nodes, [this](NodeId node) { return !contains(allowance_.zone, node); });
      break;
    case Allowance::Kind::anything: break;
  }
  return true;
}

std::optional<scenario::Action> FaultGenerator::draw_link_fault(const Occasion& occasion,
                                                                FaultKind kind) const {
  Dice& dice = occasion.dice;
  const cluster::Layout& layout = occasion.cluster.layout();
  const std::vector<NodeId> targets = draw_targets(occasion);
  if (targets.empty()) return std::nullopt;
  scenario::Selectors near = selectors_for(layout, targets);
  if (kind == FaultKind::isolate) {
    const scenario::Selectors clients{{scenario::Selector::Kind::clients}};
    return scenario::Isolate{std::move(near), dice.percent(50) ? clients : scenario::Selectors{}};
  }
  scenario::Selectors far = selectors_for(layout, draw_peers(occasion, targets));
  if (far.empty()) return std::nullopt;
  if (dice.percent(40)) std::swap(near, far);
  switch (kind) {
    case FaultKind::cut: return scenario::Cut{near, far, dice.percent(25)};
    case FaultKind::delay:
      return scenario::Delay{near, far, draw_span(dice),
                             dice.percent(65) ? std::optional{draw_apis(occasion)} : std::nullopt};
    case FaultKind::throttle:
      if (dice.percent(50))
        return scenario::Throttle{near, far, sim::Bandwidth{dice.one_of({1000, 20'000})}};
      return scenario::Throttle{near, far, std::nullopt,
                                sim::Chance{dice.one_of({100'000, 500'000})}};
    default: return scenario::Reset{near, far};
  }
}

}  // namespace highwater::explore
