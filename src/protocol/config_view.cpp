#include "protocol/config_view.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "protocol/names.hpp"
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

bool release_has(const ConfigView& view, std::string_view name) {
  return span_of(view.scope(), name).includes(view.release());
}

std::int32_t int_of(const ConfigView& view, std::string_view name) {
  return static_cast<std::int32_t>(view.number(name));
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
          .deletes = given("cleanup.policy", deletes)};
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

AssignorList assignors_of(const ConfigView& consumer, GroupProtocol protocol) {
  if (protocol == GroupProtocol::consumer) {
    if (!consumer.is_set("group.remote.assignor")) return {};
    return {consumer.is("group.remote.assignor", "range") ? Assignor::range : Assignor::uniform};
  }
  // The catalogue lists the classes in the order of Assignor.
  const ConfigKey& key = consumer.key("partition.assignment.strategy");
  const std::vector<std::string_view> classes = split(key.choices, " ");
  const std::string chosen = canonical_value(key, consumer.text(key.name)).value.value();
  AssignorList assignors;
  for (const std::string_view name : split(chosen, ","))
    assignors.push_back(static_cast<Assignor>(std::ranges::find(classes, name) - classes.begin()));
  return assignors;
}

GroupSettings group_settings_of(const ConfigView& consumer) {
  const GroupProtocol protocol =
      consumer.is("group.protocol", "classic") ? GroupProtocol::classic : GroupProtocol::consumer;
  return {.protocol = protocol,
          .assignors = assignors_of(consumer, protocol),
          .session_timeout = millis_of(consumer, "session.timeout.ms"),
          .heartbeat_interval = millis_of(consumer, "heartbeat.interval.ms"),
          // Without a heartbeat thread, a member that did not poll lost its session.
          .max_poll_interval = millis_of(consumer, release_has(consumer, "max.poll.interval.ms")
                                                       ? "max.poll.interval.ms"
                                                       : "session.timeout.ms"),
          .auto_commit = consumer.is("enable.auto.commit", "true"),
          .auto_commit_interval = millis_of(consumer, "auto.commit.interval.ms"),
          .api_timeout = millis_of(consumer, "default.api.timeout.ms")};
}

bool has_use(const ConfigView& view, ConfigKey::Use use) {
  if (use < ConfigKey::Use::any_group) return true;
  if (!view.is_set("group.id")) return false;
  return use == ConfigKey::Use::any_group ||
         (use == ConfigKey::Use::classic_group) == view.is("group.protocol", "classic");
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
  constexpr std::string_view max = "reconnect.backoff.max.ms";
  const bool alone =
      !release_has(client, max) || (client.is_set("reconnect.backoff.ms") && !client.is_set(max));
  return client.number(alone ? "reconnect.backoff.ms" : max);
}

ClientSettings client_settings_of(const ConfigView& client) {
  return {
      .connection = connection_settings_of(client, millis_of(client, "reconnect.backoff.ms"),
                                           clamped_time(reconnect_backoff_max_ms(client), 1ms)),
      .retry_backoff = millis_of(client, "retry.backoff.ms"),
      .retry_backoff_max =
          millis_of(client, release_has(client, "retry.backoff.max.ms") ? "retry.backoff.max.ms"
                                                                        : "retry.backoff.ms"),
      .metadata_max_age = millis_of(client, "metadata.max.age.ms"),
      .rebootstrap = client.is("metadata.recovery.strategy", "rebootstrap"),
      .rebootstrap_trigger = millis_of(client, "metadata.recovery.rebootstrap.trigger.ms"),
  };
}

// Before idempotence was the default, a transactional id asked for it too.
bool wants_idempotence(const ConfigView& producer) {
  return producer.is("enable.idempotence", "true") ||
         (!producer.is_set("enable.idempotence") && producer.is_set("transactional.id") &&
          release_has(producer, "enable.idempotence"));
}

// And asking for it brought the settings that it needs.
bool yields_to_idempotence(const ConfigView& producer, std::string_view name) {
  return !producer.is_set(name) && wants_idempotence(producer);
}

std::int32_t retries_of(const ConfigView& producer) {
  return yields_to_idempotence(producer, "retries") ? static_cast<std::int32_t>(java_int_max)
                                                    : int_of(producer, "retries");
}

std::int32_t max_in_flight_of(const ConfigView& producer) {
  constexpr std::string_view name = "max.in.flight.requests.per.connection";
  const bool needs_one = yields_to_idempotence(producer, name) &&
                         config_rules_of(producer.release()).idempotent_in_flight == 1;
  return needs_one ? 1 : int_of(producer, name);
}

Acks acks_of(const ConfigView& producer) {
  if (yields_to_idempotence(producer, "acks")) return Acks::all;
  if (producer.is("acks", "0")) return Acks::none;
  return producer.is("acks", "1") ? Acks::leader : Acks::all;
}

// ProducerConfig.postProcessAndValidateIdempotenceConfigs: the default gives way silently.
bool idempotence_of(const ConfigView& producer) {
  return wants_idempotence(producer) && acks_of(producer) == Acks::all &&
         retries_of(producer) != 0 && max_in_flight_of(producer) <= 5;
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
  const ConfigKey* const key = modelled_key(scope_, name);
  HW_ASSERT(key != nullptr);
  return *key;
}

const ConfigEntry* ConfigView::find(std::string_view name) const {
  for (const Config* const layer : {config_, beneath_}) {
    if (layer == nullptr) continue;
    const auto entry = std::ranges::find(*layer, name, &ConfigEntry::key);
    if (entry != layer->end()) return span_of(scope_, name).includes(release_) ? &*entry : nullptr;
  }
  return nullptr;
}

std::string_view ConfigView::text(std::string_view name) const {
  const ConfigEntry* const entry = find(name);
  return entry != nullptr ? trimmed(entry->value) : default_in(release_, scope_, key(name));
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

ProducerSettings producer_settings(const ConfigView& producer) {
  return {
      .client = client_settings_of(producer),
      .acks = acks_of(producer),
      .idempotent = idempotence_of(producer),
      .retries = retries_of(producer),
      .max_in_flight = max_in_flight_of(producer),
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
      .allow_auto_create = consumer.is("allow.auto.create.topics", "true"),
      .group = group_settings_of(consumer),
  };
}

AdminSettings admin_settings(const ConfigView& admin) {
  return {.client = client_settings_of(admin),
          .api_timeout = millis_of(admin, "default.api.timeout.ms")};
}

std::string effective_value(const ConfigView& view, std::string_view name) {
  if (!has_use(view, view.key(name).use)) return "";
  if (name == "enable.idempotence") return idempotence_of(view) ? "true" : "false";
  if (name == "acks" && yields_to_idempotence(view, name)) return "all";
  if (name == "retries") return std::to_string(retries_of(view));
  if (name.starts_with("max.in.flight.")) return std::to_string(max_in_flight_of(view));
  if (name == "delivery.timeout.ms") return std::to_string(delivery_timeout_ms(view));
  if (name == "reconnect.backoff.max.ms") return std::to_string(reconnect_backoff_max_ms(view));
  return std::string(view.text(name));
}

std::string inherited_value(const ConfigView& server, std::string_view topic_key) {
  const ConfigKey* const key = modelled_key(Scope::topic, topic_key);
  HW_ASSERT(key != nullptr);
  if (key->type != ConfigKey::Type::number) return std::string(server.text(key->synonyms));
  return std::to_string(inherited_number(server, topic_key));
}

}  // namespace highwater
