#include "present/report/metrics.hpp"
#include "run/meter.hpp"
#include "tests/support/play.hpp"

namespace highwater::test {
namespace {

struct Measured {
  explicit Measured(const scenario::Scenario& scenario, Duration interval = 1s) {
    cluster::Simulation simulation{scenario};
    metrics = cluster::Meter{}.measure(simulation, interval);
    result = simulation.finish();
  }

  // By time, the samples of every series with that name; or only of those with that first tag.
  [[nodiscard]] std::map<Instant, std::vector<std::int64_t>> samples(
      std::string_view name, std::string_view tag = "") const {
    std::map<Instant, std::vector<std::int64_t>> found;
    for (const auto& [key, series] : metrics) {
      if (key.metric.name != name || (!tag.empty() && key.tags.at(0).value != tag)) continue;
      for (const auto& [at, value] : series) found[at].push_back(value);
    }
    return found;
  }

  [[nodiscard]] std::int64_t sum(std::string_view name, Duration at,
                                 std::string_view tag = "") const {
    std::int64_t total = 0;
    const auto found = samples(name, tag);
    for (const std::int64_t value : found.at(time_zero + at)) total += value;
    return total;
  }

  [[nodiscard]] std::int64_t most(std::string_view name, Duration at,
                                  std::string_view tag = "") const {
    return std::ranges::max(samples(name, tag).at(time_zero + at));
  }

  // How many partitions' committed state was so at that time.
  [[nodiscard]] std::int64_t partitions_where(Duration at,
                                              bool (*holds)(const PartitionState&)) const {
    return std::ranges::count_if(
        result.status.partitions, [&](const cluster::PartitionStatus& partition) {
          const auto later = std::ranges::find_if(
              partition.history,
              [&](const cluster::Change& change) { return change.at >= time_zero + at; });
          return holds(*std::prev(later)->state);
        });
  }

  [[nodiscard]] std::int64_t changes_where(bool (*holds)(const cluster::Change&,
                                                         const PartitionState&)) const {
    std::int64_t count = 0;
    for (const cluster::PartitionStatus& partition : result.status.partitions) {
      for (std::size_t index = 1; index < partition.history.size(); ++index)
        count += holds(partition.history[index], *partition.history[index - 1].state) ? 1 : 0;
    }
    return count;
  }

  cluster::Metrics metrics;
  cluster::Result result;
};

scenario::Scenario metered(const std::string& timeline, const scenario::Overrides& overrides = {}) {
  return parse(R"({"duration": "70s", "cluster": {"config": {"replica.lag.time.max.ms": 6000}},
      "topics": [{"name": "t", "assignment": [[1, 2, 3], [2, 3, 1], [1, 2]], "config": {"min.insync.replicas": 2}}],
      "producers": [{"name": "p", "topic": "t", "rate": 20, "until": "60s", "keys": 50}],
      "consumers": [{"name": "c", "topic": "t"}], "timeline": [)" +
                   timeline + "]}",
               overrides);
}

scenario::Overrides in_either_mode() {
  return GENERATE(scenario::Overrides{}, scenario::Overrides{.kafka = "3.9", .mode = "zookeeper"});
}

TEST_CASE("Traffic metrics agree with the ledger, and measuring changes nothing") {
  const scenario::Scenario scenario = metered("", in_either_mode());
  const Measured run{scenario};
  CHECK(run.result.digest == cluster::Simulation{scenario}.finish().digest);
  REQUIRE(run.result.records.acked == 1200);
  CHECK(run.sum("MessagesInPerSec", 70s) == 1200);
  CHECK(run.sum("highwater_records_acked", 70s) == 1200);
  CHECK(run.sum("highwater_records_consumed", 70s) == run.result.records.consumed);
  CHECK(run.sum("highwater_records_sent", 30s) == 600);
  const std::int64_t bytes = run.sum("BytesInPerSec", 70s);
  CHECK(bytes > 1'200'000);
  CHECK(run.sum("BytesOutPerSec", 70s) == bytes);
  CHECK(run.sum("ReplicationBytesInPerSec", 70s) == run.sum("ReplicationBytesOutPerSec", 70s));
  CHECK(run.sum("ReplicationBytesInPerSec", 70s) > bytes);
  CHECK(run.sum("PartitionCount", 70s) == 8);
  CHECK(run.sum("LeaderCount", 70s) == 3);
  CHECK(run.sum("ActiveControllerCount", 70s) == 1);
}

TEST_CASE("Replication metrics agree with the partition history") {
  const Measured run{
      metered(R"json({"at": "5s", "do": "lag", "nodes": 2, "by": "25s", "for": "25s"})json",
              in_either_mode())};
  for (Duration at = 1s; at <= 70s; at += 1s) {
    INFO(at / 1s);
    CHECK(run.sum("UnderReplicatedPartitions", at) ==
          run.partitions_where(at, [](const PartitionState& state) {
            return state.isr.size() < state.replicas.size();
          }));
    CHECK(
        run.sum("UnderMinIsrPartitionCount", at) ==
        run.partitions_where(at, [](const PartitionState& state) { return state.isr.size() < 2; }));
    CHECK(run.sum("AtMinIsrPartitionCount", at) ==
          run.partitions_where(at,
                               [](const PartitionState& state) { return state.isr.size() == 2; }));
  }
  // The write that waits on t-2 holds up those to t-0, whose follower thus stays in sync.
  CHECK(run.sum("UnderReplicatedPartitions", 25s) == 1);
  CHECK(run.sum("UnderMinIsrPartitionCount", 25s) == 1);
  CHECK(run.sum("IsrShrinksPerSec", 70s) == 1);
  CHECK(run.sum("IsrShrinksPerSec", 70s) ==
        run.changes_where([](const cluster::Change& change, const PartitionState& before) {
          return change.state->isr.size() < before.isr.size();
        }));
  CHECK(run.sum("IsrExpandsPerSec", 70s) ==
        run.changes_where([](const cluster::Change& change, const PartitionState& before) {
          return change.state->isr.size() > before.isr.size();
        }));
  CHECK(run.sum("NumDelayedOperations", 8s, "Produce") == 1);
  CHECK(run.sum("NumDelayedOperations", 69s, "Produce") == 0);
}

TEST_CASE("Controller metrics agree with the partition history, and a dead server has none") {
  const Measured run{
      metered(R"({"at": "5s", "do": "crash", "nodes": [1, 2], "for": "35s"})", in_either_mode())};
  for (Duration at = 1s; at <= 70s; at += 1s)
    CHECK(run.most("OfflinePartitionsCount", at) ==
          run.partitions_where(at, [](const PartitionState& state) { return !state.leader; }));
  CHECK(run.most("OfflinePartitionsCount", 35s) == 1);
  CHECK(run.most("ActiveBrokerCount", 35s) == 1);
  CHECK(run.sum("up", 35s) == run.sum("up", 0s) - 2);
  CHECK(run.samples("LeaderCount").at(time_zero + 35s).size() == 1);
  CHECK(run.sum("highwater_leader_elections", 70s) ==
        run.changes_where([](const cluster::Change& change, const PartitionState& before) {
          return change.state->leader && change.state->leader != before.leader;
        }));
  CHECK(run.sum("MessagesInPerSec", 70s) <
        run.result.records.acked);  // two have started again from 0
}

TEST_CASE("An unclean election is counted") {
  const Measured run{valid(scenario::load("unclean-election"))};
  const std::int64_t unclean =
      run.changes_where([](const cluster::Change& change, const PartitionState&) {
        return change.reason.elected_from == ElectedFrom::unclean;
      });
  CHECK(unclean > 0);
  CHECK(run.most("UncleanLeaderElectionsPerSec", run.result.scenario->duration) == unclean);
}

TEST_CASE("Lag shows while a follower or a group is behind") {
  const Measured run{
      metered(R"({"at": "5s", "do": "stop", "nodes": [3, "c"], "for": "20s"})",
              {.set = {"group.id=g", "replica.fetch.max.bytes=1000",
                       "replica.fetch.wait.max.ms=100", "/cluster/network/latency=5ms"}}),
      500ms};
  std::int64_t worst = 0;
  for (const auto& [at, values] : run.samples("MaxLag"))
    worst = std::max(worst, std::ranges::max(values));
  CHECK(worst > 50);
  CHECK(run.most("MaxLag", 70s) == 0);
  CHECK(run.sum("kafka_consumergroup_lag_sum", 24s) - run.sum("kafka_consumergroup_lag_sum", 14s) ==
        200);
  CHECK(run.sum("kafka_consumergroup_lag_sum", 70s) == 0);
}

TEST_CASE("A slow disk fills the request queue, and shows as local time") {
  const Measured run{
      metered(R"({"at": "5s", "do": "slow_disk", "nodes": 1, "by": "700ms", "for": "20s"})",
              {.set = {"flush.messages=1", "num.io.threads=1"}})};
  CHECK(run.most("LocalTimeMs", 4s, "Produce") < 50'000);
  CHECK(run.most("LocalTimeMs", 15s, "Produce") >= 700'000);
  CHECK(run.most("RequestQueueSize", 15s) > 0);
}

TEST_CASE("Metrics have their JMX and exporter names, and users' names stay text") {
  const Measured run{metered("", {.set = {R"(/producers/0/name="=a\"b")", "/duration=2s"}})};
  std::string text;
  const report::Writer write = [&](std::string_view piece) { text += piece; };
  const auto has = [&](const std::string& part) { return text.find(part) != std::string::npos; };
  report::write_metrics_csv(run.metrics, *run.result.layout, write);
  CHECK(has("\n1000,broker-1,\"kafka.server:type=ReplicaManager,name=LeaderCount\",Value,2\n"));
  CHECK(has("\n2000,\"'=a\"\"b\",highwater_records_sent,Count,40\n"));
  text.clear();
  report::write_openmetrics(run.metrics, *run.result.layout, 100s, write);
  CHECK(
      has("\nkafka_server_replicamanager_isrshrinks_total{job=\"highwater\",instance=\"broker-1\"} "
          "0 101.000\n"));
  CHECK(has(
      R"(kafka_network_requestmetrics_totaltimems{job="highwater",instance="broker-1",request="Produce",quantile="0.99"})"));
  CHECK(has(R"(instance="=a\"b")"));
  CHECK(text.ends_with("\n# EOF\n"));
}

}  // namespace
}  // namespace highwater::test
