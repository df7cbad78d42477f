#include "tools/bench/workloads.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>

#include "run/simulation.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/read.hpp"

namespace highwater::bench {
namespace {

std::string like_reference(const Size& size, std::string_view topic_config,
                           std::string_view timeline) {
  return fmt::format(R"({{
    "duration": "{}s",
    "topics": [{{"name": "orders", "partitions": {}, "replication_factor": 3,
                 "config": {{"min.insync.replicas": 2{}}}}}],
    "producers": [{{"name": "checkout", "topic": "orders", "rate": {}}}],
    "consumers": [{{"name": "billing", "topic": "orders",
                    "config": {{"auto.offset.reset": "earliest"}}}}],
    "timeline": [{}]}})",
                     size.seconds, size.partitions, topic_config, size.rate, timeline);
}

}  // namespace

scenario::Scenario scenario_of(const std::string& text) {
  return scenario::read(text, "workload").scenario.value();
}

cluster::Result run_to_rest(const scenario::Scenario& scenario) {
  cluster::Result result = cluster::run(scenario);
  HW_ASSERT(result.ok && result.settled);
  return result;
}

double simulated_seconds(const cluster::Result& result) {
  return std::chrono::duration<double>(result.ended_at.time_since_epoch()).count();
}

std::string text_of(const Size& size) {
  return like_reference(
      size, "",
      fmt::format(R"({{"at": "{}s", "do": "crash", "nodes": 1, "for": "10s"}})", size.seconds / 2));
}

scenario::Scenario workload_of(const Size& size) {
  return scenario_of(text_of(size));
}

scenario::Scenario mirrored(const scenario::Scenario& one) {
  nlohmann::json json = nlohmann::json::parse(scenario::write(one));
  for (const char* name : {"east", "west"}) {
    json["clusters"].push_back(json.value("cluster", nlohmann::json::object()));
    json["clusters"].back()["name"] = name;
  }
  json.erase("cluster");
  json.erase("expect");
  for (nlohmann::json& step : json["timeline"]) step["cluster"] = "east";
  json.update(nlohmann::json::parse(R"({
    "links": [{"between": ["east", "west"], "latency": "40ms"}],
    "mirrors": [{"name": "mm2", "from": "east", "to": "west"}]})"));
  return scenario_of(json.dump());
}

scenario::Scenario with_retention(std::int64_t hours) {
  return scenario_of(like_reference({.seconds = hours * 3600},
                                    R"(, "retention.ms": 600000, "segment.ms": 300000)", ""));
}

scenario::Scenario with_compaction(std::int64_t hours) {
  scenario::Scenario scenario = scenario_of(like_reference(
      {.seconds = hours * 3600}, R"(, "cleanup.policy": "compact", "segment.ms": 300000)", ""));
  scenario.producers[0].keys = 1000;
  scenario.producers[0].tombstone_every = 10;
  return scenario;
}

}  // namespace highwater::bench
