#include "run/copy_meter.hpp"

#include <algorithm>

#include "run/cluster.hpp"

namespace highwater::cluster {
namespace {

// The probe writes after the mirrors have retired, and is owed no copy.
MirrorLag lag_beyond(const Cluster& cluster, const audit::CrossingSetup::Route& route,
                     Offset copied_below) {
  const audit::CommittedLog& committed = cluster.committed_log(route.source);
  copied_below = audit::next_to_copy(*cluster.nodes.blueprint().crossing_setup, route.mirror,
                                     committed, copied_below);
  if (committed.end() <= copied_below) return {};
  MirrorLag lag{committed.end() - copied_below};
  const std::size_t oldest = committed.batches().find(copied_below);
  if (oldest == committed.batches().size()) return lag;  // all have expired
  const Batch& batch = committed.batches()[oldest].batch;
  if (cluster.layout().node(batch.records.producer).kind == NodeKind::probe) return {};
  lag.since = batch.timestamp;
  return lag;
}

}  // namespace

CopyMeter::CopyMeter(const Cluster& cluster) {
  if (!cluster.crossing) return;
  for (const audit::CrossingSetup::Route& route :
       cluster.nodes.blueprint().crossing_setup->routes) {
    places_[{route.source, route.mirror}] = routes_.size();
    places_[{route.remote, route.mirror}] = routes_.size();
    routes_.emplace_back().route = route;
  }
}

void CopyMeter::hear(const Observation& observation, const Cluster& cluster) {
  if (routes_.empty()) return;
  const NodeId node = observation.node;
  std::visit(Overloaded{
                 [&](const HighWatermarkMoved& moved) {
                   for (auto each = places_.lower_bound({moved.partition, NodeId{}});
                        each != places_.end() && each->first.first == moved.partition; ++each)
                     look_at(cluster, routes_[each->second]);
                 },
                 [&](const PositionMoved& moved) {
                   if (Copying* copying = find(node, moved.partition)) {
                     copying->copied_below = moved.to;
                     look_at(cluster, *copying);
                   }
                 },
                 [&](const RecordsMirrored& sent) {
                   if (Copying* copying = find(node, sent.partition))
                     copying->unanswered.push_back({sent.first_copy + sent.records.count,
                                                    sent.base_offset + sent.records.count});
                 },
                 [&](const RecordsAcked& acked) { note_answer(observation, acked, cluster); },
                 [&](const MirrorEvent& event) {
                   if (event.kind == MirrorEvent::Kind::tasks_started) restart_gauges(node);
                 },
                 [](const auto&) {},
             },
             observation.fact);
}

void CopyMeter::look_around(const Cluster& cluster) {
  for (Copying& copying : routes_) look_at(cluster, copying);
}

MirrorLag CopyMeter::lag_of(NodeId mirror) const {
  const auto total = totals_.find(mirror);
  if (total == totals_.end()) return {};
  const std::multiset<Instant>& since = total->second.since;
  return {total->second.records, since.empty() ? std::nullopt : std::optional{*since.begin()}};
}

std::vector<CopyMeter::Reading> CopyMeter::take_readings() {
  std::vector<Reading> readings;
  readings.reserve(routes_.size());
  for (Copying& copying : routes_) {
    readings.push_back({copying.route, copying.gauges});
    copying.gauges.most_latency.reset();
  }
  return readings;
}

CopyMeter::Copying* CopyMeter::find(NodeId mirror, PartitionId partition) {
  const auto place = places_.find({partition, mirror});
  return place != places_.end() ? &routes_[place->second] : nullptr;
}

// As MirrorSourceTask.commitRecord. A copy falls due at its record's timestamp.
void CopyMeter::note_answer(const Observation& observation, const RecordsAcked& acked,
                            const Cluster& cluster) {
  Copying* copying = find(observation.node, acked.partition);
  if (copying == nullptr) return;
  Gauges& gauges = copying->gauges;
  gauges.records += acked.records.count;
  gauges.latency = observation.at - acked.last_offered_at;
  gauges.most_latency =
      std::max(gauges.most_latency.value_or(Duration{}), observation.at - acked.first_offered_at);

  sim::Fifo<Sent>& unanswered = copying->unanswered;
  while (!unanswered.empty() && unanswered.front().end < acked.records.end())
    static_cast<void>(unanswered.pop_front());
  if (unanswered.empty()) return;
  const Sent last = unanswered.front();
  copying->copied_below = last.source_end - (last.end - acked.records.end());
  look_at(cluster, *copying);
}

void CopyMeter::restart_gauges(NodeId mirror) {
  for (Copying& copying : routes_) {
    if (copying.route.mirror == mirror) copying.gauges = {};
  }
}

void CopyMeter::look_at(const Cluster& cluster, Copying& copying) {
  const MirrorLag lag = lag_beyond(cluster, copying.route, copying.copied_below);
  const MirrorLag before = std::exchange(copying.lag, lag);
  if (lag == before) return;
  Total& total = totals_[copying.route.mirror];
  total.records += lag.records - before.records;
  if (before.since) total.since.erase(total.since.find(*before.since));
  if (lag.since) total.since.insert(*lag.since);
}

}  // namespace highwater::cluster
