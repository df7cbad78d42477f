#include "run/meter.hpp"

#include <algorithm>
#include <utility>

#include "run/inspection.hpp"

namespace highwater::cluster {
namespace {

using MetricKind = Metric::Kind;

constexpr std::array timed_apis{Api::produce, Api::consumer_fetch, Api::replica_fetch};
constexpr auto timed_stages =
    std::to_array<std::string_view>({"TotalTimeMs", "RequestQueueTimeMs", "LocalTimeMs",
                                     "RemoteTimeMs", "ResponseQueueTimeMs", "ResponseSendTimeMs"});

// Kafka's meters are the MBeans whose names end so.
Metric mbean(std::string_view domain, std::string_view type, std::string_view name) {
  return {domain, type, name, name.ends_with("PerSec") ? MetricKind::counter : MetricKind::gauge};
}

Metric exported(std::string_view name, MetricKind kind = MetricKind::gauge) {
  return {.name = name, .kind = kind};
}

struct ControllerGauges {
  std::int64_t offline = 0;
  std::int64_t not_preferred = 0;
  std::int64_t active_brokers = 0;
  std::int64_t fenced_brokers = 0;
};

ControllerGauges controller_gauges(const MetadataImage& image) {
  ControllerGauges gauges;
  image.for_each_partition([&](PartitionId, const PartitionState& state) {
    gauges.offline += state.leader ? 0 : 1;
    gauges.not_preferred += state.leader == state.replicas.front() ? 0 : 1;
  });
  for (const auto& [id, broker] : image.brokers)
    ++(broker.fenced ? gauges.fenced_brokers : gauges.active_brokers);
  return gauges;
}

bool is_kraft(const Cluster& cluster, SiteId site) {
  return !cluster.nodes.blueprint().scenario.at(site).uses_zookeeper();
}

const mirror::MirrorApp* answering_mirror(const Cluster& cluster, NodeId node) {
  return cluster.nodes.world().is_paused(node) ? nullptr
                                               : cluster.nodes.find<mirror::MirrorApp>(node);
}

}  // namespace

Metrics Meter::measure(Simulation& simulation, Duration interval) && {
  HW_ASSERT(interval > Duration{} && simulation.now() == time_zero);
  const Cluster& cluster = simulation.cluster();
  const Instant end = time_zero + cluster.nodes.blueprint().scenario.duration;
  begin(cluster);
  sample(cluster);
  while (simulation.now() < end) {
    simulation.run_until(std::min(simulation.now() + interval, end), this);
    sample(cluster);
    tick(cluster);
  }
  return std::move(metrics_);
}

Metrics Meter::measure(Simulation& simulation, const std::set<Instant>& moments) && {
  begin(simulation.cluster());
  for (const Instant at : moments) {
    if (at > simulation.now()) simulation.run_until(at, this);
    sample(simulation.cluster());
    tick(simulation.cluster());
  }
  return std::move(metrics_);
}

void Meter::begin(const Cluster& cluster) {
  layout_ = &cluster.layout();
  counters_.resize(layout_->nodes().size());
  elections_.resize(layout_->sites().size());
  copies_ = CopyMeter{cluster};
}

void Meter::tick(const Cluster& cluster) {
  if (next_ != nullptr) next_->tick(cluster);
}

void Meter::hear(const Observation& observation, const Cluster& cluster) {
  Counters& counters = counters_[raw(observation.node)];
  std::visit(Overloaded{
                 [&](const ProcessStarted&) { counters = {}; },
                 [&](const BatchAppended& appended) { count(counters, appended); },
                 [&](const RequestServed& served) { count(counters, served); },
                 [&](const IsrProposalAccepted& accepted) {
                   ++(accepted.expands ? counters.isr_expands : counters.isr_shrinks);
                 },
                 [&](const IsrProposalRefused&) { ++counters.failed_isr_updates; },
                 [&](const MetadataCommitted& committed) {
                   count_elections(committed.entry, cluster, observation.site);
                 },
                 [](const auto&) {},
             },
             observation.fact);
  copies_.hear(observation, cluster);
  if (next_ != nullptr) next_->hear(observation, cluster);
}

void Meter::count(Counters& counters, const BatchAppended& appended) {
  (appended.leads ? counters.bytes_in : counters.replication_bytes_in) += appended.batch.bytes;
  if (appended.leads) counters.messages_in += appended.batch.records.count;
}

void Meter::count(Counters& counters, const RequestServed& served) {
  if (!contains(timed_apis, served.api)) return;
  (served.api == Api::replica_fetch ? counters.replication_bytes_out : counters.bytes_out) +=
      served.record_bytes;
  const Duration total = served.request_queue + served.local + served.remote +
                         served.response_queue + served.response_send;
  const std::array stages{total,         served.request_queue,  served.local,
                          served.remote, served.response_queue, served.response_send};
  RequestTimes& times = counters.requests[served.api];
  ++times.count;
  for (std::size_t stage = 0; stage < stages.size(); ++stage)
    times.since_last_sample.at(stage).add(stages.at(stage), 1);
}

// Every KRaft controller counts what it replays; with ZooKeeper, only the one that decides. To
// Kafka the election of a last known leader is an unclean one.
void Meter::count_elections(const MetadataEntry& entry, const Cluster& cluster, SiteId site) {
  const std::vector<NodeId> counting = is_kraft(cluster, site)
                                           ? cluster.layout().voters(site)
                                           : std::vector{cluster.event_log.active_controller(site)};
  for (const MetadataRecord& record : entry.all_records()) {
    const auto* changed = std::get_if<PartitionRecord>(&record);
    if (changed == nullptr || !changed->reason.elected_from) continue;
    ++elections_[raw(site)];
    const ElectedFrom source = *changed->reason.elected_from;
    if (source == ElectedFrom::isr) continue;
    for (const NodeId node : counting) {
      Counters& counters = counters_[raw(node)];
      ++(source == ElectedFrom::elr ? counters.elr_elections : counters.unclean_elections);
    }
  }
}

// A client's counts go with it from one cluster to the next, so only a server's have a cluster.
void Meter::record(SeriesKey key, std::int64_t value) {
  if (key.node && layout_->node(*key.node).kind == NodeKind::server)
    key.site = layout_->node(*key.node).site;
  if (key.site && layout_->name_of(*key.site).empty()) key.site.reset();
  metrics_[std::move(key)].push_back({now_, value});
}

void Meter::sample(const Cluster& cluster) {
  now_ = cluster.now();
  for (const NodeId node : cluster.layout().nodes_of(NodeKind::server)) {
    if (!cluster.nodes.is_absent(node)) sample_server(cluster, node);
  }
  for (const SiteId site : cluster.layout().sites()) {
    record({.metric = exported("highwater_leader_elections", MetricKind::counter), .site = site},
           elections_[raw(site)]);
  }
  sample_clients(cluster);
  sample_groups(cluster);
  sample_mirrors(cluster);
}

void Meter::sample_server(const Cluster& cluster, NodeId node) {
  const auto* server = cluster.nodes.find<broker::Server>(node);
  const bool answers = server != nullptr && !cluster.nodes.world().is_paused(node);
  record({exported("up"), node}, answers ? 1 : 0);
  if (!answers) return;
  if (server->broker() != nullptr) {
    sample_broker(node, server->broker()->gauges());
    sample_requests(node);
  }
  if (cluster.layout().node(node).controller)
    sample_controller(cluster, node, server->is_active_controller());
}

void Meter::sample_broker(NodeId node, const broker::Gauges& gauges) {
  const auto add = [&](std::string_view type, std::string_view name, std::int64_t value,
                       std::vector<SeriesKey::Tag> tags = {}) {
    record({mbean("kafka.server", type, name), node, std::move(tags)}, value);
  };
  const Counters& counters = counters_[raw(node)];
  add("ReplicaManager", "PartitionCount", gauges.partitions);
  add("ReplicaManager", "LeaderCount", gauges.leaders);
  add("ReplicaManager", "UnderReplicatedPartitions", gauges.under_replicated);
  add("ReplicaManager", "UnderMinIsrPartitionCount", gauges.under_min_isr);
  add("ReplicaManager", "AtMinIsrPartitionCount", gauges.at_min_isr);
  add("ReplicaManager", "IsrShrinksPerSec", counters.isr_shrinks);
  add("ReplicaManager", "IsrExpandsPerSec", counters.isr_expands);
  add("ReplicaManager", "FailedIsrUpdatesPerSec", counters.failed_isr_updates);
  add("ReplicaFetcherManager", "MaxLag", gauges.max_lag, {{"clientId", "Replica"}});
  add("BrokerTopicMetrics", "MessagesInPerSec", counters.messages_in);
  add("BrokerTopicMetrics", "BytesInPerSec", counters.bytes_in);
  add("BrokerTopicMetrics", "BytesOutPerSec", counters.bytes_out);
  add("BrokerTopicMetrics", "ReplicationBytesInPerSec", counters.replication_bytes_in);
  add("BrokerTopicMetrics", "ReplicationBytesOutPerSec", counters.replication_bytes_out);
  for (const auto& [operation, purgatory] :
       {std::pair{"Produce", gauges.produces}, std::pair{"Fetch", gauges.fetches}}) {
    const SeriesKey::Tag tag{"delayedOperation", operation};
    add("DelayedOperationPurgatory", "NumDelayedOperations", purgatory.operations, {tag});
    add("DelayedOperationPurgatory", "PurgatorySize", purgatory.watches, {tag});
  }
  record({mbean("kafka.network", "RequestChannel", "RequestQueueSize"), node},
         gauges.queued_requests);
}

void Meter::sample_requests(NodeId node) {
  for (const Api api : timed_apis) {
    RequestTimes& times = counters_[raw(node)].requests[api];
    const auto add = [&](std::string_view name, MetricKind kind, std::int32_t percent,
                         std::int64_t value) {
      record({{"kafka.network", "RequestMetrics", name, kind},
              node,
              {{"request", std::string{name_of(api)}}},
              percent},
             value);
    };
    add(timed_stages.front(), MetricKind::count, 0, times.count);
    for (std::size_t stage = 0; stage < timed_stages.size(); ++stage) {
      const audit::LatencyHistogram histogram =
          std::exchange(times.since_last_sample.at(stage), {});
      for (const std::int32_t percent : {50, 99}) {
        if (const std::optional<Duration> time = histogram.percentile(percent))
          add(timed_stages.at(stage), MetricKind::percentile, percent, time->count());
      }
    }
  }
}

// A KRaft standby has the committed metadata too. A broker that is not the controller shows zeros.
void Meter::sample_controller(const Cluster& cluster, NodeId node, bool is_active) {
  const auto add = [&](std::string_view type, std::string_view name, std::int64_t value) {
    record({mbean("kafka.controller", type, name), node}, value);
  };
  const SiteId site = cluster.nodes.site_of(node);
  const ControllerGauges gauges = is_active || is_kraft(cluster, site)
                                      ? controller_gauges(cluster.observer(site).metadata())
                                      : ControllerGauges{};
  const Counters& counters = counters_[raw(node)];
  add("KafkaController", "ActiveControllerCount", is_active ? 1 : 0);
  add("KafkaController", "OfflinePartitionsCount", gauges.offline);
  add("KafkaController", "PreferredReplicaImbalanceCount", gauges.not_preferred);
  add("KafkaController", "ActiveBrokerCount", gauges.active_brokers);
  add("ControllerStats", "UncleanLeaderElectionsPerSec", counters.unclean_elections);
  if (!is_kraft(cluster, site)) return;
  add("KafkaController", "FencedBrokerCount", gauges.fenced_brokers);
  add("ControllerStats", "ElectionFromEligibleLeaderReplicasPerSec", counters.elr_elections);
}

void Meter::sample_clients(const Cluster& cluster) {
  const auto add = [&](std::string_view name, NodeId node, std::int64_t value) {
    record({exported(name, MetricKind::counter), node}, value);
  };
  for (const NodeId node : cluster.layout().nodes_of(NodeKind::producer)) {
    const audit::RecordCounts counts = cluster.counts(node);
    add("highwater_records_sent", node, counts.sent);
    add("highwater_records_acked", node, counts.acked);
    add("highwater_records_failed", node, counts.failed);
  }
  for (const NodeId node : cluster.layout().nodes_of(NodeKind::consumer)) {
    const ConsumerStatus status = inspect_consumer(cluster, node);
    add("highwater_records_consumed", node, status.account.records.consumed);
    record({exported("highwater_consumer_lag"), node}, status.lag);
  }
}

// As kafka_exporter has it: from each committed offset to its leader's high watermark.
void Meter::sample_groups(const Cluster& cluster) {
  const Layout& layout = cluster.layout();
  const Names& names = *layout.names();
  for (GroupId group{}; raw(group) < names.groups.size(); group = next(group)) {
    std::map<TopicId, std::int64_t> lags;
    for (const auto& [id, committed] : cluster.audit_of(group).groups().book(group).offsets) {
      const std::optional<BrokerId> leader = cluster.partition(id).leader;
      if (!leader) continue;
      const Offset end = cluster.observer_of(id).high_watermark_on(layout.node_of(*leader, id), id);
      lags[names.places[raw(id)].topic] += end - committed.offset;
    }
    const SiteId site = layout.site_of(group);
    const Names& own = *layout.names(site);
    for (const auto& [topic, lag] : lags) {
      record({.metric = exported("kafka_consumergroup_lag_sum"),
              .tags = {{"consumergroup", own.of(group)}, {"topic", own.of(topic).name}},
              .site = site},
             lag);
    }
  }
}

void Meter::sample_mirrors(const Cluster& cluster) {
  copies_.look_around(cluster);
  for (const NodeId node : cluster.layout().nodes_of(NodeKind::mirror)) {
    const MirrorLag lag = copies_.lag_of(node);
    record({exported("up"), node}, answering_mirror(cluster, node) != nullptr ? 1 : 0);
    record({exported("highwater_mirror_lag"), node}, lag.records);
    record({exported("highwater_mirror_lag_ms"), node}, lag.age_at(now_) / 1ms);
  }
  for (const CopyMeter::Reading& reading : copies_.take_readings())
    sample_copying(cluster, reading);
}

// MirrorSourceMetrics, which a task closes when it stops or fails. The topic is the remote one.
void Meter::sample_copying(const Cluster& cluster, const CopyMeter::Reading& reading) {
  const audit::CrossingSetup::Route& route = reading.route;
  const mirror::MirrorApp* app = answering_mirror(cluster, route.mirror);
  const mirror::CopyTask* task = app != nullptr ? app->task_of(route.source) : nullptr;
  if (task == nullptr || task->has_failed()) return;
  const Layout& layout = cluster.layout();
  const SiteId target = layout.site_of(route.remote);
  const auto add = [&](std::string_view name, std::int64_t value) {
    record({{"kafka.connect.mirror", "MirrorSourceConnector", name, MetricKind::attribute},
            route.mirror,
            {{"source", layout.name_of(layout.site_of(route.source))},
             {"target", layout.name_of(target)},
             {"topic", layout.names(target)->of(layout.topic_of(route.remote)).name},
             {"partition", std::to_string(layout.partition_name(route.remote).index)}}},
           value);
  };
  add("record-count", reading.gauges.records);
  add("replication-latency-ms", reading.gauges.latency / 1ms);
  if (const std::optional<Duration> most = reading.gauges.most_latency)
    add("replication-latency-ms-max", *most / 1ms);
}

}  // namespace highwater::cluster
