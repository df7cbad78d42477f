#include "cluster/settling.hpp"

#include <algorithm>

#include "cluster/inspection.hpp"
#include "protocol/quantity.hpp"
#include "scenario/settings.hpp"

namespace highwater::cluster {
namespace {

constexpr Duration check_interval = 20ms;
// Two of TCP's longest pauses before a retransmission.
constexpr Duration retransmission_allowance = 4min;
constexpr Duration longest_settling = std::chrono::days{30};

Duration client_patience(const ClientSettings& client) {
  const ConnectionSettings& connection = client.connection;
  return connection.request_timeout + connection.connection_setup_timeout_max +
         connection.reconnect_backoff_max +
         std::max(client.retry_backoff, client.retry_backoff_max);
}

// A group may wait for a member that is gone, and then through a rebalance.
Duration consumer_patience(const client::ConsumerSetup& consumer) {
  const ConsumerSettings& own = consumer.settings;
  const Duration alone = client_patience(own.client) + own.fetch_max_wait;
  return consumer.group ? alone + own.group.session_timeout + own.group.max_poll_interval : alone;
}

// Nothing tells a consumer of a new partition. It finds out when its metadata has aged.
Duration discovery_allowance(const Cluster& cluster) {
  const scenario::Scenario& scenario = cluster.nodes.blueprint().scenario;
  Duration longest{};
  if (cluster.partitions().size() == cluster.layout().metadata()->partitions.size() &&
      cluster.nodes.find<client::Admin>(cluster.layout().admin())->is_idle())
    return longest;
  for (const scenario::Consumer& consumer : scenario.consumers)
    longest = std::max(longest, settings_of(scenario, consumer).client.metadata_max_age);
  return longest;
}

// A replication throttle is no fault, so it stays.
sim::Bandwidth narrowest_throttle(const MetadataImage& metadata, sim::Bandwidth narrowest) {
  for (const auto& [broker, config] : metadata.broker_configs) {
    for (const auto& rate : {config->leader_rate, config->follower_rate}) {
      if (rate && rate->bytes_per_second > 0) narrowest = std::min(narrowest, *rate);
    }
  }
  return narrowest;
}

Duration control_patience(const membership::MemberSetup& member) {
  const ServerSettings& own = *member.settings;
  if (!member.rules.uses_zookeeper())
    return own.session_timeout + own.heartbeat_interval + own.quorum.request_timeout +
           own.quorum.fetch_timeout + 10 * own.quorum.election_timeout;
  // An ensemble's limits, and the longest session, come to 35 ticks.
  return 35 * member.zookeeper_tick + own.zookeeper.session_timeout +
         own.zookeeper.controller_socket_timeout +
         own.zookeeper.shutdown_attempts * own.zookeeper.shutdown_backoff;
}

// The timeouts that a node may have to sit through, one after another, before it is well again.
Duration patience_of(const NodeSetup& setup) {
  return std::visit(Overloaded{
                        [](const broker::ServerSetup& server) {
                          const ServerSettings& own = *server.member.settings;
                          return server.startup_time + control_patience(server.member) +
                                 own.replica_lag_time_max + own.replica_fetch_backoff +
                                 own.replica_socket_timeout + own.connection.request_timeout +
                                 own.coordinator.consumer_session_timeout;
                        },
                        [](const std::shared_ptr<const client::ProducerSetup>& producer) {
                          const ProducerSettings& own = producer->settings;
                          return client_patience(own.client) + own.linger +
                                 std::min<Duration>(own.delivery_timeout, 10min);
                        },
                        [](const std::shared_ptr<const client::ConsumerSetup>& consumer) {
                          return consumer_patience(*consumer);
                        },
                        [](const std::shared_ptr<const client::AdminSetup>& admin) {
                          return admin->settings.api_timeout;
                        },
                    },
                    setup);
}

Duration times(Duration each, std::int64_t count) {
  return Duration{scale_up(each.count(), count, 1)};
}

// As if every record had to be written, copied and read anew, each in a request of its own.
Duration backlog_allowance(const Cluster& cluster) {
  const scenario::Scenario& scenario = cluster.nodes.blueprint().scenario;
  const scenario::Cluster& spec = scenario.cluster;
  const Duration round_trip =
      2 * (std::max(spec.network.latency, spec.network.cross_rack_latency) + spec.network.jitter +
           spec.service_time.network + spec.service_time.io + spec.disk.fsync);
  Duration reading{};
  for (const scenario::Consumer& consumer : scenario.consumers) {
    reading = std::max(reading, consumer.processing_time);
  }
  const sim::Bandwidth narrowest = narrowest_throttle(
      cluster.audit.metadata(), std::min(spec.network.bandwidth, spec.disk.bandwidth));
  Duration total = 100 * round_trip;
  for (const NodeId node : cluster.layout().nodes_of(NodeKind::producer)) {
    const Bytes size = scenario.producers[cluster.layout().node(node).index].record_size;
    const Duration each =
        reading + 2 * round_trip + 4 * narrowest.time_for(size + batch_header_bytes);
    total += std::min(times(each, cluster.audit.ledger().counts(node).sent), longest_settling);
  }
  return total;
}

Duration settling_allowance(const Cluster& cluster) {
  Duration servers{};
  Duration clients{};
  for (const NodeSetup& setup : cluster.nodes.blueprint().setups) {
    Duration& longest = std::holds_alternative<broker::ServerSetup>(setup) ? servers : clients;
    longest = std::max(longest, patience_of(setup));
  }
  return std::min(retransmission_allowance + 2 * (servers + clients) + backlog_allowance(cluster) +
                      discovery_allowance(cluster),
                  longest_settling);
}

// Before KAFKA-15583, min ISR could exceed the number of replicas.
bool refuses_every_write(const Cluster& cluster, PartitionId id) {
  const PartitionState& state = cluster.partition(id);
  const NodeId leader = cluster.layout().brokers().at(*state.leader);
  const membership::MemberSetup& member =
      std::get<broker::ServerSetup>(cluster.nodes.blueprint().setups[raw(leader)]).member;
  const TopicSettings settings = cluster.audit.metadata().settings_of(
      state.topic, member.settings->topic_defaults, state.leader);
  return !member.rules.strict_min_isr && settings.min_insync_replicas > std::ssize(state.replicas);
}

// No reassignment is under way, its ISR is full, and all its replicas end where the leader's high
// watermark is.
bool is_whole(const Cluster& cluster, PartitionId id) {
  const PartitionState& state = cluster.partition(id);
  if (!cluster.has(id)) return true;
  if (!state.leader || state.isr.size() < state.replicas.size() || state.is_reassigning())
    return false;
  const auto& brokers = cluster.layout().brokers();
  const Offset end = cluster.audit.partition(id).high_watermark_on(brokers.at(*state.leader));
  return std::ranges::all_of(state.replicas, [&](BrokerId broker) {
    const auto* server = cluster.nodes.find<broker::Server>(brokers.at(broker));
    if (server == nullptr || server->is_starting() || server->is_stopping()) return false;
    const log::StoredLog* stored = server->stored_log(id);
    return stored != nullptr && stored->end_offset() == end;
  });
}

}  // namespace

Settling::Settling(Cluster& cluster)
    : began_(cluster.now()),
      deadline_(began_ + settling_allowance(cluster)),
      next_check_(began_),
      probed_(cluster.layout().partition_count(), true) {
  Nodes& nodes = cluster.nodes;
  Context{nodes.environment(), cluster.layout().admin()}.observe(SettlingBegan{});
  const scenario::Selectors all{scenario::Selector{}};
  cluster.faults.heal(nodes, select_on_network(cluster, all));
  for (const NodeId node : select(cluster, all)) {
    nodes.tell<client::Producer>(node, [](auto& producer, Context&) { producer.stop_offering(); });
    cluster.faults.resume(nodes, node);
    if (nodes.last_exit(node) != ExitReason::client_error) cluster.faults.start(nodes, node);
  }
}

bool Settling::check(Cluster& cluster) {
  // Checks grow sparser, so that a long wait costs little and still ends soon after it can.
  const Instant now = cluster.now();
  next_check_ = std::min(now + std::max(check_interval, (now - began_) / 100), deadline_);
  if (partitions_are_whole(cluster)) {
    if (!probing_ && clients_are_done(cluster)) send_probes(cluster);
    settled_ = probing_ && !contains(probed_, false);
  }
  return settled_ || now >= deadline_;
}

bool Settling::partitions_are_whole(const Cluster& cluster) {
  for (std::size_t looked = 0; looked < probed_.size(); ++looked) {
    if (!is_whole(cluster, PartitionId{static_cast<std::uint32_t>(last_laggard_)})) return false;
    last_laggard_ = (last_laggard_ + 1) % probed_.size();
  }
  return true;
}

bool Settling::clients_are_done(const Cluster& cluster) const {
  const Layout& layout = cluster.layout();
  const auto is_idle = [&](NodeId node) {
    const auto* producer = cluster.nodes.find<client::Producer>(node);
    return producer == nullptr || producer->is_idle();
  };
  return cluster.nodes.find<client::Admin>(layout.admin())->is_idle() &&
         std::ranges::all_of(layout.nodes_of(NodeKind::producer), is_idle) &&
         readers_.are_done(cluster);
}

void Settling::send_probes(Cluster& cluster) {
  probing_ = true;
  std::vector<PartitionId> writable = cluster.partitions();
  std::erase_if(writable, [&](PartitionId id) {
    return cluster.layout().is_internal(id) || refuses_every_write(cluster, id);
  });
  if (writable.empty()) return;
  for (const PartitionId id : writable) probed_[raw(id)] = false;
  cluster.nodes.start(cluster.layout().probe());
  cluster.nodes.tell<client::Producer>(cluster.layout().probe(),
                                       [&](auto& probe, Context& context) {
                                         for (const PartitionId id : writable)
                                           probe.offer_to(context, id);
                                       });
}

// A topic that refuses even the smallest batch can never accept writes, which is no stall.
void Settling::note(const Observation& observation, const Layout& layout) {
  readers_.note(observation);
  if (observation.node != layout.probe()) return;
  if (const auto* acked = std::get_if<RecordsAcked>(&observation.fact)) {
    probed_[raw(acked->partition)] = true;
  } else if (const auto* failed = std::get_if<RecordsFailed>(&observation.fact)) {
    if (failed->error == Error::message_too_large) probed_[raw(*failed->partition)] = true;
  }
}

std::vector<std::optional<PartitionId>> Settling::stalled(const Cluster& cluster) const {
  std::vector<std::optional<PartitionId>> stalled;
  if (settled_) return stalled;
  for (const PartitionId id : cluster.partitions()) {
    if (!is_whole(cluster, id) || !probed_[raw(id)]) stalled.emplace_back(id);
  }
  if (stalled.empty()) stalled.emplace_back();
  return stalled;
}

}  // namespace highwater::cluster
