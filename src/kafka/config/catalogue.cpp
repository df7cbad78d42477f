// The modelled keys. catalogue_history.cpp has their past. Defaults and ranges are those of
// Kafka 4.4's ConfigDefs, except that a time or size without a validator may not be negative, and
// that threads are capped.
#include "kafka/config/catalogue.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "kafka/config/keys.hpp"

namespace highwater {
namespace {

struct KeyRange {
  std::int64_t min = 0;
  std::int64_t max = 0;
};

constexpr KeyRange int_from(std::int64_t min) {
  return {min, std::numeric_limits<std::int32_t>::max()};
}
constexpr KeyRange long_from(std::int64_t min) {
  return {min, std::numeric_limits<std::int64_t>::max()};
}
constexpr KeyRange any_int = int_from(std::numeric_limits<std::int32_t>::min());
constexpr KeyRange any_long = long_from(std::numeric_limits<std::int64_t>::min());
constexpr KeyRange thread_count{1, 1024};
constexpr std::int64_t smallest_segment = 1 << 20;
constexpr std::string_view long_max = "9223372036854775807";

constexpr ConfigKey number_key(ScopeSet scopes, std::string_view name, std::string_view initial,
                               KeyRange range, std::string_view meaning) {
  return {name, scopes, ConfigKey::Type::number, initial, range.min, range.max, {}, meaning, {}};
}
constexpr ConfigKey boolean_key(ScopeSet scopes, std::string_view name, std::string_view initial,
                                std::string_view meaning) {
  return {name, scopes, ConfigKey::Type::boolean, initial, 0, 0, "true false", meaning, {}};
}
constexpr ConfigKey choice_key(ScopeSet scopes, std::string_view name, std::string_view initial,
                               std::string_view choices, std::string_view meaning) {
  return {name, scopes, ConfigKey::Type::choice, initial, 0, 0, choices, meaning, {}};
}
constexpr ConfigKey policy_key(ScopeSet scopes, std::string_view name, std::string_view initial) {
  ConfigKey key = choice_key(scopes, name, initial, "delete compact",
                             "With `compact` the cleaner keeps each key's last record. Without "
                             "`delete`, retention removes nothing");
  key.type = ConfigKey::Type::choices;
  return key;
}
constexpr ConfigKey ratio_key(ScopeSet scopes, std::string_view name, std::string_view initial,
                              std::string_view meaning) {
  return {name, scopes, ConfigKey::Type::ratio, initial, 0, 1, {}, meaning, {}};
}
constexpr ConfigKey typed_key(ConfigKey::Type type, ScopeSet scopes, std::string_view name,
                              std::string_view meaning) {
  return {name, scopes, type, {}, 0, 0, {}, meaning, {}};
}

constexpr ConfigKey class_key(ConfigKey::Type type, ScopeSet scopes, std::string_view name,
                              std::string_view initial, std::string_view choices,
                              std::string_view meaning) {
  return {name, scopes, type, initial, 0, 0, choices, meaning, {}};
}

using KeyUse = ConfigKey::Use;

constexpr ConfigKey used(KeyUse use, ConfigKey key) {
  key.use = use;
  return key;
}

constexpr ConfigKey inheriting(std::string_view synonyms, ConfigKey key) {
  key.synonyms = synonyms;
  return key;
}

constexpr auto key_table = std::to_array<ConfigKey>({
    inheriting(
        keys::min_insync_replicas,
        number_key(
            on_topic, keys::min_insync_replicas, "", int_from(1),
            "With a smaller ISR, `acks=all` is refused and the high watermark stands still")),
    inheriting(keys::unclean_leader_election_enable,
               boolean_key(on_topic, keys::unclean_leader_election_enable, "",
                           "As a last resort, elect a replica that may lack committed records")),
    inheriting(keys::log_flush_interval_messages,
               number_key(on_topic, keys::flush_messages, "", long_from(1),
                          "Sync a log after this many records")),
    inheriting(
        keys::log_flush_interval_ms,
        number_key(on_topic, keys::flush_ms, "", long_from(0),
                   "The flush scheduler syncs a log that has not been synced for this long")),
    inheriting(keys::log_segment_bytes,
               number_key(on_topic, keys::segment_bytes, "", int_from(smallest_segment),
                          "Roll a segment at this size")),
    inheriting(
        "log.roll.ms log.roll.hours",
        number_key(on_topic, keys::segment_ms, "", long_from(1), "Roll a segment at this age")),
    inheriting("log.retention.ms log.retention.minutes log.retention.hours",
               number_key(on_topic, keys::retention_ms, "", long_from(-1),
                          "Delete segments older than this; -1: never")),
    inheriting(keys::log_retention_bytes,
               number_key(on_topic, keys::retention_bytes, "", any_long,
                          "Delete the oldest segments beyond this size; -1: never")),
    inheriting(keys::log_cleanup_policy, policy_key(on_topic, keys::cleanup_policy, "")),
    inheriting(keys::log_cleaner_min_cleanable_ratio,
               ratio_key(on_topic, keys::min_cleanable_dirty_ratio, "",
                         "Clean a log when more than this share of its closed segments is new")),
    inheriting(
        keys::log_cleaner_delete_retention_ms,
        number_key(
            on_topic, keys::delete_retention_ms, "", long_from(0),
            "How long the cleaner keeps a tombstone, or the marker of a transaction that is gone")),
    inheriting(keys::log_cleaner_min_compaction_lag_ms,
               number_key(on_topic, keys::min_compaction_lag_ms, "", long_from(0),
                          "The cleaner leaves younger segments alone")),
    inheriting(keys::log_cleaner_max_compaction_lag_ms,
               number_key(on_topic, keys::max_compaction_lag_ms, "", long_from(1),
                          "Roll and clean a segment at this age")),
    inheriting(keys::message_max_bytes,
               number_key(on_topic, keys::max_message_bytes, "", int_from(0),
                          "The largest batch that the leader accepts")),
    inheriting(
        keys::log_message_format_version,
        typed_key(ConfigKey::Type::text, on_topic, keys::message_format_version,
                  "Below 0.11.0, the log has no leader epochs and refuses idempotent writes")),

    typed_key(ConfigKey::Type::replicas, on_topic, keys::leader_replication_throttled_replicas,
              "Where the leader's throttle applies"),
    typed_key(ConfigKey::Type::replicas, on_topic, keys::follower_replication_throttled_replicas,
              "Where the follower's throttle applies"),

    boolean_key(on_server, keys::auto_create_topics_enable, "true",
                "Create a topic when a client asks about it"),
    number_key(on_server, keys::num_partitions, "1", int_from(1),
               "For a topic without `partitions`"),
    number_key(on_server, keys::default_replication_factor, "1", int_from(1),
               "For a topic without `replication_factor`"),
    used(KeyUse::dynamic, number_key(on_server, keys::min_insync_replicas, "1", int_from(1),
                                     "The default for topics")),
    used(KeyUse::dynamic, boolean_key(on_server, keys::unclean_leader_election_enable, "false",
                                      "The default for topics")),
    used(KeyUse::dynamic, number_key(on_server, keys::log_flush_interval_messages, long_max,
                                     long_from(1), "The default of `flush.messages`")),
    used(KeyUse::dynamic,
         number_key(on_server, keys::log_flush_interval_ms, "", long_from(0),
                    "The default of `flush.ms`; unset: `log.flush.scheduler.interval.ms`")),
    used(KeyUse::dynamic, number_key(on_server, keys::log_segment_bytes, "1073741824",
                                     int_from(smallest_segment), "The default of `segment.bytes`")),
    used(KeyUse::dynamic,
         number_key(on_server, keys::log_roll_ms, "", long_from(1), "The default of `segment.ms`")),
    number_key(on_server, keys::log_roll_hours, "168", int_from(1), "Counts without `log.roll.ms`"),
    used(KeyUse::dynamic, number_key(on_server, keys::log_retention_ms, "", any_long,
                                     "The default of `retention.ms`")),
    number_key(on_server, keys::log_retention_minutes, "", any_int,
               "Counts without `log.retention.ms`"),
    number_key(on_server, keys::log_retention_hours, "168", any_int,
               "Counts without the two above"),
    used(KeyUse::dynamic, number_key(on_server, keys::log_retention_bytes, "-1", any_long,
                                     "The default of `retention.bytes`")),
    used(KeyUse::dynamic, policy_key(on_server, keys::log_cleanup_policy, "delete")),
    used(KeyUse::dynamic, ratio_key(on_server, keys::log_cleaner_min_cleanable_ratio, "0.5",
                                    "The default of `min.cleanable.dirty.ratio`")),
    used(KeyUse::dynamic, number_key(on_server, keys::log_cleaner_delete_retention_ms, "86400000",
                                     long_from(0), "The default of `delete.retention.ms`")),
    used(KeyUse::dynamic, number_key(on_server, keys::log_cleaner_min_compaction_lag_ms, "0",
                                     long_from(0), "The default of `min.compaction.lag.ms`")),
    used(KeyUse::dynamic, number_key(on_server, keys::log_cleaner_max_compaction_lag_ms, long_max,
                                     long_from(1), "The default of `max.compaction.lag.ms`")),
    boolean_key(on_server, keys::log_cleaner_enable, "true", "Without it nothing is compacted"),
    used(KeyUse::dynamic_in_kafka,
         number_key(on_server, keys::log_cleaner_backoff_ms, "15000", long_from(0),
                    "How often the cleaner looks for work")),
    used(KeyUse::dynamic, number_key(on_server, keys::message_max_bytes, "1048588", int_from(0),
                                     "The default of `max.message.bytes`")),
    typed_key(ConfigKey::Type::text, on_server, keys::log_message_format_version,
              "The default of `message.format.version`"),

    used(KeyUse::dynamic_in_kafka,
         number_key(on_server, keys::num_network_threads, "3", thread_count,
                    "Threads that read requests and write responses")),
    used(KeyUse::dynamic_in_kafka, number_key(on_server, keys::num_io_threads, "8", thread_count,
                                              "Threads that handle requests")),
    number_key(on_server, keys::queued_max_requests, "500", int_from(1),
               "Requests that may wait for an I/O thread"),

    number_key(on_server, keys::replica_lag_time_max_ms, "30000", long_from(0),
               "A follower that has not caught up for this long leaves the ISR"),
    number_key(on_server, keys::replica_lag_max_messages, "4000", long_from(0),
               "So does one that is this many records behind"),
    number_key(on_server, keys::replica_fetch_wait_max_ms, "500", int_from(0),
               "How long the leader may hold a follower's fetch"),
    number_key(on_server, keys::replica_fetch_backoff_ms, "1000", int_from(0),
               "A follower's pause after a failed fetch"),
    number_key(on_server, keys::replica_socket_timeout_ms, "30000", int_from(0),
               "How long a follower waits for a connection to its leader"),
    number_key(on_server, keys::replica_fetch_min_bytes, "1", int_from(0),
               "The leader answers a follower once it has this much"),
    number_key(on_server, keys::replica_fetch_max_bytes, "1048576", int_from(0),
               "What a follower fetches at once from one partition"),
    number_key(on_server, keys::replica_fetch_response_max_bytes, "10485760", int_from(0),
               "What a follower fetches at once in all"),
    used(KeyUse::dynamic_in_kafka, number_key(on_server, keys::num_replica_fetchers, "1",
                                              thread_count, "Fetcher threads for each leader")),

    used(KeyUse::only_dynamic,
         number_key(
             on_server, keys::leader_replication_throttled_rate, "", long_from(0),
             "Bytes a second to throttled replicas outside the ISR. Only `alter_config` sets it")),
    used(KeyUse::only_dynamic,
         number_key(on_server, keys::follower_replication_throttled_rate, "", long_from(0),
                    "Bytes a second for throttled replicas that lag. Only `alter_config` sets it")),
    class_key(ConfigKey::Type::java_class, on_server, keys::replica_selector_class, "",
              "org.apache.kafka.common.replica.RackAwareReplicaSelector",
              "Send a consumer to an in-sync replica in its `client.rack`"),

    number_key(on_server, keys::replica_high_watermark_checkpoint_interval_ms, "5000", long_from(0),
               "How often high watermarks are saved"),
    number_key(on_server, keys::log_flush_offset_checkpoint_interval_ms, "60000", int_from(0),
               "How often recovery points are saved"),
    number_key(on_server, keys::log_flush_start_offset_checkpoint_interval_ms, "60000", int_from(0),
               "How often log start offsets are saved"),
    number_key(on_server, keys::log_flush_scheduler_interval_ms, long_max, long_from(0),
               "How often logs are checked against `flush.ms`"),
    boolean_key(on_server, keys::delete_topic_enable, "true", "Whether topics can be deleted"),
    number_key(on_server, keys::log_segment_delete_delay_ms, "60000", long_from(0),
               "How long a deleted segment keeps its room on the disk"),
    number_key(
        on_server, keys::log_dir_failure_timeout_ms, "30000", long_from(1),
        "A broker shuts down if it cannot tell the controller of a failed directory for so long"),
    number_key(on_server, keys::log_retention_check_interval_ms, "300000", long_from(1),
               "How often retention is applied"),
    used(KeyUse::dynamic_in_kafka,
         number_key(on_server, keys::producer_id_expiration_ms, "86400000", int_from(1),
                    "How long a log remembers an idle producer")),

    number_key(on_server, keys::broker_heartbeat_interval_ms, "2000", int_from(0),
               "How often a broker sends the controller a heartbeat"),
    number_key(on_server, keys::broker_session_timeout_ms, "9000", int_from(0),
               "The controller fences a broker that is silent for this long"),
    number_key(on_server, keys::initial_broker_registration_timeout_ms, "60000", int_from(0),
               "A broker that cannot register for this long exits"),
    boolean_key(on_server, keys::controlled_shutdown_enable, "true",
                "A stopping broker first has its leaderships moved"),
    boolean_key(on_server, keys::auto_leader_rebalance_enable, "true",
                "Return leadership to preferred replicas"),
    number_key(on_server, keys::leader_imbalance_check_interval_seconds, "300", long_from(1),
               "How soon leadership returns to them"),
    number_key(on_server, keys::unclean_leader_election_interval_ms, "300000", long_from(1),
               "How often leaderless partitions are tried for an unclean election"),

    number_key(on_server, keys::controller_quorum_election_timeout_ms, "1000", int_from(0),
               "How long a candidate waits for votes, before jitter"),
    number_key(on_server, keys::controller_quorum_election_backoff_max_ms, "1000", int_from(0),
               "The longest pause before another election"),
    number_key(on_server, keys::controller_quorum_fetch_timeout_ms, "2000", int_from(0),
               "A voter that hears nothing from the leader for this long seeks election"),
    number_key(on_server, keys::controller_quorum_request_timeout_ms, "2000", int_from(0),
               "How long a request within the quorum may take"),
    number_key(on_server, keys::controller_quorum_retry_backoff_ms, "20", int_from(0),
               "The pause before such a request is retried"),
    number_key(on_server, keys::controller_quorum_append_linger_ms, "25", int_from(0),
               "How long the leader may gather metadata records before it writes them"),
    number_key(on_server, keys::metadata_max_idle_interval_ms, "500", int_from(0),
               "How often the active controller writes a no-op record; 0: never"),
    number_key(on_server, keys::metadata_log_max_snapshot_interval_ms, "3600000", long_from(0),
               "How often the metadata log is snapshotted"),

    number_key(
        on_server, keys::zookeeper_session_timeout_ms, "18000", int_from(1),
        "A broker that is silent for this long is dead. ZooKeeper holds it to 2 to 20 ticks"),
    number_key(
        on_server, keys::zookeeper_connection_timeout_ms, "", int_from(1),
        "A starting broker that cannot connect for this long exits; unset: the session timeout"),
    number_key(on_server, keys::controller_socket_timeout_ms, "30000", int_from(0),
               "How long the controller waits for a connection to a broker, and a broker for the "
               "controller"),
    number_key(on_server, keys::controlled_shutdown_max_retries, "3", int_from(0),
               "How often a stopping broker asks to be relieved"),
    number_key(on_server, keys::controlled_shutdown_retry_backoff_ms, "5000", long_from(0),
               "The pause between two such requests"),
    number_key(on_server, keys::leader_imbalance_per_broker_percentage, "10", int_from(0),
               "Leadership returns to a broker that lacks more than this share of its own"),

    number_key(on_server, keys::offsets_topic_num_partitions, "50", {1, 10'000},
               "Of `__consumer_offsets`"),
    number_key(on_server, keys::offsets_topic_replication_factor, "3", {1, 32'767},
               "With fewer brokers than this it cannot be created, and no group works"),
    number_key(on_server, keys::offsets_topic_segment_bytes, "104857600", int_from(1),
               "Its `segment.bytes`"),
    number_key(on_server, keys::transaction_state_log_num_partitions, "50", {1, 10'000},
               "Of `__transaction_state`"),
    number_key(on_server, keys::transaction_state_log_replication_factor, "3", {1, 32'767},
               "With fewer brokers than this it cannot be created, and no transaction works"),
    number_key(on_server, keys::transaction_state_log_min_isr, "2", int_from(1),
               "Its `min.insync.replicas`"),
    number_key(on_server, keys::transaction_state_log_segment_bytes, "104857600", int_from(1),
               "Its `segment.bytes`"),
    number_key(on_server, keys::transaction_max_timeout_ms, "900000", int_from(1),
               "A producer that asks for a longer `transaction.timeout.ms` is refused"),
    number_key(on_server, keys::transaction_abort_timed_out_transaction_cleanup_interval_ms,
               "10000", int_from(1),
               "How often a coordinator looks for transactions that have timed out"),
    number_key(on_server, keys::transactional_id_expiration_ms, "604800000", int_from(1),
               "A coordinator forgets an id that has been idle for this long"),
    number_key(on_server, keys::transaction_remove_expired_transaction_cleanup_interval_ms,
               "3600000", int_from(1), "How often it looks for those"),
    used(KeyUse::dynamic_in_kafka,
         boolean_key(on_server, keys::transaction_partition_verification_enable, "true",
                     "A leader asks the coordinator before a write opens a transaction")),
    number_key(on_server, keys::offsets_retention_minutes, "10080", int_from(1),
               "How long a group's offsets outlive its last member; before 2.1, their commit"),
    number_key(on_server, keys::offsets_retention_check_interval_ms, "600000", long_from(1),
               "How often a coordinator looks for offsets that have expired"),
    number_key(on_server, keys::offsets_commit_timeout_ms, "5000", int_from(1),
               "How long a coordinator waits for its write to be replicated"),
    number_key(on_server, keys::group_initial_rebalance_delay_ms, "3000", int_from(0),
               "How long an empty classic group waits for more members"),
    number_key(on_server, keys::group_min_session_timeout_ms, "6000", int_from(0),
               "The least `session.timeout.ms` that a member may ask for"),
    number_key(on_server, keys::group_max_session_timeout_ms, "1800000", int_from(0), "The most"),
    number_key(on_server, keys::group_consumer_session_timeout_ms, "45000", int_from(1),
               "Under `group.protocol=consumer`, a member that is silent for this long is removed"),
    number_key(on_server, keys::group_consumer_min_session_timeout_ms, "45000", int_from(1),
               "Its least value"),
    number_key(on_server, keys::group_consumer_max_session_timeout_ms, "60000", int_from(1),
               "Its greatest"),
    number_key(on_server, keys::group_consumer_heartbeat_interval_ms, "5000", int_from(1),
               "How often such a member sends a heartbeat"),
    number_key(on_server, keys::group_consumer_min_heartbeat_interval_ms, "5000", int_from(1),
               "Its least value"),
    number_key(on_server, keys::group_consumer_max_heartbeat_interval_ms, "15000", int_from(1),
               "Its greatest"),
    number_key(on_server, keys::group_consumer_assignment_interval_ms, "1000", {0, 15'000},
               "The least time between two target assignments of such a group"),

    choice_key(on_producer, keys::acks, "all", "all -1 0 1",
               "Who must have a record before it is acknowledged"),
    boolean_key(on_producer, keys::enable_idempotence, "true",
                "Number the batches, so that retries neither duplicate nor reorder"),
    number_key(on_producer, keys::retries, "2147483647", int_from(0),
               "How often a batch may be sent again"),
    number_key(on_producer, keys::max_in_flight_requests_per_connection, "5", int_from(1),
               "Unanswered requests to one broker"),
    number_key(on_producer, keys::linger_ms, "5", long_from(0),
               "How long a batch waits for more records"),
    number_key(on_producer, keys::max_block_ms, "60000", long_from(0),
               "How long a send waits for metadata or memory"),
    typed_key(ConfigKey::Type::text, on_producer, keys::transactional_id,
              "Write in transactions, and fence any earlier producer of this id"),
    number_key(on_producer, keys::transaction_timeout_ms, "60000", any_int,
               "Its coordinator aborts a transaction that takes longer"),
    number_key(on_producer, keys::delivery_timeout_ms, "120000", int_from(0),
               "A record fails if it is not acknowledged within this time"),
    number_key(on_producer, keys::batch_size, "16384", int_from(0), "A batch is full at this size"),
    number_key(on_producer, keys::buffer_memory, "33554432", long_from(0),
               "Memory for unacknowledged batches"),
    number_key(on_producer, keys::max_request_size, "1048576", int_from(0),
               "The largest request, and so the largest record"),
    choice_key(on_producer, keys::compression_type, "none", "none gzip snappy lz4 zstd",
               "Any codec shrinks batches to the producer's `compression_ratio`"),
    boolean_key(on_producer, keys::partitioner_adaptive_partitioning_enable, "true",
                "Send more to partitions with shorter queues"),
    boolean_key(on_producer, keys::partitioner_ignore_keys, "false",
                "Place keyed records as if they had no key"),

    choice_key(on_consumer, keys::auto_offset_reset, "latest", "earliest latest none",
               "Where to read without a valid position"),
    number_key(on_consumer, keys::fetch_min_bytes, "1", int_from(0),
               "The broker answers once it has this much"),
    number_key(on_consumer, keys::fetch_max_bytes, "52428800", int_from(0),
               "What is fetched at once in all"),
    number_key(on_consumer, keys::max_partition_fetch_bytes, "1048576", int_from(0),
               "What is fetched at once from one partition"),
    number_key(on_consumer, keys::fetch_max_wait_ms, "500", int_from(0),
               "How long the broker may hold a fetch"),
    number_key(on_consumer, keys::max_poll_records, "500", int_from(1),
               "Records that one poll returns"),
    choice_key(on_consumer, keys::isolation_level, "read_uncommitted",
               "read_committed read_uncommitted",
               "With `read_committed`, stop at the last stable offset and drop what is aborted"),

    typed_key(ConfigKey::Type::text, on_consumer, keys::client_rack,
              "Asks to read from a replica in that rack"),
    boolean_key(on_consumer, keys::allow_auto_create_topics, "true",
                "Let its questions create a topic"),
    typed_key(ConfigKey::Type::text, on_consumer, keys::group_id,
              "Share the partitions with that group. Without it, read all of them"),
    used(KeyUse::any_group, choice_key(on_consumer, keys::group_protocol, "classic",
                                       "classic consumer", "`consumer` is KIP-848")),
    used(KeyUse::any_group,
         typed_key(ConfigKey::Type::text, on_consumer, keys::group_instance_id,
                   "Makes a static member. With `count`, each copy adds its number")),
    used(KeyUse::any_group,
         number_key(
             on_consumer, keys::max_poll_interval_ms, "300000", int_from(1),
             "A member that does not poll for this long leaves. A rebalance waits as long for it")),
    used(KeyUse::any_group,
         boolean_key(on_consumer, keys::enable_auto_commit, "true", "Commit from within `poll()`")),
    used(KeyUse::any_group,
         number_key(on_consumer, keys::auto_commit_interval_ms, "5000", int_from(0), "How often")),
    used(KeyUse::classic_group,
         number_key(on_consumer, keys::session_timeout_ms, "45000", int_from(0),
                    "A classic member that is silent for this long is removed")),
    used(KeyUse::classic_group,
         number_key(on_consumer, keys::heartbeat_interval_ms, "3000", int_from(0),
                    "How often a classic member sends a heartbeat")),
    used(KeyUse::classic_group,
         class_key(
             ConfigKey::Type::java_classes, on_consumer, keys::partition_assignment_strategy,
             "org.apache.kafka.clients.consumer.RangeAssignor,"
             "org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
             "org.apache.kafka.clients.consumer.RangeAssignor "
             "org.apache.kafka.clients.consumer.RoundRobinAssignor "
             "org.apache.kafka.clients.consumer.StickyAssignor "
             "org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
             "A classic member's assignors. It rebalances cooperatively only if all of them can")),
    used(KeyUse::consumer_group,
         typed_key(ConfigKey::Type::text, on_consumer, keys::group_remote_assignor,
                   "The coordinator's assignor under KIP-848: `range`, or else `uniform`")),
    number_key(on_consumer | on_admin, keys::default_api_timeout_ms, "60000", int_from(0),
               "How long `commitSync()` and `endOffsets()` try"),

    number_key(on_server | on_clients, keys::request_timeout_ms, "30000", int_from(0),
               "A connection is closed when an answer takes longer"),
    number_key(on_server | on_clients, keys::socket_connection_setup_timeout_ms, "10000",
               long_from(0), "How long the first attempt to connect may take"),
    number_key(on_server | on_clients, keys::socket_connection_setup_timeout_max_ms, "30000",
               long_from(0), "What that time grows to"),
    number_key(on_clients, keys::reconnect_backoff_ms, "50", long_from(0),
               "The first pause before connecting again"),
    number_key(on_clients, keys::reconnect_backoff_max_ms, "1000", long_from(0),
               "What that pause grows to"),
    number_key(on_clients, keys::retry_backoff_ms, "100", long_from(0),
               "The first pause before a retry"),
    number_key(on_clients, keys::retry_backoff_max_ms, "1000", long_from(0),
               "What that pause grows to"),
    number_key(on_clients, keys::metadata_max_age_ms, "300000", long_from(0),
               "Metadata is refreshed at least this often"),
    choice_key(on_clients, keys::metadata_recovery_strategy, "rebootstrap", "rebootstrap none",
               "Whether to return to the bootstrap brokers when no known one answers"),
    number_key(on_clients, keys::metadata_recovery_rebootstrap_trigger_ms, "300000", long_from(0),
               "Return to them after this long without metadata"),
});

}  // namespace

std::span<const ConfigKey> modelled_keys() {
  return key_table;
}

}  // namespace highwater
