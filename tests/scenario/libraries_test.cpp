#include "scenario/json/write.hpp"
#include "scenario/settings.hpp"
#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

// Its caveats do not matter here.
ProducerSettings producer_of(const std::string& members, const Overrides& overrides = {}) {
  const Scenario scenario = accepted(with_producer(members), overrides);
  return settings_of(scenario, scenario.producers.at(0));
}

TEST_CASE("Each library has its own defaults, by version") {
  const auto [members, acks, idempotent, retries] = GENERATE(table<std::string, Acks, bool, int>({
      {R"("library": "java")", Acks::all, true, 2147483647},
      {R"("version": "2.0")", Acks::leader, false, 0},
      {R"("library": "librdkafka")", Acks::all, false, 2147483647},
      {R"("library": "librdkafka", "version": "1.5.0")", Acks::all, false, 2},
      {R"("library": "librdkafka", "version": "0.11")", Acks::leader, false, 2},
      {R"("library": "sarama")", Acks::leader, false, 3},
      {R"("library": "franz-go")", Acks::all, true, 2147483647},
      {R"("library": "kafka-go")", Acks::none, false, 9},
      {R"("library": "kafkajs")", Acks::all, false, 5},
      {R"("library": "kafkajs", "config": {"idempotent": true, "maxInFlightRequests": 10})",
       Acks::all, true, 5},
      {R"("library": "kafka-python", "config": {"retries": 0})", Acks::all, false, 0},
      {R"("library": "kafka-python", "config": {"max_in_flight_requests_per_connection": 10})",
       Acks::all, false, 2147483647},
      {R"("library": "kafka-python")", Acks::all, true, 2147483647},
      {R"("library": "kafka-python", "config": {"acks": 1})", Acks::leader, false, 2147483647},
      {R"("library": "kafka-python", "version": "2.0.2")", Acks::leader, false, 0},
  }));
  INFO(members);
  const ProducerSettings settings =
      producer_of(members, {.kafka = GENERATE(std::string{"4.4"}, std::string{"3.5"})});
  CHECK(settings.acks == acks);
  CHECK(settings.idempotent == idempotent);
  CHECK(settings.retries == retries);
}

TEST_CASE("A library's config is in its own words") {
  const ProducerSettings sarama = producer_of(
      R"("library": "sarama", "config": {"Producer.RequiredAcks": "sarama.WaitForAll", "Producer.Flush.Frequency": "1.5s"})");
  CHECK(sarama.acks == Acks::all);
  CHECK(sarama.linger == 1500ms);
  CHECK(producer_of(R"("library": "kafka-go", "config": {"MaxAttempts": 3})").retries == 2);
  const ProducerSettings rdkafka = producer_of(
      R"("library": "librdkafka", "config": {"request.timeout.ms": 700, "message.timeout.ms": 900})");
  CHECK(rdkafka.produce_timeout == 700ms);
  CHECK(rdkafka.client.connection.request_timeout == 60s);
  CHECK(rdkafka.delivery_timeout == 900ms);

  CHECK(refused(with_producer(R"("library": "sarama", "config": {"Producer.RequiredAck": 1})"),
                "did you mean \"Producer.RequiredAcks\""));
  CHECK(refused(with_producer(R"("library": "kafka-go", "config": {"enable.idempotence": true})"),
                "kafka-go has no key"));
  CHECK(refused(with_producer(R"("library": "franz-go", "config": {"RequiredAcks": "LeaderAck"})"),
                "needs RequiredAcks=AllISRAcks"));
  CHECK(refused(with_producer(R"("library": "sarama", "version": "new")"), "has had no version"));
}

TEST_CASE("A flag reaches every library, by Java's key or by its own") {
  const std::string weak =
      R"("library": "sarama", "config": {"acks": 0, "Producer.RequiredAcks": 1})";
  CHECK(producer_of(weak, {.set = {"acks=all"}}).acks == Acks::all);
  CHECK(producer_of(weak, {.set = {"Producer.RequiredAcks=NoResponse"}}).acks == Acks::none);
}

TEST_CASE("Every library's clients read back the same, with their defaults filled in too") {
  for (const auto& [name, library] : library_names) {
    INFO(name);
    Scenario scenario = accepted(with_steps(""));
    scenario.producers[0].library = scenario.consumers[0].library = library;
    scenario.consumers[0].config = {{"group.id", "7"}};
    const Scenario filled = accepted(write(with_config_defaults(scenario)));
    CHECK(accepted(write(filled)) == filled);
    CHECK(group_of(filled.consumers[0]) == "7");
    CHECK(commit_of(filled.consumers[0]) == commit_of(scenario.consumers[0]));
    const ProducerSettings before = settings_of(scenario, scenario.producers[0]);
    const ProducerSettings after = settings_of(filled, filled.producers[0]);
    CHECK(std::tuple{before.acks, before.idempotent, before.retries, before.linger,
                     before.delivery_timeout} == std::tuple{after.acks, after.idempotent,
                                                            after.retries, after.linger,
                                                            after.delivery_timeout});
  }
}

}  // namespace
}  // namespace highwater::scenario
