// A small cluster, so that a test need only write its timeline.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string_view>

#include "present/report/json.hpp"
#include "tests/support/play.hpp"

namespace highwater::test {

// Three brokers, orders-0 on all of them with min ISR 2, and a producer `p` of 10 records a
// second, for 30 seconds. `changes` is a JSON merge patch.
inline scenario::Scenario small(std::string_view timeline, std::string_view changes = "{}") {
  auto json = nlohmann::json::parse(R"({
    "duration": "30s",
    "topics": [{"name": "orders", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
    "producers": [{"name": "p", "topic": "orders", "rate": 10}]})");
  json["timeline"] = nlohmann::json::parse(fmt::format("[{}]", timeline));
  json.merge_patch(nlohmann::json::parse(changes));
  return parse(json.dump());
}

// Its expectations must hold, and each of its steps must change something.
inline cluster::Result play(std::string_view timeline, std::string_view changes = "{}") {
  cluster::Result result = expect_ok(small(timeline, changes));
  CHECK(result.idle_steps.empty());
  return result;
}

inline nlohmann::json json_result(const cluster::Result& result) {
  return nlohmann::json::parse(report::to_json(result));
}

}  // namespace highwater::test
