// The typed settings of servers, with the part of them that topics inherit.
#include "kafka/config/config_view.hpp"

#include <algorithm>
#include <functional>

#include "base/words.hpp"
#include "kafka/config/config_view_readers.hpp"
#include "kafka/protocol/names.hpp"

namespace highwater {
namespace {

Bytes clamped_size(std::int64_t bytes) {
  return bytes < 0 ? unlimited : bytes;
}

bool policy_deletes(std::string_view policy) {
  return lower_case(policy).find("delete") != std::string::npos;
}

// AbstractKafkaConfig.logRetentionTimeMillis, logRollTimeMillis and logFlushIntervalMs.
std::int64_t inherited_number(const ConfigView& server, std::string_view topic_key) {
  const ConfigKey* const key = modelled_key(Scope::topic, topic_key);
  HW_ASSERT(key != nullptr);
  for (const std::string_view synonym : split(key->synonyms, " ")) {
    if (server.text(synonym).empty()) continue;
    const std::int64_t value = server.number(synonym);
    if (value < 0) return -1;
    if (synonym.ends_with(".hours")) return value * (1h / 1ms);
    return synonym.ends_with(".minutes") ? value * (1min / 1ms) : value;
  }
  HW_ASSERT(topic_key == "flush.ms");
  return server.number("log.flush.scheduler.interval.ms");
}

// Whether it counts is for the log's rules to say, so it is read in every release.
std::optional<bool> asks_for_old_format(const ConfigView& view) {
  const auto version = view.written(view.scope() == Scope::topic ? "message.format.version"
                                                                 : "log.message.format.version");
  return version ? std::optional{names_old_format(*version)} : std::nullopt;
}

TopicSettings topic_defaults_of(const ConfigView& server) {
  const auto number = [&server](std::string_view key) { return inherited_number(server, key); };
  return {
      .min_insync_replicas = int_of(server, "min.insync.replicas"),
      .unclean_leader_election = server.is("unclean.leader.election.enable", "true"),
      .flush_messages = number("flush.messages"),
      .flush_interval = clamped_time(number("flush.ms"), 1ms),
      .segment_bytes = number("segment.bytes"),
      .segment_age = clamped_time(number("segment.ms"), 1ms),
      .retention_time = clamped_time(number("retention.ms"), 1ms),
      .retention_bytes = clamped_size(number("retention.bytes")),
      .max_message_bytes = number("max.message.bytes"),
      .deletes = policy_deletes(server.text("log.cleanup.policy")),
      .asks_for_old_format = asks_for_old_format(server).value_or(false),
  };
}

// A broker's dynamic keys go by the first synonym of the topic's.
TopicOverrides overrides_in(const ConfigView& view, Scope scope) {
  const auto given = [&](std::string_view key, auto read) {
    if (scope == Scope::server) key = split(modelled_key(Scope::topic, key)->synonyms, " ").front();
    return view.is_set(key) ? std::optional{read(view, key)} : std::nullopt;
  };
  const auto number = std::mem_fn(&ConfigView::number);
  const auto size = [](const auto& in, auto key) { return clamped_size(in.number(key)); };
  const auto flag = [](const auto& in, auto key) { return in.is(key, "true"); };
  const auto deletes = [](const auto& in, auto key) { return policy_deletes(in.text(key)); };
  return {.min_insync_replicas = given("min.insync.replicas", int_of),
          .unclean_leader_election = given("unclean.leader.election.enable", flag),
          .flush_messages = given("flush.messages", number),
          .flush_interval = given("flush.ms", millis_of),
          .segment_bytes = given("segment.bytes", number),
          .segment_age = given("segment.ms", millis_of),
          .retention_time = given("retention.ms", millis_of),
          .retention_bytes = given("retention.bytes", size),
          .max_message_bytes = given("max.message.bytes", number),
          .deletes = given("cleanup.policy", deletes),
          .asks_for_old_format = asks_for_old_format(view)};
}

std::optional<std::int32_t> given_int(const ConfigView& view, std::string_view name) {
  return view.is_set(name) ? std::optional{int_of(view, name)} : std::nullopt;
}

CoordinatorSettings coordinator_settings_of(const ConfigView& server) {
  return {
      .offsets_partitions = int_of(server, "offsets.topic.num.partitions"),
      .offsets_replication_factor = int_of(server, "offsets.topic.replication.factor"),
      .write_timeout = millis_of(server, "offsets.commit.timeout.ms"),
      .initial_rebalance_delay = millis_of(server, "group.initial.rebalance.delay.ms"),
      .min_session_timeout = millis_of(server, "group.min.session.timeout.ms"),
      .max_session_timeout = millis_of(server, "group.max.session.timeout.ms"),
      .consumer_session_timeout = millis_of(server, "group.consumer.session.timeout.ms"),
      .consumer_heartbeat_interval = millis_of(server, "group.consumer.heartbeat.interval.ms"),
      .consumer_assignment_interval = millis_of(server, "group.consumer.assignment.interval.ms"),
  };
}

QuorumSettings quorum_settings_of(const ConfigView& server) {
  return {
      .election_timeout = millis_of(server, "controller.quorum.election.timeout.ms"),
      .election_backoff_max = millis_of(server, "controller.quorum.election.backoff.max.ms"),
      .fetch_timeout = millis_of(server, "controller.quorum.fetch.timeout.ms"),
      .request_timeout = millis_of(server, "controller.quorum.request.timeout.ms"),
      .retry_backoff = millis_of(server, "controller.quorum.retry.backoff.ms"),
      .append_linger = millis_of(server, "controller.quorum.append.linger.ms"),
      .max_idle_interval = millis_of(server, "metadata.max.idle.interval.ms"),
      .max_snapshot_interval = millis_of(server, "metadata.log.max.snapshot.interval.ms"),
  };
}

ZooKeeperSettings zookeeper_settings_of(const ConfigView& server) {
  constexpr std::string_view session = "zookeeper.session.timeout.ms";
  constexpr std::string_view connection = "zookeeper.connection.timeout.ms";
  return {
      .session_timeout = millis_of(server, session),
      .connection_timeout = millis_of(server, server.is_set(connection) ? connection : session),
      .controller_socket_timeout = millis_of(server, "controller.socket.timeout.ms"),
      .shutdown_backoff = millis_of(server, "controlled.shutdown.retry.backoff.ms"),
      .shutdown_attempts = int_of(server, "controlled.shutdown.max.retries"),
      .imbalance_percent = int_of(server, "leader.imbalance.per.broker.percentage"),
  };
}

}  // namespace

ServerSettings server_settings(const ConfigView& server) {
  // No key sets it: NodeToControllerChannelManager has it built in.
  constexpr Duration reconnect_backoff = 50ms;
  const auto millis = [&server](std::string_view key) { return millis_of(server, key); };
  return {
      .topic_defaults = topic_defaults_of(server),
      .quorum = quorum_settings_of(server),
      .zookeeper = zookeeper_settings_of(server),
      .connection = connection_settings_of(server, reconnect_backoff, reconnect_backoff),
      .coordinator = coordinator_settings_of(server),
      .default_sizes = {given_int(server, "num.partitions"),
                        given_int(server, "default.replication.factor")},
      .auto_create_topics = server.is("auto.create.topics.enable", "true"),
      .rack_aware_reads = server.is_set("replica.selector.class"),
      .network_threads = int_of(server, "num.network.threads"),
      .io_threads = int_of(server, "num.io.threads"),
      .queued_max_requests = int_of(server, "queued.max.requests"),
      .replica_lag_time_max = millis("replica.lag.time.max.ms"),
      .replica_lag_max_messages = server.number("replica.lag.max.messages"),
      .replica_fetch_wait_max = millis("replica.fetch.wait.max.ms"),
      .replica_fetch_backoff = millis("replica.fetch.backoff.ms"),
      .replica_socket_timeout = millis("replica.socket.timeout.ms"),
      .replica_fetch_min_bytes = server.number("replica.fetch.min.bytes"),
      .replica_fetch_max_bytes = server.number("replica.fetch.max.bytes"),
      .replica_fetch_response_max_bytes = server.number("replica.fetch.response.max.bytes"),
      .replica_fetchers = int_of(server, "num.replica.fetchers"),
      .high_watermark_checkpoint_interval = millis("replica.high.watermark.checkpoint.interval.ms"),
      .recovery_point_checkpoint_interval = millis("log.flush.offset.checkpoint.interval.ms"),
      .log_start_checkpoint_interval = millis("log.flush.start.offset.checkpoint.interval.ms"),
      .flush_scheduler_interval = millis("log.flush.scheduler.interval.ms"),
      .retention_check_interval = millis("log.retention.check.interval.ms"),
      .producer_id_expiration = millis("producer.id.expiration.ms"),
      .heartbeat_interval = millis("broker.heartbeat.interval.ms"),
      .session_timeout = millis("broker.session.timeout.ms"),
      .initial_registration_timeout = millis("initial.broker.registration.timeout.ms"),
      .controlled_shutdown = server.is("controlled.shutdown.enable", "true"),
      .auto_leader_rebalance = server.is("auto.leader.rebalance.enable", "true"),
      .leader_imbalance_check_interval =
          clamped_time(server.number("leader.imbalance.check.interval.seconds"), 1s),
      .unclean_election_interval = millis("unclean.leader.election.interval.ms"),
  };
}

DynamicConfig dynamic_config(Scope scope, Config entries) {
  DynamicConfig config{std::move(entries)};
  const ConfigView view{Release{}, scope, config.entries};
  config.overrides = overrides_in(view, scope);
  const auto replicas = [&](std::string_view key) { return *throttled_replicas(view.text(key)); };
  const auto rate = [&](std::string_view key) {
    return view.is_set(key) ? std::optional{sim::Bandwidth{view.number(key)}} : std::nullopt;
  };
  if (scope == Scope::topic) {
    config.leader_throttled = replicas("leader.replication.throttled.replicas");
    config.follower_throttled = replicas("follower.replication.throttled.replicas");
  } else {
    config.leader_rate = rate("leader.replication.throttled.rate");
    config.follower_rate = rate("follower.replication.throttled.rate");
  }
  return config;
}

DynamicConfig topic_config(std::string_view name, Config entries) {
  if (name == offsets_topic_name) {
    std::erase_if(entries, [](const ConfigEntry& entry) { return entry.key == "cleanup.policy"; });
    entries.push_back({"cleanup.policy", "compact"});
  }
  return dynamic_config(Scope::topic, std::move(entries));
}

std::optional<ThrottledReplicas> throttled_replicas(std::string_view text) {
  ThrottledReplicas replicas{.all = trimmed(text) == "*"};
  if (replicas.all) return replicas;
  for (const std::string_view pair : split(text, ", ")) {
    const std::size_t colon = pair.find(':');
    const auto partition = plain_number<std::int32_t>(pair.substr(0, colon));
    const auto broker = plain_number<std::int32_t>(pair.substr(colon + 1));
    if (colon == std::string_view::npos || !partition || !broker) return std::nullopt;
    replicas.listed.emplace_back(*partition, BrokerId{*broker});
  }
  std::ranges::sort(replicas.listed);
  return replicas;
}

std::string inherited_value(const ConfigView& server, std::string_view topic_key) {
  const ConfigKey* const key = modelled_key(Scope::topic, topic_key);
  HW_ASSERT(key != nullptr);
  if (key->type != ConfigKey::Type::number) return std::string(server.text(key->synonyms));
  return std::to_string(inherited_number(server, topic_key));
}

}  // namespace highwater
