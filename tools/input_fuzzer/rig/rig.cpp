#include "tools/input_fuzzer/rig/rig.hpp"

#include "run/simulation.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/read.hpp"

namespace highwater::rig {
namespace {

wire::ServingOptions completed(wire::ServingOptions options, const scenario::Scenario& scenario,
                               std::string& log) {
  const cluster::Layout layout{scenario};
  for (const auto& [broker, node] : layout.brokers()) options.ports[broker] = 9091 + raw(broker);
  options.clock.began_ms = began_ms;
  options.log = [&log](const std::string& line) { log += line + "\n"; };
  return options;
}

}  // namespace

const std::string_view small_cluster = R"({
  "cluster": {"controllers": 1, "punctual": true, "config": {
    "default.replication.factor": 3, "min.insync.replicas": 2,
    "offsets.topic.num.partitions": 1, "transaction.state.log.num.partitions": 1}},
  "topics": [{"name": "orders", "partitions": 2, "replication_factor": 3},
             {"name": "stock", "replication_factor": 3, "config": {"cleanup.policy": "compact"}}]})";

scenario::Scenario scenario_in(std::string_view json) {
  scenario::Reading reading = scenario::read(json, "served.json");
  if (!reading.scenario) throw std::logic_error{to_text(*first_error(reading.diagnostics))};
  return std::move(*reading.scenario);
}

scenario::Selectors nodes(std::string_view selector) {
  return {scenario::parse_selector(selector).value.value()};
}

Rig::Rig(const scenario::Scenario& scenario, wire::ServingOptions options)
    : cluster(scenario, completed(std::move(options), scenario, log)) {}

void Rig::play(scenario::Action action, std::optional<Duration> lasts) {
  cluster.add_step(
      {.at = cluster.run.now().time_since_epoch(), .action = std::move(action), .lasts = lasts});
  wait(1ms);
}

BrokerId Rig::leader_of(const std::string& topic, std::int32_t index) const {
  return cluster.cluster().partition(cluster.roster.find({topic}, index).value()).leader.value();
}

wire::TopicRef Rig::topic(const std::string& name) const {
  return cluster.reference_to(cluster.roster.find({name}).value());
}

scenario::Scenario Rig::recording() {
  scenario::Scenario saved = scenario_in(scenario::write(std::move(cluster).recording()));
  cluster::Simulation replay{saved};
  replay.run_until(time_zero + saved.duration);
  HW_ASSERT(replay.cluster().nodes.world().digest() == saved.recording->digest);
  return saved;
}

cluster::Result Rig::verdict() {
  cluster::Result result = cluster::Simulation{recording()}.finish();
  cluster::explain(result);
  return result;
}

wire::Dialect dialect_of(const wire::ServedApi& api, std::optional<int> version) {
  const auto chosen = version.value_or(api.oldest + static_cast<int>(api.releases.size()) - 1);
  return {static_cast<std::int16_t>(chosen), chosen >= api.flexible_since};
}

std::string request_header(const wire::ServedApi& api, wire::Dialect dialect,
                           std::int32_t correlation, std::string client_id) {
  std::string bytes;
  std::int16_t key = api.key;
  wire::Encoder{bytes, {}}(key, dialect.version, correlation, client_id);
  wire::Encoder{bytes, dialect}.end_with_tags();
  return bytes;
}

std::string framed(std::string_view bytes) {
  std::string frame;
  wire::put_fixed(frame, static_cast<std::uint32_t>(bytes.size()));
  return frame.append(bytes);
}

std::optional<std::string> Client::next_frame(Duration patience) {
  cluster::Run& run = rig_->cluster.run;
  const Instant end = run.now() + patience;
  for (;;) {
    if (received_.empty()) received_ = rig_->gateway.take_output(id_);
    if (!received_.empty()) break;
    if (run.now() >= end || ending() != wire::Gateway::Ending::none) return std::nullopt;
    rig_->gateway.run_until(std::min(run.next_time(), end - 1us) + 1us);
  }
  wire::ByteReader in{received_};
  std::string frame{in.take(in.fixed<std::int32_t>())};
  received_ = std::string{in.rest()};
  return frame;
}

}  // namespace highwater::rig
