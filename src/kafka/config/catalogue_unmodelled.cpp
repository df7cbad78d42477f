// The names of Kafka's other keys, so that a real one is told apart from a typing mistake.
#include <array>
#include <vector>

#include "base/words.hpp"
#include "kafka/config/catalogue.hpp"

namespace highwater {
namespace {

enum class Fate : std::uint8_t { current, removed };

struct KeyNames {
  ScopeSet scopes = 0;
  Fate fate = Fate::current;
  std::string_view names;
};

// clang-format off
constexpr auto unmodelled_names = std::to_array<KeyNames>({
    {on_server, Fate::current, R"(
        add.partitions.to.txn.retry.backoff.max.ms add.partitions.to.txn.retry.backoff.ms
        advertised.listeners allow.everyone.if.no.acl.found alter.config.policy.class.name
        alter.log.dirs.replication.quota.window.num
        alter.log.dirs.replication.quota.window.size.seconds authorizer.class.name
        background.threads broker.id broker.rack client.quota.callback.class
        connection.failed.authentication.delay.ms connections.max.reauth.ms
        controller.listener.names controller.performance.always.log.threshold.ms
        controller.performance.sample.period.ms controller.quorum.auto.join.enable
        controller.quorum.bootstrap.servers controller.quorum.fetch.max.bytes
        controller.quorum.fetch.snapshot.max.bytes controller.quorum.voters
        controller.quota.window.num controller.quota.window.size.seconds cordoned.log.dirs
        create.topic.policy.class.name delegation.token.expiry.check.interval.ms
        delegation.token.expiry.time.ms delegation.token.max.lifetime.ms delegation.token.secret.key
        delete.records.purgatory.purge.interval.requests early.start.listeners
        errors.deadletterqueue.auto.create.topics.enable errors.deadletterqueue.topic.name.prefix
        fetch.max.bytes fetch.purgatory.purge.interval.requests
        follower.fetch.last.tiered.offset.enable group.consumer.assignor.offload.enable
        group.consumer.assignors group.consumer.max.assignment.interval.ms group.consumer.max.size
        group.consumer.migration.policy group.consumer.min.assignment.interval.ms
        group.consumer.regex.refresh.interval.ms group.coordinator.append.linger.ms
        group.coordinator.background.threads group.coordinator.cached.buffer.max.bytes
        group.coordinator.rebalance.protocols group.coordinator.threads group.max.size
        group.share.assignment.interval.ms group.share.assignor.offload.enable group.share.assignors
        group.share.delivery.count.limit group.share.dlq.manager.class.name
        group.share.heartbeat.interval.ms group.share.initialize.retry.interval.ms
        group.share.max.assignment.interval.ms group.share.max.delivery.count.limit
        group.share.max.heartbeat.interval.ms group.share.max.partition.max.record.locks
        group.share.max.record.lock.duration.ms group.share.max.session.timeout.ms
        group.share.max.share.sessions group.share.max.size group.share.min.assignment.interval.ms
        group.share.min.delivery.count.limit group.share.min.heartbeat.interval.ms
        group.share.min.partition.max.record.locks group.share.min.record.lock.duration.ms
        group.share.min.session.timeout.ms group.share.partition.max.record.locks
        group.share.persister.class.name group.share.record.lock.duration.ms
        group.share.session.timeout.ms group.streams.acceptable.recovery.lag
        group.streams.assignment.interval.ms group.streams.assignor.offload.enable
        group.streams.assignors group.streams.heartbeat.interval.ms
        group.streams.initial.rebalance.delay.ms group.streams.max.assignment.interval.ms
        group.streams.max.heartbeat.interval.ms group.streams.max.session.timeout.ms
        group.streams.max.size group.streams.max.standby.replicas group.streams.max.warmup.replicas
        group.streams.min.assignment.interval.ms group.streams.min.heartbeat.interval.ms
        group.streams.min.session.timeout.ms group.streams.min.task.offset.interval.ms
        group.streams.num.standby.replicas group.streams.num.warmup.replicas
        group.streams.rack.aware.assignment.tags group.streams.session.timeout.ms
        group.streams.task.offset.interval.ms group.streams.topology.description.plugin.class
        inter.broker.listener.name internal.metadata.delete.delay.millis
        internal.metadata.log.segment.bytes internal.metadata.max.batch.size.in.bytes
        kafka.metrics.polling.interval.secs kafka.metrics.reporters listener.name.
        listener.security.protocol.map listeners log.cleaner.dedupe.buffer.size
        log.cleaner.io.buffer.load.factor log.cleaner.io.buffer.size
        log.cleaner.io.max.bytes.per.second log.cleaner.threads log.dir log.dirs
        log.index.interval.bytes log.index.size.max.bytes log.initial.task.delay.ms
        log.local.retention.bytes log.local.retention.ms log.message.timestamp.after.max.ms
        log.message.timestamp.before.max.ms log.message.timestamp.type log.preallocate
        log.remote.copy.lag.bytes log.remote.copy.lag.ms log.roll.jitter.hours log.roll.jitter.ms
        max.connection.creation.rate max.connections max.connections.per.ip
        max.connections.per.ip.overrides max.incremental.fetch.session.cache.slots
        max.request.partition.size.limit metadata.log.dir
        metadata.log.max.record.bytes.between.snapshots metadata.log.segment.bytes
        metadata.log.segment.ms metadata.max.retention.bytes metadata.max.retention.ms node.id
        num.recovery.threads.per.data.dir num.replica.alter.log.dirs.threads
        offset.metadata.max.bytes offsets.load.buffer.size offsets.topic.compression.codec
        principal.builder.class process.roles producer.id.expiration.check.interval.ms
        producer.purgatory.purge.interval.requests queued.max.request.bytes quota.window.num
        quota.window.size.seconds remote.fetch.max.wait.ms remote.list.offsets.request.timeout.ms
        remote.log.index.file.cache.total.size.bytes remote.log.index.file.cache.ttl.ms
        remote.log.manager.copier.thread.pool.size remote.log.manager.copy.max.bytes.per.second
        remote.log.manager.copy.quota.window.num remote.log.manager.copy.quota.window.size.seconds
        remote.log.manager.expiration.thread.pool.size remote.log.manager.fetch.max.bytes.per.second
        remote.log.manager.fetch.quota.window.num remote.log.manager.fetch.quota.window.size.seconds
        remote.log.manager.follower.thread.pool.size remote.log.manager.task.interval.ms
        remote.log.manager.task.retry.backoff.max.ms remote.log.manager.task.retry.backoff.ms
        remote.log.manager.task.retry.jitter remote.log.manager.thread.pool.size
        remote.log.metadata. remote.log.metadata.custom.metadata.max.bytes
        remote.log.metadata.manager.class.name remote.log.metadata.manager.class.path
        remote.log.metadata.manager.impl.prefix remote.log.metadata.manager.listener.name
        remote.log.reader.max.pending.tasks remote.log.reader.threads
        remote.log.storage.manager.class.name remote.log.storage.manager.class.path
        remote.log.storage.manager.impl.prefix remote.log.storage.system.enable
        replica.alter.log.dirs.io.max.bytes.per.second replica.socket.receive.buffer.bytes
        replication.quota.window.num replication.quota.window.size.seconds rlmm.config. rsm.config.
        sasl.enabled.mechanisms sasl.kerberos.principal.to.local.rules
        sasl.mechanism.controller.protocol sasl.mechanism.inter.broker.protocol
        sasl.server.callback.handler.class sasl.server.max.receive.size
        security.inter.broker.protocol server.max.startup.time.ms share.coordinator.append.linger.ms
        share.coordinator.cached.buffer.max.bytes
        share.coordinator.cold.partition.snapshot.interval.ms share.coordinator.load.buffer.size
        share.coordinator.snapshot.update.records.per.snapshot
        share.coordinator.state.topic.compression.codec share.coordinator.state.topic.min.isr
        share.coordinator.state.topic.num.partitions share.coordinator.state.topic.prune.interval.ms
        share.coordinator.state.topic.replication.factor share.coordinator.state.topic.segment.bytes
        share.coordinator.threads share.coordinator.write.timeout.ms
        share.fetch.purgatory.purge.interval.requests socket.listen.backlog.size
        socket.receive.buffer.bytes socket.request.max.bytes socket.send.buffer.bytes
        ssl.allow.dn.changes ssl.allow.san.changes ssl.client.auth ssl.principal.mapping.rules
        super.users telemetry.max.bytes transaction.state.log.load.buffer.size
        unstable.api.versions.enable unstable.feature.versions.enable)"},
    {on_topic, Fate::current, R"(
        errors.deadletterqueue.group.enable file.delete.delay.ms index.interval.bytes
        internal.segment.bytes local.retention.bytes local.retention.ms
        message.timestamp.after.max.ms message.timestamp.before.max.ms message.timestamp.type
        preallocate remote.copy.lag.bytes remote.copy.lag.ms remote.log.copy.disable
        remote.log.delete.on.disable remote.storage.enable segment.index.bytes segment.jitter.ms)"},
    {on_producer, Fate::current, R"(
        buffer.memory.allocation.strategy client.rack key.serializer metadata.max.idle.ms
        partitioner.availability.timeout.ms partitioner.class partitioner.rack.aware
        value.serializer)"},
    {on_consumer, Fate::current, R"(
        check.crcs exclude.internal.topics internal.throw.on.fetch.stable.offset.unsupported
        key.deserializer share.acknowledgement.mode share.acquire.mode value.deserializer)"},
    {on_server | on_topic, Fate::current, R"(
        compression.type max.decompressed.message.bytes)"},
    {on_server | on_producer, Fate::current, R"(
        transaction.two.phase.commit.enable)"},
    {on_producer | on_consumer, Fate::current, R"(
        bootstrap.resolve.timeout.ms bootstrap.servers client.dns.lookup client.id
        enable.metrics.push interceptor.classes metadata.cluster.check.enable
        receive.buffer.bytes sasl.mechanism sasl.oauthbearer.header.urlencode security.protocol
        send.buffer.bytes)"},
    {on_server | on_topic | on_producer, Fate::current, R"(
        compression.gzip.level compression.lz4.level compression.zstd.level)"},
    {on_server | on_producer | on_consumer, Fate::current, R"(
        config.providers config.providers. connections.max.idle.ms metric.reporters
        metrics.num.samples metrics.recording.level metrics.sample.window.ms
        sasl.client.callback.handler.class sasl.jaas.config sasl.kerberos.kinit.cmd
        sasl.kerberos.min.time.before.relogin sasl.kerberos.service.name
        sasl.kerberos.ticket.renew.jitter sasl.kerberos.ticket.renew.window.factor
        sasl.login.callback.handler.class sasl.login.class sasl.login.connect.timeout.ms
        sasl.login.read.timeout.ms sasl.login.refresh.buffer.seconds
        sasl.login.refresh.min.period.seconds sasl.login.refresh.window.factor
        sasl.login.refresh.window.jitter sasl.login.retry.backoff.max.ms
        sasl.login.retry.backoff.ms sasl.oauthbearer.allow.unverified.audience
        sasl.oauthbearer.allow.unverified.issuer sasl.oauthbearer.assertion.algorithm
        sasl.oauthbearer.assertion.claim.aud sasl.oauthbearer.assertion.claim.exp.seconds
        sasl.oauthbearer.assertion.claim.iss sasl.oauthbearer.assertion.claim.jti.include
        sasl.oauthbearer.assertion.claim.nbf.seconds sasl.oauthbearer.assertion.claim.sub
        sasl.oauthbearer.assertion.file sasl.oauthbearer.assertion.private.key.file
        sasl.oauthbearer.assertion.private.key.passphrase
        sasl.oauthbearer.assertion.template.file sasl.oauthbearer.client.credentials.client.id
        sasl.oauthbearer.client.credentials.client.secret sasl.oauthbearer.clock.skew.seconds
        sasl.oauthbearer.expected.audience sasl.oauthbearer.expected.issuer
        sasl.oauthbearer.jwks.endpoint.refresh.ms
        sasl.oauthbearer.jwks.endpoint.retry.backoff.max.ms
        sasl.oauthbearer.jwks.endpoint.retry.backoff.ms sasl.oauthbearer.jwks.endpoint.url
        sasl.oauthbearer.jwt.retriever.class sasl.oauthbearer.jwt.validator.class
        sasl.oauthbearer.scope sasl.oauthbearer.scope.claim.name sasl.oauthbearer.sub.claim.name
        sasl.oauthbearer.token.endpoint.url security.providers ssl.cipher.suites
        ssl.enabled.protocols ssl.endpoint.identification.algorithm ssl.engine.factory.class
        ssl.key.password ssl.keymanager.algorithm ssl.keystore.certificate.chain ssl.keystore.key
        ssl.keystore.location ssl.keystore.password ssl.keystore.type ssl.protocol ssl.provider
        ssl.secure.random.implementation ssl.trustmanager.algorithm ssl.truststore.certificates
        ssl.truststore.location ssl.truststore.password ssl.truststore.type)"},
    {on_server, Fate::removed, R"(
        advertised.host.name advertised.port broker.id.generation.enable
        control.plane.listener.name
        controller.message.queue.size
        delegation.token.master.key eligible.leader.replicas.enable group.coordinator.new.enable
        group.share.enable group.share.max.groups host.name inter.broker.protocol.version
        log.delete.delay.ms
        log.message.downconversion.enable
        log.message.timestamp.difference.max.ms offsets.commit.required.acks password.encoder.
        port quota.consumer.default quota.producer.default
        reserved.broker.max.id zookeeper.)"},
    {on_topic, Fate::removed, R"(
        message.downconversion.enable message.timestamp.difference.max.ms)"},
    {on_producer, Fate::removed, R"(
        block.on.buffer.full metadata.fetch.timeout.ms timeout.ms)"},
    {on_consumer, Fate::removed, R"(
        internal.leave.group.on.close)"},
    {on_server | on_producer | on_consumer, Fate::removed, R"(
        auto.include.jmx.reporter)"},
});
// clang-format on

}  // namespace

std::span<const UnmodelledKey> unmodelled_keys() {
  static const std::vector<UnmodelledKey> keys = [] {
    std::vector<UnmodelledKey> all;
    for (const KeyNames& group : unmodelled_names) {
      for (const std::string_view name : split(group.names, " \n")) {
        all.push_back({name, group.scopes, group.fate == Fate::removed});
      }
    }
    return all;
  }();
  return keys;
}

const UnmodelledKey* unmodelled_key(Scope scope, std::string_view name) {
  for (const UnmodelledKey& key : unmodelled_keys()) {
    if ((key.scopes & only(scope)) == 0) continue;
    if (key.name.ends_with('.') ? name.starts_with(key.name) : name == key.name) return &key;
  }
  return nullptr;
}

}  // namespace highwater
