#include "present/report/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/words.hpp"
#include "present/report/csv.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {
namespace {

using cluster::Metric;
using cluster::SeriesKey;

std::string sample_text(const Metric& metric, std::int64_t value) {
  return metric.kind == Metric::Kind::percentile ? milliseconds_text(Duration{value})
                                                 : std::to_string(value);
}

std::string mbean_name(const SeriesKey& key) {
  const Metric& metric = key.metric;
  std::string name = metric.type.empty() ? std::string{metric.name}
                                         : fmt::format("{}:type={}", metric.domain, metric.type);
  if (!metric.type.empty() && metric.kind != Metric::Kind::attribute)
    name += fmt::format(",name={}", metric.name);
  for (const auto& [tag, value] : key.tags) name += fmt::format(",{}={}", tag, value);
  return name;
}

std::string mbean_attribute(const SeriesKey& key) {
  if (key.metric.kind == Metric::Kind::percentile)
    return fmt::format("{}thPercentile", key.percentile);
  if (key.metric.kind == Metric::Kind::attribute) return std::string{key.metric.name};
  return key.metric.kind == Metric::Kind::gauge ? "Value" : "Count";
}

// A counter's samples add "_total" to it.
std::string family_name(const Metric& metric) {
  if (metric.type.empty()) return std::string{metric.name};
  std::string name = fmt::format("{}_{}_{}", metric.domain, metric.type,
                                 metric.name.substr(0, metric.name.rfind("PerSec")));
  std::ranges::replace_if(name, [](char letter) { return letter == '.' || letter == '-'; }, '_');
  return lower_case(name) + (metric.kind == Metric::Kind::count ? "_count" : "");
}

// The exporter's name for a histogram's count lacks the suffix that OpenMetrics asks of a counter.
std::string_view family_type(const Metric& metric) {
  if (metric.kind == Metric::Kind::count) return "unknown";
  return metric.kind == Metric::Kind::counter ? "counter" : "gauge";
}

std::string label_text(std::string_view name, std::string_view value) {
  std::string text = fmt::format(",{}=\"", name);
  for (const char letter : printable(value)) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter;
  }
  return text + '"';
}

std::string series_name(const SeriesKey& key, const cluster::Layout& layout) {
  std::string labels = R"(job="highwater")";
  if (key.site) labels += label_text("cluster", layout.name_of(*key.site));
  if (key.node) labels += label_text("instance", layout.name_of(*key.node));
  for (const auto& [tag, value] : key.tags) labels += label_text(tag, value);
  if (key.percentile != 0) labels += label_text("quantile", fmt::format("0.{}", key.percentile));
  return fmt::format("{}{}{{{}}}", family_name(key.metric),
                     key.metric.kind == Metric::Kind::counter ? "_total" : "", labels);
}

}  // namespace

void write_metrics_csv(const cluster::Metrics& metrics, const cluster::Layout& layout,
                       const Writer& write) {
  const bool names_clusters = !layout.name_of(SiteId{}).empty();
  write(fmt::format("at_ms,{}node,metric,attribute,value\n", names_clusters ? "cluster," : ""));
  for (const auto& [key, samples] : metrics) {
    std::vector<std::string> cells{key.node ? layout.name_of(*key.node) : "", mbean_name(key),
                                   mbean_attribute(key)};
    if (names_clusters) cells.insert(cells.begin(), key.site ? layout.name_of(*key.site) : "");
    std::string series = csv_line(cells);
    series.pop_back();
    for (const auto& [at, value] : samples)
      write(fmt::format("{},{},{}\n", milliseconds_text(at - time_zero), series,
                        sample_text(key.metric, value)));
  }
}

void write_openmetrics(const cluster::Metrics& metrics, const cluster::Layout& layout,
                       Duration start, const Writer& write) {
  const Metric* family = nullptr;
  for (const auto& [key, samples] : metrics) {
    if (family == nullptr || *family != key.metric)
      write(fmt::format("# TYPE {} {}\n", family_name(key.metric), family_type(key.metric)));
    family = &key.metric;
    const std::string series = series_name(key, layout);
    for (const auto& [at, value] : samples) {
      const std::int64_t stamp = (start + (at - time_zero)) / 1ms;
      write(fmt::format("{} {} {}.{:03}\n", series, sample_text(key.metric, value), stamp / 1000,
                        stamp % 1000));
    }
  }
  write("# EOF\n");
}

}  // namespace highwater::report
