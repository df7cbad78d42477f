package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.metadata.PartitionRegistration;

/** Tells {@link Metadata} what the writes to Kafka's znodes mean. */
final class Znodes {
    private static final Pattern BROKER = Pattern.compile("/brokers/ids/(\\d+)");
    private static final Pattern TOPIC = Pattern.compile("/brokers/topics/([^/]+)");
    private static final Pattern STATE = Pattern.compile("/brokers/topics/([^/]+)/partitions/(\\d+)/state");
    private static final Pattern CONFIG = Pattern.compile("/config/(topics/([^/]+)|brokers/<default>)");

    private record State(JsonNode fields, int version) { }

    private final Metadata metadata;
    private final Map<String, JsonNode> assignments = new HashMap<>();
    private final Map<TopicPartition, State> states = new HashMap<>();
    private final Map<TopicPartition, Integer> firstVersions = new HashMap<>();
    private int controller;

    Znodes(Metadata metadata) {
        this.metadata = metadata;
    }

    void replay(Transaction transaction) {
        for (Transaction.Write write : transaction.writes()) {
            Matcher broker = BROKER.matcher(write.path());
            if (broker.matches()) {
                onBroker(transaction.at(), Integer.parseInt(broker.group(1)), write.kind());
            } else if (write.data() != null) {
                onData(transaction.at(), write);
            }
        }
    }

    /** Partition epochs count from here. */
    void beginAnew() {
        states.forEach((partition, state) -> {
            firstVersions.put(partition, state.version());
            metadata.restartPartition(partition, registration(partition));
        });
    }

    private void onBroker(Instant at, int broker, Transaction.Kind kind) {
        if (kind != Transaction.Kind.SET) {
            boolean created = kind == Transaction.Kind.CREATE;
            metadata.onBroker(at, broker, created ? "register" : "fence", created);
        }
    }

    private void onData(Instant at, Transaction.Write write) {
        Matcher path = STATE.matcher(write.path());
        if (path.matches()) {
            TopicPartition partition = new TopicPartition(path.group(1), Integer.parseInt(path.group(2)));
            states.put(partition, new State(json(write), write.version()));
            metadata.onPartition(at, partition, registration(partition));
        } else if (path.usePattern(TOPIC).matches()) {
            onAssignment(at, path.group(1), json(write));
        } else if (path.usePattern(CONFIG).matches()) {
            onConfig(path.group(2) == null ? ConfigChanges.CLUSTER : ConfigChanges.topic(path.group(2)), json(write));
        } else if (write.path().equals("/controller")) {
            controller = json(write).get("brokerid").asInt();
        } else if (write.path().equals("/controller_epoch") && json(write).asInt() > 0) {
            // The winner creates /controller and then writes the epoch. From 2.1 that znode begins at 0.
            metadata.onQuorumLeader(at, json(write).asInt(), controller);
        }
    }

    /** The znode lists all of a topic's partitions, so most writes leave most of them as they were. */
    private void onAssignment(Instant at, String topic, JsonNode assignment) {
        assignments.put(topic, assignment);
        for (TopicPartition partition : states.keySet().stream().filter(each -> each.topic().equals(topic)).toList()) {
            PartitionRegistration next = registration(partition);
            if (Arrays.equals(next.replicas, metadata.partition(partition).replicas)) {
                metadata.amendPartition(partition, next);
            } else {
                metadata.onPartition(at, partition, next);
            }
        }
    }

    private void onConfig(ConfigResource resource, JsonNode znode) {
        Map<String, String> config = metadata.config(resource);
        config.clear();
        znode.path("config").forEachEntry((key, value) -> config.put(key, value.asText()));
    }

    private PartitionRegistration registration(TopicPartition partition) {
        State state = states.get(partition);
        JsonNode assignment = assignments.get(partition.topic());
        String index = Integer.toString(partition.partition());
        return new PartitionRegistration(new PartitionRecord()
            .setReplicas(ids(assignment.path("partitions").path(index)))
            .setAddingReplicas(ids(assignment.path("adding_replicas").path(index)))
            .setRemovingReplicas(ids(assignment.path("removing_replicas").path(index)))
            .setLeader(state.fields().get("leader").asInt())
            .setLeaderEpoch(state.fields().get("leader_epoch").asInt())
            .setIsr(ids(state.fields().get("isr")))
            .setPartitionEpoch(state.version() - firstVersions.getOrDefault(partition, 0)));
    }

    private static List<Integer> ids(JsonNode array) {
        return array.valueStream().map(JsonNode::asInt).toList();
    }

    private static JsonNode json(Transaction.Write write) {
        try {
            return Json.MAPPER.readTree(write.data());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
