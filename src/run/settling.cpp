#include "run/settling.hpp"

#include <algorithm>

#include "run/repairs.hpp"
#include "run/selection.hpp"
#include "run/settling_allowance.hpp"

namespace highwater::cluster {
namespace {

constexpr Duration check_interval = 20ms;

// Timeouts can put the deadline weeks away, and heartbeats alone would make that wait minutes long.
// An hour is beyond every default.
constexpr Duration certain_wait = 1h;
constexpr std::uint64_t least_events_allowed = 10'000'000;

// A long run may take as much work again.
std::uint64_t last_event_for(std::uint64_t events_so_far) {
  return events_so_far + std::max(events_so_far, least_events_allowed);
}

// Before KAFKA-15583, min ISR could exceed the number of replicas.
bool refuses_every_write(const Cluster& cluster, PartitionId id) {
  const PartitionState& state = cluster.partition(id);
  const NodeId leader = cluster.layout().node_of(*state.leader, id);
  const membership::MemberSetup& member =
      std::get<broker::ServerSetup>(cluster.nodes.setup_of(leader)).member;
  const TopicSettings settings = cluster.observer_of(id).metadata().settings_of(
      state.topic, member.settings->topic_defaults, state.leader);
  return !member.rules.strict_min_isr && settings.min_insync_replicas > std::ssize(state.replicas);
}

Offset high_watermark_of(const Cluster& cluster, PartitionId id) {
  const NodeId leader = cluster.layout().node_of(*cluster.partition(id).leader, id);
  return cluster.observer_of(id).high_watermark_on(leader, id);
}

// It has a leader, no reassignment is under way, its ISR is full, and each replica's log passes
// `test`. Replicas on brokers that have been removed do not count.
bool is_in_sync(const Cluster& cluster, PartitionId id, const auto& test) {
  const PartitionState& state = cluster.partition(id);
  if (!state.leader || state.is_reassigning()) return false;
  const auto& brokers = cluster.layout().brokers(cluster.layout().site_of(id));
  return std::ranges::all_of(state.replicas, [&](BrokerId broker) {
    const NodeId node = brokers.at(broker);
    const auto* server = cluster.nodes.find<broker::Server>(node);
    if (server == nullptr) return cluster.nodes.is_discarded(node) && !contains(state.isr, broker);
    if (!contains(state.isr, broker) || server->is_starting() || server->is_stopping() ||
        server->offline_directories() != 0)
      return false;
    const log::StoredLog* stored = cluster.nodes.stored_log(node, id);
    return stored != nullptr && test(*stored);
  });
}

bool is_whole(const Cluster& cluster, PartitionId id) {
  return !cluster.has(id) || is_in_sync(cluster, id, [&](const log::StoredLog& stored) {
    return stored.end_offset() == high_watermark_of(cluster, id) ||
           commits_with_next_write(cluster, id);
  });
}

// franz-go never gives up a batch that may have been written, even once its topic has gone. A
// minute is enough for its other batches.
bool waits_for_deleted_topic(const Cluster& cluster, NodeId producer) {
  const NodeSetup& setup = cluster.nodes.setup_of(producer);
  const auto is_gone = [&](TopicId id) {
    return cluster.observer_of(id).metadata().find(id) == nullptr;
  };
  return producer_settings_in(setup)->habits.outlasts_doubt &&
         cluster.now() >= time_zero + cluster.nodes.blueprint().scenario.duration + 1min &&
         std::ranges::any_of(topics_of(setup), is_gone);
}

bool writers_are_done(const Cluster& cluster) {
  const Layout& layout = cluster.layout();
  const auto has_answers = [&](SiteId site) {
    return cluster.nodes.find<client::Admin>(layout.admin(site))->is_idle();
  };
  const auto is_idle = [&](NodeId node) {
    const auto* producer = cluster.nodes.find<apps::ProducerApp>(node);
    return producer == nullptr || producer->is_idle() || waits_for_deleted_topic(cluster, node);
  };
  return std::ranges::all_of(layout.sites(), has_answers) &&
         std::ranges::all_of(layout.nodes_of(NodeKind::producer), is_idle);
}

// One that is not waited for would always have a transaction open.
void stop_busy_processors(Cluster& cluster) {
  for (const NodeId node : cluster.layout().nodes_of(NodeKind::consumer)) {
    const auto* app = cluster.nodes.find<apps::ConsumerApp>(node);
    if (app == nullptr || !cluster.layout().node(node).is_processor || app->is_at_rest()) continue;
    cluster.faults.supervisor().retire(node);
    cluster.nodes.stop(node);
  }
}

}  // namespace

Settling::Settling(Cluster& cluster)
    : began_(cluster.now()),
      deadline_(began_ + std::min(settling_allowance(cluster),
                                  cluster.nodes.blueprint().scenario.experiment.longest_settling)),
      next_check_(began_),
      last_event_(last_event_for(cluster.nodes.world().event_count())),
      probed_(cluster.layout().partition_count(), true) {
  Nodes& nodes = cluster.nodes;
  Context{nodes.environment(), cluster.layout().admin()}.observe(SettlingBegan{});
  begin_repairs(cluster);
  const scenario::Selectors all{scenario::Selector{}};
  cluster.faults.heal(nodes, select_on_network(cluster, all));
  for (const NodeId node : select(cluster, all)) {
    nodes.tell<apps::ProducerApp>(node, [&](auto& producer, Context& context) {
      if (!nodes.world().is_paused(node)) producer.catch_up(context);
      producer.stop_offering(context);
    });
    nodes.tell<Relay>(node, [](Relay& relay, Context& context) { relay.abandon(context); });
    cluster.faults.resume(nodes, node);
    if (nodes.last_exit(node) != ExitReason::client_error) cluster.faults.start(nodes, node);
    nodes.tell<mirror::MirrorApp>(node, [](auto& app, Context&) { app.stop_heartbeats(); });
  }
}

bool Settling::check(Cluster& cluster) {
  // Checks grow sparser, so that a long wait costs little and still ends soon after it can.
  const Instant now = cluster.now();
  next_check_ = std::min(now + std::max(check_interval, (now - began_) / 100), deadline_);
  go_on_repairing(cluster);
  if (cluster.layout().has_transactions() && readers_.are_done(cluster))
    stop_busy_processors(cluster);
  watch_transactions(cluster);
  if (!probing_ && transactions_are_over_ && is_ready_for_probes(cluster)) {
    probing_ = true;
    for (const SiteId site : cluster.layout().sites()) send_probes(cluster, site);
  }
  settled_ = probing_ && transactions_are_over_ && !contains(probed_, false) &&
             partitions_are_whole(cluster);
  if (settled_ || now >= deadline_) return true;
  if (late_ends_.empty() && deadline_ - now <= (deadline_ - began_) / 10) note_log_ends(cluster);
  cut_short_ = now - began_ >= certain_wait && cluster.nodes.world().event_count() >= last_event_;
  return cut_short_;
}

// The cheapest look comes first: most checks fail, and a large cluster's partitions are many.
bool Settling::is_ready_for_probes(Cluster& cluster) {
  if (!(probed_.empty() || is_whole(cluster, last_laggard_)) || !writers_are_done(cluster))
    return false;
  if (cluster.crossing && !(partitions_are_whole(cluster) && copiers_.are_done(cluster)))
    return false;
  return readers_.are_done(cluster) && partitions_are_whole(cluster);
}

bool Settling::partitions_are_whole(const Cluster& cluster) {
  for (std::size_t looked = 0; looked < probed_.size(); ++looked) {
    if (!is_whole(cluster, last_laggard_)) return false;
    last_laggard_ = raw(next(last_laggard_)) < probed_.size() ? next(last_laggard_) : PartitionId{};
  }
  return true;
}

void Settling::send_probes(Cluster& cluster, SiteId site) {
  const Layout& layout = cluster.layout();
  std::vector<PartitionId> writable = cluster.partitions();
  std::erase_if(writable, [&](PartitionId id) {
    return layout.site_of(id) != site || layout.is_internal(id) || refuses_every_write(cluster, id);
  });
  if (writable.empty()) return;
  for (const PartitionId id : writable) probed_[raw(id)] = false;
  cluster.nodes.start(layout.probe(site));
  cluster.nodes.tell<apps::ProducerApp>(layout.probe(site), [&](auto& probe, Context& context) {
    for (const PartitionId id : writable) probe.offer_to(context, id);
  });
}

// A topic that refuses even the smallest batch can never accept writes, which is no stall.
void Settling::note(const Observation& observation, const Layout& layout) {
  readers_.note(observation);
  if (observation.node != layout.probe(observation.site)) return;
  if (const auto* acked = std::get_if<RecordsAcked>(&observation.fact)) {
    probed_[raw(acked->partition)] = true;
  } else if (const auto* failed = std::get_if<RecordsFailed>(&observation.fact)) {
    if (failed->error == Error::message_too_large) probed_[raw(*failed->partition)] = true;
  }
}

void Settling::watch_transactions(const Cluster& cluster) {
  const auto is_well = [&](PartitionId id) {
    return is_in_sync(cluster, id, [](const log::StoredLog&) { return true; });
  };
  const bool can_tell =
      !cluster.layout().has_transactions() || std::ranges::all_of(cluster.partitions(), is_well);
  if (!can_tell) transactions_.start_again();
  transactions_are_over_ = can_tell && transactions_.are_over(cluster);
}

void Settling::note_log_ends(const Cluster& cluster) {
  late_ends_.resize(probed_.size());
  for (const PartitionId id : cluster.partitions()) {
    for (const BrokerId broker : cluster.partition(id).replicas) {
      if (const auto* stored = cluster.nodes.stored_log(cluster.layout().node_of(broker, id), id))
        late_ends_[raw(id)] = std::max(late_ends_[raw(id)], stored->end_offset());
    }
  }
}

// Groups go on committing while something else is waited for, so their logs seldom end alike at any
// one instant. Such a partition has committed all that it held a while ago, and more.
bool Settling::is_only_busy(const Cluster& cluster, PartitionId id) const {
  if (late_ends_.empty()) return false;
  const Offset then = late_ends_[raw(id)];
  return is_in_sync(cluster, id,
                    [&](const log::StoredLog& stored) { return stored.end_offset() >= then; }) &&
         high_watermark_of(cluster, id) > then;
}

audit::Unsettled Settling::unsettled(const Cluster& cluster) const {
  audit::Unsettled left{.transactions_had_time = transactions_are_over_};
  if (settled_) return left;
  for (const PartitionId id : cluster.partitions()) {
    if (is_whole(cluster, id) && probed_[raw(id)]) continue;
    left.partitions.insert(id);
    if (!probed_[raw(id)] || !is_only_busy(cluster, id)) left.stalls.emplace_back(id);
  }
  if (left.stalls.empty()) left.stalls.emplace_back();
  return left;
}

}  // namespace highwater::cluster
