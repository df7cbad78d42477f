#include "tools/cli/metrics_file.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "present/report/metrics.hpp"
#include "present/report/phrases.hpp"
#include "run/cluster.hpp"
#include "run/meter.hpp"
#include "scenario/limits.hpp"
#include "tools/cli/flags.hpp"

namespace highwater::cli {
namespace {

constexpr std::int64_t most_samples_by_default = 1000;
constexpr std::int64_t most_samples = 100'000;

Duration interval_in(const std::optional<std::string>& flag, Duration duration) {
  if (!flag)
    return std::max(std::chrono::ceil<std::chrono::seconds>(duration / most_samples_by_default),
                    1s);
  const Duration interval{
      quantity_in("--metrics-interval", Unit::time, *flag, scenario::limits::microseconds.most)};
  if (interval % 1ms != 0s) throw UserError("--metrics-interval: must be whole milliseconds");
  if (duration / interval > most_samples) {
    throw UserError(fmt::format("--metrics-interval: {} in {} exceeds the limit of 100,000 samples",
                                *flag, report::exact_text(duration)));
  }
  return interval;
}

Duration start_in(const std::optional<std::string>& flag) {
  const std::optional<std::uint32_t> seconds = plain_number<std::uint32_t>(flag.value_or("0"));
  if (!seconds)
    throw UserError("--metrics-start: " + in_quotes(*flag) + " is not a Unix time in seconds");
  return std::chrono::seconds{*seconds};
}

}  // namespace

MetricsFile::MetricsFile(const RunArguments& arguments, Duration duration)
    : interval_(interval_in(arguments.metrics_interval, duration)),
      start_(start_in(arguments.metrics_start)),
      is_csv_(lower_case(*arguments.metrics).ends_with(".csv")),
      file_(*arguments.metrics) {}

void MetricsFile::measure(cluster::Simulation& simulation, cluster::Listener& listener) {
  const cluster::Metrics metrics = cluster::Meter{&listener}.measure(simulation, interval_);
  const report::Writer write = [this](std::string_view text) { file_.write(text); };
  if (is_csv_) {
    report::write_metrics_csv(metrics, simulation.cluster().layout(), write);
  } else {
    report::write_openmetrics(metrics, simulation.cluster().layout(), start_, write);
  }
}

}  // namespace highwater::cli
