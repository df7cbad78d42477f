// When each modelled key came and went, and the defaults that it had before today's.
#include <algorithm>
#include "kafka/config/catalogue.hpp"

namespace highwater {
namespace {

constexpr ScopeSet on_all = on_server | on_topic | on_clients;

struct KeyLife {
  std::string_view key;  // or a prefix, if it ends with a dot. The first row that fits counts
  KeySpan span;
  ScopeSet scopes = on_all;
};

constexpr KeySpan kraft_from(Version since) {
  return {.since = since, .only_in = Mode::kraft};
}

constexpr KeySpan zookeeper_only{.until = "4.0", .only_in = Mode::zookeeper};

constexpr auto key_lives = std::to_array<KeyLife>({
    {"replica.lag.max.messages", {.until = "0.9.0"}},
    {"replica.fetch.backoff.ms", {"0.9.0"}},
    {"request.timeout.ms", {"0.9.0"}},
    {"log.message.format.version", {"0.10.0", "3.0"}},
    {"message.format.version", {"0.10.0", "3.0"}},
    {"replica.fetch.response.max.bytes", {"0.10.1"}},
    {"leader.replication.throttled.", {"0.10.1"}},
    {"follower.replication.throttled.", {"0.10.1"}},
    {"log.flush.start.offset.checkpoint.interval.ms", {"0.11.0"}},
    {"replica.selector.class", {"2.4"}},
    {"producer.id.expiration.ms", {"3.4"}},
    {"group.min.session.timeout.ms", {"0.9.0"}},
    {"group.max.session.timeout.ms", {"0.9.0"}},
    {"group.initial.rebalance.delay.ms", {"0.11.0"}},
    {"group.consumer.assignment.interval.ms", {"4.3"}},
    {"group.consumer.", {"3.7"}},

    {"zookeeper.", zookeeper_only},
    {"controlled.shutdown.max.retries", zookeeper_only},
    {"controlled.shutdown.retry.backoff.ms", zookeeper_only},
    {"leader.imbalance.per.broker.percentage", zookeeper_only},
    {"broker.heartbeat.interval.ms", kraft_from("2.8")},
    {"broker.session.timeout.ms", kraft_from("2.8")},
    {"initial.broker.registration.timeout.ms", kraft_from("2.8")},
    {"controller.quorum.", kraft_from("2.8")},
    {"metadata.max.idle.interval.ms", kraft_from("3.3")},
    {"metadata.log.max.snapshot.interval.ms", kraft_from("3.4")},
    {"unclean.leader.election.interval.ms", kraft_from("3.9")},

    {"socket.connection.setup.", {"2.7"}},
    {"reconnect.backoff.max.ms", {"0.11.0"}},
    {"retry.backoff.max.ms", {"3.7"}},
    {"metadata.recovery.strategy", {"3.8"}},
    {"metadata.recovery.rebootstrap.trigger.ms", {"4.0"}},
    {"max.block.ms", {"0.9.0"}},
    {"enable.idempotence", {"0.11.0"}},
    {"delivery.timeout.ms", {"2.1"}},
    {"partitioner.", {"3.3"}},
    {"max.poll.records", {"0.10.0"}},
    {"fetch.max.bytes", {"0.10.1"}},
    {"max.poll.interval.ms", {"0.10.1"}},
    {"default.api.timeout.ms", {"2.0"}, on_consumer},
    {"client.rack", {"2.3"}},
    {"allow.auto.create.topics", {"2.3"}},
    {"group.instance.id", {"2.3"}},
    {"group.protocol", {"3.7"}},
    {"group.remote.assignor", {"3.7"}},
});

constexpr std::string_view endless = "2147483647";

constexpr auto earlier_default_table = std::to_array<EarlierDefault>({
    {"unclean.leader.election.enable", on_server, "0.11.0", "true"},
    {"message.max.bytes", on_server, "2.5", "1000012"},
    {"replica.lag.time.max.ms", on_server, "2.5", "10000"},
    {"zookeeper.session.timeout.ms", on_server, "2.5", "6000"},
    // There was no pause at all. This one keeps such a loop from taking most of a run's time.
    {"replica.fetch.backoff.ms", on_server, "0.9.0", "10"},
    {"replica.fetch.response.max.bytes", on_server, "0.10.1", endless},
    {"producer.id.expiration.ms", on_server, "3.4", "604800000"},
    {"group.max.session.timeout.ms", on_server, "0.10.0", "30000"},
    {"group.max.session.timeout.ms", on_server, "2.3", "300000"},
    {"group.initial.rebalance.delay.ms", on_server, "0.11.0", "0"},
    {"group.consumer.assignment.interval.ms", on_server, "4.3", "0"},
    {"metadata.max.idle.interval.ms", on_server, "3.3", "0"},

    {"socket.connection.setup.timeout.ms", on_all, "2.7", "127000"},  // Linux's own limit
    {"socket.connection.setup.timeout.max.ms", on_all, "2.8", "127000"},
    {"reconnect.backoff.ms", on_clients, "0.9.0", "10"},
    {"metadata.recovery.strategy", on_clients, "4.0", "none"},
    {"metadata.recovery.rebootstrap.trigger.ms", on_clients, "4.0", endless},

    {"acks", on_producer, "3.0", "1"},
    // 3.0.0 and 3.1.0 said true, and did not apply it (KAFKA-13598).
    {"enable.idempotence", on_producer, "3.0.1", "false"},
    {"enable.idempotence", on_producer, "3.1.0", "true"},
    {"enable.idempotence", on_producer, "3.1.1", "false"},
    {"retries", on_producer, "2.1", "0"},
    {"linger.ms", on_producer, "4.0", "0"},
    {"partitioner.adaptive.partitioning.enable", on_producer, "3.3", "false"},

    {"session.timeout.ms", on_consumer, "0.10.1", "30000"},
    {"session.timeout.ms", on_consumer, "3.0", "10000"},
    {"request.timeout.ms", on_consumer, "0.10.1", "40000"},
    {"request.timeout.ms", on_consumer, "2.0", "305000"},
    {"max.poll.records", on_consumer, "0.10.1", endless},
    {"fetch.max.bytes", on_consumer, "0.10.1", endless},
    {"default.api.timeout.ms", on_consumer, "2.0", endless},
    {"partition.assignment.strategy", on_consumer, "3.0",
     "org.apache.kafka.clients.consumer.RangeAssignor"},

    {"request.timeout.ms", on_admin, "2.5", "120000"},
    {"default.api.timeout.ms", on_admin, "2.5", "120000"},
});

}  // namespace

KeySpan span_of(Scope scope, std::string_view name) {
  const auto* const life = std::ranges::find_if(key_lives, [&](const KeyLife& row) {
    return (row.scopes & only(scope)) != 0 &&
           (row.key.ends_with('.') ? name.starts_with(row.key) : name == row.key);
  });
  return life != key_lives.end() ? life->span : KeySpan{};
}

bool has_effect(const Release& release, Mode mode, Scope scope, std::string_view name) {
  const KeySpan span = span_of(scope, name);
  return span.includes(release) && span.only_in.value_or(mode) == mode;
}

std::span<const EarlierDefault> earlier_defaults() {
  return earlier_default_table;
}

std::string_view default_in(const Release& release, Scope scope, const ConfigKey& key) {
  for (const EarlierDefault& row : earlier_default_table) {
    if (row.key == key.name && (row.scopes & only(scope)) != 0 && !release.reaches(row.before))
      return row.value;
  }
  return key.default_value;
}

ConfigKey as_in(const Release& release, ConfigKey key) {
  const bool has_small_segments = (key.name == "log.segment.bytes" && !release.reaches("4.0")) ||
                                  (key.name == "segment.bytes" && !release.reaches("4.1"));
  if (has_small_segments) key.min = 14;
  return key;
}

ConfigRules config_rules_of(const Release& release) {
  return {.idempotent_in_flight = release.reaches("1.0") ? 5 : 1,
          .default_limits_in_flight = release.reaches("4.0"),
          .has_removed_keys = !release.reaches("4.0"),
          .fetch_size_bounds_messages = !release.reaches("0.10.1")};
}

}  // namespace highwater
