#include "present/report/metrics.hpp"
#include "run/inspection.hpp"
#include "run/meter.hpp"
#include "scenario/load/built_in.hpp"
#include "tests/support/play.hpp"

namespace highwater::test {
namespace {

struct Exported {
  explicit Exported(const std::string& name, const scenario::Overrides& overrides = {}) {
    cluster::Simulation simulation{valid(scenario::load(name, overrides))};
    const cluster::Metrics metrics = cluster::Meter{}.measure(simulation, 1s);
    const cluster::Layout& layout = simulation.cluster().layout();
    report::write_metrics_csv(metrics, layout, [this](std::string_view part) { csv += part; });
    report::write_openmetrics(metrics, layout, {}, [this](std::string_view part) { text += part; });
  }

  // None if the series has no sample in that second.
  [[nodiscard]] std::optional<std::int64_t> at(int second, const std::string& name,
                                               const std::string& labels) const {
    const std::string series = "\n" + name + R"({job="highwater",)" + labels + "} ";
    for (std::size_t place = text.find(series); place != std::string::npos;
         place = text.find(series, place + 1)) {
      const std::size_t value = place + series.size();
      const std::string sample = text.substr(value, text.find('\n', value) - value);
      if (sample.ends_with(" " + std::to_string(second) + ".000")) return std::stoll(sample);
    }
    return std::nullopt;
  }

  std::string csv;
  std::string text;
};

TEST_CASE("Each cluster's metrics have its name, and its own values") {
  const Exported run{
      "lesson-mirroring",
      {.set = {R"x(/timeline=[{"at": "5s", "do": "stop", "nodes": "leader(west/orders-0)"}])x"}}};
  CHECK(run.at(30, "highwater_leader_elections_total", R"(cluster="east")") == 0);
  CHECK(run.at(30, "highwater_leader_elections_total", R"(cluster="west")") > 0);
  const std::string brokers = "kafka_controller_kafkacontroller_activebrokercount";
  CHECK(run.at(30, brokers, R"(cluster="east",instance="east/broker-1")") == 3);
  CHECK(run.at(30, brokers, R"(cluster="west",instance="west/broker-1")") == 2);
  CHECK(run.at(30, "kafka_consumergroup_lag_sum",
               R"(cluster="east",consumergroup="billing",topic="orders")"));
  CHECK(run.at(30, "highwater_records_sent_total", R"(instance="checkout")") == 1500);
  CHECK(run.csv.starts_with("at_ms,cluster,node,metric,attribute,value\n"));
  CHECK(run.csv.find("\n30000,east,east/broker-1,up,Value,1\n") != std::string::npos);

  const Exported unnamed{"lesson-groups"};
  CHECK(unnamed.text.find("cluster=") == std::string::npos);
  CHECK(unnamed.csv.starts_with("at_ms,node,"));
}

const std::string copying_labels =
    R"(instance="mm2",source="east",target="west",topic="east.orders",partition="0")";
const std::string connector_family = "kafka_connect_mirror_mirrorsourceconnector_";

TEST_CASE("Behind a cut, MirrorMaker's own latency stands still while its lag grows") {
  const Exported run{"lesson-mirroring"};
  const auto own = [&](int second, const std::string& name) {
    return run.at(second, connector_family + name, copying_labels);
  };
  const auto lag = [&](int second, const std::string& suffix) {
    return run.at(second, "highwater_mirror_lag" + suffix, R"(instance="mm2")").value();
  };
  CHECK(own(14, "replication_latency_ms") >= 40);  // the link's
  CHECK(own(14, "replication_latency_ms_max") >= own(14, "replication_latency_ms"));
  CHECK(own(14, "replication_latency_ms_max") < 500);
  CHECK(own(19, "replication_latency_ms") == own(16, "replication_latency_ms"));
  CHECK_FALSE(own(19, "replication_latency_ms_max"));
  CHECK(own(19, "record_count").value() + lag(19, "") == 19L * 50);
  CHECK(lag(19, "") - lag(17, "") == 2L * 50);
  CHECK(lag(19, "_ms") - lag(17, "_ms") == 2000);
  CHECK(run.csv.find("kafka.connect.mirror:type=MirrorSourceConnector,source=east,target=west,"
                     "topic=east.orders,partition=0\",record-count,") != std::string::npos);
}

TEST_CASE("A mirror that is down has only its lag, and counts from zero once it is back") {
  const Exported run{"lesson-mirroring",
                     {.set = {R"(/timeline=[{"at": "10s", "do": "stop", "nodes": "mm2",
                                             "for": "5s"}])"}}};
  CHECK(run.at(13, "up", R"(instance="mm2")") == 0);
  CHECK_FALSE(run.at(13, connector_family + "record_count", copying_labels));
  CHECK(run.at(13, "highwater_mirror_lag", R"(instance="mm2")") >= 100);
  const std::int64_t count = run.at(35, connector_family + "record_count", copying_labels).value();
  CHECK(count > 24L * 50);
  CHECK(count < 26L * 50);
}

TEST_CASE("The meter's lag is at every moment the audit's") {
  for (const scenario::BuiltIn& built_in : scenario::built_ins()) {
    if (built_in.folder != "mirroring") continue;
    const scenario::Scenario scenario = parse(built_in.text);
    cluster::Simulation simulation{scenario};
    const cluster::Cluster& running = simulation.cluster();
    cluster::CopyMeter meter{running};
    for (Duration at = 333ms; at < scenario.duration; at += 777ms) {
      INFO(built_in.name << " at " << at.count());
      simulation.run_until(time_zero + at, &meter);
      meter.look_around(running);
      for (const NodeId mirror : running.layout().nodes_of(cluster::NodeKind::mirror))
        REQUIRE(meter.lag_of(mirror).records == inspect_mirror(running, mirror).lag);
    }
  }
}

}  // namespace
}  // namespace highwater::test
