// Shorthands for reading a scenario that must be accepted, or must be refused.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "kafka/config/config_view.hpp"
#include "scenario/load/read.hpp"
#include "tests/support/catch.hpp"

namespace highwater::scenario {

inline std::string lines_of(const std::vector<Diagnostic>& diagnostics) {
  std::string lines;
  for (const Diagnostic& diagnostic : diagnostics) lines += to_text(diagnostic) + '\n';
  return lines;
}

inline Scenario accepted(std::string_view text, const Overrides& overrides = {}) {
  Reading reading = read(text, "test.json", overrides);
  INFO(lines_of(reading.diagnostics));
  REQUIRE(reading.scenario.has_value());
  return std::move(reading.scenario).value_or(Scenario{});
}

// There is exactly one diagnostic, an error, and its line holds `part`.
inline bool refused(std::string_view text, std::string_view part, const Overrides& overrides = {}) {
  const Reading reading = read(text, "test.json", overrides);
  const std::string lines = lines_of(reading.diagnostics);
  UNSCOPED_INFO(lines);
  return !reading.scenario && reading.diagnostics.size() == 1 &&
         lines.find(part) != std::string::npos;
}

inline TopicOverrides overrides_of(const Topic& topic) {
  return topic_config(topic.name, topic.config).overrides;
}

// A scenario with the topic orders, the producer checkout and the consumer billing.
inline std::string with_steps(std::string_view steps) {
  return R"({"topics": [{"name": "orders", "assignment": [[1, 2, 3], [2, 3, 1]]}],
             "producers": [{"name": "checkout", "topic": "orders"}],
             "consumers": [{"name": "billing", "topic": "orders"}],
             "timeline": [)" +
         std::string(steps) + "]}";
}

inline std::string with_producer(std::string_view members) {
  return R"({"topics": [{"name": "orders"}], "producers": [{"name": "checkout", "topic": "orders", )" +
         std::string(members) + "}]}";
}

// Uses every field and action once.
inline constexpr std::string_view everything = R"json({
  "format": 1, "name": "everything", "description": "Says \"all\"\nof it, caf\u00e9.",
  "kafka": "4.4.0", "without": ["KIP-966"], "seed": 18446744073709551615, "duration": "2m",
  "cluster": {
    "brokers": [{"id": 0, "rack": "z", "config": {"log.retention.hours": 1}}, {"id": 5}, {"id": 7}],
    "racks": ["a", "b"], "mode": "kraft", "controllers": 5, "active_controller": 2,
    "config": {"num.partitions": 2, "default.replication.factor": 2, "log.flush.interval.ms": 900},
    "network": {"latency": "1ms", "jitter": "0s", "bandwidth": "1Gbit/s", "cross_rack_latency": "2ms"},
    "disk": {"fsync": "10ms", "bandwidth": "50MB/s", "page_cache": "1GiB"},
    "service_time": {"network": "20us", "io": "1ms"}, "startup_time": "1.5s"
  },
  "topics": [
    {"name": "orders", "assignment": [[0, 5, 7]], "config": {"min.insync.replicas": 2}},
    {"name": "logs", "count": 2, "config": {"cleanup.policy": "delete"}}
  ],
  "producers": [
    {"name": "checkout", "topic": "orders", "rate": 0.5, "from": "1s", "until": "50s", "sync": true,
     "record_size": "2KiB", "partition": 0, "rack": "a", "bootstrap": [5],
     "config": {"acks": 1, "request.timeout.ms": 200000, "reconnect.backoff.ms": 10}},
    {"name": "app", "count": 2, "topic": ["logs-*", "orders"], "records": 10, "keys": 7,
     "compression_ratio": 0.25, "config": {"compression.type": "lz4"}}
  ],
  "consumers": [{"name": "billing", "topic": "orders", "processing_time": "1ms", "from": "2s",
                 "poll_end_offsets": "1s", "commit": "before-processing",
                 "config": {"auto.offset.reset": "earliest", "group.id": "g"}}],
  "timeline": [
    {"at": "1s", "do": "stop", "nodes": 0, "for": "1s", "note": "first"},
    {"after": "2s", "do": "crash", "nodes": ["leader(orders-0)", "checkout"], "optional": true},
    {"do": "power_off", "nodes": "followers(logs-1-1)", "lose": {"records": 3}},
    {"do": "power_off", "nodes": "rack(a)", "lose": "random"},
    {"do": "wipe", "nodes": "controller-4"},
    {"do": "start", "nodes": "down"},
    {"when": {"sent": "AlterPartition", "from": "broker-5"}, "do": "pause", "nodes": "active-controller"},
    {"when": {"producer": "app-*", "sent": {"min": 1}}, "do": "resume", "nodes": "all"},
    {"do": "lag", "nodes": "brokers", "by": "1s"},
    {"do": "cut", "from": "all", "one_way": true},
    {"do": "isolate", "nodes": 7, "except": "clients"},
    {"do": "delay", "to": "controllers", "by": "3s", "requests": ["Produce", "Fetch"]},
    {"do": "throttle", "from": 0, "to": 5, "bandwidth": "1MB/s", "loss": "5%"},
    {"do": "throttle", "loss": 0},
    {"do": "reset", "from": "clients"},
    {"do": "slow_disk", "nodes": 0, "by": "50ms"},
    {"do": "fail_disk", "nodes": 5},
    {"do": "heal"},
    {"do": "produce", "producer": "checkout", "count": 4},
    {"do": "describe"},
    {"do": "elect", "partition": "orders-0", "type": "unclean"},
    {"do": "list_offsets", "partition": "orders-0"},
    {"do": "add_broker", "id": 9, "rack": "b", "config": {"num.io.threads": 2}},
    {"do": "create_topic", "topic": {"name": "late", "partitions": 3, "config": {"retention.ms": 5}}},
    {"do": "add_partitions", "topic": "orders", "partitions": 2, "assignment": [[9, 5, 7]]},
    {"do": "reassign", "partition": "orders-0", "replicas": [9, 5], "throttle": "1MB/s"},
    {"do": "reassign", "plan": {"partitions": [{"topic": "late", "partition": 1, "replicas": [0]}]}},
    {"do": "reassign", "cancel": true},
    {"do": "alter_config", "topic": "late", "config": {"flush.messages": 1}, "delete": ["retention.ms"]},
    {"do": "alter_config", "broker": 5, "config": {"log.retention.ms": 70000}},
    {"do": "rolling_restart", "nodes": "brokers", "by": "rack", "gate": "min-isr", "down": "1s", "wait": "2s"},
    {"do": "pause", "nodes": "coordinator(g)"},
    {"expect": {"partition": "logs-*", "leader": null, "replicas": [5, 0], "elr": [],
                "isr": {"contains": 5, "size": {"max": 2}}, "log_end": {"5": 10, "7": null}}},
    {"expect": {"node": 0, "state": "down", "reason": "crashed"}},
    {"expect": {"producer": "checkout", "latency_ms": {"p99": {"max": 2.5}},
                "errors": {"NOT_ENOUGH_REPLICAS": {"min": 1}}}},
    {"expect": {"consumer": "billing", "assignment": ["orders-0"], "lag": 0}}
  ],
  "expect": {"verdict": ["no-loss", "violation"], "findings": ["stall"], "lost": {"min": 1, "max": 2}}
})json";

}  // namespace highwater::scenario
