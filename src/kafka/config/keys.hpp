// The config keys that Highwater models, so that a misspelt one does not compile. catalogue.cpp has
// the type, range and default of each.
#pragma once

namespace highwater::keys {

inline constexpr const char* acks = "acks";
inline constexpr const char* allow_auto_create_topics = "allow.auto.create.topics";
inline constexpr const char* auto_commit_interval_ms = "auto.commit.interval.ms";
inline constexpr const char* auto_create_topics_enable = "auto.create.topics.enable";
inline constexpr const char* auto_leader_rebalance_enable = "auto.leader.rebalance.enable";
inline constexpr const char* auto_offset_reset = "auto.offset.reset";
inline constexpr const char* batch_size = "batch.size";
inline constexpr const char* broker_heartbeat_interval_ms = "broker.heartbeat.interval.ms";
inline constexpr const char* broker_session_timeout_ms = "broker.session.timeout.ms";
inline constexpr const char* buffer_memory = "buffer.memory";
inline constexpr const char* cleanup_policy = "cleanup.policy";
inline constexpr const char* client_id = "client.id";
inline constexpr const char* client_rack = "client.rack";
inline constexpr const char* compression_type = "compression.type";
inline constexpr const char* controlled_shutdown_enable = "controlled.shutdown.enable";
inline constexpr const char* controlled_shutdown_max_retries = "controlled.shutdown.max.retries";
inline constexpr const char* controlled_shutdown_retry_backoff_ms =
    "controlled.shutdown.retry.backoff.ms";
inline constexpr const char* controller_quorum_append_linger_ms =
    "controller.quorum.append.linger.ms";
inline constexpr const char* controller_quorum_election_backoff_max_ms =
    "controller.quorum.election.backoff.max.ms";
inline constexpr const char* controller_quorum_election_timeout_ms =
    "controller.quorum.election.timeout.ms";
inline constexpr const char* controller_quorum_fetch_timeout_ms =
    "controller.quorum.fetch.timeout.ms";
inline constexpr const char* controller_quorum_request_timeout_ms =
    "controller.quorum.request.timeout.ms";
inline constexpr const char* controller_quorum_retry_backoff_ms =
    "controller.quorum.retry.backoff.ms";
inline constexpr const char* controller_socket_timeout_ms = "controller.socket.timeout.ms";
inline constexpr const char* default_api_timeout_ms = "default.api.timeout.ms";
inline constexpr const char* default_replication_factor = "default.replication.factor";
inline constexpr const char* delete_retention_ms = "delete.retention.ms";
inline constexpr const char* delete_topic_enable = "delete.topic.enable";
inline constexpr const char* delivery_timeout_ms = "delivery.timeout.ms";
inline constexpr const char* enable_auto_commit = "enable.auto.commit";
inline constexpr const char* enable_idempotence = "enable.idempotence";
inline constexpr const char* fetch_max_bytes = "fetch.max.bytes";
inline constexpr const char* fetch_max_wait_ms = "fetch.max.wait.ms";
inline constexpr const char* fetch_min_bytes = "fetch.min.bytes";
inline constexpr const char* flush_messages = "flush.messages";
inline constexpr const char* flush_ms = "flush.ms";
inline constexpr const char* follower_replication_throttled_rate =
    "follower.replication.throttled.rate";
inline constexpr const char* follower_replication_throttled_replicas =
    "follower.replication.throttled.replicas";
inline constexpr const char* group_consumer_assignment_interval_ms =
    "group.consumer.assignment.interval.ms";
inline constexpr const char* group_consumer_heartbeat_interval_ms =
    "group.consumer.heartbeat.interval.ms";
inline constexpr const char* group_consumer_max_heartbeat_interval_ms =
    "group.consumer.max.heartbeat.interval.ms";
inline constexpr const char* group_consumer_max_session_timeout_ms =
    "group.consumer.max.session.timeout.ms";
inline constexpr const char* group_consumer_min_heartbeat_interval_ms =
    "group.consumer.min.heartbeat.interval.ms";
inline constexpr const char* group_consumer_min_session_timeout_ms =
    "group.consumer.min.session.timeout.ms";
inline constexpr const char* group_consumer_session_timeout_ms =
    "group.consumer.session.timeout.ms";
inline constexpr const char* group_id = "group.id";
inline constexpr const char* group_initial_rebalance_delay_ms = "group.initial.rebalance.delay.ms";
inline constexpr const char* group_instance_id = "group.instance.id";
inline constexpr const char* group_max_session_timeout_ms = "group.max.session.timeout.ms";
inline constexpr const char* group_min_session_timeout_ms = "group.min.session.timeout.ms";
inline constexpr const char* group_protocol = "group.protocol";
inline constexpr const char* group_remote_assignor = "group.remote.assignor";
inline constexpr const char* heartbeat_interval_ms = "heartbeat.interval.ms";
inline constexpr const char* initial_broker_registration_timeout_ms =
    "initial.broker.registration.timeout.ms";
inline constexpr const char* inter_broker_protocol_version = "inter.broker.protocol.version";
inline constexpr const char* isolation_level = "isolation.level";
inline constexpr const char* leader_imbalance_check_interval_seconds =
    "leader.imbalance.check.interval.seconds";
inline constexpr const char* leader_imbalance_per_broker_percentage =
    "leader.imbalance.per.broker.percentage";
inline constexpr const char* leader_replication_throttled_rate =
    "leader.replication.throttled.rate";
inline constexpr const char* leader_replication_throttled_replicas =
    "leader.replication.throttled.replicas";
inline constexpr const char* linger_ms = "linger.ms";
inline constexpr const char* log_cleaner_backoff_ms = "log.cleaner.backoff.ms";
inline constexpr const char* log_cleaner_delete_retention_ms = "log.cleaner.delete.retention.ms";
inline constexpr const char* log_cleaner_enable = "log.cleaner.enable";
inline constexpr const char* log_cleaner_max_compaction_lag_ms =
    "log.cleaner.max.compaction.lag.ms";
inline constexpr const char* log_cleaner_min_cleanable_ratio = "log.cleaner.min.cleanable.ratio";
inline constexpr const char* log_cleaner_min_compaction_lag_ms =
    "log.cleaner.min.compaction.lag.ms";
inline constexpr const char* log_cleanup_policy = "log.cleanup.policy";
inline constexpr const char* log_dir_failure_timeout_ms = "log.dir.failure.timeout.ms";
inline constexpr const char* log_flush_interval_messages = "log.flush.interval.messages";
inline constexpr const char* log_flush_interval_ms = "log.flush.interval.ms";
inline constexpr const char* log_flush_offset_checkpoint_interval_ms =
    "log.flush.offset.checkpoint.interval.ms";
inline constexpr const char* log_flush_scheduler_interval_ms = "log.flush.scheduler.interval.ms";
inline constexpr const char* log_flush_start_offset_checkpoint_interval_ms =
    "log.flush.start.offset.checkpoint.interval.ms";
inline constexpr const char* log_message_format_version = "log.message.format.version";
inline constexpr const char* log_retention_bytes = "log.retention.bytes";
inline constexpr const char* log_retention_check_interval_ms = "log.retention.check.interval.ms";
inline constexpr const char* log_retention_hours = "log.retention.hours";
inline constexpr const char* log_retention_minutes = "log.retention.minutes";
inline constexpr const char* log_retention_ms = "log.retention.ms";
inline constexpr const char* log_roll_hours = "log.roll.hours";
inline constexpr const char* log_roll_ms = "log.roll.ms";
inline constexpr const char* log_segment_bytes = "log.segment.bytes";
inline constexpr const char* log_segment_delete_delay_ms = "log.segment.delete.delay.ms";
inline constexpr const char* max_block_ms = "max.block.ms";
inline constexpr const char* max_compaction_lag_ms = "max.compaction.lag.ms";
inline constexpr const char* max_in_flight_requests_per_connection =
    "max.in.flight.requests.per.connection";
inline constexpr const char* max_message_bytes = "max.message.bytes";
inline constexpr const char* max_partition_fetch_bytes = "max.partition.fetch.bytes";
inline constexpr const char* max_poll_interval_ms = "max.poll.interval.ms";
inline constexpr const char* max_poll_records = "max.poll.records";
inline constexpr const char* max_request_size = "max.request.size";
inline constexpr const char* message_format_version = "message.format.version";
inline constexpr const char* message_max_bytes = "message.max.bytes";
inline constexpr const char* metadata_log_dir = "metadata.log.dir";
inline constexpr const char* metadata_log_max_snapshot_interval_ms =
    "metadata.log.max.snapshot.interval.ms";
inline constexpr const char* metadata_max_age_ms = "metadata.max.age.ms";
inline constexpr const char* metadata_max_idle_interval_ms = "metadata.max.idle.interval.ms";
inline constexpr const char* metadata_recovery_rebootstrap_trigger_ms =
    "metadata.recovery.rebootstrap.trigger.ms";
inline constexpr const char* metadata_recovery_strategy = "metadata.recovery.strategy";
inline constexpr const char* min_cleanable_dirty_ratio = "min.cleanable.dirty.ratio";
inline constexpr const char* min_compaction_lag_ms = "min.compaction.lag.ms";
inline constexpr const char* min_insync_replicas = "min.insync.replicas";
inline constexpr const char* num_io_threads = "num.io.threads";
inline constexpr const char* num_network_threads = "num.network.threads";
inline constexpr const char* num_partitions = "num.partitions";
inline constexpr const char* num_replica_fetchers = "num.replica.fetchers";
inline constexpr const char* offsets_commit_timeout_ms = "offsets.commit.timeout.ms";
inline constexpr const char* offsets_retention_check_interval_ms =
    "offsets.retention.check.interval.ms";
inline constexpr const char* offsets_retention_minutes = "offsets.retention.minutes";
inline constexpr const char* offsets_topic_num_partitions = "offsets.topic.num.partitions";
inline constexpr const char* offsets_topic_replication_factor = "offsets.topic.replication.factor";
inline constexpr const char* offsets_topic_segment_bytes = "offsets.topic.segment.bytes";
inline constexpr const char* partition_assignment_strategy = "partition.assignment.strategy";
inline constexpr const char* partitioner_adaptive_partitioning_enable =
    "partitioner.adaptive.partitioning.enable";
inline constexpr const char* partitioner_ignore_keys = "partitioner.ignore.keys";
inline constexpr const char* producer_id_expiration_ms = "producer.id.expiration.ms";
inline constexpr const char* queued_max_requests = "queued.max.requests";
inline constexpr const char* reconnect_backoff_max_ms = "reconnect.backoff.max.ms";
inline constexpr const char* reconnect_backoff_ms = "reconnect.backoff.ms";
inline constexpr const char* replica_fetch_backoff_ms = "replica.fetch.backoff.ms";
inline constexpr const char* replica_fetch_max_bytes = "replica.fetch.max.bytes";
inline constexpr const char* replica_fetch_min_bytes = "replica.fetch.min.bytes";
inline constexpr const char* replica_fetch_response_max_bytes = "replica.fetch.response.max.bytes";
inline constexpr const char* replica_fetch_wait_max_ms = "replica.fetch.wait.max.ms";
inline constexpr const char* replica_high_watermark_checkpoint_interval_ms =
    "replica.high.watermark.checkpoint.interval.ms";
inline constexpr const char* replica_lag_max_messages = "replica.lag.max.messages";
inline constexpr const char* replica_lag_time_max_ms = "replica.lag.time.max.ms";
inline constexpr const char* replica_selector_class = "replica.selector.class";
inline constexpr const char* replica_socket_timeout_ms = "replica.socket.timeout.ms";
inline constexpr const char* request_timeout_ms = "request.timeout.ms";
inline constexpr const char* retention_bytes = "retention.bytes";
inline constexpr const char* retention_ms = "retention.ms";
inline constexpr const char* retries = "retries";
inline constexpr const char* retry_backoff_max_ms = "retry.backoff.max.ms";
inline constexpr const char* retry_backoff_ms = "retry.backoff.ms";
inline constexpr const char* segment_bytes = "segment.bytes";
inline constexpr const char* segment_ms = "segment.ms";
inline constexpr const char* session_timeout_ms = "session.timeout.ms";
inline constexpr const char* socket_connection_setup_timeout_max_ms =
    "socket.connection.setup.timeout.max.ms";
inline constexpr const char* socket_connection_setup_timeout_ms =
    "socket.connection.setup.timeout.ms";
inline constexpr const char* transaction_abort_timed_out_transaction_cleanup_interval_ms =
    "transaction.abort.timed.out.transaction.cleanup.interval.ms";
inline constexpr const char* transaction_max_timeout_ms = "transaction.max.timeout.ms";
inline constexpr const char* transaction_partition_verification_enable =
    "transaction.partition.verification.enable";
inline constexpr const char* transaction_remove_expired_transaction_cleanup_interval_ms =
    "transaction.remove.expired.transaction.cleanup.interval.ms";
inline constexpr const char* transaction_state_log_min_isr = "transaction.state.log.min.isr";
inline constexpr const char* transaction_state_log_num_partitions =
    "transaction.state.log.num.partitions";
inline constexpr const char* transaction_state_log_replication_factor =
    "transaction.state.log.replication.factor";
inline constexpr const char* transaction_state_log_segment_bytes =
    "transaction.state.log.segment.bytes";
inline constexpr const char* transaction_timeout_ms = "transaction.timeout.ms";
inline constexpr const char* transactional_id = "transactional.id";
inline constexpr const char* transactional_id_expiration_ms = "transactional.id.expiration.ms";
inline constexpr const char* unclean_leader_election_enable = "unclean.leader.election.enable";
inline constexpr const char* unclean_leader_election_interval_ms =
    "unclean.leader.election.interval.ms";
inline constexpr const char* zookeeper_connection_timeout_ms = "zookeeper.connection.timeout.ms";
inline constexpr const char* zookeeper_session_timeout_ms = "zookeeper.session.timeout.ms";

}  // namespace highwater::keys
