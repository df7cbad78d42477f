package highwater.conformance;

import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.DirectoryId;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.metadata.PartitionRegistration;

/** Brings new clusters and their mirrors to the state that every scenario has at time 0. */
final class Setup {
    /** After its files exist. A broker that answers the admin client is asked instead. */
    private static final Duration TIME_TO_LEAD = Duration.ofSeconds(1);

    private final Cluster cluster;
    private final Layout layout;
    private final Mode mode;
    private final Starter starter;
    private final Machine active;

    private Setup(Cluster cluster, Starter starter) {
        this.cluster = cluster;
        this.layout = cluster.layout();
        this.mode = cluster.mode();
        this.starter = starter;
        active = layout.controller(cluster.scenario().cluster().activeController());
    }

    static void run(World world) {
        Starter starter = new Starter(world);
        starter.await("the JVMs to load", () -> world.nodes().stream().allMatch(Node::isStandingBy));
        List<Setup> setups = world.clusters().stream().map(cluster -> new Setup(cluster, starter)).toList();
        setups.forEach(Setup::start);
        List<Machine> mirrors = world.machines(each -> each.isMirror() && world.atlas().mirror(each).starts() == null);
        starter.start(mirrors);
        starter.awaitServing(mirrors);
        setups.forEach(Setup::awaitRebalanceCheck);
        setups.forEach(Setup::finish);
    }

    private void start() {
        mode.startServers(cluster, starter, active);
        if (cluster.scenario().kafka().answersAdmin()) {
            createTopics();
            cluster.machines(Machine::isBroker).forEach(
                broker -> starter.await(broker.name() + " to get producer ids", () -> ProducerIds.areGivenBy(broker)));
        } else {
            cluster.scenario().topics().forEach(this::createInZooKeeper);
            awaitReplicas();
            starter.awaitTime("the leaders to take up their partitions", Instant.now().plus(TIME_TO_LEAD));
        }
    }

    private void finish() {
        mode.source().beginAnew();
        if (!mode.isLedAsAtTimeZero(active)) {
            throw new IllegalStateException(active.name() + " or the quorum's leader was deposed before time 0");
        }
        cluster.scenario().partitions().forEach(this::verifyUntouched);
    }

    /**
     * A scenario counts the period of preferred elections from time 0, and Kafka from the controller's activation
     * or its first check. Where a check can fall within the scenario, time 0 waits for one.
     */
    private void awaitRebalanceCheck() {
        Duration period = Duration.ofSeconds(Long.parseLong(
            layout.kafkaConfig(active).getProperty("leader.imbalance.check.interval.seconds", "300")));
        List<Metadata.QuorumChange> elections = cluster.metadata().quorum();
        Instant origin = elections.get(elections.size() - 1).at().plus(mode.rebalancePeriodsBegin());
        starter.awaitTime("the first period of preferred elections", origin);
        awaitFullIsrs();
        Duration age = Duration.between(origin, Instant.now());
        if (age.plus(cluster.scenario().duration()).compareTo(period) >= 0) {
            starter.awaitTime("a check for preferred leaders",
                origin.plus(period.multipliedBy(age.dividedBy(period) + 1)));
        }
    }

    private void createTopics() {
        List<TopicPartition> partitions = cluster.scenario().partitions();
        try (Admin admin = Admin.create(layout.clientConfig())) {
            if (cluster.scenario().cluster().logDirs() == 1) {
                create(admin, cluster.scenario().topics());
            } else {
                cluster.scenario().topics().forEach(topic -> createAndPlace(admin, topic));
            }
            awaitReplicas();
            starter.await("the leaders to answer", () -> leadersAnswer(admin, partitions));
            // To ask for a coordinator would create the offsets topic, if the scenario has left that to its clients.
            if (cluster.scenario().topic(Scenario.OFFSETS_TOPIC).isPresent()) {
                cluster.scenario().groups().forEach(
                    group -> starter.await("the coordinator of " + group, () -> coordinatorAnswers(admin, group)));
            }
            if (cluster.scenario().topic(Scenario.TRANSACTION_TOPIC).isPresent()) {
                cluster.scenario().transactionalClients().forEach(client ->
                    starter.await("the coordinator of " + client.name(), () -> coordinatorAnswers(admin, client)));
            }
        } catch (CompletionException e) {
            if (e.getCause() instanceof InvalidConfigurationException refusal) {
                throw new BadInputException("Kafka refuses a topic: " + refusal.getMessage());
            }
            throw e;
        }
    }

    private void create(Admin admin, List<Scenario.Topic> topics) {
        AdminCalls.future(admin.createTopics(topics.stream().map(this::newTopic).toList()).all()).join();
    }

    /** A broker deals the replicas that it hears of together to its log directories in the order of their hashes. */
    private void createAndPlace(Admin admin, Scenario.Topic topic) {
        create(admin, List.of(topic));
        starter.await("the brokers to report the directories of " + topic.name(), () -> topic.partitions().allMatch(
            each -> cluster.metadata().exists(each)
                && !List.of(cluster.metadata().partition(each).directories).contains(DirectoryId.UNASSIGNED)));
    }

    private void createInZooKeeper(Scenario.Topic topic) {
        String ensemble = mode.config(cluster.machines(Machine::isBroker).get(0)).getProperty("zookeeper.connect");
        String assignment = topic.assignment().stream()
            .map(replicas -> replicas.stream().map(String::valueOf).collect(Collectors.joining(":")))
            .collect(Collectors.joining(","));
        List<String> words = new ArrayList<>(
            List.of("--zookeeper", ensemble, "--create", "--topic", topic.name(), "--replica-assignment", assignment));
        configOf(topic).forEach((key, value) -> words.addAll(List.of("--config", key + "=" + value)));
        cluster.jvm().runTool("kafka.admin.TopicCommand", words);
    }

    /** A follower that asks before its leader is ready backs off, which can outlast a short lag limit. */
    private void awaitFullIsrs() {
        starter.await("the ISRs to be full", () -> Gate.IN_SYNC.isOpen(layout, cluster.metadata(), List.of()));
    }

    private void awaitReplicas() {
        starter.await("the replicas to be created",
            () -> cluster.scenario().partitions().stream().allMatch(this::hasEveryReplica));
    }

    private NewTopic newTopic(Scenario.Topic topic) {
        return TopicRequest.assigned(topic.name(), topic.assignment()).configs(configOf(topic));
    }

    private Map<String, String> configOf(Scenario.Topic topic) {
        Map<String, String> config = new HashMap<>();
        Map<String, String> servers = cluster.scenario().cluster().config();
        if (topic.name().equals(Scenario.OFFSETS_TOPIC)) {
            // What a broker gives it, when it creates the topic itself.
            config.put("cleanup.policy", "compact");
            config.put("compression.type", "producer");
            config.put("segment.bytes", servers.getOrDefault("offsets.topic.segment.bytes", "104857600"));
        } else if (topic.name().equals(Scenario.TRANSACTION_TOPIC)) {
            config.put("cleanup.policy", "compact");
            config.put("compression.type", "uncompressed");
            config.put("unclean.leader.election.enable", "false");
            config.put("min.insync.replicas", servers.getOrDefault("transaction.state.log.min.isr", "2"));
            config.put("segment.bytes", servers.getOrDefault("transaction.state.log.segment.bytes", "104857600"));
        } else if (topic.config().getOrDefault("cleanup.policy", "").contains("compact")) {
            // The brokers' own value may be the one that keeps the offsets topic from being compacted.
            config.put("min.compaction.lag.ms", servers.getOrDefault("log.cleaner.min.compaction.lag.ms", "0"));
        } else if (topic.name().endsWith(".internal") && !cluster.scenario().isOfApplications(topic.name())) {
            // A mirror's worker refuses to start on any other policy.
            config.put("cleanup.policy", "compact");
        }
        config.putAll(topic.config());
        return config;
    }

    private static boolean coordinatorAnswers(Admin admin, String group) {
        return succeeds(admin.listConsumerGroupOffsets(group).all());
    }

    private static boolean coordinatorAnswers(Admin admin, Scenario.Client client) {
        String id = client.transactionalId();
        return admin.describeTransactions(List.of(id)).description(id).toCompletionStage().toCompletableFuture()
            .handle((answer, error) -> error instanceof TransactionalIdNotFoundException).join();
    }

    private static boolean succeeds(KafkaFuture<?> call) {
        return call.toCompletionStage().toCompletableFuture().handle((answer, error) -> error == null).join();
    }

    private boolean hasEveryReplica(TopicPartition partition) {
        return cluster.metadata().exists(partition)
            && IntStream.of(cluster.metadata().partition(partition).replicas)
                .allMatch(broker -> Files.exists(cluster.home(layout.broker(broker)).log(partition).directory()));
    }

    private static boolean leadersAnswer(Admin admin, List<TopicPartition> partitions) {
        var latest = partitions.stream().collect(Collectors.toMap(each -> each, each -> OffsetSpec.latest()));
        return succeeds(admin.listOffsets(latest).all());
    }

    private void verifyUntouched(TopicPartition partition) {
        PartitionRegistration state = cluster.metadata().partition(partition);
        boolean isNew = state.partitionEpoch == 0 && state.leaderEpoch == 0;
        if (!isNew || !state.hasPreferredLeader() || state.isr.length != state.replicas.length) {
            throw new IllegalStateException(partition + " changed before time 0: " + state);
        }
    }
}
