package highwater.conformance;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.PartitionRegistration;

/** The history that the metadata log or ZooKeeper tells. */
final class Metadata {
    record PartitionChange(Instant at, PartitionRegistration partition) { }

    record BrokerChange(Instant at, int broker, String event) { }

    record QuorumChange(Instant at, int epoch, int leaderNodeId) { }

    private final Map<TopicPartition, List<PartitionChange>> partitions = new LinkedHashMap<>();
    private final Map<ConfigResource, Map<String, String>> configs = new HashMap<>();
    private final List<BrokerChange> brokers = new ArrayList<>();
    private final Map<Integer, Boolean> unfenced = new HashMap<>();
    private final List<QuorumChange> quorum = new ArrayList<>();

    /** In order of creation. */
    List<TopicPartition> partitions() {
        return List.copyOf(partitions.keySet());
    }

    /** Topic by topic: the scenario's own in its order, and then the rest in order of creation. */
    List<TopicPartition> partitions(Scenario scenario) {
        Map<String, List<TopicPartition>> byTopic = new LinkedHashMap<>();
        Stream.concat(scenario.partitions().stream(), partitions().stream()).distinct().filter(this::exists)
            .forEach(each -> byTopic.computeIfAbsent(each.topic(), topic -> new ArrayList<>()).add(each));
        return byTopic.values().stream().flatMap(List::stream).toList();
    }

    boolean exists(TopicPartition partition) {
        return partitions.containsKey(partition);
    }

    /** The partition that holds the group's state, once the offsets topic exists. */
    Optional<TopicPartition> offsetsPartition(String group) {
        int count = (int) partitions().stream().filter(each -> each.topic().equals(Scenario.OFFSETS_TOPIC)).count();
        return count == 0
            ? Optional.empty()
            : Optional.of(new TopicPartition(Scenario.OFFSETS_TOPIC, Utils.abs(group.hashCode()) % count));
    }

    /** The topic's own value, or else the cluster-wide default. It knows nothing of the servers' files. */
    Optional<String> dynamicConfig(String topic, String key) {
        return Stream.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), ConfigChanges.CLUSTER)
            .map(resource -> configs.getOrDefault(resource, Map.of()).get(key))
            .filter(Objects::nonNull)
            .findFirst();
    }

    boolean isRegistered(int broker) {
        return brokers.stream().anyMatch(change -> change.broker() == broker);
    }

    /** Empty until the partition is created. */
    List<PartitionChange> history(TopicPartition partition) {
        return partitions.getOrDefault(partition, List.of());
    }

    PartitionRegistration partition(TopicPartition partition) {
        List<PartitionChange> history = history(partition);
        return history.get(history.size() - 1).partition();
    }

    List<BrokerChange> brokers() {
        return brokers;
    }

    List<QuorumChange> quorum() {
        return quorum;
    }

    /** The node id of the last leader, alive or not; -1 before the first. */
    int activeController() {
        return quorum.isEmpty() ? -1 : quorum.get(quorum.size() - 1).leaderNodeId();
    }

    boolean isUnfenced(int broker) {
        return unfenced.getOrDefault(broker, false);
    }

    void onQuorumLeader(Instant at, int epoch, int nodeId) {
        quorum.add(new QuorumChange(at, epoch, nodeId));
    }

    /** {@code serving} is whether the event leaves the broker unfenced. */
    void onBroker(Instant at, int broker, String event, boolean serving) {
        brokers.add(new BrokerChange(at, broker, event));
        unfenced.put(broker, serving);
    }

    void onPartition(Instant at, TopicPartition partition, PartitionRegistration state) {
        partitions.computeIfAbsent(partition, unused -> new ArrayList<>()).add(new PartitionChange(at, state));
    }

    /** As if it had been created in that state. */
    void restartPartition(TopicPartition partition, PartitionRegistration state) {
        partitions.put(partition, new ArrayList<>(List.of(new PartitionChange(history(partition).get(0).at(), state))));
    }

    /** For a change that a recording does not show, and that so earns no entry of its own. */
    void amendPartition(TopicPartition partition, PartitionRegistration state) {
        List<PartitionChange> history = partitions.get(partition);
        int last = history.size() - 1;
        history.set(last, new PartitionChange(history.get(last).at(), state));
    }

    /** The resource's dynamic config, to be changed in place. */
    Map<String, String> config(ConfigResource resource) {
        return configs.computeIfAbsent(resource, unused -> new HashMap<>());
    }
}
