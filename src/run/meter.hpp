#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "audit/latency.hpp"
#include "kafka/broker/gauges.hpp"
#include "run/copy_meter.hpp"
#include "run/metrics.hpp"
#include "run/simulation.hpp"

namespace highwater::cluster {

// Watches a run as a monitoring system would: it keeps each server's counters from the
// observations, and reads its gauges at fixed intervals. Watching does not change the run.
class Meter final : public Listener {
 public:
  // `next`, if there is one, hears all that this does.
  explicit Meter(Listener* next = nullptr) : next_(next) {}

  // Plays a new simulation up to its duration, with a sample at each multiple of `interval` and one
  // at the end. The caller may then finish it.
  Metrics measure(Simulation& simulation, Duration interval) &&;
  // Likewise, with a sample at each of those moments.
  Metrics measure(Simulation& simulation, const std::set<Instant>& moments) &&;

  [[nodiscard]] bool wants_detail() const override { return true; }
  void hear(const Observation& observation, const Cluster& cluster) override;
  void tick(const Cluster& cluster) override;

 private:
  struct RequestTimes {
    std::int64_t count = 0;
    std::array<audit::LatencyHistogram, 6> since_last_sample;  // the total, then each stage
  };

  // They start again from zero with the process.
  struct Counters {
    std::int64_t messages_in = 0;
    Bytes bytes_in = 0;
    Bytes bytes_out = 0;
    Bytes replication_bytes_in = 0;
    Bytes replication_bytes_out = 0;
    std::int64_t isr_shrinks = 0;
    std::int64_t isr_expands = 0;
    std::int64_t failed_isr_updates = 0;
    std::int64_t unclean_elections = 0;
    std::int64_t elr_elections = 0;
    std::map<Api, RequestTimes> requests;
  };

  static void count(Counters& counters, const BatchAppended& appended);
  static void count(Counters& counters, const RequestServed& served);
  void count_elections(const MetadataEntry& entry, const Cluster& cluster, SiteId site);

  void begin(const Cluster& cluster);
  void sample(const Cluster& cluster);
  void sample_server(const Cluster& cluster, NodeId node);
  void sample_broker(NodeId node, const broker::Gauges& gauges);
  void sample_requests(NodeId node);
  void sample_controller(const Cluster& cluster, NodeId node, bool is_active);
  void sample_clients(const Cluster& cluster);
  void sample_groups(const Cluster& cluster);
  void sample_mirrors(const Cluster& cluster);
  void sample_copying(const Cluster& cluster, const CopyMeter::Reading& reading);
  void record(SeriesKey key, std::int64_t value);

  Listener* next_;
  std::vector<Counters> counters_;       // by node
  std::vector<std::int64_t> elections_;  // by site
  CopyMeter copies_;
  const Layout* layout_ = nullptr;
  Instant now_;
  Metrics metrics_;
};

}  // namespace highwater::cluster
