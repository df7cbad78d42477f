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
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.metadata.BrokerRegistrationChangeRecord;
import org.apache.kafka.common.metadata.ClearElrRecord;
import org.apache.kafka.common.metadata.ConfigRecord;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.RegisterBrokerRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.BrokerRegistrationFencingChange;
import org.apache.kafka.metadata.BrokerRegistrationInControlledShutdownChange;
import org.apache.kafka.metadata.PartitionRegistration;

/** The history that the metadata log tells. */
final class Metadata {
    record PartitionChange(Instant at, PartitionRegistration partition) { }

    record BrokerChange(Instant at, int broker, String event) { }

    record QuorumChange(Instant at, int epoch, int leaderNodeId) { }

    private final Map<Uuid, String> topicNames = new HashMap<>();
    private final Map<TopicPartition, List<PartitionChange>> partitions = new LinkedHashMap<>();
    private final Map<ConfigResource, Map<String, String>> configs = new HashMap<>();
    private final List<BrokerChange> brokers = new ArrayList<>();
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
        return brokers.stream().filter(change -> change.broker() == broker)
            .reduce((earlier, later) -> later)
            .filter(last -> last.event().equals("unfence"))
            .isPresent();
    }

    void onQuorumLeader(Instant at, int epoch, int nodeId) {
        quorum.add(new QuorumChange(at, epoch, nodeId));
    }

    void replay(Instant at, ApiMessage message) {
        if (message instanceof TopicRecord topic) {
            topicNames.put(topic.topicId(), topic.name());
        } else if (message instanceof PartitionRecord created) {
            TopicPartition partition = new TopicPartition(topicNames.get(created.topicId()), created.partitionId());
            partitions.put(partition, new ArrayList<>());
            partitions.get(partition).add(new PartitionChange(at, new PartitionRegistration(created)));
        } else if (message instanceof PartitionChangeRecord change) {
            TopicPartition partition = new TopicPartition(topicNames.get(change.topicId()), change.partitionId());
            partitions.get(partition).add(new PartitionChange(at, partition(partition).merge(change)));
        } else if (message instanceof ClearElrRecord clear) {
            clearElrs(at, clear.topicName());
        } else if (message instanceof RegisterBrokerRecord registration) {
            brokers.add(new BrokerChange(at, registration.brokerId(), "register"));
        } else if (message instanceof BrokerRegistrationChangeRecord change) {
            replayRegistrationChange(at, change);
        } else if (message instanceof ConfigRecord config) {
            var resource = new ConfigResource(ConfigResource.Type.forId(config.resourceType()), config.resourceName());
            configs.computeIfAbsent(resource, unused -> new HashMap<>()).put(config.name(), config.value());
        }
    }

    /** An empty name stands for every topic. */
    private void clearElrs(Instant at, String topic) {
        var cleared = new PartitionChangeRecord().setEligibleLeaderReplicas(List.of()).setLastKnownElr(List.of());
        for (TopicPartition each : partitions()) {
            PartitionRegistration before = partition(each);
            boolean isNamed = topic.isEmpty() || topic.equals(each.topic());
            if (isNamed && before.elr.length + before.lastKnownElr.length > 0) {
                partitions.get(each).add(new PartitionChange(at, before.merge(cleared)));
            }
        }
    }

    private void replayRegistrationChange(Instant at, BrokerRegistrationChangeRecord change) {
        BrokerRegistrationFencingChange.fromValue(change.fenced()).orElseThrow().asBoolean()
            .ifPresent(fenced -> brokers.add(new BrokerChange(at, change.brokerId(), fenced ? "fence" : "unfence")));
        if (change.inControlledShutdown() != BrokerRegistrationInControlledShutdownChange.NONE.value()) {
            brokers.add(new BrokerChange(at, change.brokerId(), "controlled-shutdown"));
        }
    }
}
