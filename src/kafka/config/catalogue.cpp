// The modelled keys. catalogue_history.cpp has their past. Defaults and ranges are those of
// Kafka 4.4's ConfigDefs, except that a time or size without a validator may not be negative, and
// that threads are capped.
#include "kafka/config/catalogue.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "base/words.hpp"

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
  ConfigKey key =
      choice_key(scopes, name, initial, "delete compact",
                 "Without `delete`, retention removes nothing. Compaction is not modelled");
  key.type = ConfigKey::Type::choices;
  return key;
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
        "min.insync.replicas",
        number_key(
            on_topic, "min.insync.replicas", "", int_from(1),
            "With a smaller ISR, `acks=all` is refused and the high watermark stands still")),
    inheriting("unclean.leader.election.enable",
               boolean_key(on_topic, "unclean.leader.election.enable", "",
                           "As a last resort, elect a replica that may lack committed records")),
    inheriting("log.flush.interval.messages",
               number_key(on_topic, "flush.messages", "", long_from(1),
                          "Sync a log after this many records")),
    inheriting(
        "log.flush.interval.ms",
        number_key(on_topic, "flush.ms", "", long_from(0),
                   "The flush scheduler syncs a log that has not been synced for this long")),
    inheriting("log.segment.bytes",
               number_key(on_topic, "segment.bytes", "", int_from(smallest_segment),
                          "Roll a segment at this size")),
    inheriting("log.roll.ms log.roll.hours",
               number_key(on_topic, "segment.ms", "", long_from(1), "Roll a segment at this age")),
    inheriting("log.retention.ms log.retention.minutes log.retention.hours",
               number_key(on_topic, "retention.ms", "", long_from(-1),
                          "Delete segments older than this; -1: never")),
    inheriting("log.retention.bytes",
               number_key(on_topic, "retention.bytes", "", any_long,
                          "Delete the oldest segments beyond this size; -1: never")),
    inheriting("log.cleanup.policy", policy_key(on_topic, "cleanup.policy", "")),
    inheriting("message.max.bytes", number_key(on_topic, "max.message.bytes", "", int_from(0),
                                               "The largest batch that the leader accepts")),
    inheriting(
        "log.message.format.version",
        typed_key(ConfigKey::Type::text, on_topic, "message.format.version",
                  "Below 0.11.0, the log has no leader epochs and refuses idempotent writes")),

    typed_key(ConfigKey::Type::replicas, on_topic, "leader.replication.throttled.replicas",
              "Where the leader's throttle applies"),
    typed_key(ConfigKey::Type::replicas, on_topic, "follower.replication.throttled.replicas",
              "Where the follower's throttle applies"),

    boolean_key(on_server, "auto.create.topics.enable", "true",
                "Create a topic when a client asks about it"),
    number_key(on_server, "num.partitions", "1", int_from(1), "For a topic without `partitions`"),
    number_key(on_server, "default.replication.factor", "1", int_from(1),
               "For a topic without `replication_factor`"),
    used(KeyUse::dynamic,
         number_key(on_server, "min.insync.replicas", "1", int_from(1), "The default for topics")),
    used(KeyUse::dynamic, boolean_key(on_server, "unclean.leader.election.enable", "false",
                                      "The default for topics")),
    used(KeyUse::dynamic, number_key(on_server, "log.flush.interval.messages", long_max,
                                     long_from(1), "The default of `flush.messages`")),
    used(KeyUse::dynamic,
         number_key(on_server, "log.flush.interval.ms", "", long_from(0),
                    "The default of `flush.ms`; unset: `log.flush.scheduler.interval.ms`")),
    used(KeyUse::dynamic, number_key(on_server, "log.segment.bytes", "1073741824",
                                     int_from(smallest_segment), "The default of `segment.bytes`")),
    used(KeyUse::dynamic,
         number_key(on_server, "log.roll.ms", "", long_from(1), "The default of `segment.ms`")),
    number_key(on_server, "log.roll.hours", "168", int_from(1), "Counts without `log.roll.ms`"),
    used(KeyUse::dynamic,
         number_key(on_server, "log.retention.ms", "", any_long, "The default of `retention.ms`")),
    number_key(on_server, "log.retention.minutes", "", any_int,
               "Counts without `log.retention.ms`"),
    number_key(on_server, "log.retention.hours", "168", any_int, "Counts without the two above"),
    used(KeyUse::dynamic, number_key(on_server, "log.retention.bytes", "-1", any_long,
                                     "The default of `retention.bytes`")),
    used(KeyUse::dynamic, policy_key(on_server, "log.cleanup.policy", "delete")),
    used(KeyUse::dynamic, number_key(on_server, "message.max.bytes", "1048588", int_from(0),
                                     "The default of `max.message.bytes`")),
    typed_key(ConfigKey::Type::text, on_server, "log.message.format.version",
              "The default of `message.format.version`"),

    used(KeyUse::dynamic_in_kafka, number_key(on_server, "num.network.threads", "3", thread_count,
                                              "Threads that read requests and write responses")),
    used(KeyUse::dynamic_in_kafka, number_key(on_server, "num.io.threads", "8", thread_count,
                                              "Threads that handle requests")),
    number_key(on_server, "queued.max.requests", "500", int_from(1),
               "Requests that may wait for an I/O thread"),

    number_key(on_server, "replica.lag.time.max.ms", "30000", long_from(0),
               "A follower that has not caught up for this long leaves the ISR"),
    number_key(on_server, "replica.lag.max.messages", "4000", long_from(0),
               "So does one that is this many records behind"),
    number_key(on_server, "replica.fetch.wait.max.ms", "500", int_from(0),
               "How long the leader may hold a follower's fetch"),
    number_key(on_server, "replica.fetch.backoff.ms", "1000", int_from(0),
               "A follower's pause after a failed fetch"),
    number_key(on_server, "replica.socket.timeout.ms", "30000", int_from(0),
               "How long a follower waits for a connection to its leader"),
    number_key(on_server, "replica.fetch.min.bytes", "1", int_from(0),
               "The leader answers a follower once it has this much"),
    number_key(on_server, "replica.fetch.max.bytes", "1048576", int_from(0),
               "What a follower fetches at once from one partition"),
    number_key(on_server, "replica.fetch.response.max.bytes", "10485760", int_from(0),
               "What a follower fetches at once in all"),
    used(KeyUse::dynamic_in_kafka, number_key(on_server, "num.replica.fetchers", "1", thread_count,
                                              "Fetcher threads for each leader")),

    used(KeyUse::only_dynamic,
         number_key(
             on_server, "leader.replication.throttled.rate", "", long_from(0),
             "Bytes a second to throttled replicas outside the ISR. Only `alter_config` sets it")),
    used(KeyUse::only_dynamic,
         number_key(on_server, "follower.replication.throttled.rate", "", long_from(0),
                    "Bytes a second for throttled replicas that lag. Only `alter_config` sets it")),
    class_key(ConfigKey::Type::java_class, on_server, "replica.selector.class", "",
              "org.apache.kafka.common.replica.RackAwareReplicaSelector",
              "Send a consumer to an in-sync replica in its `client.rack`"),

    number_key(on_server, "replica.high.watermark.checkpoint.interval.ms", "5000", long_from(0),
               "How often high watermarks are saved"),
    number_key(on_server, "log.flush.offset.checkpoint.interval.ms", "60000", int_from(0),
               "How often recovery points are saved"),
    number_key(on_server, "log.flush.start.offset.checkpoint.interval.ms", "60000", int_from(0),
               "How often log start offsets are saved"),
    number_key(on_server, "log.flush.scheduler.interval.ms", long_max, long_from(0),
               "How often logs are checked against `flush.ms`"),
    number_key(on_server, "log.retention.check.interval.ms", "300000", long_from(1),
               "How often retention is applied"),
    used(KeyUse::dynamic_in_kafka,
         number_key(on_server, "producer.id.expiration.ms", "86400000", int_from(1),
                    "How long a log remembers an idle producer")),

    number_key(on_server, "broker.heartbeat.interval.ms", "2000", int_from(0),
               "How often a broker sends the controller a heartbeat"),
    number_key(on_server, "broker.session.timeout.ms", "9000", int_from(0),
               "The controller fences a broker that is silent for this long"),
    number_key(on_server, "initial.broker.registration.timeout.ms", "60000", int_from(0),
               "A broker that cannot register for this long exits"),
    boolean_key(on_server, "controlled.shutdown.enable", "true",
                "A stopping broker first has its leaderships moved"),
    boolean_key(on_server, "auto.leader.rebalance.enable", "true",
                "Return leadership to preferred replicas"),
    number_key(on_server, "leader.imbalance.check.interval.seconds", "300", long_from(1),
               "How soon leadership returns to them"),
    number_key(on_server, "unclean.leader.election.interval.ms", "300000", long_from(1),
               "How often leaderless partitions are tried for an unclean election"),

    number_key(on_server, "controller.quorum.election.timeout.ms", "1000", int_from(0),
               "How long a candidate waits for votes, before jitter"),
    number_key(on_server, "controller.quorum.election.backoff.max.ms", "1000", int_from(0),
               "The longest pause before another election"),
    number_key(on_server, "controller.quorum.fetch.timeout.ms", "2000", int_from(0),
               "A voter that hears nothing from the leader for this long seeks election"),
    number_key(on_server, "controller.quorum.request.timeout.ms", "2000", int_from(0),
               "How long a request within the quorum may take"),
    number_key(on_server, "controller.quorum.retry.backoff.ms", "20", int_from(0),
               "The pause before such a request is retried"),
    number_key(on_server, "controller.quorum.append.linger.ms", "25", int_from(0),
               "How long the leader may gather metadata records before it writes them"),
    number_key(on_server, "metadata.max.idle.interval.ms", "500", int_from(0),
               "How often the active controller writes a no-op record; 0: never"),
    number_key(on_server, "metadata.log.max.snapshot.interval.ms", "3600000", long_from(0),
               "How often the metadata log is snapshotted"),

    number_key(
        on_server, "zookeeper.session.timeout.ms", "18000", int_from(1),
        "A broker that is silent for this long is dead. ZooKeeper holds it to 2 to 20 ticks"),
    number_key(
        on_server, "zookeeper.connection.timeout.ms", "", int_from(1),
        "A starting broker that cannot connect for this long exits; unset: the session timeout"),
    number_key(on_server, "controller.socket.timeout.ms", "30000", int_from(0),
               "How long the controller waits for a connection to a broker, and a broker for the "
               "controller"),
    number_key(on_server, "controlled.shutdown.max.retries", "3", int_from(0),
               "How often a stopping broker asks to be relieved"),
    number_key(on_server, "controlled.shutdown.retry.backoff.ms", "5000", long_from(0),
               "The pause between two such requests"),
    number_key(on_server, "leader.imbalance.per.broker.percentage", "10", int_from(0),
               "Leadership returns to a broker that lacks more than this share of its own"),

    number_key(on_server, "offsets.topic.num.partitions", "50", {1, 10'000},
               "Of `__consumer_offsets`"),
    number_key(on_server, "offsets.topic.replication.factor", "3", {1, 32'767},
               "With fewer brokers than this it cannot be created, and no group works"),
    number_key(on_server, "offsets.commit.timeout.ms", "5000", int_from(1),
               "How long a coordinator waits for its write to be replicated"),
    number_key(on_server, "group.initial.rebalance.delay.ms", "3000", int_from(0),
               "How long an empty classic group waits for more members"),
    number_key(on_server, "group.min.session.timeout.ms", "6000", int_from(0),
               "The least `session.timeout.ms` that a member may ask for"),
    number_key(on_server, "group.max.session.timeout.ms", "1800000", int_from(0), "The most"),
    number_key(on_server, "group.consumer.session.timeout.ms", "45000", int_from(1),
               "Under `group.protocol=consumer`, a member that is silent for this long is removed"),
    number_key(on_server, "group.consumer.min.session.timeout.ms", "45000", int_from(1),
               "Its least value"),
    number_key(on_server, "group.consumer.max.session.timeout.ms", "60000", int_from(1),
               "Its greatest"),
    number_key(on_server, "group.consumer.heartbeat.interval.ms", "5000", int_from(1),
               "How often such a member sends a heartbeat"),
    number_key(on_server, "group.consumer.min.heartbeat.interval.ms", "5000", int_from(1),
               "Its least value"),
    number_key(on_server, "group.consumer.max.heartbeat.interval.ms", "15000", int_from(1),
               "Its greatest"),
    number_key(on_server, "group.consumer.assignment.interval.ms", "1000", {0, 15'000},
               "The least time between two target assignments of such a group"),

    choice_key(on_producer, "acks", "all", "all -1 0 1",
               "Who must have a record before it is acknowledged"),
    boolean_key(on_producer, "enable.idempotence", "true",
                "Number the batches, so that retries neither duplicate nor reorder"),
    number_key(on_producer, "retries", "2147483647", int_from(0),
               "How often a batch may be sent again"),
    number_key(on_producer, "max.in.flight.requests.per.connection", "5", int_from(1),
               "Unanswered requests to one broker"),
    number_key(on_producer, "linger.ms", "5", long_from(0),
               "How long a batch waits for more records"),
    number_key(on_producer, "max.block.ms", "60000", long_from(0),
               "How long a send waits for metadata or memory"),
    number_key(on_producer, "delivery.timeout.ms", "120000", int_from(0),
               "A record fails if it is not acknowledged within this time"),
    number_key(on_producer, "batch.size", "16384", int_from(0), "A batch is full at this size"),
    number_key(on_producer, "buffer.memory", "33554432", long_from(0),
               "Memory for unacknowledged batches"),
    number_key(on_producer, "max.request.size", "1048576", int_from(0),
               "The largest request, and so the largest record"),
    choice_key(on_producer, "compression.type", "none", "none gzip snappy lz4 zstd",
               "Any codec shrinks batches to the producer's `compression_ratio`"),
    boolean_key(on_producer, "partitioner.adaptive.partitioning.enable", "true",
                "Send more to partitions with shorter queues"),
    boolean_key(on_producer, "partitioner.ignore.keys", "false",
                "Place keyed records as if they had no key"),

    choice_key(on_consumer, "auto.offset.reset", "latest", "earliest latest none",
               "Where to read without a valid position"),
    number_key(on_consumer, "fetch.min.bytes", "1", int_from(0),
               "The broker answers once it has this much"),
    number_key(on_consumer, "fetch.max.bytes", "52428800", int_from(0),
               "What is fetched at once in all"),
    number_key(on_consumer, "max.partition.fetch.bytes", "1048576", int_from(0),
               "What is fetched at once from one partition"),
    number_key(on_consumer, "fetch.max.wait.ms", "500", int_from(0),
               "How long the broker may hold a fetch"),
    number_key(on_consumer, "max.poll.records", "500", int_from(1),
               "Records that one poll returns"),

    typed_key(ConfigKey::Type::text, on_consumer, "client.rack",
              "Asks to read from a replica in that rack"),
    boolean_key(on_consumer, "allow.auto.create.topics", "true",
                "Let its questions create a topic"),
    typed_key(ConfigKey::Type::text, on_consumer, "group.id",
              "Share the partitions with that group. Without it, read all of them"),
    used(KeyUse::any_group, choice_key(on_consumer, "group.protocol", "classic", "classic consumer",
                                       "`consumer` is KIP-848")),
    used(KeyUse::any_group,
         typed_key(ConfigKey::Type::text, on_consumer, "group.instance.id",
                   "Makes a static member. With `count`, each copy adds its number")),
    used(KeyUse::any_group,
         number_key(
             on_consumer, "max.poll.interval.ms", "300000", int_from(1),
             "A member that does not poll for this long leaves. A rebalance waits as long for it")),
    used(KeyUse::any_group,
         boolean_key(on_consumer, "enable.auto.commit", "true", "Commit from within `poll()`")),
    used(KeyUse::any_group,
         number_key(on_consumer, "auto.commit.interval.ms", "5000", int_from(0), "How often")),
    used(KeyUse::classic_group,
         number_key(on_consumer, "session.timeout.ms", "45000", int_from(0),
                    "A classic member that is silent for this long is removed")),
    used(KeyUse::classic_group,
         number_key(on_consumer, "heartbeat.interval.ms", "3000", int_from(0),
                    "How often a classic member sends a heartbeat")),
    used(KeyUse::classic_group,
         class_key(
             ConfigKey::Type::java_classes, on_consumer, "partition.assignment.strategy",
             "org.apache.kafka.clients.consumer.RangeAssignor,"
             "org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
             "org.apache.kafka.clients.consumer.RangeAssignor "
             "org.apache.kafka.clients.consumer.RoundRobinAssignor "
             "org.apache.kafka.clients.consumer.StickyAssignor "
             "org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
             "A classic member's assignors. It rebalances cooperatively only if all of them can")),
    used(KeyUse::consumer_group,
         typed_key(ConfigKey::Type::text, on_consumer, "group.remote.assignor",
                   "The coordinator's assignor under KIP-848: `range`, or else `uniform`")),
    used(KeyUse::any_group, number_key(on_consumer | on_admin, "default.api.timeout.ms", "60000",
                                       int_from(0), "How long `commitSync()` tries")),

    number_key(on_server | on_clients, "request.timeout.ms", "30000", int_from(0),
               "A connection is closed when an answer takes longer"),
    number_key(on_server | on_clients, "socket.connection.setup.timeout.ms", "10000", long_from(0),
               "How long the first attempt to connect may take"),
    number_key(on_server | on_clients, "socket.connection.setup.timeout.max.ms", "30000",
               long_from(0), "What that time grows to"),
    number_key(on_clients, "reconnect.backoff.ms", "50", long_from(0),
               "The first pause before connecting again"),
    number_key(on_clients, "reconnect.backoff.max.ms", "1000", long_from(0),
               "What that pause grows to"),
    number_key(on_clients, "retry.backoff.ms", "100", long_from(0),
               "The first pause before a retry"),
    number_key(on_clients, "retry.backoff.max.ms", "1000", long_from(0),
               "What that pause grows to"),
    number_key(on_clients, "metadata.max.age.ms", "300000", long_from(0),
               "Metadata is refreshed at least this often"),
    choice_key(on_clients, "metadata.recovery.strategy", "rebootstrap", "rebootstrap none",
               "Whether to return to the bootstrap brokers when no known one answers"),
    number_key(on_clients, "metadata.recovery.rebootstrap.trigger.ms", "300000", long_from(0),
               "Return to them after this long without metadata"),
});

constexpr auto scope_names = std::to_array<Named<Scope>>({
    {"broker", Scope::server},
    {"topic", Scope::topic},
    {"producer", Scope::producer},
    {"consumer", Scope::consumer},
    {"admin client", Scope::admin},
});

}  // namespace

std::string_view name_of(Scope scope) {
  return name_in(scope_names, scope);
}

std::span<const ConfigKey> modelled_keys() {
  return key_table;
}

const ConfigKey* modelled_key(Scope scope, std::string_view name) {
  for (const ConfigKey& key : modelled_keys()) {
    if (key.applies_to(scope) && key.name == name) return &key;
  }
  return nullptr;
}

bool is_dynamic(std::string_view server_key) {
  const ConfigKey* const key = modelled_key(Scope::server, server_key);
  return key == nullptr || key->use != KeyUse::fixed;
}

}  // namespace highwater
