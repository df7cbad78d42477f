// Configuration as nodes read it: typed, with every default filled in. Keys, defaults and ranges
// are declared in the catalogue, which is the only source of these values. "Unlimited" is
// `forever` for a time and `unlimited` for a number.
#pragma once

#include <cstdint>
#include <optional>

#include "kafka/config/habits.hpp"
#include "kafka/config/rules.hpp"
#include "kafka/protocol/batch.hpp"
#include "kafka/protocol/features.hpp"
#include "kafka/protocol/group_messages.hpp"
#include "kafka/protocol/topic_settings.hpp"

namespace highwater {

// What every user of Kafka's NetworkClient has, servers included.
struct ConnectionSettings {
  Duration request_timeout{};
  Duration reconnect_backoff{};
  Duration reconnect_backoff_max{};
  Duration connection_setup_timeout{};
  Duration connection_setup_timeout_max{};
};

struct QuorumSettings {
  Duration election_timeout{};
  Duration election_backoff_max{};
  Duration fetch_timeout{};
  Duration request_timeout{};
  Duration retry_backoff{};
  Duration append_linger{};
  Duration max_idle_interval{};  // zero: no no-op records
  Duration max_snapshot_interval{};
};

struct CoordinatorSettings {
  std::int32_t offsets_partitions{};
  std::int32_t offsets_replication_factor{};
  Bytes offsets_segment_bytes{};
  Duration write_timeout{};  // offsets.commit.timeout.ms
  bool defers_answers = true;
  Duration offsets_retention{};
  Duration offsets_retention_check_interval{};
  bool keeps_offsets_of_members = true;
  bool expires_unsubscribed = true;
  // The classic protocol
  Duration initial_rebalance_delay{};
  Duration min_session_timeout{};
  Duration max_session_timeout{};
  bool static_leader_skips = true;  // KIP-814
  FixSet fixes;
  // KIP-848
  Duration consumer_session_timeout{};
  Duration consumer_heartbeat_interval{};
  Duration consumer_assignment_interval{};
};

struct TransactionSettings {
  std::int32_t state_partitions{};
  std::int32_t state_replication_factor{};
  std::int32_t state_min_isr{};
  Bytes state_segment_bytes{};
  Duration max_timeout{};
  Duration timeout_check_interval{};
  Duration id_expiration{};
  Duration expiration_check_interval{};
  bool verifies{};  // transaction.partition.verification.enable
};

struct ZooKeeperSettings {
  Duration session_timeout{};
  Duration connection_timeout{};  // for the first connection of a process
  Duration controller_socket_timeout{};
  Duration shutdown_backoff{};
  std::int32_t shutdown_attempts{};
  std::int32_t imbalance_percent{};
};

// For a topic whose creator leaves them open.
struct TopicSizes {
  std::optional<std::int32_t> partitions;  // none: the file does not set it
  std::optional<std::int32_t> replication_factor;
};

// One server.properties.
struct ServerSettings {
  TopicSettings topic_defaults;
  QuorumSettings quorum;
  ZooKeeperSettings zookeeper;
  ConnectionSettings connection;
  CoordinatorSettings coordinator;
  TransactionSettings transactions;

  TopicSizes default_sizes;
  bool auto_create_topics{};
  bool deletes_topics{};
  bool has_metadata_directory{};  // apart from its log directories
  Duration directory_failure_timeout{};
  bool rack_aware_reads{};  // replica.selector.class

  std::int32_t network_threads{};
  std::int32_t io_threads{};
  std::int32_t queued_max_requests{};

  Duration replica_lag_time_max{};
  std::int64_t replica_lag_max_messages{};
  Duration replica_fetch_wait_max{};
  Duration replica_fetch_backoff{};
  Duration replica_socket_timeout{};
  Bytes replica_fetch_min_bytes{};
  Bytes replica_fetch_max_bytes{};
  Bytes replica_fetch_response_max_bytes{};
  std::int32_t replica_fetchers{};

  Duration high_watermark_checkpoint_interval{};
  Duration recovery_point_checkpoint_interval{};
  Duration log_start_checkpoint_interval{};
  Duration flush_scheduler_interval{};
  Duration retention_check_interval{};
  Duration producer_id_expiration{};
  bool cleans_logs{};
  Duration cleaner_backoff{};

  Duration heartbeat_interval{};
  Duration session_timeout{};
  Duration initial_registration_timeout{};
  bool controlled_shutdown{};

  bool auto_leader_rebalance{};
  Duration leader_imbalance_check_interval{};
  Duration unclean_election_interval{};

  // How long a silent broker is taken to be alive.
  [[nodiscard]] Duration liveness_timeout(Mode mode) const {
    return mode == Mode::kraft ? session_timeout : zookeeper.session_timeout;
  }
};

// Processor time per request, which no Kafka setting controls.
struct ServiceTimes {
  Duration network{10};  // a network thread reads a request, or writes a response
  Duration io{40};       // an I/O thread handles a request
  bool operator==(const ServiceTimes&) const = default;
};

struct ClientSettings {
  ConnectionSettings connection;
  Duration retry_backoff{};
  Duration retry_backoff_max{};
  Duration metadata_max_age{};
  Duration metadata_min_age{};  // not in Java
  bool rebootstrap{};           // metadata.recovery.strategy
  Duration rebootstrap_trigger{};
  Rules rules;
  VersionRange versions;
  std::int32_t sasl_rounds = 0;  // of SaslAuthenticate, on each connection
  bool has_wrong_password = false;
  NetworkHabits habits;
};

struct ProducerSettings {
  ClientSettings client;
  Acks acks{};
  bool idempotent{};  // after Kafka's rules for conflicting settings
  std::int32_t retries{};
  std::int32_t max_in_flight{};
  Duration linger{};
  Duration max_block{};
  Duration delivery_timeout{};
  Bytes batch_size{};
  Bytes buffer_memory{};
  Bytes max_request_size{};
  bool compressed{};  // compression.type is not none
  bool adaptive_partitioning{};
  bool partitioner_ignores_keys{};
  Duration transaction_timeout{};
  // Libraries other than Java's
  std::optional<Duration> produce_timeout;  // for the broker, if not the request timeout
  std::int64_t batch_records = unlimited;
  bool allow_auto_create = true;  // Java's always does
  ProducerHabits habits;
  bool remembers_holds{};  // which only saves time: see Accumulator::forget_holds
  // What a mirror does with its producer
  bool keeps_timestamps{};  // a record's is when it fell due, and not when it is sent
  bool has_callbacks{};     // see Producer::answers
  std::optional<TransactionalId> transactional_id;  // which its cluster's Names know
};

enum class OffsetReset : std::uint8_t { earliest, latest, none };

enum class GroupProtocol : std::uint8_t { classic, consumer };

struct GroupSettings {
  GroupProtocol protocol{};
  AssignorList assignors;  // under KIP-848 at most one, which the coordinator is asked for
  Duration session_timeout{};
  Duration heartbeat_interval{};
  Duration max_poll_interval{};
  bool auto_commit{};
  bool commits_in_background{};  // and so also a record that is still being processed
  Duration auto_commit_interval{};
};

struct ConsumerSettings {
  ClientSettings client;
  OffsetReset auto_offset_reset{};
  Bytes fetch_min_bytes{};
  Bytes fetch_max_bytes{};
  Bytes max_partition_fetch_bytes{};
  Duration fetch_max_wait{};
  std::int32_t max_poll_records{};
  bool allow_auto_create{};
  bool reads_committed{};  // isolation.level
  Duration api_timeout{};  // how long commitSync() and endOffsets() try
  GroupSettings group;     // counts only with a group.id
  ConsumerHabits habits;
};

struct AdminSettings {
  ClientSettings client;
  Duration api_timeout{};  // default.api.timeout.ms
};

}  // namespace highwater
