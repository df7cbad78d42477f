package highwater.conformance;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * What {@code highwater validate --resolved --given-config} prints. A field that it leaves out is null. With several
 * {@code clusters} there is no {@code cluster}, and whatever takes a topic's bare name is for {@link #within}.
 */
record Scenario(String name, Release kafka, List<String> without, long seed, Duration duration, ClusterSpec cluster,
                List<ClusterSpec> clusters, List<Link> links, List<Mirror> mirrors, List<Topic> topics,
                List<ProducerSpec> producers, List<ConsumerSpec> consumers, List<Step> timeline) {
    static final String OFFSETS_TOPIC = "__consumer_offsets";
    static final String TRANSACTION_TOPIC = "__transaction_state";

    Scenario {
        clusters = clusters == null ? List.of(cluster) : clusters;
        kafka = Objects.requireNonNullElse(clusters.get(0).kafka(), kafka);
        links = Objects.requireNonNullElse(links, List.of());
        mirrors = Objects.requireNonNullElse(mirrors, List.of());
    }

    /** It has {@code zookeepers} or {@code controllers}, which is a list of servers or the word "combined". */
    record ClusterSpec(String name, Release kafka, List<Server> brokers, String mode, JsonNode controllers,
                       List<Server> zookeepers, int activeController, Map<String, String> config,
                       Duration startupTime, Duration zookeeperTick, JsonNode disk, Map<String, String> features) {
        ClusterSpec {
            name = orOnlyCluster(name);
            features = Objects.requireNonNullElse(features, Map.of());
        }

        boolean usesZooKeeper() {
            return mode.equals("zookeeper");
        }

        int logDirs() {
            return disk.path("log_dirs").asInt(1);
        }
    }

    record Server(int id, String rack, Map<String, String> config) { }

    /** Each end is a cluster or a rack. */
    record Link(List<String> between, Duration latency, String bandwidth) { }

    record Topic(String name, String cluster, List<List<Integer>> assignment, Map<String, String> config) {
        Topic {
            cluster = orOnlyCluster(cluster);
        }

        Stream<TopicPartition> partitions() {
            return IntStream.range(0, assignment.size()).mapToObj(index -> new TopicPartition(name, index));
        }
    }

    sealed interface Client {
        String name();

        /** The one that it uses first. */
        String cluster();

        List<String> topic();

        Duration from();

        String rack();

        List<Integer> bootstrap();

        Map<String, String> config();

        /** Null if it has none. */
        default String transactionalId() {
            return config().get("transactional.id");
        }

        /** As it runs after a {@code fail_over}. */
        Client movedTo(Scenario destination);
    }

    record ProducerSpec(String name, String cluster, List<String> topic, Duration from, Duration until, Long records,
                        double rate, String recordSize, boolean sync, Long keys, Integer partition,
                        double compressionRatio, String rack, List<Integer> bootstrap, Map<String, String> config,
                        TransactionLoop.Shape transaction, Long tombstoneEvery) implements Client {
        ProducerSpec {
            transaction = Objects.requireNonNullElse(transaction, TransactionLoop.Shape.USUAL);
            cluster = orOnlyCluster(cluster);
        }

        @Override
        public Client movedTo(Scenario destination) {
            return new ProducerSpec(name, destination.cluster().name(), topic, from, until, records, rate, recordSize,
                sync, keys, partition, compressionRatio, rack, destination.brokerIds(), config, transaction,
                tombstoneEvery);
        }
    }

    /** With an {@code output} it is a processor. */
    record ConsumerSpec(String name, String cluster, @JsonAlias("input") List<String> topic, Duration from,
                        Duration processingTime, Duration pollEndOffsets, Commit commit, String rack,
                        List<Integer> bootstrap, Map<String, String> config, String output, String recordSize)
        implements Client {
        ConsumerSpec {
            cluster = orOnlyCluster(cluster);
            if (commit == null) {
                boolean manual = output != null || "false".equalsIgnoreCase(config.get("enable.auto.commit"));
                commit = manual ? Commit.AFTER_PROCESSING : Commit.AUTO;
            }
        }

        @Override
        public Client movedTo(Scenario destination) {
            Map<String, String> own = new HashMap<>(config);
            own.put("allow.auto.create.topics", "false");
            return new ConsumerSpec(name, destination.cluster().name(), Mirror.namesakes(topic, destination), from,
                processingTime, pollEndOffsets, commit, rack, destination.brokerIds(), own, output, recordSize);
        }

        /** Takes a qualified name. */
        boolean reads(String partition) {
            return Name.parse(partition).cluster().equals(cluster) && topic.contains(Name.parse(partition).topic());
        }

        boolean readsCommitted() {
            return "read_committed".equalsIgnoreCase(config.get("isolation.level"));
        }

        /** Null if it is in none. */
        String group() {
            return config.get("group.id");
        }
    }

    /** When a member of a group commits its offsets. */
    enum Commit {
        AUTO,
        @JsonProperty("after-processing") AFTER_PROCESSING,
        @JsonProperty("before-processing") BEFORE_PROCESSING,
        NEVER
    }

    /** The actions that can be played. Any other is refused. */
    enum Action {
        STOP, CRASH, POWER_OFF, WIPE, START, PAUSE, RESUME, CUT, ISOLATE, THROTTLE, RESET, HEAL,
        LAG, DELAY, SLOW_DISK, PRODUCE, DESCRIBE, ELECT, LIST_OFFSETS,
        CREATE_TOPIC, ADD_PARTITIONS, REASSIGN, ALTER_CONFIG, ADD_BROKER, ROLLING_RESTART, FAIL_OVER,
        FILL_DISK, FAIL_DISK, UPGRADE, SET_FEATURE, DELETE_TOPIC, RESET_OFFSETS, REMOVE_BROKER, ADD_CONTROLLER,
        REMOVE_CONTROLLER, CHANGE_ADDRESS;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * An {@code expect} step has no action. {@code topic} is a name, except in {@code create_topic}. Topics and
     * partitions have their bare names, and are those of {@code cluster}.
     */
    record Step(Duration at, JsonNode when, Duration after, @JsonProperty("for") Duration lasts,
                @JsonProperty("do") Action action, List<String> nodes, List<String> from, List<String> to,
                List<String> except, boolean oneWay, double loss, JsonNode lose, String producer, long count,
                String partition, String type, JsonNode topic, int partitions, List<List<Integer>> assignment,
                List<Integer> replicas, JsonNode plan, String throttle, boolean cancel, Integer broker,
                Map<String, String> config, List<String> delete, int id, String rack,
                Duration down, String gate, @JsonProperty("wait") Duration rest, String by,
                List<String> requests, String bandwidth, String cluster, Integer dir, Release kafka,
                String feature, String level, String group) {
        Step {
            cluster = orOnlyCluster(cluster);
            config = Objects.requireNonNullElse(config, Map.of());
            delete = Objects.requireNonNullElse(delete, List.of());
        }

        /** A roll's {@code by} is a word, and every other a duration. */
        Duration slowness() {
            return Quantities.duration(by);
        }

        boolean slowsPackets() {
            return action == Action.LAG || action == Action.DELAY || bandwidth != null;
        }

        /** Null if it names none. */
        String topicName() {
            return topic == null ? null : topic.textValue();
        }

        /** The most unsynced records that a power cut takes from the end of each log. */
        long recordsToLose() {
            if (lose.isObject()) {
                return lose.get("records").asLong();
            }
            return lose.asText().equals("all") ? Long.MAX_VALUE : 0;
        }
    }

    static Scenario of(JsonNode resolved) {
        JsonNode document = StepNames.split(resolved).deepCopy();
        resolved.path("processors").forEach(document.withArrayProperty("consumers")::add);
        try {
            return Json.MAPPER.treeToValue(document, Scenario.class);
        } catch (JsonProcessingException e) {
            throw new BadInputException("not a resolved scenario: " + e.getMessage());
        }
    }

    private static String orOnlyCluster(String clusterName) {
        return Objects.requireNonNullElse(clusterName, Name.ONLY_CLUSTER);
    }

    /** As one cluster sees it: with its own topics and added brokers, but with every client, since any may come. */
    Scenario within(ClusterSpec one) {
        return new Scenario(name, kafka, without, seed, duration, one, clusters, links, mirrors,
            topics.stream().filter(topic -> topic.cluster().equals(one.name())).toList(), producers, consumers,
            timeline);
    }

    List<Client> clients() {
        return Stream.<Client>concat(producers.stream(), consumers.stream()).toList();
    }

    Client client(String clientName) {
        return clients().stream().filter(client -> client.name().equals(clientName)).findFirst().orElseThrow();
    }

    /** Those that exist at time 0. */
    List<TopicPartition> partitions() {
        return topics.stream().flatMap(Topic::partitions).toList();
    }

    List<TopicPartition> partitionsOf(Client client) {
        return partitions().stream().filter(partition -> client.topic().contains(partition.topic())).toList();
    }

    Optional<Topic> topic(String topicName) {
        return topics.stream().filter(topic -> topic.name().equals(topicName)).findFirst();
    }

    List<String> groups() {
        return consumers.stream().map(ConsumerSpec::group).filter(Objects::nonNull).distinct().toList();
    }

    List<Client> transactionalClients() {
        return clients().stream().filter(client -> client.transactionalId() != null).toList();
    }

    Stream<Step> steps(Action action) {
        return timeline.stream().filter(step -> step.action() == action);
    }

    boolean has(Action... actions) {
        return Stream.of(actions).flatMap(this::steps).findAny().isPresent();
    }

    /** The releases that steps move servers to. */
    List<Release> upgrades() {
        return timeline.stream().map(Step::kafka).filter(Objects::nonNull).distinct().toList();
    }

    List<Server> addedBrokers() {
        return steps(Action.ADD_BROKER).filter(step -> step.cluster().equals(cluster.name()))
            .map(step -> new Server(step.id(), step.rack(), step.config())).toList();
    }

    private List<Integer> brokerIds() {
        return cluster.brokers().stream().map(Server::id).toList();
    }

    /** Whether a topic's records are the applications', and so have their identities. */
    boolean isOfApplications(String topicName) {
        return !topicName.equals(OFFSETS_TOPIC) && !topicName.equals(TRANSACTION_TOPIC) && isShown(topicName);
    }

    /** A recording leaves out the topics that mirrors keep for themselves. */
    boolean isShown(String topicName) {
        return mirrors.isEmpty() || !Mirror.keepsForItself(topicName);
    }

    /** The partition need not exist. */
    static TopicPartition partition(String partitionName) {
        int dash = partitionName.lastIndexOf('-');
        return new TopicPartition(
            partitionName.substring(0, dash), Integer.parseInt(partitionName.substring(dash + 1)));
    }
}
