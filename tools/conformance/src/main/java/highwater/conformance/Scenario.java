package highwater.conformance;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;

/** What {@code highwater validate --resolved --given-config} prints. A field that it leaves out is null. */
record Scenario(String name, List<String> without, long seed, Duration duration, ClusterSpec cluster,
                List<Topic> topics, List<ProducerSpec> producers, List<ConsumerSpec> consumers, List<Step> timeline) {

    /** {@code controllers} is a list of servers, or the word "combined". */
    record ClusterSpec(List<Server> brokers, JsonNode controllers, int activeController,
                       Map<String, String> config, Duration startupTime) { }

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
                        Duration pollEndOffsets, String rack, List<Integer> bootstrap,
                        Map<String, String> config) implements Client { }

    /** The actions that can be played. Any other is refused. */
    enum Action {
        STOP, CRASH, POWER_OFF, WIPE, START, PAUSE, RESUME, CUT, ISOLATE, THROTTLE, RESET, HEAL,
        PRODUCE, DESCRIBE, ELECT, LIST_OFFSETS;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** An {@code expect} step has no action. */
    record Step(Duration at, JsonNode when, Duration after, @JsonProperty("for") Duration lasts,
                @JsonProperty("do") Action action, List<String> nodes, List<String> from, List<String> to,
                List<String> except, boolean oneWay, double loss, JsonNode lose, String producer, long count,
                String partition, ElectionType type) {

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

    List<TopicPartition> partitions() {
        return topics.stream().flatMap(Topic::partitions).toList();
    }

    List<TopicPartition> partitionsOf(Client client) {
        return partitions().stream().filter(partition -> client.topic().contains(partition.topic())).toList();
    }

    TopicPartition partition(String partitionName) {
        return partitions().stream().filter(each -> each.toString().equals(partitionName)).findFirst().orElseThrow();
    }
}
