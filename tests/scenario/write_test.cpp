#include "scenario/json/write.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "scenario/settings.hpp"
#include "scenario/validate/validate.hpp"
#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

TEST_CASE("a scenario is written as a person would, without defaults") {
  constexpr std::string_view text = R"j({
  "name": "leader-crash",
  "cluster": {"brokers": 4},
  "topics": [{"name": "orders", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
  "producers": [{"name": "checkout", "topic": "orders", "until": "14.5s", "rate": 0.5}],
  "timeline": [
    {"at": "10s", "do": "crash", "nodes": "leader(orders-0)", "for": "20s"},
    {"when": {"partition": "orders-0", "isr": [2, 3]}, "after": "5ms", "do": "cut", "to": [1, 2]}
  ],
  "expect": {"verdict": "no-loss", "acked": {"min": 5}}
}
)j";
  CHECK(write(accepted(text)) == text);
}

TEST_CASE("every field and action reads back equal, from strict JSON") {
  const Scenario scenario = accepted(everything);
  CHECK(nlohmann::json::accept(write(scenario)));
  CHECK(accepted(write(scenario)) == scenario);
}

TEST_CASE("the resolved form fills in defaults without changing them") {
  const Scenario scenario = accepted(everything);
  const std::string text = write_resolved(with_config_defaults(scenario));
  const nlohmann::json json = nlohmann::json::parse(text);
  CHECK(json["cluster"]["config"]["broker.session.timeout.ms"] == 9000);
  CHECK(json["topics"][1]["config"]["flush.ms"] == 900);
  CHECK(json["producers"][1]["record_size"] == "1KB");
  CHECK(json["producers"][1]["bootstrap"].size() == 3);

  const Scenario resolved = accepted(text);
  CHECK(write_resolved(resolved) == text);
  CHECK(resolved.timeline == scenario.timeline);
  const ProducerSettings producer = settings_of(resolved, resolved.producers[0]);
  CHECK_FALSE(producer.idempotent);
  CHECK(producer.delivery_timeout == 200'005ms);
  CHECK(producer.client.connection.reconnect_backoff_max == 10ms);
  // One broker has a retention of its own, which no topic may now hide.
  const TopicSettings defaults = settings_of(resolved, resolved.cluster.brokers[0]).topic_defaults;
  CHECK(overrides_of(resolved.topics[0]).over(defaults).retention_time == 1h);
}

TEST_CASE("checks that were put together in any order read back equal") {
  Scenario scenario = accepted(everything);
  std::ranges::reverse(std::get<Expectation>(scenario.timeline[32].action).checks);
  CHECK(accepted(write(scenario)) == scenario);
}

// Whatever is accepted is valid, has settings, and survives being written.
bool check_if_accepted(const std::string& bytes) {
  INFO(bytes);
  const Reading reading = read(bytes, "test.json");
  REQUIRE(reading.scenario.has_value() != has_errors(reading.diagnostics));
  if (!reading.scenario) return false;
  const Scenario& scenario = *reading.scenario;
  REQUIRE_FALSE(has_errors(validate(scenario)));
  REQUIRE(accepted(write(scenario)) == scenario);
  REQUIRE(accepted(write_resolved(scenario)).timeline == scenario.timeline);
  for (const Server& broker : scenario.cluster.brokers)
    REQUIRE(settings_of(scenario, broker).io_threads > 0);
  return true;
}

TEST_CASE("mutated bytes are accepted or refused, and nothing else") {
  constexpr std::string_view alphabet = "{}[],:\"\\/*#-.e0123456789 \n\xff\xc3";
  sim::Random random(1);
  int accepted_count = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string bytes(everything);
    const std::size_t at = random.index_in(bytes);
    const char letter = alphabet[random.index_in(alphabet)];
    const auto length = static_cast<std::size_t>(random.below(40));
    switch (random.below(4)) {
      case 0: bytes[at] = letter; break;
      case 1: bytes.insert(at, 1, letter); break;
      case 2: bytes.erase(at, length); break;
      default: bytes.insert(at, bytes.substr(random.index_in(bytes), length));
    }
    accepted_count += check_if_accepted(bytes) ? 1 : 0;
  }
  CHECK(accepted_count > 20);
}

void gather_values(nlohmann::json& json, std::vector<nlohmann::json*>& values) {
  if (!json.is_structured()) return;
  for (nlohmann::json& item : json) {
    values.push_back(&item);
    gather_values(item, values);
  }
}

TEST_CASE("any value in any place is accepted or refused, and nothing else") {
  nlohmann::json root = nlohmann::json::parse(everything);
  std::vector<nlohmann::json*> places;
  gather_values(root, places);
  const nlohmann::json odd_values =
      nlohmann::json::parse(R"([null, true, 0, 1, 5, -1, 0.5, 2147483647,
      4294967296, 9223372036854775807, -9223372036854775808, 1e300, "", "*", "30d", "0s", "all", [], [[]], {}])");
  sim::Random random(2);
  int accepted_count = 0;
  for (nlohmann::json* const place : places) {
    for (int round = 0; round < 4; ++round) {
      nlohmann::json value =
          round == 0 ? *places[random.index_in(places)] : odd_values[random.index_in(odd_values)];
      place->swap(value);
      accepted_count += check_if_accepted(root.dump()) ? 1 : 0;
      place->swap(value);
    }
  }
  CHECK(accepted_count > 50);
}

}  // namespace
}  // namespace highwater::scenario
