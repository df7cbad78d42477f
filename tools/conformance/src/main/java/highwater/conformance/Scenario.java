package highwater.conformance;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** What {@code highwater validate --resolved --given-config} prints. A field that it leaves out is null. */
record Scenario(String name, Release kafka, List<String> without, long seed, Duration duration, ClusterSpec cluster,
                List<Topic> topics, List<ProducerSpec> producers, List<ConsumerSpec> consumers, List<Step> timeline) {
    static final String OFFSETS_TOPIC = "__consumer_offsets";

    /** It has {@code zookeepers} or {@code controllers}, which is a list of servers or the word "combined". */
    record ClusterSpec(List<Server> brokers, String mode, JsonNode controllers, List<Server> zookeepers,
                       int activeController, Map<String, String> config, Duration startupTime,
                       Duration zookeeperTick) {
        boolean usesZooKeeper() {
            return mode.equals("zookeeper");
        }
    }

    record Server(int id, String rack, Map<String, String> config) { }

    record Topic(String name, List<List<Integer>> assignment, Map<String, String> config) {
        Stream<TopicPartition> partitions() {
            return IntStream.range(0, assignment.size()).mapToObj(index -> new TopicPartition(name, index));
        }
    }

    sealed interface Client {
        String name();

        List<String> topic();

        Duration from();

        String rack();

        List<Integer> bootstrap();

        Map<String, String> config();
    }

    record ProducerSpec(String name, List<String> topic, Duration from, Duration until, Long records, double rate,
                        String recordSize, boolean sync, Long keys, Integer partition, double compressionRatio,
                        String rack, List<Integer> bootstrap, Map<String, String> config) implements Client { }

    record ConsumerSpec(String name, List<String> topic, Duration from, Duration processingTime,
                        Duration pollEndOffsets, Commit commit, String rack, List<Integer> bootstrap,
                        Map<String, String> config) implements Client {
        ConsumerSpec {
            if (commit == null) {
                boolean manual = "false".equalsIgnoreCase(config.get("enable.auto.commit"));
                commit = manual ? Commit.AFTER_PROCESSING : Commit.AUTO;
            }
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
        CREATE_TOPIC, ADD_PARTITIONS, REASSIGN, ALTER_CONFIG, ADD_BROKER, ROLLING_RESTART;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** An {@code expect} step has no action. {@code topic} is a name, except in {@code create_topic}. */
    record Step(Duration at, JsonNode when, Duration after, @JsonProperty("for") Duration lasts,
                @JsonProperty("do") Action action, List<String> nodes, List<String> from, List<String> to,
                List<String> except, boolean oneWay, double loss, JsonNode lose, String producer, long count,
                String partition, String type, JsonNode topic, int partitions, List<List<Integer>> assignment,
                List<Integer> replicas, JsonNode plan, String throttle, boolean cancel, Integer broker,
                Map<String, String> config, List<String> delete, int id, String rack,
                Duration down, String gate, @JsonProperty("wait") Duration rest, String by,
                List<String> requests, String bandwidth) {
        Step {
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
        try {
            return Json.MAPPER.treeToValue(resolved, Scenario.class);
        } catch (JsonProcessingException e) {
            throw new BadInputException("not a resolved scenario: " + e.getMessage());
        }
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

    Stream<Step> steps(Action action) {
        return timeline.stream().filter(step -> step.action() == action);
    }

    List<Server> addedBrokers() {
        return steps(Action.ADD_BROKER).map(step -> new Server(step.id(), step.rack(), step.config())).toList();
    }

    /** The partition need not exist. */
    static TopicPartition partition(String partitionName) {
        int dash = partitionName.lastIndexOf('-');
        return new TopicPartition(
            partitionName.substring(0, dash), Integer.parseInt(partitionName.substring(dash + 1)));
    }
}
