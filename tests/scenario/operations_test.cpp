// What is wrong with a group or an operation is said before anything runs.
#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

std::string with_consumers(std::string_view consumers) {
  return R"({"topics": [{"name": "orders"}], "consumers": [)" + std::string(consumers) + "]}";
}

bool warned(std::string_view text, std::string_view part) {
  const Reading reading = read(text, "test.json", {});
  UNSCOPED_INFO(lines_of(reading.diagnostics));
  return reading.scenario && lines_of(reading.diagnostics).find(part) != std::string::npos;
}

TEST_CASE("a way of committing must fit the consumer's config") {
  CHECK(refused(with_consumers(R"({"name": "c", "topic": "orders", "commit": "after-processing"})"),
                "needs a group.id"));
  CHECK(refused(with_consumers(R"({"name": "c", "topic": "orders", "commit": "never",
                                   "config": {"group.id": "g", "enable.auto.commit": true}})"),
                "contradicts enable.auto.commit"));
}

TEST_CASE("a group has one protocol, and a coordinator only if somebody is in it") {
  CHECK(refused(with_consumers(R"({"name": "a", "topic": "orders", "config": {"group.id": "g"}},
      {"name": "b", "topic": "orders", "config": {"group.id": "g", "group.protocol": "consumer"}})"),
                "both protocols"));
  CHECK(refused(with_steps(R"json({"do": "crash", "nodes": "coordinator(g)"})json"), "group"));
}

TEST_CASE("an operation that Kafka would refuse runs, after a warning") {
  CHECK(warned(with_steps(R"({"do": "reassign", "partition": "orders-0", "replicas": [1, 9]})"),
               "Kafka will refuse this"));
  CHECK(warned(with_steps(R"({"do": "alter_config", "topic": "other", "delete": "retention.ms"})"),
               "Kafka will refuse this"));
}

TEST_CASE("an operation that makes no sense is refused") {
  CHECK(refused(with_steps(R"({"do": "add_broker", "id": 2})"), "there is a broker 2 already"));
  CHECK(refused(with_steps(R"({"do": "reassign", "partition": "orders-0"})"), "replicas"));
  CHECK(refused(
      with_steps(
          R"({"do": "alter_config", "topic": "orders", "config": {"retention.ms": "soon"}})"),
      "retention.ms"));
  CHECK(refused(with_steps(R"({"do": "rolling_restart", "nodes": "brokers", "gate": "insync"})"),
                "in-sync"));
}

}  // namespace
}  // namespace highwater::scenario
