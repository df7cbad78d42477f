// Read from the source of the versions that library_keys.cpp names.
#include "kafka/config/library_habits.hpp"

namespace highwater {
namespace {

// rd_kafka_handle_Produce_error
ProducerHabits librdkafka_habits(const ClientBuild& build) {
  return {
      .key_hash = KeyHash::crc32,
      .unkeyed = build.reaches("1.6") ? Unkeyed::to_one_for_a_moment : Unkeyed::to_any_available,
      .retry_place = RetryPlace::in_order,
      .at_gap = AtGap::dies,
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
          .leaderless = Leaderless::fails_record_by_record,
          .at_gap = AtGap::fails_the_batch,
          .has_one_batch_in_flight = build.reaches("1.48"),
          .splits_large_batch = false,
          .dials_per_attempt = true,
          .bumps_after_any_failure = true};
}

// sink.handleReqRespBatch and handleRetryBatches
ProducerHabits franz_go_habits(bool is_idempotent) {
  return {.unkeyed = Unkeyed::to_one_for_64_kib,
          .retry_place = RetryPlace::in_order,
          .splits_large_batch = false,
          .retries_after_refresh = true,
          .outlasts_doubt = is_idempotent,
          .bumps_after_any_failure = true};
}

// partitionWriter.writeBatch
ProducerHabits kafka_go_habits() {
  return {.unkeyed = Unkeyed::in_turn_even_if_leaderless,
          .leaderless = Leaderless::fails,
          .closes_batch_after_linger = true,
          .splits_large_batch = false,
          .dials_per_attempt = true,
          .backs_off_by_squares = true};
}

// sendMessages.js. Each call of send() retries on its own. With idempotence the calls take turns.
ProducerHabits kafkajs_habits(bool is_idempotent) {
  return {.unkeyed = Unkeyed::in_turn,
          .retry_place = is_idempotent ? RetryPlace::in_order : RetryPlace::aside,
          .leaderless = Leaderless::uses_an_attempt,
          .at_gap = AtGap::fails_the_batch,
          .dials_per_attempt = true,
          .bumps_after_any_failure = true};
}

// Sender._dispatch_error
ProducerHabits kafka_python_habits(bool is_idempotent) {
  return {.unkeyed = Unkeyed::to_any_available,
          .at_gap = AtGap::fails_the_batch,
          .has_one_batch_in_flight = is_idempotent};
}

ProducerHabits producer_habits(const ClientBuild& build, bool is_idempotent) {
  switch (build.library) {
    case Library::librdkafka: return librdkafka_habits(build);
    case Library::sarama: return sarama_habits(build);
    case Library::franz_go: return franz_go_habits(is_idempotent);
    case Library::kafka_go: return kafka_go_habits();
    case Library::kafkajs: return kafkajs_habits(is_idempotent);
    case Library::kafka_python: return kafka_python_habits(is_idempotent);
    case Library::java: break;
  }
  return {};
}

}  // namespace

void take_up_habits(const ClientBuild& build, ProducerSettings& settings) {
  settings.habits = producer_habits(build, settings.idempotent);
  settings.client.habits = {.sleeps_through_timeouts = false,
                            .hangs_up_at_timeout = build.library != Library::kafkajs,
                            .refreshes_only_by_chance = build.library == Library::kafka_go};
  if (settings.habits.dials_per_attempt) {
    ConnectionSettings& connection = settings.client.connection;
    connection.reconnect_backoff = connection.reconnect_backoff_max = {};
    connection.connection_setup_timeout_max = connection.connection_setup_timeout;
  }
}

void take_up_habits(const ClientBuild& build, ConsumerSettings& settings) {
  settings.habits = {.ignores_reset_policy = build.library == Library::kafka_go};
}

}  // namespace highwater
