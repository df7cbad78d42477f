// Read from the source of the versions that library_keys.cpp names.
#include "kafka/config/library_habits.hpp"

#include <algorithm>
#include <utility>

namespace highwater {
namespace {

// rd_kafka_handle_Produce_error
ProducerHabits librdkafka_habits(const ClientBuild& build) {
  return {
      .key_hash = KeyHash::crc32,
      .unkeyed = build.reaches("1.6") ? Unkeyed::to_one_for_a_moment : Unkeyed::to_any_available,
      .retry_place = RetryPlace::in_order,
      .leaderless = Leaderless::waits_while_topic_exists,
      .at_gap = AtGap::dies,
      // topic.metadata.propagation.max.ms
      .topic_patience = TopicPatience{.since_missed = build.reaches("1.5") ? 30s : 0s},
      .splits_large_batch = false,
      .follows_leader_for_free = true,
      .times_request_by_batch = true,
      .bumps_after_any_failure = true};
}

// brokerProducer.handleSuccess and handleError
ProducerHabits sarama_habits(const ClientBuild& build) {
  return {.key_hash = KeyHash::fnv1a,
          .unkeyed = Unkeyed::to_any_available,
          .retry_place = RetryPlace::in_order,
          .leaderless = Leaderless::trips_a_breaker,
          .at_gap = AtGap::fails_the_batch,
          .topic_patience = TopicPatience{.per_record = 750ms},
          .has_one_batch_in_flight = build.reaches("1.48"),
          .splits_large_batch = false,
          .dials_per_attempt = true,
          .refreshes_after_any_refusal = true,
          .bumps_after_any_failure = true};
}

// sink.handleReqRespBatch and handleRetryBatches
ProducerHabits franz_go_habits(bool is_idempotent) {
  return {.unkeyed = Unkeyed::to_one_for_64_kib,
          .retry_place = RetryPlace::in_order,
          .leaderless = Leaderless::waits_while_topic_exists,
          // Five answers (UnknownTopicRetries), with a backoff that doubles from 250 ms.
          .topic_patience = TopicPatience{.since_missed = 3750ms},
          .splits_large_batch = false,
          .retries_after_refresh = true,
          .outlasts_doubt = is_idempotent,
          .bumps_after_any_failure = true};
}

// partitionWriter.writeBatch
ProducerHabits kafka_go_habits() {
  return {.unkeyed = Unkeyed::in_turn_even_if_leaderless,
          .leaderless = Leaderless::fails,
          .topic_patience = TopicPatience{},
          .closes_batch_after_linger = true,
          .splits_large_batch = false,
          .dials_per_attempt = true,
          .refreshes_after_any_refusal = true,
          .backs_off_by_squares = true};
}

// Each is twice the one before, up to a maximum.
Duration all_backoffs(const ProducerSettings& settings) {
  constexpr std::int64_t most_counted = 1000;
  Duration sum{};
  Duration next = settings.client.retry_backoff;
  for (std::int64_t retry = 0; retry < std::min<std::int64_t>(settings.retries, most_counted);
       ++retry)
    sum += std::exchange(next, std::min(next * 2, settings.client.retry_backoff_max));
  return sum;
}

// sendMessages.js. Each call of send() retries on its own. With idempotence the calls take turns.
ProducerHabits kafkajs_habits(const ProducerSettings& settings) {
  const bool is_idempotent = settings.idempotent;
  return {.unkeyed = Unkeyed::in_turn_at_each_attempt,
          .retry_place = is_idempotent ? RetryPlace::in_order : RetryPlace::aside,
          .leaderless = Leaderless::uses_an_attempt,
          .at_gap = AtGap::fails_the_batch,
          .topic_patience = TopicPatience{.per_record = all_backoffs(settings)},
          .dials_per_attempt = true,
          .refreshes_after_any_refusal = true,
          .bumps_after_any_failure = true};
}

// Sender._dispatch_error
ProducerHabits kafka_python_habits(bool is_idempotent) {
  return {.unkeyed = Unkeyed::to_any_available,
          .at_gap = AtGap::fails_the_batch,
          .has_one_batch_in_flight = is_idempotent};
}

bool refuses_recreated_topic(const ClientBuild& build) {
  return build.library == Library::franz_go && build.reaches("1.22");
}

ProducerHabits producer_habits(const ClientBuild& build, const ProducerSettings& settings) {
  const bool is_idempotent = settings.idempotent;
  switch (build.library) {
    case Library::librdkafka: return librdkafka_habits(build);
    case Library::sarama: return sarama_habits(build);
    case Library::franz_go: return franz_go_habits(is_idempotent);
    case Library::kafka_go: return kafka_go_habits();
    case Library::kafkajs: return kafkajs_habits(settings);
    case Library::kafka_python: return kafka_python_habits(is_idempotent);
    case Library::java: break;
  }
  return {};
}

}  // namespace

void take_up_habits(const ClientBuild& build, ProducerSettings& settings) {
  settings.habits = producer_habits(build, settings);
  settings.client.habits = {.sleeps_through_timeouts = false,
                            .hangs_up_at_timeout = build.library != Library::kafkajs,
                            .refreshes_only_by_chance = build.library == Library::kafka_go,
                            .refuses_recreated_topic = refuses_recreated_topic(build)};
  if (settings.habits.dials_per_attempt) {
    ConnectionSettings& connection = settings.client.connection;
    connection.reconnect_backoff = connection.reconnect_backoff_max = {};
    connection.connection_setup_timeout_max = connection.connection_setup_timeout;
  }
}

void take_up_habits(const ClientBuild& build, ConsumerSettings& settings) {
  settings.habits = {.ignores_reset_policy = build.library == Library::kafka_go,
                     .resets_only_in_group = build.library == Library::sarama,
                     .commits_within_generation = build.library == Library::kafka_go};
  settings.client.habits.refuses_recreated_topic = refuses_recreated_topic(build);
}

}  // namespace highwater
