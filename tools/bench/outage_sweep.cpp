#include "tools/bench/outage_sweep.hpp"

#include <fmt/format.h>

#include "scenario/import/import.hpp"

namespace highwater::bench {
namespace {

// Each partition has one replica in each rack.
std::string large_listing() {
  constexpr int brokers = 12;
  std::string listing;
  for (int number = 0; number < 1000; ++number) {
    const int spread = number / brokers;
    listing += fmt::format(
        "Topic: topic-{0} Partition: {1} Leader: {2} Replicas: {2},{3},{4} Isr: {2},{3},{4}\n",
        number / 50, number % 50, 1 + number % brokers, 1 + (number + 1 + 3 * spread) % brokers,
        1 + (number + 2 + 3 * (spread / 4)) % brokers);
  }
  return listing;
}

}  // namespace

explore::Sweep outage_sweep() {
  const scenario::Source listing{"topics.txt", large_listing()};
  const importer::Options options{.racks = {"a", "b", "c"}, .outage = "a", .roll = true};
  return {
      .source = {"cluster.json", importer::import_cluster({&listing, 1}, options).scenario.value()},
      .axes = {explore::parse_axis("min.insync.replicas=1,2").value.value(),
               explore::parse_axis("/timeline/0/at=10s..152.5s/7.5s").value.value()}};
}

}  // namespace highwater::bench
