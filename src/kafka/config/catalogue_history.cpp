// When each modelled key came and went, and the defaults that it had before today's.
#include <algorithm>
#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"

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
    {keys::replica_lag_max_messages, {.until = "0.9.0"}},
    {keys::replica_fetch_backoff_ms, {"0.9.0"}},
    {keys::request_timeout_ms, {"0.9.0"}},
    {keys::log_message_format_version, {"0.10.0", "3.0"}},
    {keys::message_format_version, {"0.10.0", "3.0"}},
    {keys::replica_fetch_response_max_bytes, {"0.10.1"}},
    {"leader.replication.throttled.", {"0.10.1"}},
    {"follower.replication.throttled.", {"0.10.1"}},
    {keys::log_flush_start_offset_checkpoint_interval_ms, {"0.11.0"}},
    {keys::replica_selector_class, {"2.4"}},
    {keys::producer_id_expiration_ms, {"3.4"}},
    {keys::log_dir_failure_timeout_ms, kraft_from("3.8")},
    {keys::group_min_session_timeout_ms, {"0.9.0"}},
    {keys::group_max_session_timeout_ms, {"0.9.0"}},
    {keys::group_initial_rebalance_delay_ms, {"0.11.0"}},
    {keys::group_consumer_assignment_interval_ms, {"4.3"}},
    {"group.consumer.", {"3.7"}},

    {"zookeeper.", zookeeper_only},
    {keys::controlled_shutdown_max_retries, zookeeper_only},
    {keys::controlled_shutdown_retry_backoff_ms, zookeeper_only},
    {keys::leader_imbalance_per_broker_percentage, zookeeper_only},
    {keys::broker_heartbeat_interval_ms, kraft_from("2.8")},
    {keys::broker_session_timeout_ms, kraft_from("2.8")},
    {keys::initial_broker_registration_timeout_ms, kraft_from("2.8")},
    {"controller.quorum.", kraft_from("2.8")},
    {keys::metadata_max_idle_interval_ms, kraft_from("3.3")},
    {keys::metadata_log_max_snapshot_interval_ms, kraft_from("3.4")},
    {keys::unclean_leader_election_interval_ms, kraft_from("3.9")},

    {"socket.connection.setup.", {"2.7"}},
    {keys::reconnect_backoff_max_ms, {"0.11.0"}},
    {keys::retry_backoff_max_ms, {"3.7"}},
    {keys::metadata_recovery_strategy, {"3.8"}},
    {keys::metadata_recovery_rebootstrap_trigger_ms, {"4.0"}},
    {keys::max_block_ms, {"0.9.0"}},
    {keys::enable_idempotence, {"0.11.0"}},
    {keys::transaction_partition_verification_enable, {"3.6"}},
    {"transaction.", {"0.11.0"}},
    {"transactional.", {"0.11.0"}},
    {keys::isolation_level, {"0.11.0"}},
    {keys::min_compaction_lag_ms, {"0.10.1"}},
    {keys::log_cleaner_min_compaction_lag_ms, {"0.10.1"}},
    {keys::max_compaction_lag_ms, {"2.3"}},
    {keys::log_cleaner_max_compaction_lag_ms, {"2.3"}},
    {keys::delivery_timeout_ms, {"2.1"}},
    {"partitioner.", {"3.3"}},
    {keys::max_poll_records, {"0.10.0"}},
    {keys::fetch_max_bytes, {"0.10.1"}},
    {keys::max_poll_interval_ms, {"0.10.1"}},
    {keys::default_api_timeout_ms, {"2.0"}, on_consumer},
    {keys::client_rack, {"2.3"}},
    {keys::allow_auto_create_topics, {"2.3"}},
    {keys::group_instance_id, {"2.3"}},
    {keys::group_protocol, {"3.7"}},
    {keys::group_remote_assignor, {"3.7"}},
});

constexpr std::string_view endless = "2147483647";

constexpr auto earlier_default_table = std::to_array<EarlierDefault>({
    {keys::unclean_leader_election_enable, on_server, "0.11.0", "true"},
    {keys::message_max_bytes, on_server, "2.5", "1000012"},
    {keys::delete_topic_enable, on_server, "1.0", "false"},
    {keys::offsets_retention_minutes, on_server, "2.0", "1440"},
    {keys::log_dir_failure_timeout_ms, on_server, "3.8", endless},
    {keys::replica_lag_time_max_ms, on_server, "2.5", "10000"},
    {keys::zookeeper_session_timeout_ms, on_server, "2.5", "6000"},
    // There was no pause at all. This one keeps such a loop from taking most of a run's time.
    {keys::replica_fetch_backoff_ms, on_server, "0.9.0", "10"},
    {keys::replica_fetch_response_max_bytes, on_server, "0.10.1", endless},
    {keys::producer_id_expiration_ms, on_server, "3.4", "604800000"},
    {keys::log_cleaner_enable, on_server, "0.9.0.1", "false"},
    {keys::transaction_abort_timed_out_transaction_cleanup_interval_ms, on_server, "2.5", "60000"},
    {keys::group_max_session_timeout_ms, on_server, "0.10.0", "30000"},
    {keys::group_max_session_timeout_ms, on_server, "2.3", "300000"},
    {keys::group_initial_rebalance_delay_ms, on_server, "0.11.0", "0"},
    {keys::group_consumer_assignment_interval_ms, on_server, "4.3", "0"},
    {keys::metadata_max_idle_interval_ms, on_server, "3.3", "0"},

    {keys::socket_connection_setup_timeout_ms, on_all, "2.7", "127000"},  // Linux's own limit
    {keys::socket_connection_setup_timeout_max_ms, on_all, "2.8", "127000"},
    {keys::reconnect_backoff_ms, on_clients, "0.9.0", "10"},
    {keys::metadata_recovery_strategy, on_clients, "4.0", "none"},
    {keys::metadata_recovery_rebootstrap_trigger_ms, on_clients, "4.0", endless},

    {keys::acks, on_producer, "3.0", "1"},
    // 3.0.0 and 3.1.0 said true, and did not apply it (KAFKA-13598).
    {keys::enable_idempotence, on_producer, "3.0.1", "false"},
    {keys::enable_idempotence, on_producer, "3.1.0", "true"},
    {keys::enable_idempotence, on_producer, "3.1.1", "false"},
    {keys::retries, on_producer, "2.1", "0"},
    {keys::linger_ms, on_producer, "4.0", "0"},
    {keys::partitioner_adaptive_partitioning_enable, on_producer, "3.3", "false"},

    {keys::session_timeout_ms, on_consumer, "0.10.1", "30000"},
    {keys::session_timeout_ms, on_consumer, "3.0", "10000"},
    {keys::request_timeout_ms, on_consumer, "0.10.1", "40000"},
    {keys::request_timeout_ms, on_consumer, "2.0", "305000"},
    {keys::max_poll_records, on_consumer, "0.10.1", endless},
    {keys::fetch_max_bytes, on_consumer, "0.10.1", endless},
    {keys::default_api_timeout_ms, on_consumer, "2.0", endless},
    {keys::partition_assignment_strategy, on_consumer, "3.0",
     "org.apache.kafka.clients.consumer.RangeAssignor"},

    {keys::request_timeout_ms, on_admin, "2.5", "120000"},
    {keys::default_api_timeout_ms, on_admin, "2.5", "120000"},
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
  const bool has_small_segments =
      (key.name == keys::log_segment_bytes && !release.reaches("4.0")) ||
      (key.name == keys::segment_bytes && !release.reaches("4.1"));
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
