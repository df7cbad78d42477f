#include "kafka/config/catalogue.hpp"

#include "base/words.hpp"
#include "kafka/config/config_view.hpp"
#include "tests/support/catch.hpp"

namespace highwater {
namespace {

using Weight = ConfigProblem::Weight;

ServerSettings server_with(const Config& config) {
  return server_settings({{}, Scope::server, config});
}

ProducerSettings producer_with(const Config& config) {
  REQUIRE(check_config({}, Mode::kraft, Scope::producer, config).empty());
  return producer_settings({{}, Scope::producer, config});
}

TopicSettings topic_with(const Config& topic, const Config& server) {
  return dynamic_config(Scope::topic, topic).overrides.over(server_with(server).topic_defaults);
}

bool gets(Scope scope, const Config& config, Weight weight, std::string_view cause) {
  const std::vector<ConfigProblem> problems = check_config({}, Mode::kraft, scope, config);
  for (const ConfigProblem& problem : problems) UNSCOPED_INFO(problem.cause);
  return problems.size() == 1 && problems[0].weight == weight &&
         problems[0].cause.find(cause) != std::string::npos;
}

TEST_CASE("the catalogue is consistent with itself") {
  for (const ConfigKey& key : modelled_keys()) {
    INFO(key.name);
    if (!key.default_value.empty())
      CHECK(canonical_value(key, key.default_value).value == key.default_value);
    for (const std::string_view synonym : split(key.synonyms, " ")) {
      CHECK(modelled_key(Scope::server, synonym) != nullptr);
    }
    for (const Scope scope : {Scope::server, Scope::topic, Scope::producer, Scope::consumer}) {
      if (!key.applies_to(scope)) continue;
      CHECK(modelled_key(scope, key.name) == &key);
      // A prefix stands for the rest of its family.
      const UnmodelledKey* also = unmodelled_key(scope, key.name);
      CHECK((also == nullptr || also->name.ends_with('.')));
    }
  }
}

TEST_CASE("every modelled key takes both ends of its range") {
  for (const ConfigKey& key : modelled_keys()) {
    if (key.type != ConfigKey::Type::number) continue;
    for (const std::int64_t end : {key.min, key.max}) {
      INFO(key.name << "=" << end);
      const Config config{{std::string(key.name), std::to_string(end)}};
      CHECK(canonical_value(key, config[0].value).value.has_value());
      if (key.applies_to(Scope::server))
        CHECK(server_with(config).topic_defaults.retention_time <= forever);
      if (key.applies_to(Scope::topic)) CHECK(topic_with(config, {}).segment_age <= forever);
      if (key.applies_to(Scope::producer)) {
        CHECK(producer_settings({{}, Scope::producer, config}).delivery_timeout >= 0ms);
      }
    }
  }
}

TEST_CASE("a server has Kafka 4.4's defaults") {
  const ServerSettings server = server_with({});
  CHECK(server.session_timeout == 9s);
  CHECK(server.heartbeat_interval == 2s);
  CHECK(server.replica_lag_time_max == 30s);
  CHECK(server.leader_imbalance_check_interval == 300s);
  CHECK(server.quorum.fetch_timeout == 2s);
  CHECK(server.flush_scheduler_interval == forever);
  CHECK(server.topic_defaults.min_insync_replicas == 1);
  CHECK(server.topic_defaults.flush_messages == unlimited);
  CHECK(server.topic_defaults.flush_interval == forever);
  CHECK(server.topic_defaults.retention_time == 168h);
  CHECK(server.topic_defaults.retention_bytes == unlimited);
  CHECK(server.topic_defaults.segment_age == 168h);
}

TEST_CASE("clients have Kafka 4.4's defaults") {
  const ProducerSettings producer = producer_with({});
  CHECK(producer.acks == Acks::all);
  CHECK(producer.idempotent);
  CHECK(producer.linger == 5ms);
  CHECK(producer.delivery_timeout == 120s);
  CHECK(producer.client.rebootstrap);
  CHECK_FALSE(producer.compressed);
  const Config none;
  CHECK(consumer_settings({{}, Scope::consumer, none}).auto_offset_reset == OffsetReset::latest);
  CHECK(admin_settings({{}, Scope::admin, none}).api_timeout == 60s);
}

TEST_CASE("the finest retention key that is set wins") {
  CHECK(topic_with({}, {{"log.retention.hours", "2"}}).retention_time == 2h);
  CHECK(topic_with({}, {{"log.retention.hours", "2"}, {"log.retention.minutes", "3"}})
            .retention_time == 3min);
  CHECK(
      topic_with({}, {{"log.retention.minutes", "3"}, {"log.retention.ms", "4"}}).retention_time ==
      4ms);
  CHECK(topic_with({{"retention.ms", "5"}}, {{"log.retention.ms", "4"}}).retention_time == 5ms);
  CHECK(topic_with({}, {{"log.retention.hours", "-1"}}).retention_time == forever);
  CHECK(topic_with({{"retention.ms", "-1"}}, {}).retention_time == forever);
  CHECK(topic_with({{"retention.bytes", "-1"}}, {{"log.retention.bytes", "9"}}).retention_bytes ==
        unlimited);
}

TEST_CASE("the flush interval falls back on the scheduler's") {
  CHECK(topic_with({}, {{"log.flush.scheduler.interval.ms", "700"}}).flush_interval == 700ms);
}

TEST_CASE("a cleanup policy without delete means no retention") {
  const Config compacting{{"log.cleanup.policy", "compact"}, {"log.retention.ms", "7"}};
  CHECK_FALSE(topic_with({{"cleanup.policy", "compact"}}, {}).deletes);
  CHECK_FALSE(topic_with({{"cleanup.policy", ""}}, {}).deletes);
  CHECK(topic_with({{"cleanup.policy", "compact,delete"}}, {}).deletes);
  CHECK_FALSE(topic_with({}, compacting).deletes);
  CHECK(topic_with({{"cleanup.policy", "delete"}}, compacting).deletes);
  CHECK(topic_with({{"cleanup.policy", "delete"}}, compacting).retention_time == 7ms);
}

TEST_CASE("idempotence gives way to a conflict unless it was asked for") {
  CHECK_FALSE(producer_with({{"acks", "1"}}).idempotent);
  CHECK_FALSE(producer_with({{"retries", "0"}}).idempotent);
  CHECK(producer_with({{"acks", "-1"}}).idempotent);
  CHECK(gets(Scope::producer, {{"acks", "1"}, {"enable.idempotence", "true"}}, Weight::refused,
             "acks=all"));
  CHECK(gets(Scope::producer, {{"retries", "0"}, {"enable.idempotence", "true"}}, Weight::refused,
             "retries"));
}

TEST_CASE("more than five requests in flight need idempotence switched off by name") {
  const ConfigEntry six{"max.in.flight.requests.per.connection", "6"};
  CHECK(gets(Scope::producer, {six}, Weight::refused, "at most 5"));
  CHECK(gets(Scope::producer, {six, {"acks", "1"}}, Weight::refused, "at most 5"));
  CHECK(producer_with({six, {"enable.idempotence", "false"}}).max_in_flight == 6);
}

TEST_CASE("the delivery timeout covers one attempt") {
  CHECK(producer_with({{"request.timeout.ms", "200000"}}).delivery_timeout == 200'005ms);
  CHECK(producer_with({{"delivery.timeout.ms", "30005"}}).delivery_timeout == 30'005ms);
  CHECK(gets(Scope::producer, {{"delivery.timeout.ms", "30004"}}, Weight::refused, "(30005)"));
}

TEST_CASE("a reconnect backoff that is set alone does not grow") {
  CHECK(producer_with({}).client.connection.reconnect_backoff_max == 1s);
  CHECK(producer_with({{"reconnect.backoff.ms", "20"}}).client.connection.reconnect_backoff_max ==
        20ms);
  CHECK(producer_with({{"reconnect.backoff.ms", "20"}, {"reconnect.backoff.max.ms", "90"}})
            .client.connection.reconnect_backoff_max == 90ms);
}

TEST_CASE("what stops a real broker from starting is refused") {
  CHECK(gets(Scope::server, {{"replica.lag.time.max.ms", "499"}}, Weight::refused,
             "replica.fetch.wait.max.ms"));
  CHECK(gets(Scope::server, {{"replica.socket.timeout.ms", "499"}}, Weight::refused,
             "replica.fetch.wait.max.ms"));
  CHECK(gets(Scope::server, {{"log.retention.hours", "0"}}, Weight::refused, "retention"));
  CHECK(gets(Scope::server, {{"log.segment.bytes", "1000"}}, Weight::refused, "at least 1048576"));
  CHECK(gets(Scope::server, {{"request.timeout.ms", "2147483648"}}, Weight::refused,
             "at most 2147483647"));
  CHECK(gets(Scope::server, {{"request.timeout.ms", "30s"}}, Weight::refused, "milliseconds"));
  CHECK(gets(Scope::server, {{"broker.session.timeout.ms", "3000"}}, Weight::doubtful, "half"));
}

TEST_CASE("a server's own config is checked on top of the cluster's") {
  const Config own{{"replica.fetch.wait.max.ms", "2000"}};
  CHECK(check_config({}, Mode::kraft, Scope::server, own).empty());
  CHECK(check_config({}, Mode::kraft, Scope::server, own, {{"replica.lag.time.max.ms", "1000"}})
            .size() == 1);
}

TEST_CASE("real keys are told apart from mistakes") {
  CHECK(gets(Scope::server, {{"ssl.protocol", "x"}}, Weight::ignored, "not modelled"));
  CHECK(gets(Scope::server, {{"listener.name.x.ssl.protocol", "x"}}, Weight::ignored,
             "not modelled"));
  CHECK(gets(Scope::server, {{"zookeeper.connect", "x"}}, Weight::ignored, "no longer has"));
  CHECK(gets(Scope::consumer, {{"enable.auto.commit", "true"}}, Weight::refused,
             "without a group.id"));
  CHECK(gets(Scope::consumer,
             {{"group.id", "x"}, {"group.protocol", "consumer"}, {"session.timeout.ms", "9000"}},
             Weight::refused, "cannot be set when group.protocol"));
  CHECK(gets(Scope::topic, {{"remote.storage.enable", "true"}}, Weight::ignored_but_matters,
             "tiered"));
  CHECK(
      gets(Scope::producer, {{"linger.sm", "1"}}, Weight::refused, R"(did you mean "linger.ms")"));
  CHECK(
      gets(Scope::server, {{"acks", "1"}}, Weight::refused, "belongs in the config of a producer"));
  CHECK(gets(Scope::topic, {{"log.retention.hours", "1"}}, Weight::refused,
             R"(did you mean "retention.ms")"));
}

}  // namespace
}  // namespace highwater
