#include "protocol/config_view.hpp"

#include <algorithm>
#include <limits>

#include "protocol/words.hpp"

namespace highwater {
namespace {

constexpr std::int64_t java_int_max = std::numeric_limits<std::int32_t>::max();

std::int64_t whole_number(std::string_view text) {
  if (const auto plain = plain_number<std::int64_t>(text)) return *plain;
  const std::optional<std::int64_t> spelled = parse_quantity(Unit::count, text).value;
  HW_ASSERT(spelled.has_value());
  return *spelled;
}

// Kafka's -1 and Long.MAX_VALUE both mean "never".
Duration clamped_time(std::int64_t count, Duration unit) {
  return count < 0 || count >= forever / unit ? forever : count * unit;
}

Bytes clamped_size(std::int64_t bytes) {
  return bytes < 0 ? unlimited : bytes;
}

Duration millis_of(const ConfigView& view, std::string_view name) {
  return clamped_time(view.number(name), 1ms);
}

std::int32_t int_of(const ConfigView& view, std::string_view name) {
  return static_cast<std::int32_t>(view.number(name));
}

bool policy_deletes(std::string_view policy) {
  return lower_case(policy).find("delete") != std::string::npos;
}

// AbstractKafkaConfig.logRetentionTimeMillis, logRollTimeMillis and logFlushIntervalMs.
std::int64_t inherited_number(const ConfigView& server, std::string_view topic_key) {
  const ConfigKey* const key = modelled_key(server.release(), Scope::topic, topic_key);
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

// As if the cleanup policy were `delete`.
TopicSettings inherited_settings(const ConfigView& server) {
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
  };
}

TopicSettings topic_defaults_of(const ConfigView& server) {
  TopicSettings settings = inherited_settings(server);
  if (!policy_deletes(server.text("log.cleanup.policy"))) {
    settings.retention_time = forever;
    settings.retention_bytes = unlimited;
  }
  return settings;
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

ConnectionSettings connection_settings_of(const ConfigView& view, Duration backoff,
                                          Duration backoff_max) {
  return {
      .request_timeout = millis_of(view, "request.timeout.ms"),
      .reconnect_backoff = backoff,
      .reconnect_backoff_max = backoff_max,
      .connection_setup_timeout = millis_of(view, "socket.connection.setup.timeout.ms"),
      .connection_setup_timeout_max = millis_of(view, "socket.connection.setup.timeout.max.ms"),
  };
}

// CommonClientConfigs.postProcessReconnectBackoffConfigs: a backoff set alone does not grow.
std::int64_t reconnect_backoff_max_ms(const ConfigView& client) {
  const bool alone =
      client.is_set("reconnect.backoff.ms") && !client.is_set("reconnect.backoff.max.ms");
  return client.number(alone ? "reconnect.backoff.ms" : "reconnect.backoff.max.ms");
}

ClientSettings client_settings_of(const ConfigView& client) {
  return {
      .connection = connection_settings_of(client, millis_of(client, "reconnect.backoff.ms"),
                                           clamped_time(reconnect_backoff_max_ms(client), 1ms)),
      .retry_backoff = millis_of(client, "retry.backoff.ms"),
      .retry_backoff_max = millis_of(client, "retry.backoff.max.ms"),
      .metadata_max_age = millis_of(client, "metadata.max.age.ms"),
      .rebootstrap = client.is("metadata.recovery.strategy", "rebootstrap"),
      .rebootstrap_trigger = millis_of(client, "metadata.recovery.rebootstrap.trigger.ms"),
  };
}

Acks acks_of(const ConfigView& producer) {
  if (producer.is("acks", "0")) return Acks::none;
  return producer.is("acks", "1") ? Acks::leader : Acks::all;
}

// ProducerConfig.postProcessAndValidateIdempotenceConfigs: the default gives way silently.
bool idempotence_of(const ConfigView& producer) {
  return producer.is("enable.idempotence", "true") && acks_of(producer) == Acks::all &&
         producer.number("retries") != 0;
}

std::int64_t linger_ms(const ConfigView& producer) {
  return std::min(producer.number("linger.ms"), java_int_max);
}

// KafkaProducer.configureDeliveryTimeout: the default grows to cover one attempt.
std::int64_t delivery_timeout_ms(const ConfigView& producer) {
  const std::int64_t attempt = linger_ms(producer) + producer.number("request.timeout.ms");
  return std::max(producer.number("delivery.timeout.ms"), std::min(attempt, java_int_max));
}

}  // namespace

const ConfigKey& ConfigView::key(std::string_view name) const {
  const ConfigKey* const key = modelled_key(release_, scope_, name);
  HW_ASSERT(key != nullptr);
  return *key;
}

const ConfigEntry* ConfigView::find(std::string_view name) const {
  for (const Config* const layer : {config_, beneath_}) {
    if (layer == nullptr) continue;
    const auto entry = std::ranges::find(*layer, name, &ConfigEntry::key);
    if (entry != layer->end()) return &*entry;
  }
  return nullptr;
}

std::string_view ConfigView::text(std::string_view name) const {
  const ConfigEntry* const entry = find(name);
  return entry != nullptr ? trimmed(entry->value) : key(name).default_value;
}

std::int64_t ConfigView::number(std::string_view name) const {
  return whole_number(text(name));
}

bool ConfigView::is(std::string_view name, std::string_view word) const {
  return equal_ignoring_case(text(name), word);
}

ServerSettings server_settings(const ConfigView& server) {
  // No key sets it: NodeToControllerChannelManager has it built in.
  constexpr Duration reconnect_backoff = 50ms;
  const auto millis = [&server](std::string_view key) { return millis_of(server, key); };
  return {
      .topic_defaults = topic_defaults_of(server),
      .quorum = quorum_settings_of(server),
      .connection = connection_settings_of(server, reconnect_backoff, reconnect_backoff),
      .network_threads = int_of(server, "num.network.threads"),
      .io_threads = int_of(server, "num.io.threads"),
      .queued_max_requests = int_of(server, "queued.max.requests"),
      .replica_lag_time_max = millis("replica.lag.time.max.ms"),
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

TopicOverrides topic_overrides(const ConfigView& topic, const ConfigView& server) {
  const auto number = [&topic](std::string_view key) {
    return topic.is_set(key) ? std::optional{topic.number(key)} : std::nullopt;
  };
  const auto millis = [&topic](std::string_view key) {
    return topic.is_set(key) ? std::optional{millis_of(topic, key)} : std::nullopt;
  };
  TopicOverrides overrides{
      .flush_messages = number("flush.messages"),
      .flush_interval = millis("flush.ms"),
      .segment_bytes = number("segment.bytes"),
      .segment_age = millis("segment.ms"),
      .retention_time = millis("retention.ms"),
      .max_message_bytes = number("max.message.bytes"),
  };
  if (topic.is_set("min.insync.replicas")) {
    overrides.min_insync_replicas = int_of(topic, "min.insync.replicas");
  }
  if (topic.is_set("unclean.leader.election.enable")) {
    overrides.unclean_leader_election = topic.is("unclean.leader.election.enable", "true");
  }
  if (const auto bytes = number("retention.bytes"))
    overrides.retention_bytes = clamped_size(*bytes);

  const bool server_deletes = policy_deletes(server.text("log.cleanup.policy"));
  const bool deletes = topic.is_set("cleanup.policy") ? policy_deletes(topic.text("cleanup.policy"))
                                                      : server_deletes;
  if (!deletes) {
    overrides.retention_time = forever;
    overrides.retention_bytes = unlimited;
  } else if (!server_deletes) {
    const TopicSettings retained = overrides.over(inherited_settings(server));
    overrides.retention_time = retained.retention_time;
    overrides.retention_bytes = retained.retention_bytes;
  }
  return overrides;
}

ProducerSettings producer_settings(const ConfigView& producer) {
  return {
      .client = client_settings_of(producer),
      .acks = acks_of(producer),
      .idempotent = idempotence_of(producer),
      .retries = int_of(producer, "retries"),
      .max_in_flight = int_of(producer, "max.in.flight.requests.per.connection"),
      .linger = clamped_time(linger_ms(producer), 1ms),
      .max_block = millis_of(producer, "max.block.ms"),
      .delivery_timeout = clamped_time(delivery_timeout_ms(producer), 1ms),
      .batch_size = producer.number("batch.size"),
      .buffer_memory = producer.number("buffer.memory"),
      .max_request_size = producer.number("max.request.size"),
      .compressed = !producer.is("compression.type", "none"),
      .adaptive_partitioning = producer.is("partitioner.adaptive.partitioning.enable", "true"),
      .partitioner_ignores_keys = producer.is("partitioner.ignore.keys", "true"),
  };
}

ConsumerSettings consumer_settings(const ConfigView& consumer) {
  OffsetReset reset = OffsetReset::latest;
  if (consumer.is("auto.offset.reset", "earliest")) reset = OffsetReset::earliest;
  if (consumer.is("auto.offset.reset", "none")) reset = OffsetReset::none;
  return {
      .client = client_settings_of(consumer),
      .auto_offset_reset = reset,
      .fetch_min_bytes = consumer.number("fetch.min.bytes"),
      .fetch_max_bytes = consumer.number("fetch.max.bytes"),
      .max_partition_fetch_bytes = consumer.number("max.partition.fetch.bytes"),
      .fetch_max_wait = millis_of(consumer, "fetch.max.wait.ms"),
      .max_poll_records = int_of(consumer, "max.poll.records"),
  };
}

AdminSettings admin_settings(const ConfigView& admin) {
  return {.client = client_settings_of(admin),
          .api_timeout = millis_of(admin, "default.api.timeout.ms")};
}

std::string effective_value(const ConfigView& view, std::string_view name) {
  if (name == "enable.idempotence") return idempotence_of(view) ? "true" : "false";
  if (name == "delivery.timeout.ms") return std::to_string(delivery_timeout_ms(view));
  if (name == "reconnect.backoff.max.ms") return std::to_string(reconnect_backoff_max_ms(view));
  return std::string(view.text(name));
}

std::string inherited_value(const ConfigView& server, std::string_view topic_key) {
  const ConfigKey* const key = modelled_key(server.release(), Scope::topic, topic_key);
  HW_ASSERT(key != nullptr);
  if (key->type != ConfigKey::Type::number) return std::string(server.text(key->synonyms));
  return std::to_string(inherited_number(server, topic_key));
}

}  // namespace highwater
