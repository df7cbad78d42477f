#include "tools/bench/large_clusters.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "explore/check/check.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/workloads.hpp"

namespace highwater::bench {
namespace {

constexpr int used_topics = 100;

void print_row_of(std::string_view title, const scenario::Scenario& scenario) {
  cluster::Result result;
  const Cost cost = cost_of(1, [&] { result = run_to_rest(scenario); });
  fmt::print("| {} | {:.0f} | {:.1f} s | {:.0f} s | {} | {} | {:.0f} MB |\n", title,
             cost.baseline_events, cost.seconds, simulated_seconds(result), result.events,
             result.records.acked, peak_megabytes());
}

void print_heading_of_rows() {
  fmt::print(R"(
| Run | Baseline events | Time | Simulated, with settling | Events | Acknowledged records | Memory |
|---|---|---|---|---|---|---|
)");
}

}  // namespace

scenario::Scenario large_cluster(int brokers, int topics) {
  nlohmann::json json = nlohmann::json::parse(R"json({
    "duration": "60s",
    "cluster": {"controllers": 3, "racks": ["a", "b", "c"]},
    "timeline": [{"at": "20s", "do": "power_off", "nodes": "rack(a)", "for": "20s"}]})json");
  json["cluster"]["brokers"] = brokers;
  for (int number = 0; number < topics; ++number) {
    const std::string topic = fmt::format("t{}", number);
    json["topics"].push_back({{"name", topic},
                              {"partitions", 200},
                              {"replication_factor", 3},
                              {"config", {{"min.insync.replicas", 2}}}});
    if (number >= used_topics) continue;
    json["producers"].push_back(
        {{"name", fmt::format("p{}", number)}, {"topic", topic}, {"rate", 500}});
    json["consumers"].push_back({{"name", fmt::format("c{}", number)},
                                 {"topic", topic},
                                 {"config", {{"auto.offset.reset", "earliest"}}}});
  }
  return scenario_of(json.dump());
}

void print_large_cluster() {
  fmt::print(R"(
## A large cluster

100 brokers in 3 racks, 20,000 partitions of 3 replicas, and 50,000 records a second from 100
producers to 100 consumers. A rack is without power from 20 s to 40 s of the 60. Settling then waits for retries that
end only with `delivery.timeout.ms`. The idle run lasts as long, with no producer and no fault: it is all long polls and
heartbeats. Each is played once.
)");
  print_heading_of_rows();
  in_own_process([] { print_row_of("The outage", large_cluster()); });
  scenario::Scenario idle = large_cluster();
  idle.duration = 160s;  // about what the outage takes with its settling
  idle.producers.clear();
  idle.timeline.clear();
  print_row_of("Idle", idle);
}

void print_fleet() {
  fmt::print(R"(
## A fleet

The same clients and outage, on 500 brokers with 200,000 partitions. Played once.
)");
  print_heading_of_rows();
  const scenario::Scenario fleet = large_cluster(500, 1000);
  in_own_process([&] { print_row_of("The outage", fleet); });
  std::int64_t runs = 0;
  const double seconds =
      seconds_for([&] { runs = check::run_check(fleet, {}, 1, [](const auto&) {}).runs; });
  fmt::print("\n`check` answers for it in {:.1f} s on one core, with {} runs and {:.0f} MB.\n",
             seconds, runs, peak_megabytes());
}

}  // namespace highwater::bench
