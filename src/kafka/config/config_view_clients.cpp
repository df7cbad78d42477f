// The typed settings of clients, some of whose defaults depend on their other keys.
#include "kafka/config/config_view.hpp"

#include <algorithm>
#include <limits>

#include "base/words.hpp"
#include "kafka/config/config_view_readers.hpp"

namespace highwater {
namespace {

constexpr std::int64_t java_int_max = std::numeric_limits<std::int32_t>::max();

bool release_has(const ConfigView& view, std::string_view name) {
  return span_of(view.scope(), name).includes(view.release());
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

}  // namespace highwater
