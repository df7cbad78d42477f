package highwater.conformance;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.BrokerRegistrationChangeRecord;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.RegisterBrokerRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.metadata.BrokerRegistrationFencingChange;
import org.apache.kafka.metadata.BrokerRegistrationInControlledShutdownChange;
import org.apache.kafka.metadata.PartitionRegistration;

/** The history that the metadata log tells. */
final class Metadata {
    record PartitionChange(Instant at, PartitionRegistration partition) { }

    record BrokerChange(Instant at, int broker, String event) { }

    record QuorumChange(Instant at, int epoch, int leaderNodeId) { }

    private final Map<Uuid, String> topicNames = new HashMap<>();
    private final Map<TopicPartition, List<PartitionChange>> partitions = new HashMap<>();
    private final List<BrokerChange> brokers = new ArrayList<>();
    private final List<QuorumChange> quorum = new ArrayList<>();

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
        } else if (message instanceof RegisterBrokerRecord registration) {
            brokers.add(new BrokerChange(at, registration.brokerId(), "register"));
        } else if (message instanceof BrokerRegistrationChangeRecord change) {
            replayRegistrationChange(at, change);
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
