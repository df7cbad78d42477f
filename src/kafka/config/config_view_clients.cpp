// The typed settings of clients, some of whose defaults depend on their other keys.
#include "kafka/config/config_view.hpp"

#include <algorithm>
#include <limits>

#include "base/words.hpp"
#include "kafka/config/config_view_readers.hpp"
#include "kafka/config/keys.hpp"

namespace highwater {
namespace {

constexpr std::int64_t java_int_max = std::numeric_limits<std::int32_t>::max();

bool release_has(const ConfigView& view, std::string_view name) {
  return span_of(view.scope(), name).includes(view.release());
}

AssignorList assignors_of(const ConfigView& consumer, GroupProtocol protocol) {
  if (protocol == GroupProtocol::consumer) {
    if (!consumer.is_set(keys::group_remote_assignor)) return {};
    return {consumer.is(keys::group_remote_assignor, "range") ? Assignor::range
                                                              : Assignor::uniform};
  }
  // The catalogue lists the classes in the order of Assignor.
  const ConfigKey& key = consumer.key(keys::partition_assignment_strategy);
  const std::vector<std::string_view> classes = split(key.choices, " ");
  const std::string chosen = canonical_value(key, consumer.text(key.name)).value.value();
  AssignorList assignors;
  const auto without_package = [](std::string_view name) { return name.substr(name.rfind('.')); };
  for (const std::string_view name : split(chosen, ",")) {
    const auto known = std::ranges::find(classes, without_package(name), without_package);
    const Assignor assignor =
        known == classes.end() ? Assignor::range : static_cast<Assignor>(known - classes.begin());
    if (!contains(assignors, assignor)) assignors.push_back(assignor);
  }
  return assignors;
}

GroupSettings group_settings_of(const ConfigView& consumer) {
  const GroupProtocol protocol = consumer.is(keys::group_protocol, "classic")
                                     ? GroupProtocol::classic
                                     : GroupProtocol::consumer;
  return {.protocol = protocol,
          .assignors = assignors_of(consumer, protocol),
          .session_timeout = millis_of(consumer, keys::session_timeout_ms),
          .heartbeat_interval = millis_of(consumer, keys::heartbeat_interval_ms),
          // Without a heartbeat thread, a member that did not poll lost its session.
          .max_poll_interval = millis_of(consumer, release_has(consumer, keys::max_poll_interval_ms)
                                                       ? keys::max_poll_interval_ms
                                                       : keys::session_timeout_ms),
          .auto_commit = consumer.is(keys::enable_auto_commit, "true"),
          .auto_commit_interval = millis_of(consumer, keys::auto_commit_interval_ms)};
}

bool has_use(const ConfigView& view, ConfigKey::Use use) {
  if (use < ConfigKey::Use::any_group) return true;
  if (!view.is_set(keys::group_id)) return false;
  return use == ConfigKey::Use::any_group ||
         (use == ConfigKey::Use::classic_group) == view.is(keys::group_protocol, "classic");
}

// CommonClientConfigs.postProcessReconnectBackoffConfigs: a backoff set alone does not grow.
std::int64_t reconnect_backoff_max_ms(const ConfigView& client) {
  constexpr std::string_view max = keys::reconnect_backoff_max_ms;
  const bool alone = !release_has(client, max) ||
                     (client.is_set(keys::reconnect_backoff_ms) && !client.is_set(max));
  return client.number(alone ? keys::reconnect_backoff_ms : max);
}

ClientSettings client_settings_of(const ConfigView& client) {
  return {
      .connection = connection_settings_of(client, millis_of(client, keys::reconnect_backoff_ms),
                                           clamped_time(reconnect_backoff_max_ms(client), 1ms)),
      .retry_backoff = millis_of(client, keys::retry_backoff_ms),
      .retry_backoff_max = millis_of(client, release_has(client, keys::retry_backoff_max_ms)
                                                 ? keys::retry_backoff_max_ms
                                                 : keys::retry_backoff_ms),
      .metadata_max_age = millis_of(client, keys::metadata_max_age_ms),
      .rebootstrap = client.is(keys::metadata_recovery_strategy, "rebootstrap"),
      .rebootstrap_trigger = millis_of(client, keys::metadata_recovery_rebootstrap_trigger_ms),
  };
}

// Before idempotence was the default, a transactional id asked for it too.
bool wants_idempotence(const ConfigView& producer) {
  return producer.is(keys::enable_idempotence, "true") ||
         (!producer.is_set(keys::enable_idempotence) && producer.is_set(keys::transactional_id) &&
          release_has(producer, keys::enable_idempotence));
}

// And asking for it brought the settings that it needs.
bool yields_to_idempotence(const ConfigView& producer, std::string_view name) {
  return !producer.is_set(name) && wants_idempotence(producer);
}

std::int32_t retries_of(const ConfigView& producer) {
  return yields_to_idempotence(producer, keys::retries) ? static_cast<std::int32_t>(java_int_max)
                                                        : int_of(producer, keys::retries);
}

std::int32_t max_in_flight_of(const ConfigView& producer) {
  constexpr std::string_view name = keys::max_in_flight_requests_per_connection;
  const bool needs_one = yields_to_idempotence(producer, name) &&
                         config_rules_of(producer.release()).idempotent_in_flight == 1;
  return needs_one ? 1 : int_of(producer, name);
}

Acks acks_of(const ConfigView& producer) {
  if (yields_to_idempotence(producer, keys::acks)) return Acks::all;
  if (producer.is(keys::acks, "0")) return Acks::none;
  return producer.is(keys::acks, "1") ? Acks::leader : Acks::all;
}

// ProducerConfig.postProcessAndValidateIdempotenceConfigs: the default gives way silently.
bool idempotence_of(const ConfigView& producer) {
  return wants_idempotence(producer) && acks_of(producer) == Acks::all &&
         retries_of(producer) != 0 && max_in_flight_of(producer) <= 5;
}

std::int64_t linger_ms(const ConfigView& producer) {
  return std::min(producer.number(keys::linger_ms), java_int_max);
}

// KafkaProducer.configureDeliveryTimeout: the default grows to cover one attempt.
std::int64_t delivery_timeout_ms(const ConfigView& producer) {
  const std::int64_t attempt = linger_ms(producer) + producer.number(keys::request_timeout_ms);
  return std::max(producer.number(keys::delivery_timeout_ms), std::min(attempt, java_int_max));
}

}  // namespace

ProducerSettings producer_settings(const ConfigView& producer) {
  return {
      .client = client_settings_of(producer),
      .acks = acks_of(producer),
      .idempotent = idempotence_of(producer),
      .retries = retries_of(producer),
      .max_in_flight = max_in_flight_of(producer),
      .linger = clamped_time(linger_ms(producer), 1ms),
      .max_block = millis_of(producer, keys::max_block_ms),
      .delivery_timeout = clamped_time(delivery_timeout_ms(producer), 1ms),
      .batch_size = producer.number(keys::batch_size),
      .buffer_memory = producer.number(keys::buffer_memory),
      .max_request_size = producer.number(keys::max_request_size),
      .compressed = !producer.is(keys::compression_type, "none"),
      .adaptive_partitioning = producer.is(keys::partitioner_adaptive_partitioning_enable, "true"),
      .partitioner_ignores_keys = producer.is(keys::partitioner_ignore_keys, "true"),
      .transaction_timeout = millis_of(producer, keys::transaction_timeout_ms),
  };
}

ConsumerSettings consumer_settings(const ConfigView& consumer) {
  OffsetReset reset = OffsetReset::latest;
  if (consumer.is(keys::auto_offset_reset, "earliest")) reset = OffsetReset::earliest;
  if (consumer.is(keys::auto_offset_reset, "none")) reset = OffsetReset::none;
  return {
      .client = client_settings_of(consumer),
      .auto_offset_reset = reset,
      .fetch_min_bytes = consumer.number(keys::fetch_min_bytes),
      .fetch_max_bytes = consumer.number(keys::fetch_max_bytes),
      .max_partition_fetch_bytes = consumer.number(keys::max_partition_fetch_bytes),
      .fetch_max_wait = millis_of(consumer, keys::fetch_max_wait_ms),
      .max_poll_records = int_of(consumer, keys::max_poll_records),
      .allow_auto_create = consumer.is(keys::allow_auto_create_topics, "true"),
      .reads_committed = consumer.is(keys::isolation_level, "read_committed"),
      .api_timeout = millis_of(consumer, keys::default_api_timeout_ms),
      .group = group_settings_of(consumer),
  };
}

AdminSettings admin_settings(const ConfigView& admin) {
  return {.client = client_settings_of(admin),
          .api_timeout = millis_of(admin, keys::default_api_timeout_ms)};
}

std::string effective_value(const ConfigView& view, std::string_view name) {
  if (!has_use(view, view.key(name).use)) return "";
  if (name == keys::transaction_timeout_ms && !view.is_set(keys::transactional_id)) return "";
  if (name == keys::enable_idempotence) return idempotence_of(view) ? "true" : "false";
  if (name == keys::acks && yields_to_idempotence(view, name)) return "all";
  if (name == keys::retries) return std::to_string(retries_of(view));
  if (name.starts_with("max.in.flight.")) return std::to_string(max_in_flight_of(view));
  if (name == keys::delivery_timeout_ms) return std::to_string(delivery_timeout_ms(view));
  if (name == keys::reconnect_backoff_max_ms) return std::to_string(reconnect_backoff_max_ms(view));
  return std::string(view.text(name));
}

}  // namespace highwater
