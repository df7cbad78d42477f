package highwater.conformance;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.metadata.PartitionRegistration;

/** Brings a new cluster to the state that every scenario has at time 0. */
final class Setup {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final Cluster cluster;
    private final Layout layout;
    private Instant deadline = Instant.now().plus(TIMEOUT);

    Setup(Cluster cluster) {
        this.cluster = cluster;
        this.layout = cluster.layout();
    }

    void run() {
        await("the JVMs to load", () -> cluster.nodes().stream().allMatch(Node::isStandingBy));
        Machine active = layout.controller(cluster.scenario().cluster().activeController());
        startServers(active);
        while (cluster.metadata().activeController() != layout.nodeId(active)) {
            handOver();
        }
        createTopics();
        cluster.machines(Machine::isBroker).forEach(
            broker -> await(broker.name() + " to get producer ids", () -> ProducerIds.areGivenBy(broker)));
        awaitRebalanceCheck(active);
        if (cluster.metadata().activeController() != layout.nodeId(active)) {
            throw new IllegalStateException(active.name() + " lost the quorum's lead before time 0");
        }
        cluster.scenario().partitions().forEach(this::verifyUntouched);
    }

    /** Kafka cannot be told whom to elect, so no other voter may ask for votes until this one has won. */
    private void startServers(Machine active) {
        List<Machine> rivals = layout.machines(machine -> machine.isController() && !machine.equals(active));
        rivals.forEach(cluster.network()::refuseControllerConnections);
        Instant now = Instant.now();
        cluster.machines(Machine::isServer).forEach(server -> cluster.node(server).start(now, now));
        await(active.name() + " to be elected", () -> cluster.home(active).metadataSegment().toFile().length() > 0);
        rivals.forEach(cluster.network()::allowControllerConnections);
        awaitServers();
    }

    /** On a busy machine a new leader can be deposed. Restarting its successor forces another election. */
    private void handOver() {
        Node leader = cluster.node(layout.withNodeId(cluster.metadata().activeController()));
        int elections = cluster.metadata().quorum().size();
        leader.stop();
        await(leader.machine().name() + " to stop", leader::isDown);
        leader.start(Instant.now(), Instant.now());
        await("another election", () -> cluster.metadata().quorum().size() > elections);
        awaitServers();
    }

    /**
     * A scenario counts the period of preferred elections from time 0, and Kafka from the controller's activation.
     * Where a check can fall within the scenario, time 0 waits for one.
     */
    private void awaitRebalanceCheck(Machine active) {
        Duration period = Duration.ofSeconds(Long.parseLong(layout.serverConfig(active, Path.of(""))
            .getProperty("leader.imbalance.check.interval.seconds", "300")));
        List<Metadata.QuorumChange> elections = cluster.metadata().quorum();
        Instant activation = elections.get(elections.size() - 1).at();
        Duration age = Duration.between(activation, Instant.now());
        if (age.plus(cluster.scenario().duration()).compareTo(period) >= 0) {
            Instant check = activation.plus(period.multipliedBy(age.dividedBy(period) + 1));
            deadline = deadline.plus(period);
            await("a check for preferred leaders", () -> Instant.now().isAfter(check));
        }
    }

    private void awaitServers() {
        await("the servers to start", () -> cluster.machines(Machine::isServer).stream().allMatch(cluster::isServing));
        await("the quorum to elect a leader", () -> !cluster.metadata().quorum().isEmpty());
    }

    private void createTopics() {
        List<TopicPartition> partitions = cluster.scenario().partitions();
        try (Admin admin = Admin.create(layout.clientConfig())) {
            admin.createTopics(cluster.scenario().topics().stream().map(this::newTopic).toList())
                .all().toCompletionStage().toCompletableFuture().join();
            await("the replicas to be created", () -> partitions.stream().allMatch(this::hasEveryReplica));
            await("the leaders to answer", () -> leadersAnswer(admin, partitions));
            // To ask for a coordinator would create the offsets topic, if the scenario has left that to its clients.
            if (cluster.scenario().topic(Scenario.OFFSETS_TOPIC).isPresent()) {
                cluster.scenario().groups().forEach(
                    group -> await("the coordinator of " + group, () -> coordinatorAnswers(admin, group)));
            }
        } catch (CompletionException e) {
            if (e.getCause() instanceof InvalidConfigurationException refusal) {
                throw new BadInputException("Kafka refuses a topic: " + refusal.getMessage());
            }
            throw e;
        }
    }

    private NewTopic newTopic(Scenario.Topic topic) {
        Map<String, String> config = new HashMap<>();
        if (topic.name().equals(Scenario.OFFSETS_TOPIC)) {
            // What a broker gives it, when it creates the topic itself.
            config.put("cleanup.policy", "compact");
            config.put("compression.type", "producer");
            config.put("segment.bytes",
                cluster.scenario().cluster().config().getOrDefault("offsets.topic.segment.bytes", "104857600"));
        }
        config.putAll(topic.config());
        return TopicRequest.assigned(topic.name(), topic.assignment()).configs(config);
    }

    private static boolean coordinatorAnswers(Admin admin, String group) {
        return succeeds(admin.listConsumerGroupOffsets(group).all());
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
        if (state.partitionEpoch != 0 || !state.hasPreferredLeader() || state.isr.length != state.replicas.length) {
            throw new IllegalStateException(partition + " changed before time 0: " + state);
        }
    }

    private void await(String what, BooleanSupplier condition) {
        do {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("timed out before time 0, waiting for " + what);
            }
            Cluster.sleepOneTick();
            cluster.metadataLog().poll();
            cluster.nodes().forEach(node -> node.poll().ifPresent(status -> {
                throw new IllegalStateException(node.machine().name() + " exited with " + status + " before time 0");
            }));
        } while (!condition.getAsBoolean());
    }
}
