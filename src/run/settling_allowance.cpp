#include "run/settling_allowance.hpp"

#include <algorithm>

#include "base/quantity.hpp"
#include "scenario/settings.hpp"

namespace highwater::cluster {
namespace {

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
  if (!cluster.crossing && !cluster.nodes.has_deletions() &&
      cluster.partitions().size() == cluster.layout().metadata()->partitions.size() &&
      cluster.nodes.find<client::Admin>(cluster.layout().admin())->is_idle())
    return longest;
  for (const scenario::Consumer& consumer : scenario.consumers)
    longest = std::max(longest, settings_of(scenario, consumer).client.metadata_max_age);
  return longest;
}

// A mirror starts, waits out its last session, finds a new topic, and restarts its tasks.
Duration mirror_patience(const mirror::MirrorSetup& mirror) {
  const Duration refresh = mirror.settings.every.refresh_topics;
  return mirror.startup_time + consumer_patience(mirror.worker) +
         client_patience(mirror.producer.client) + mirror.source.admin.settings.api_timeout +
         2 * mirror.settings.offset_flush_timeout + (refresh < forever ? refresh : Duration{});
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

Duration producer_patience(const ProducerSettings& own) {
  return client_patience(own.client) + own.linger + std::min<Duration>(own.delivery_timeout, 10min);
}

// The timeouts that a node may have to sit through, one after another, before it is well again.
Duration patience_of(const NodeSetup& setup) {
  return std::visit(
      Overloaded{
          [](const broker::ServerSetup& server) {
            const ServerSettings& own = *server.member.settings;
            return server.startup_time + control_patience(server.member) +
                   own.replica_lag_time_max + own.replica_fetch_backoff +
                   own.replica_socket_timeout + own.connection.request_timeout +
                   own.coordinator.consumer_session_timeout;
          },
          [](const std::shared_ptr<const apps::ProducerAppSetup>& producer) {
            const ProducerSettings& own = producer->settings;
            return producer_patience(own);
          },
          [](const std::shared_ptr<const apps::ConsumerAppSetup>& app) {
            return consumer_patience(app->consumer) +
                   (app->output ? producer_patience(app->output->settings) : Duration{});
          },
          [](const std::shared_ptr<const client::AdminSetup>& admin) {
            return admin->settings.api_timeout;
          },
          [](const std::shared_ptr<const mirror::MirrorSetup>& mirror) {
            return mirror_patience(*mirror);
          },
          // Its group waits for it as long as the libraries' defaults say.
          [](RelaySetup) -> Duration { return 6min; },
      },
      setup);
}

Duration times(Duration each, std::int64_t count) {
  return Duration{scale_up(each.count(), count, 1)};
}

// A call for end offsets may follow each poll, and wait behind a fetch that is parked.
Duration time_per_record(const scenario::Scenario& scenario, const scenario::Consumer& consumer) {
  if (!consumer.poll_end_offsets) return consumer.processing_time;
  const ConsumerSettings settings = settings_of(scenario, consumer);
  return consumer.processing_time +
         settings.fetch_max_wait / std::max(settings.max_poll_records, 1);
}

// The worst of all clusters and links.
struct SlowestPath {
  Duration round_trip{};
  sim::Bandwidth bandwidth{unlimited};
};

SlowestPath slowest_path(const Cluster& cluster) {
  const scenario::Scenario& scenario = cluster.nodes.blueprint().scenario;
  SlowestPath path;
  for (const SiteId site : cluster.layout().sites()) {
    const scenario::Cluster& spec = scenario.at(site);
    path.round_trip = std::max(
        path.round_trip,
        2 * (std::max(spec.network.latency, spec.network.cross_rack_latency) + spec.network.jitter +
             spec.service_time.network + spec.service_time.io + spec.disk.fsync));
    path.bandwidth =
        narrowest_throttle(cluster.observer(site).metadata(),
                           std::min({path.bandwidth, spec.network.bandwidth, spec.disk.bandwidth}));
  }
  Duration longest_link{};
  for (const scenario::Link& link : scenario.links) {
    longest_link = std::max(longest_link, 2 * (link.latency + link.jitter));
    path.bandwidth = std::min({path.bandwidth, link.bandwidth, link.connection_bandwidth()});
  }
  path.round_trip += longest_link;
  return path;
}

// As if every record had to be written, copied and read anew, each in a request of its own.
Duration backlog_allowance(const Cluster& cluster) {
  const scenario::Scenario& scenario = cluster.nodes.blueprint().scenario;
  const auto [round_trip, narrowest] = slowest_path(cluster);
  Duration reading{};
  for (const scenario::Consumer& consumer : scenario.consumers) {
    reading = std::max(reading, time_per_record(scenario, consumer));
  }
  Duration total = 100 * round_trip;
  for (const scenario::Topic& topic : scenario.topics) {
    const Duration each =
        reading + 8 * narrowest.time_for(Batch::backlog_record_bytes) + round_trip / 100;
    total += std::min(times(each, topic.size / Batch::backlog_record_bytes), longest_settling);
  }
  for (const NodeId node : cluster.layout().nodes_of(NodeKind::producer)) {
    const Bytes size = scenario.producers[cluster.layout().node(node).index].record_size;
    const Duration each =
        reading + 2 * round_trip + 4 * narrowest.time_for(size + batch_header_bytes);
    total += std::min(times(each, cluster.counts(node).sent), longest_settling);
  }
  if (scenario.recording) {
    for (const PartitionId id : cluster.partitions()) {
      const log::BatchList& batches = cluster.committed_log(id).batches();
      if (!batches.empty()) total += 4 * narrowest.time_for(batches.back().end_position());
    }
  }
  return total;
}

}  // namespace

Duration settling_allowance(const Cluster& cluster) {
  Duration servers{};
  Duration clients{};
  for (NodeId node{}; raw(node) < cluster.layout().nodes().size(); node = next(node)) {
    const NodeSetup* refitted = cluster.nodes.refits().next(node);
    const NodeSetup& setup =
        refitted != nullptr ? *refitted : cluster.nodes.blueprint().setups[raw(node)];
    Duration& longest = std::holds_alternative<broker::ServerSetup>(setup) ? servers : clients;
    longest = std::max(longest, patience_of(setup));
  }
  return std::min(retransmission_allowance + 2 * (servers + clients) + backlog_allowance(cluster) +
                      discovery_allowance(cluster) + 2 * transaction_allowance(cluster),
                  longest_settling);
}

// Its timeout, the coordinator's next look, and a request for markers that has to time out.
Duration transaction_allowance(const Cluster& cluster) {
  if (!cluster.layout().has_transactions()) return {};
  Duration timeout{};
  Duration ending{};
  for (NodeId node{}; raw(node) < cluster.layout().nodes().size(); node = next(node)) {
    const NodeSetup& setup = cluster.nodes.setup_of(node);
    if (const auto* server = std::get_if<broker::ServerSetup>(&setup)) {
      const ServerSettings& own = *server->member.settings;
      ending = std::max(
          ending, own.transactions.timeout_check_interval + 3 * own.connection.request_timeout);
      if (cluster.nodes.blueprint().scenario.recording)
        timeout = std::max(timeout, own.transactions.max_timeout);
    } else if (const ProducerSettings* own = producer_settings_in(setup);
               own != nullptr && own->transactional_id) {
      timeout = std::max(timeout, own->transaction_timeout);
    } else if (const auto* mirror = std::get_if<std::shared_ptr<const mirror::MirrorSetup>>(&setup);
               mirror != nullptr && (*mirror)->settings.is_exactly_once) {
      timeout = std::max(timeout, (*mirror)->producer.transaction_timeout);
    }
  }
  return std::min<Duration>(timeout + ending, 1h);
}

}  // namespace highwater::cluster
