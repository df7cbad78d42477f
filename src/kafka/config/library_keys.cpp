// As of librdkafka 2.15, sarama 1.62, franz-go 1.22, kafka-go 0.4, kafkajs 2.2 and
// kafka-python 3.0.
#include "kafka/config/library_keys.hpp"

#include "kafka/config/keys.hpp"

namespace highwater {
namespace {

constexpr ScopeSet on_both = on_producer | on_consumer;
constexpr std::string_view no_limit = "2147483647";
// Only Java's producer sets a whole batch's memory aside for the first record in it.
constexpr std::string_view any_memory = "1000000000000000";
constexpr std::string_view the_opposite = "true=false false=true";
constexpr std::string_view go_isolation =
    "ReadUncommitted=read_uncommitted ReadCommitted=read_committed 0=read_uncommitted "
    "1=read_committed";
constexpr const char* in_flight = keys::max_in_flight_requests_per_connection;
constexpr const char* assignors = keys::partition_assignment_strategy;

constexpr LibraryKey as_in_java(ScopeSet scopes, const char* name, std::string_view initial = {}) {
  return {scopes, name, name, initial};
}

constexpr auto librdkafka_keys = std::to_array<LibraryKey>({
    {on_producer, "acks request.required.acks", keys::acks, "all"},
    as_in_java(on_producer, keys::enable_idempotence, "false"),
    as_in_java(on_producer, keys::transactional_id),
    {on_producer, "retries message.send.max.retries", keys::retries, no_limit},
    {on_producer, "max.in.flight.requests.per.connection max.in.flight", in_flight, "1000000"},
    {on_producer, "linger.ms queue.buffering.max.ms", keys::linger_ms, "5"},
    {on_producer, "delivery.timeout.ms message.timeout.ms", keys::delivery_timeout_ms, "300000",
     "0=2147483647"},
    {on_producer, "request.timeout.ms", produce_timeout_ms, "30000"},
    as_in_java(on_producer, keys::batch_size, "1000000"),
    as_in_java(on_producer, batch_num_messages, "10000"),
    {on_producer, "message.max.bytes", keys::max_request_size, "1000000"},
    {on_producer, "compression.type compression.codec", keys::compression_type, "none"},
    {on_producer, "", keys::buffer_memory, any_memory},
    {on_both, "socket.timeout.ms", keys::request_timeout_ms, "60000"},
    as_in_java(on_both, keys::retry_backoff_ms, "100"),
    as_in_java(on_both, keys::retry_backoff_max_ms, "1000"),
    as_in_java(on_both, keys::reconnect_backoff_ms, "100"),
    as_in_java(on_both, keys::reconnect_backoff_max_ms, "10000"),
    {on_both, "topic.metadata.refresh.interval.ms", keys::metadata_max_age_ms, "300000",
     "-1=2147483647"},
    as_in_java(on_both, keys::metadata_recovery_strategy, "rebootstrap"),
    {on_consumer, "auto.offset.reset", keys::auto_offset_reset, "latest",
     "latest=latest largest=latest end=latest earliest=earliest smallest=earliest "
     "beginning=earliest error=none"},
    as_in_java(on_consumer, keys::group_id),
    as_in_java(on_consumer, keys::group_instance_id),
    as_in_java(on_consumer, keys::group_protocol, "classic"),
    as_in_java(on_consumer, keys::client_rack),
    as_in_java(on_consumer, keys::enable_auto_commit, "true"),
    as_in_java(on_consumer, auto_offset_store, "true"),
    as_in_java(on_consumer, keys::auto_commit_interval_ms, "5000"),
    as_in_java(on_consumer, keys::session_timeout_ms, "45000"),
    as_in_java(on_consumer, keys::heartbeat_interval_ms, "3000"),
    as_in_java(on_consumer, keys::max_poll_interval_ms, "300000"),
    as_in_java(on_consumer, assignors, "range,roundrobin"),
    as_in_java(on_producer, keys::allow_auto_create_topics, "true"),
    as_in_java(on_consumer, keys::allow_auto_create_topics, "false"),
    as_in_java(on_consumer, keys::isolation_level, "read_committed"),
    as_in_java(on_consumer, keys::fetch_min_bytes),
    as_in_java(on_consumer, keys::fetch_max_bytes),
    {on_consumer, "fetch.wait.max.ms", keys::fetch_max_wait_ms},
    {on_consumer, "max.partition.fetch.bytes fetch.message.max.bytes",
     keys::max_partition_fetch_bytes},
    {on_consumer, "", keys::max_poll_records, "1"},
});

constexpr auto sarama_keys = std::to_array<LibraryKey>({
    {on_producer, "Producer.RequiredAcks", keys::acks, "1",
     "WaitForAll=all WaitForLocal=1 NoResponse=0"},
    {on_producer, "Producer.Idempotent", keys::enable_idempotence, "false"},
    {on_producer, "Producer.Transaction.ID", keys::transactional_id},
    {on_producer, "Producer.Retry.Max", keys::retries, "3"},
    {on_producer, "Producer.Retry.Backoff", keys::retry_backoff_ms, "100"},
    {on_producer, "", keys::retry_backoff_max_ms, "0"},
    {on_producer, "Net.MaxOpenRequests", in_flight, "5"},
    {on_both, "Metadata.AllowAutoTopicCreation", keys::allow_auto_create_topics, "true"},
    {on_producer, "Producer.Flush.Frequency", keys::linger_ms, "0"},
    {on_producer, "Producer.Timeout", produce_timeout_ms, "10000"},
    {on_producer, "Producer.Compression", keys::compression_type, "none",
     "CompressionNone=none CompressionGZIP=gzip CompressionSnappy=snappy CompressionLZ4=lz4 "
     "CompressionZSTD=zstd"},
    {on_producer, "", keys::delivery_timeout_ms, no_limit},
    {on_producer, "", keys::batch_size, "1000000"},
    {on_producer, "", keys::buffer_memory, any_memory},
    {on_both, "Net.DialTimeout", keys::socket_connection_setup_timeout_ms, "30000"},
    {on_both, "Net.ReadTimeout", keys::request_timeout_ms, "30000"},
    {on_both, "Metadata.RefreshFrequency", keys::metadata_max_age_ms, "600000"},
    as_in_java(on_consumer, keys::group_id),
    {on_consumer, "Consumer.Group.InstanceId", keys::group_instance_id},
    {on_consumer, "RackID", keys::client_rack},
    {on_consumer, "Consumer.IsolationLevel", keys::isolation_level, {}, go_isolation},
    {on_consumer, "Consumer.Offsets.Initial", keys::auto_offset_reset, "latest",
     "OffsetNewest=latest OffsetOldest=earliest newest=latest oldest=earliest -1=latest "
     "-2=earliest"},
    {on_consumer, "Consumer.Offsets.AutoCommit.Enable", keys::enable_auto_commit, "true"},
    {on_consumer, "Consumer.Offsets.AutoCommit.Interval", keys::auto_commit_interval_ms, "1000"},
    {on_consumer, "Consumer.Group.Session.Timeout", keys::session_timeout_ms, "10000"},
    {on_consumer, "Consumer.Group.Heartbeat.Interval", keys::heartbeat_interval_ms, "3000"},
    {on_consumer, "Consumer.Group.Rebalance.Timeout", keys::max_poll_interval_ms, "60000"},
    {on_consumer, "Consumer.Group.Rebalance.GroupStrategies", assignors, "range"},
    {on_consumer, "", keys::max_poll_records, "1"},
});

constexpr auto franz_go_keys = std::to_array<LibraryKey>({
    {on_producer, "RequiredAcks", keys::acks, "all", "AllISRAcks=all LeaderAck=1 NoAck=0"},
    {on_producer, "DisableIdempotentWrite", keys::enable_idempotence, "true", the_opposite},
    {on_producer, "TransactionalID", keys::transactional_id},
    {on_producer, "RecordRetries", keys::retries, no_limit},
    {on_producer, "RecordDeliveryTimeout", keys::delivery_timeout_ms, no_limit},
    {on_producer, "MaxProduceRequestsInflightPerBroker", in_flight, "1"},
    {on_producer, "ProducerLinger", keys::linger_ms, "10"},
    {on_both, "AllowAutoTopicCreation", keys::allow_auto_create_topics, "false"},
    {on_producer, "ProduceRequestTimeout", produce_timeout_ms, "10000"},
    {on_producer, "", keys::request_timeout_ms, "20000"},
    {on_producer, "ProducerBatchMaxBytes", keys::batch_size, "1000012"},
    {on_producer, "", keys::buffer_memory, any_memory},
    {on_producer, "MetadataMinAge", metadata_min_age_ms, "5000"},
    {on_both, "", keys::retry_backoff_ms, "250"},
    {on_both, "", keys::retry_backoff_max_ms, "5000"},
    {on_both, "MetadataMaxAge", keys::metadata_max_age_ms, "300000"},
    {on_consumer, "ConsumerGroup", keys::group_id},
    {on_consumer, "InstanceID", keys::group_instance_id},
    {on_consumer, "Rack", keys::client_rack},
    {on_consumer, "FetchIsolationLevel", keys::isolation_level, {}, go_isolation},
    {on_consumer, "ConsumeStartOffset ConsumeResetOffset", keys::auto_offset_reset, "earliest",
     "AtStart=earliest AtEnd=latest start=earliest end=latest"},
    {on_consumer, "DisableAutoCommit", keys::enable_auto_commit, "true", the_opposite},
    {on_consumer, "AutoCommitInterval", keys::auto_commit_interval_ms, "5000"},
    {on_consumer, "SessionTimeout", keys::session_timeout_ms, "45000"},
    {on_consumer, "HeartbeatInterval", keys::heartbeat_interval_ms, "3000"},
    {on_consumer, "RebalanceTimeout", keys::max_poll_interval_ms, "60000"},
    {on_consumer, "Balancers", assignors, "cooperative-sticky"},
});

constexpr auto kafka_go_keys = std::to_array<LibraryKey>({
    {on_producer, "RequiredAcks", keys::acks, "0", "RequireAll=all RequireOne=1 RequireNone=0"},
    {on_producer, "MaxAttempts", keys::retries, "9", {}, 1},
    {on_producer, "WriteBackoffMin", keys::retry_backoff_ms, "100"},
    {on_producer, "WriteBackoffMax", keys::retry_backoff_max_ms, "1000"},
    {on_producer, "BatchTimeout", keys::linger_ms, "1000"},
    {on_producer, "AllowAutoTopicCreation", keys::allow_auto_create_topics, "false"},
    {on_producer, "BatchSize", batch_num_messages, "100", "0=100"},
    {on_producer, "BatchBytes", keys::batch_size, "1048576"},
    {on_producer, "WriteTimeout", keys::request_timeout_ms, "10000"},
    {on_producer, "Transport.MetadataTTL", keys::metadata_max_age_ms, "6000"},
    {on_producer, "", keys::enable_idempotence, "false"},
    {on_producer, "", in_flight, "1"},
    {on_producer, "", keys::delivery_timeout_ms, no_limit},
    {on_producer, "", keys::buffer_memory, any_memory},
    {on_producer, "", keys::partitioner_ignore_keys, "true"},
    {on_producer, "", keys::socket_connection_setup_timeout_ms, "3000"},
    {on_consumer, "GroupID", keys::group_id},
    {on_consumer, "IsolationLevel", keys::isolation_level, {}, go_isolation},
    {on_consumer, "StartOffset", keys::auto_offset_reset, "earliest",
     "FirstOffset=earliest LastOffset=latest first=earliest last=latest -2=earliest -1=latest"},
    {on_consumer, "SessionTimeout", keys::session_timeout_ms, "30000"},
    {on_consumer, "RebalanceTimeout", keys::max_poll_interval_ms, "30000"},
    {on_consumer, "HeartbeatInterval", keys::heartbeat_interval_ms, "3000"},
    {on_consumer, "GroupBalancers", assignors, "range,roundrobin"},
    {on_consumer, "", keys::max_poll_records, "1"},
});

constexpr auto kafkajs_keys = std::to_array<LibraryKey>({
    {on_producer, "acks", keys::acks, "all", "-1=all"},
    {on_producer, "timeout", produce_timeout_ms, "30000"},
    {on_producer, "idempotent", keys::enable_idempotence, "false"},
    {on_producer, "transactionalId", keys::transactional_id},
    {on_producer, "retry.retries", keys::retries, "5"},
    {on_producer, "maxInFlightRequests", in_flight, no_limit},
    {on_both, "allowAutoTopicCreation", keys::allow_auto_create_topics, "true"},
    {on_producer, "", keys::linger_ms, "0"},
    {on_producer, "", keys::buffer_memory, any_memory},
    {on_producer, "", keys::delivery_timeout_ms, no_limit},
    {on_both, "retry.initialRetryTime", keys::retry_backoff_ms, "300"},
    {on_both, "retry.maxRetryTime", keys::retry_backoff_max_ms, "30000"},
    {on_both, "requestTimeout", keys::request_timeout_ms, "30000"},
    {on_both, "connectionTimeout", keys::socket_connection_setup_timeout_ms, "1000"},
    {on_both, "", metadata_min_age_ms, "100"},  // it asks after every error
    {on_both, "metadataMaxAge", keys::metadata_max_age_ms, "300000"},
    {on_consumer, "groupId", keys::group_id},
    {on_consumer, "rackId", keys::client_rack},
    {on_consumer, "readUncommitted", keys::isolation_level, "read_committed",
     "true=read_uncommitted false=read_committed"},
    {on_consumer, "fromBeginning", keys::auto_offset_reset, "latest", "true=earliest false=latest"},
    {on_consumer, "autoCommit", keys::enable_auto_commit, "true"},
    {on_consumer, "autoCommitInterval", keys::auto_commit_interval_ms, "100"},
    {on_consumer, "sessionTimeout", keys::session_timeout_ms, "30000"},
    {on_consumer, "heartbeatInterval", keys::heartbeat_interval_ms, "3000"},
    {on_consumer, "rebalanceTimeout", keys::max_poll_interval_ms, "60000"},
    {on_consumer, "", assignors, "roundrobin"},
});

constexpr auto kafka_python_keys = std::to_array<LibraryKey>({
    as_in_java(on_producer, keys::acks, "all"),
    {on_producer, "enable_idempotence", keys::enable_idempotence, "true"},
    {on_producer, "transactional_id", keys::transactional_id},
    as_in_java(on_producer, keys::retries, no_limit),
    {on_producer, "max_in_flight_requests_per_connection", in_flight, "5"},
    {on_producer, "linger_ms", keys::linger_ms, "0"},
    {on_producer, "delivery_timeout_ms", keys::delivery_timeout_ms, "120000"},
    {on_producer, "max_block_ms", keys::max_block_ms},
    {on_producer, "batch_size", keys::batch_size},
    {on_producer, "", keys::buffer_memory, any_memory},
    {on_producer, "max_request_size", keys::max_request_size},
    {on_producer, "compression_type", keys::compression_type},
    {on_both, "retry_backoff_ms", keys::retry_backoff_ms, "100"},
    {on_both, "", keys::retry_backoff_max_ms, "0"},
    {on_both, "request_timeout_ms", keys::request_timeout_ms, "30000"},
    {on_both, "metadata_max_age_ms", keys::metadata_max_age_ms, "300000"},
    {on_both, "reconnect_backoff_ms", keys::reconnect_backoff_ms, "50"},
    {on_both, "reconnect_backoff_max_ms", keys::reconnect_backoff_max_ms, "30000"},
    {on_consumer, "group_id", keys::group_id},
    {on_consumer, "group_instance_id", keys::group_instance_id},
    {on_consumer, "auto_offset_reset", keys::auto_offset_reset, "latest"},
    {on_consumer, "enable_auto_commit", keys::enable_auto_commit, "true"},
    {on_consumer, "auto_commit_interval_ms", keys::auto_commit_interval_ms, "5000"},
    {on_consumer, "session_timeout_ms", keys::session_timeout_ms, "45000"},
    {on_consumer, "heartbeat_interval_ms", keys::heartbeat_interval_ms, "3000"},
    {on_consumer, "max_poll_interval_ms", keys::max_poll_interval_ms, "300000"},
    {on_consumer, "max_poll_records", keys::max_poll_records},
    {on_consumer, "isolation_level", keys::isolation_level},
    {on_consumer, "partition_assignment_strategy", assignors, "range,roundrobin"},
});

constexpr auto library_default_table = std::to_array<LibraryDefault>({
    {Library::librdkafka, keys::acks, "1.0", "1"},
    {Library::librdkafka, keys::linger_ms, "1.5.0", "0"},
    {Library::librdkafka, keys::retries, "1.5.2", "2"},
    {Library::librdkafka, produce_timeout_ms, "1.5.2", "5000"},
    {Library::librdkafka, keys::session_timeout_ms, "1.7", "10000"},
    {Library::librdkafka, keys::retry_backoff_max_ms, "2.3", "0"},
    {Library::librdkafka, keys::metadata_recovery_strategy, "2.10", "none"},
    {Library::franz_go, keys::linger_ms, "1.20", "0"},
    {Library::kafka_python, keys::acks, "3.0", "1"},
    {Library::kafka_python, keys::enable_idempotence, "3.0", "false"},
    {Library::kafka_python, keys::session_timeout_ms, "3.0", "10000"},
    {Library::kafka_python, keys::retries, "2.2", "0"},
    {Library::kafka_python, keys::delivery_timeout_ms, "2.2", no_limit},
});

}  // namespace

std::span<const LibraryKey> keys_of(Library library) {
  switch (library) {
    case Library::librdkafka: return librdkafka_keys;
    case Library::sarama: return sarama_keys;
    case Library::franz_go: return franz_go_keys;
    case Library::kafka_go: return kafka_go_keys;
    case Library::kafkajs: return kafkajs_keys;
    case Library::kafka_python: return kafka_python_keys;
    case Library::java: break;
  }
  return {};
}

std::span<const LibraryDefault> earlier_library_defaults() {
  return library_default_table;
}

std::string_view unmodelled_keys_of(Library library) {
  switch (library) {
    case Library::librdkafka:
      return "bootstrap.servers metadata.broker.list client.id security.protocol ssl. sasl. "
             "enable.ssl. enable.sasl. socket. api.version. broker. topic.metadata. "
             "topic.blacklist "
             "metadata.max.age.ms queue.buffering. queued. batch.num.messages partitioner sticky. "
             "compression.level enable.gapless.guarantee delivery.report.only.error debug log. "
             "log_level statistics.interval.ms enable.partition.eof "
             "fetch.error.backoff.ms fetch.queue.backoff.ms isolation.level check.crcs "
             "connections.max.idle.ms receive.message.max.bytes message.max.bytes "
             "transaction.timeout.ms coordinator.query.interval.ms client.dns.lookup";
    case Library::sarama:
      return "ClientID Version ChannelBufferSize ApiVersionsRequest Admin. Net.TLS. Net.SASL. "
             "Net.DialTimeout Net.WriteTimeout Net.KeepAlive Metadata.Retry. Metadata.Full "
             "Metadata.Timeout Producer.Return. Producer.Flush. "
             "Producer.Partitioner Producer.MaxMessageBytes Producer.CompressionLevel "
             "Producer.Transaction. Consumer.Return. Consumer.Fetch. Consumer.Retry. "
             "Consumer.MaxWaitTime Consumer.MaxProcessingTime Consumer.IsolationLevel "
             "Consumer.Offsets.Retry. Consumer.Group.Rebalance.Retry. "
             "Consumer.Group.ResetInvalidOffsets";
    case Library::franz_go:
      return "SeedBrokers ClientID SASL DialTLSConfig DialTimeout RequestTimeoutOverhead "
             "RequestRetries RetryBackoffFn MetadataMinAge RecordPartitioner ProducerBatchMaxBytes "
             "ProducerBatchCompression MaxBufferedRecords DefaultProduceTopic ConsumeTopics "
             "StopProducerOnDataLossDetected FetchMaxWait FetchMaxBytes "
             "FetchIsolationLevel AutoCommitMarks BlockRebalanceOnPoll";
    case Library::kafka_go:
      return "Addr Brokers Topic GroupTopics Balancer BatchSize ReadTimeout Async Compression "
             "AllowAutoTopicCreation Transport. Dialer. CommitInterval JoinGroupBackoff MinBytes "
             "MaxBytes MaxWait QueueCapacity IsolationLevel";
    case Library::kafkajs:
      return "clientId brokers ssl ssl. sasl. logLevel retry.factor retry.multiplier compression "
             "createPartitioner transactionTimeout authenticationTimeout "
             "enforceRequestTimeout readUncommitted partitionAssigners autoCommitThreshold "
             "minBytes maxBytes maxBytesPerPartition maxWaitTimeInMs";
    case Library::kafka_python:
      return "bootstrap_servers client_id api_version security_protocol ssl_ sasl_ key_ value_ "
             "partitioner buffer_memory fetch_ max_partition_fetch_bytes consumer_timeout_ms "
             "isolation_level check_crcs connections_max_idle_ms";
    case Library::java: break;
  }
  return {};
}

}  // namespace highwater
