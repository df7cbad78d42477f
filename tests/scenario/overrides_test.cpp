#include "scenario/settings.hpp"
#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

Scenario after_setting(const std::string& setting) {
  return accepted(everything, {.set = {setting}});
}

bool setting_refused(const std::string& setting, const std::string& part) {
  return refused(everything, "--set " + setting + ": error: ", {.set = {setting}}) &&
         refused(everything, part, {.set = {setting}});
}

TopicSettings in_force(const Scenario& scenario, std::size_t topic, std::size_t broker) {
  const ServerSettings server = settings_of(scenario, scenario.cluster.brokers[broker]);
  return overrides_of(scenario.topics[topic]).over(server.topic_defaults);
}

TEST_CASE("flags beat the file") {
  CHECK(accepted(everything, {.seed = "7"}).seed == 7);
  CHECK(accepted(R"({"kafka": "2.0"})", {.kafka = "4.4"}).kafka == Release{});
  CHECK_FALSE(rules_of(accepted("{}", {.without = {"kip-966"}})).eligible_leader_replicas);
  CHECK(accepted(everything, {.without = {"KIP-966"}}).without.size() == 1);
  CHECK(rules_of(accepted(everything, {.with = {"KIP-966"}})).eligible_leader_replicas);
}

TEST_CASE("an error in a flag names the flag") {
  CHECK(refused("{}", "--seed x: error: /seed", {.seed = "x"}));
  CHECK(refused("{}", "--kafka 2.9: error: /kafka", {.kafka = "2.9"}));
  CHECK(refused(everything, "--without KIP-1: error", {.without = {"KIP-1"}}));
  CHECK(refused("{}", "--with KIP-966: error", {.without = {"KIP-966"}, .with = {"KIP-966"}}));
}

TEST_CASE("a JSON pointer replaces, adds or removes a value") {
  CHECK(after_setting("/timeline/0/at=5s").timeline[0].at == 5s);
  CHECK(after_setting("/timeline/0/nodes=[5, 7]").timeline[0].action !=
        accepted(everything).timeline[0].action);
  CHECK(after_setting(R"(/timeline/-={"do": "describe"})").timeline.back().action ==
        Action{Describe{}});
  CHECK(after_setting("/Duration=null").duration == 60s);
  CHECK(after_setting("/description=a=b").description == "a=b");
  CHECK(accepted("{}", {.set = {"/cluster/network/latency=9ms"}}).cluster.network.latency == 9ms);
}

TEST_CASE("a server key replaces the file's values, synonyms and topic overrides included") {
  CHECK(in_force(after_setting("min.insync.replicas=3"), 0, 0).min_insync_replicas == 3);
  CHECK(in_force(after_setting("log.retention.hours=2"), 0, 0).retention_time == 2h);
  const Scenario twice = accepted(
      everything, {.set = {"retention.ms=5", "log.retention.ms=6", "log.retention.hours=2"}});
  CHECK(in_force(twice, 1, 1).retention_time == 2h);
  CHECK(after_setting("num.partitions=4").topics[1].partition_count() == 4);
}

TEST_CASE("a topic or client key is set on each one that has it") {
  CHECK(in_force(after_setting("retention.ms=5"), 2, 0).retention_time == 5ms);
  const Scenario careless = after_setting("acks=0");
  for (const Producer& producer : careless.producers)
    CHECK(settings_of(careless, producer).acks == Acks::none);
  const Scenario patient = after_setting("retry.backoff.ms=7");
  CHECK(settings_of(patient, patient.producers[2]).client.retry_backoff == 7ms);
  CHECK(settings_of(patient, patient.consumers[0]).client.retry_backoff == 7ms);
}

TEST_CASE("a key that brokers and clients both have needs a prefix") {
  CHECK(setting_refused("request.timeout.ms=7", "broker: or producer: or consumer:"));
  const Scenario scenario = after_setting("consumer:request.timeout.ms=7");
  CHECK(settings_of(scenario, scenario.consumers[0]).client.connection.request_timeout == 7ms);
  CHECK(settings_of(scenario, scenario.producers[0]).client.connection.request_timeout == 200s);
  CHECK(settings_of(scenario, scenario.cluster.brokers[0]).connection.request_timeout == 30s);
}

TEST_CASE("a setting that cannot be applied is refused") {
  CHECK(setting_refused("acks", "KEY=VALUE"));
  CHECK(setting_refused("ack=1", R"(did you mean "acks")"));
  CHECK(setting_refused("duration=1s", R"(JSON pointer "/duration")"));
  CHECK(setting_refused("prodcuer:acks=1", R"(did you mean "producer")"));
  CHECK(setting_refused("consumer:acks=1", "use producer:"));
  CHECK(setting_refused("min.insync.replicas=0", "at least 1"));
  CHECK(setting_refused("acks=2", "invalid value"));
  CHECK(setting_refused("/timeline/99/at=1s", "no item"));
  CHECK(setting_refused("/seed/x=1", "which has no"));
  CHECK(setting_refused("/duratoin=1s", R"(did you mean "duration")"));
  CHECK(setting_refused("/timeline/0/at=5", "lacks a unit"));
  CHECK(setting_refused("/topics=[", "not valid JSON"));
}

TEST_CASE("a setting that changes nothing gets a warning") {
  CHECK(lines_of(read("{}", "test.json", {.set = {"acks=1"}}).diagnostics) ==
        "--set acks=1: warning: nothing in this scenario takes acks\n");
}

}  // namespace
}  // namespace highwater::scenario
