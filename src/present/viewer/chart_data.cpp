// A few of a run's metrics, each line joined over all nodes.
#include <algorithm>
#include <array>
#include <map>

#include "present/viewer/parts.hpp"

namespace highwater::viewer {
namespace {

struct ChartLine {
  // Each of a cluster's controllers has the same number to tell, so that counts once.
  enum class Join : std::uint8_t { sum, most, rate, once_a_cluster };

  std::string_view chart;
  std::string_view label;
  std::string_view metric;
  Join join = Join::sum;
  std::string_view tag;  // the value that its first tag must have
  std::int32_t percentile = 0;
};

using Join = ChartLine::Join;
constexpr std::string_view throughput = "Records a second";
constexpr std::string_view health = "Partitions in trouble";
constexpr std::string_view lag = "Records behind";
constexpr std::string_view mirror_lag = "Mirror lag, in records";
constexpr std::string_view mirror_age = "Mirror lag, in ms";
constexpr std::string_view latency = "Produce request time, p99 in ms";
constexpr std::string_view waiting = "Requests waiting";

constexpr auto chart_lines = std::to_array<ChartLine>({
    {throughput, "sent", "highwater_records_sent", Join::rate},
    {throughput, "acknowledged", "highwater_records_acked", Join::rate},
    {throughput, "consumed", "highwater_records_consumed", Join::rate},
    {throughput, "failed", "highwater_records_failed", Join::rate},
    {mirror_lag, "not yet copied", "highwater_mirror_lag"},
    {mirror_age, "age of the oldest of those", "highwater_mirror_lag_ms", Join::most},
    {health, "under-replicated", "UnderReplicatedPartitions"},
    {health, "under min ISR", "UnderMinIsrPartitionCount"},
    {health, "offline", "OfflinePartitionsCount", Join::once_a_cluster},
    {lag, "slowest follower", "MaxLag", Join::most},
    {lag, "consumers", "highwater_consumer_lag"},
    {latency, "total", "TotalTimeMs", Join::most, "Produce", 99},
    {latency, "in purgatory", "RemoteTimeMs", Join::most, "Produce", 99},
    {latency, "in the queue", "RequestQueueTimeMs", Join::most, "Produce", 99},
    {waiting, "produce purgatory", "NumDelayedOperations", Join::sum, "Produce"},
    {waiting, "fetch purgatory", "NumDelayedOperations", Join::sum, "Fetch"},
    {waiting, "request queue", "RequestQueueSize"},
});

bool belongs(const cluster::SeriesKey& key, const ChartLine& line) {
  return key.metric.name == line.metric && key.percentile == line.percentile &&
         (line.tag.empty() || key.tags.front().value == line.tag);
}

std::map<Instant, std::int64_t> joined(const cluster::Metrics& metrics, const ChartLine& line) {
  const bool is_by_cluster = line.join == Join::once_a_cluster;
  const bool takes_most = is_by_cluster || line.join == Join::most;
  std::map<std::pair<Instant, std::optional<SiteId>>, std::int64_t> parts;
  for (const auto& [key, samples] : metrics) {
    if (!belongs(key, line)) continue;
    for (const auto& [at, value] : samples) {
      std::int64_t& part = parts[{at, is_by_cluster ? key.site : std::nullopt}];
      part = takes_most ? std::max(part, value) : part + value;
    }
  }
  std::map<Instant, std::int64_t> values;
  for (const auto& [place, part] : parts) values[place.first] += part;
  return values;
}

// Null where no node could be asked.
Json value_at(const std::map<Instant, std::int64_t>& values, Instant at, const ChartLine& line) {
  const auto sample = values.find(at);
  if (sample == values.end()) return {};
  if (line.percentile > 0) return json_of(Duration{sample->second});
  if (line.join != Join::rate) return sample->second;
  if (sample == values.begin()) return {};
  const auto before = std::prev(sample);
  return static_cast<double>(sample->second - before->second) /
         std::chrono::duration<double>(at - before->first).count();
}

}  // namespace

Json charts_json(const cluster::Metrics& metrics) {
  const std::vector<cluster::Sample>& clock =
      std::ranges::max_element(metrics, {}, [](const auto& each) {
        return each.second.size();
      })->second;
  Json charts = Json::array();
  for (const ChartLine& line : chart_lines) {
    const std::map<Instant, std::int64_t> values = joined(metrics, line);
    if (values.empty()) continue;
    if (charts.empty() || charts.back()["title"] != Json(line.chart))
      charts.push_back({{"title", line.chart}, {"lines", Json::array()}});
    const auto value = [&](const cluster::Sample& each) { return value_at(values, each.at, line); };
    charts.back()["lines"].push_back({{"label", line.label}, {"values", json_array(clock, value)}});
  }
  return {{"at", json_array(clock, [](const cluster::Sample& each) { return time_json(each.at); })},
          {"charts", std::move(charts)}};
}

}  // namespace highwater::viewer
