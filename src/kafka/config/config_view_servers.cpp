// The typed settings of servers, with the part of them that topics inherit.
#include "kafka/config/config_view.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/words.hpp"
#include "kafka/config/config_view_readers.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"

namespace highwater {
namespace {

Bytes clamped_size(std::int64_t bytes) {
  return bytes < 0 ? unlimited : bytes;
}

bool policy_has(std::string_view policy, std::string_view word) {
  return lower_case(policy).find(word) != std::string::npos;
}

std::int32_t millionths_of(const ConfigView& view, std::string_view name) {
  return static_cast<std::int32_t>(std::lround(std::stod(std::string{view.text(name)}) * 1e6));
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
  HW_ASSERT(topic_key == keys::flush_ms);
  return server.number(keys::log_flush_scheduler_interval_ms);
}

// Whether it counts is for the log's rules to say, so it is read in every release.
std::optional<bool> asks_for_old_format(const ConfigView& view) {
  const auto version =
      view.written(view.scope() == Scope::topic ? keys::message_format_version
                                                : keys::log_message_format_version);
  return version ? std::optional{names_old_format(*version)} : std::nullopt;
}

TopicSettings topic_defaults_of(const ConfigView& server) {
  const auto number = [&server](std::string_view key) { return inherited_number(server, key); };
  return {
      .min_insync_replicas = int_of(server, keys::min_insync_replicas),
      .unclean_leader_election = server.is(keys::unclean_leader_election_enable, "true"),
      .flush_messages = number(keys::flush_messages),
      .flush_interval = clamped_time(number(keys::flush_ms), 1ms),
      .segment_bytes = number(keys::segment_bytes),
      .segment_age = clamped_time(number(keys::segment_ms), 1ms),
      .retention_time = clamped_time(number(keys::retention_ms), 1ms),
      .retention_bytes = clamped_size(number(keys::retention_bytes)),
      .max_message_bytes = number(keys::max_message_bytes),
      .deletes = policy_has(server.text(keys::log_cleanup_policy), "delete"),
      .asks_for_old_format = asks_for_old_format(server).value_or(false),
      .delete_delay = millis_of(server, keys::log_segment_delete_delay_ms),
      .compaction = {.compacts = policy_has(server.text(keys::log_cleanup_policy), "compact"),
                     .min_dirty_millionths =
                         millionths_of(server, keys::log_cleaner_min_cleanable_ratio),
                     .delete_retention = millis_of(server, keys::log_cleaner_delete_retention_ms),
                     .min_lag = millis_of(server, keys::log_cleaner_min_compaction_lag_ms),
                     .max_lag = millis_of(server, keys::log_cleaner_max_compaction_lag_ms)},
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
  const auto deletes = [](const auto& in, auto key) { return policy_has(in.text(key), "delete"); };
  const auto compacts = [](const auto& in, auto key) {
    return policy_has(in.text(key), "compact");
  };
  return {.min_insync_replicas = given(keys::min_insync_replicas, int_of),
          .unclean_leader_election = given(keys::unclean_leader_election_enable, flag),
          .flush_messages = given(keys::flush_messages, number),
          .flush_interval = given(keys::flush_ms, millis_of),
          .segment_bytes = given(keys::segment_bytes, number),
          .segment_age = given(keys::segment_ms, millis_of),
          .retention_time = given(keys::retention_ms, millis_of),
          .retention_bytes = given(keys::retention_bytes, size),
          .max_message_bytes = given(keys::max_message_bytes, number),
          .deletes = given(keys::cleanup_policy, deletes),
          .asks_for_old_format = asks_for_old_format(view),
          .compacts = given(keys::cleanup_policy, compacts),
          .min_dirty_millionths = given(keys::min_cleanable_dirty_ratio, millionths_of),
          .delete_retention = given(keys::delete_retention_ms, millis_of),
          .min_compaction_lag = given(keys::min_compaction_lag_ms, millis_of),
          .max_compaction_lag = given(keys::max_compaction_lag_ms, millis_of)};
}

std::optional<std::int32_t> given_int(const ConfigView& view, std::string_view name) {
  return view.is_set(name) ? std::optional{int_of(view, name)} : std::nullopt;
}

CoordinatorSettings coordinator_settings_of(const ConfigView& server) {
  return {
      .offsets_partitions = int_of(server, keys::offsets_topic_num_partitions),
      .offsets_replication_factor = int_of(server, keys::offsets_topic_replication_factor),
      .offsets_segment_bytes = server.number(keys::offsets_topic_segment_bytes),
      .write_timeout = millis_of(server, keys::offsets_commit_timeout_ms),
      .offsets_retention = clamped_time(server.number(keys::offsets_retention_minutes), 1min),
      .offsets_retention_check_interval =
          millis_of(server, keys::offsets_retention_check_interval_ms),
      .initial_rebalance_delay = millis_of(server, keys::group_initial_rebalance_delay_ms),
      .min_session_timeout = millis_of(server, keys::group_min_session_timeout_ms),
      .max_session_timeout = millis_of(server, keys::group_max_session_timeout_ms),
      .consumer_session_timeout = millis_of(server, keys::group_consumer_session_timeout_ms),
      .consumer_heartbeat_interval = millis_of(server, keys::group_consumer_heartbeat_interval_ms),
      .consumer_assignment_interval =
          millis_of(server, keys::group_consumer_assignment_interval_ms),
  };
}

TransactionSettings transaction_settings_of(const ConfigView& server) {
  return {
      .state_partitions = int_of(server, keys::transaction_state_log_num_partitions),
      .state_replication_factor = int_of(server, keys::transaction_state_log_replication_factor),
      .state_min_isr = int_of(server, keys::transaction_state_log_min_isr),
      .state_segment_bytes = server.number(keys::transaction_state_log_segment_bytes),
      .max_timeout = millis_of(server, keys::transaction_max_timeout_ms),
      .timeout_check_interval =
          millis_of(server, keys::transaction_abort_timed_out_transaction_cleanup_interval_ms),
      .id_expiration = millis_of(server, keys::transactional_id_expiration_ms),
      .expiration_check_interval =
          millis_of(server, keys::transaction_remove_expired_transaction_cleanup_interval_ms),
      .verifies = server.is(keys::transaction_partition_verification_enable, "true"),
  };
}

QuorumSettings quorum_settings_of(const ConfigView& server) {
  return {
      .election_timeout = millis_of(server, keys::controller_quorum_election_timeout_ms),
      .election_backoff_max = millis_of(server, keys::controller_quorum_election_backoff_max_ms),
      .fetch_timeout = millis_of(server, keys::controller_quorum_fetch_timeout_ms),
      .request_timeout = millis_of(server, keys::controller_quorum_request_timeout_ms),
      .retry_backoff = millis_of(server, keys::controller_quorum_retry_backoff_ms),
      .append_linger = millis_of(server, keys::controller_quorum_append_linger_ms),
      .max_idle_interval = millis_of(server, keys::metadata_max_idle_interval_ms),
      .max_snapshot_interval = millis_of(server, keys::metadata_log_max_snapshot_interval_ms),
  };
}

ZooKeeperSettings zookeeper_settings_of(const ConfigView& server) {
  constexpr std::string_view session = keys::zookeeper_session_timeout_ms;
  constexpr std::string_view connection = keys::zookeeper_connection_timeout_ms;
  return {
      .session_timeout = millis_of(server, session),
      .connection_timeout = millis_of(server, server.is_set(connection) ? connection : session),
      .controller_socket_timeout = millis_of(server, keys::controller_socket_timeout_ms),
      .shutdown_backoff = millis_of(server, keys::controlled_shutdown_retry_backoff_ms),
      .shutdown_attempts = int_of(server, keys::controlled_shutdown_max_retries),
      .imbalance_percent = int_of(server, keys::leader_imbalance_per_broker_percentage),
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
      .transactions = transaction_settings_of(server),
      .default_sizes = {given_int(server, keys::num_partitions),
                        given_int(server, keys::default_replication_factor)},
      .auto_create_topics = server.is(keys::auto_create_topics_enable, "true"),
      .deletes_topics = server.is(keys::delete_topic_enable, "true"),
      .has_metadata_directory = server.written(keys::metadata_log_dir).has_value(),
      .directory_failure_timeout = millis(keys::log_dir_failure_timeout_ms),
      .rack_aware_reads = server.is_set(keys::replica_selector_class),
      .network_threads = int_of(server, keys::num_network_threads),
      .io_threads = int_of(server, keys::num_io_threads),
      .queued_max_requests = int_of(server, keys::queued_max_requests),
      .replica_lag_time_max = millis(keys::replica_lag_time_max_ms),
      .replica_lag_max_messages = server.number(keys::replica_lag_max_messages),
      .replica_fetch_wait_max = millis(keys::replica_fetch_wait_max_ms),
      .replica_fetch_backoff = millis(keys::replica_fetch_backoff_ms),
      .replica_socket_timeout = millis(keys::replica_socket_timeout_ms),
      .replica_fetch_min_bytes = server.number(keys::replica_fetch_min_bytes),
      .replica_fetch_max_bytes = server.number(keys::replica_fetch_max_bytes),
      .replica_fetch_response_max_bytes = server.number(keys::replica_fetch_response_max_bytes),
      .replica_fetchers = int_of(server, keys::num_replica_fetchers),
      .high_watermark_checkpoint_interval =
          millis(keys::replica_high_watermark_checkpoint_interval_ms),
      .recovery_point_checkpoint_interval = millis(keys::log_flush_offset_checkpoint_interval_ms),
      .log_start_checkpoint_interval = millis(keys::log_flush_start_offset_checkpoint_interval_ms),
      .flush_scheduler_interval = millis(keys::log_flush_scheduler_interval_ms),
      .retention_check_interval = millis(keys::log_retention_check_interval_ms),
      .producer_id_expiration = millis(keys::producer_id_expiration_ms),
      .cleans_logs = server.is(keys::log_cleaner_enable, "true"),
      .cleaner_backoff = millis(keys::log_cleaner_backoff_ms),
      .heartbeat_interval = millis(keys::broker_heartbeat_interval_ms),
      .session_timeout = millis(keys::broker_session_timeout_ms),
      .initial_registration_timeout = millis(keys::initial_broker_registration_timeout_ms),
      .controlled_shutdown = server.is(keys::controlled_shutdown_enable, "true"),
      .auto_leader_rebalance = server.is(keys::auto_leader_rebalance_enable, "true"),
      .leader_imbalance_check_interval =
          clamped_time(server.number(keys::leader_imbalance_check_interval_seconds), 1s),
      .unclean_election_interval = millis(keys::unclean_leader_election_interval_ms),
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
    config.leader_throttled = replicas(keys::leader_replication_throttled_replicas);
    config.follower_throttled = replicas(keys::follower_replication_throttled_replicas);
  } else {
    config.leader_rate = rate(keys::leader_replication_throttled_rate);
    config.follower_rate = rate(keys::follower_replication_throttled_rate);
  }
  return config;
}

DynamicConfig topic_config(std::string_view name, Config entries) {
  if (is_internal_topic(name)) {
    std::erase_if(entries,
                  [](const ConfigEntry& entry) { return entry.key == keys::cleanup_policy; });
    entries.push_back({keys::cleanup_policy, "compact"});
  }
  return dynamic_config(Scope::topic, std::move(entries));
}

Config internal_topic_config(std::string_view name, const ServerSettings& creator) {
  if (name == offsets_topic_name)
    return {{keys::segment_bytes, std::to_string(creator.coordinator.offsets_segment_bytes)}};
  if (name != transaction_topic_name) return {};
  return {{keys::segment_bytes, std::to_string(creator.transactions.state_segment_bytes)},
          {keys::min_insync_replicas, std::to_string(creator.transactions.state_min_isr)},
          {keys::unclean_leader_election_enable, "false"}};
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
