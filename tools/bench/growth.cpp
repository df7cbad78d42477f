#include "tools/bench/growth.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "tools/bench/measure.hpp"
#include "tools/bench/workloads.hpp"

namespace highwater::bench {
namespace {

using Document = nlohmann::json;

struct Dimension {
  std::string_view name;
  std::int64_t from = 0;
  void (*set)(Document& scenario, std::int64_t amount) = nullptr;
  std::int64_t factor = 10;
};

void set_seconds(Document& scenario, std::int64_t seconds) {
  scenario["duration"] = fmt::format("{}s", seconds);
}

void set_rate(Document& scenario, std::int64_t rate) {
  scenario["producers"][0]["rate"] = rate;
}

void set_partitions(Document& scenario, std::int64_t partitions) {
  scenario["topics"][0]["partitions"] = partitions;
}

void set_group_partitions(Document& scenario, std::int64_t partitions) {
  set_partitions(scenario, partitions);
  scenario["producers"][0]["keys"] = 100'000;
  scenario["consumers"][0]["config"]["group.id"] = "billing";
}

void set_brokers(Document& scenario, std::int64_t brokers) {
  scenario["cluster"]["brokers"] = brokers;
  set_partitions(scenario, 300);
}

void set_producers(Document& scenario, std::int64_t count) {
  scenario["producers"][0].update({{"count", count}, {"rate", 1}, {"until", "5s"}});
}

void set_consumers(Document& scenario, std::int64_t count) {
  set_rate(scenario, 1);
  scenario["consumers"][0]["count"] = count;
}

void set_classic_members(Document& scenario, std::int64_t count) {
  set_consumers(scenario, count);
  set_partitions(scenario, 100);
  scenario["consumers"][0]["config"]["group.id"] = "billing";
}

void set_modern_members(Document& scenario, std::int64_t count) {
  set_classic_members(scenario, count);
  scenario["consumers"][0]["config"]["group.protocol"] = "consumer";
}

void set_transactions(Document& scenario, std::int64_t count) {
  scenario["producers"][0].update({{"count", count},
                                   {"rate", 1},
                                   {"config", {{"transactional.id", "checkout"}}},
                                   {"transaction", {{"records", 5}}}});
}

// Evenly spaced over the first half, each of the steps in turn.
void spread(Document& scenario, std::int64_t count, std::string_view steps) {
  const Document kinds = Document::parse(steps);
  for (std::int64_t step = 0; step < count; ++step) {
    Document& added = scenario["timeline"].emplace_back(kinds[step % kinds.size()]);
    added["at"] = fmt::format("{}us", 30'000'000 * step / count);
  }
}

void set_short_steps(Document& scenario, std::int64_t count) {
  spread(scenario, count, R"([{"do": "pause", "nodes": 1, "for": "1ms"},
                              {"do": "delay", "from": 2, "by": "1ms", "for": "1ms"},
                              {"do": "slow_disk", "nodes": 3, "by": "1ms", "for": "1ms"},
                              {"do": "produce", "producer": "checkout", "count": 1}])");
}

void set_delays(Document& scenario, std::int64_t count) {
  spread(scenario, count, R"([{"do": "delay", "from": 1, "by": "1us", "for": "20s"},
                              {"do": "delay", "from": 2, "by": "2us", "for": "20s"}])");
}

void set_waiting_steps(Document& scenario, std::int64_t count) {
  spread(scenario, count, R"([{"when": {"partition": "orders-0", "leader_epoch": 100},
                               "optional": true, "do": "crash", "nodes": 2}])");
}

void set_descriptions(Document& scenario, std::int64_t count) {
  spread(scenario, count, R"([{"do": "describe"}])");
}

// Each has the same topic and clients.
void set_clusters(Document& scenario, std::int64_t count) {
  const Document one = scenario;
  for (const char* key : {"cluster", "topics", "producers", "consumers", "timeline"})
    scenario.erase(key);
  for (std::int64_t number = 0; number < count; ++number) {
    const std::string name = fmt::format("site{}", number);
    scenario["clusters"].push_back({{"name", name}});
    for (const char* key : {"topics", "producers", "consumers", "timeline"})
      scenario[key].emplace_back(one[key][0])["cluster"] = name;
    for (const char* key : {"producers", "consumers"})
      scenario[key].back()["name"] = fmt::format("{}-of-{}", key, name);
  }
}

constexpr auto dimensions = std::to_array<Dimension>({
    {"Seconds", 300, set_seconds},
    {"Records a second", 10'000, set_rate},
    {"Partitions", 2000, set_partitions},
    {"Partitions, with keys and a group", 600, set_group_partitions},
    {"Brokers", 10, set_brokers},
    {"Producers", 900, set_producers},
    {"Consumers", 300, set_consumers},
    {"Members of a classic group", 100, set_classic_members},
    {"Members of a KIP-848 group", 100, set_modern_members},
    {"Transactional producers", 100, set_transactions},
    {"Short faults and bursts", 5000, set_short_steps},
    {"Overlapping delays", 2000, set_delays},
    {"Waiting `when` steps", 200, set_waiting_steps},
    {"`describe` steps", 1000, set_descriptions},
    {"Clusters, to their limit", 1, set_clusters, 8},
});

Work work_of(const Dimension& dimension, std::int64_t amount) {
  Document document = Document::parse(text_of({}));
  dimension.set(document, amount);
  return [scenario = scenario_of(document.dump())] { run_to_rest(scenario); };
}

void print_growth_of(const Dimension& dimension) {
  const auto work_at = [&](std::int64_t amount) { return work_of(dimension, amount); };
  const std::int64_t to = dimension.from * dimension.factor;
  const double small = in_own_process([&] { work_at(dimension.from)(); });
  const double large = in_own_process([&] { work_at(to)(); });
  in_own_process([&] {
    const std::vector<double> seconds =
        seconds_side_by_side(3, {work_at(dimension.from), work_at(to)});
    fmt::print("| {} | {} | {} | {:.0f} ms | {:.1f} | {:.0f} MB | {:.1f} |\n", dimension.name,
               dimension.from, to, seconds[0] * 1e3, seconds[1] / seconds[0], small, large / small);
  });
}

}  // namespace

void play_grown(std::string_view name, std::int64_t amount) {
  const auto* dimension = std::ranges::find(dimensions, name, &Dimension::name);
  if (dimension == dimensions.end()) throw std::invalid_argument{"No row has that name.\n"};
  work_of(*dimension, amount)();
}

void print_growth() {
  fmt::print(R"(
## Growth

The reference scenario with a crash at 30 s, and more of one thing, in 3 rounds. Time and memory are those of the smaller
run, and each ratio is the larger's to it.

| Of | From | To | Time | Ratio | Memory | Ratio |
|---|---|---|---|---|---|---|
)");
  for (const Dimension& dimension : dimensions) print_growth_of(dimension);
}

}  // namespace highwater::bench
