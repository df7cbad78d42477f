package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** What Kafka's znodes mean, from a start with orders-0 on brokers 1 and 2. */
class ZnodesTest {
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);
    private static final String TOPIC = "/brokers/topics/orders";
    private static final String STATE = TOPIC + "/partitions/0/state";

    private final Metadata metadata = new Metadata();
    private final Znodes znodes = new Znodes(metadata);

    ZnodesTest() {
        write(TOPIC, 0, "{'partitions': {'0': [1, 2]}}");
        write(STATE, 0, "{'leader': 1, 'leader_epoch': 0, 'isr': [1, 2]}");
    }

    @Test
    void eachWriteOfTheStateAndEachNewReplicaListIsAnEntry() {
        write(STATE, 1, "{'leader': -1, 'leader_epoch': 3, 'isr': [2]}");
        write(TOPIC, 1, "{'partitions': {'0': [3, 1, 2]}}");
        assertEquals(List.of(
            new PartitionState(List.of(1, 2), 1, 0, 0, List.of(1, 2), List.of(), List.of()),
            new PartitionState(List.of(1, 2), null, 3, 1, List.of(2), List.of(), List.of()),
            new PartitionState(List.of(3, 1, 2), null, 3, 1, List.of(2), List.of(), List.of())),
            metadata.history(ORDERS).stream().map(change -> PartitionState.of(change.partition())).toList());
    }

    @Test
    void anAssignmentWithTheSameReplicasIsNoEntry() {
        write(TOPIC, 1, "{'partitions': {'0': [1, 2], '1': [2]}, 'removing_replicas': {'0': [2]}}");
        assertEquals(List.of(ORDERS), metadata.partitions());
        assertEquals(1, metadata.history(ORDERS).size());
        assertArrayEquals(new int[] {2}, metadata.partition(ORDERS).removingReplicas);
    }

    @Test
    void anElectionSetsTheEpoch() {
        write("/controller_epoch", 0, "0");
        write("/controller", 0, "{'brokerid': 2}");
        write("/controller_epoch", 1, "1");
        assertEquals(List.of(new Metadata.QuorumChange(Instant.EPOCH, 1, 2)), metadata.quorum());
    }

    @Test
    void aConfigIsWrittenWhole() {
        write("/config/brokers/<default>", 0, "{'config': {'min.insync.replicas': '2'}}");
        write("/config/topics/orders", 0, "{'config': {'min.insync.replicas': '3'}}");
        assertEquals(Optional.of("3"), metadata.dynamicConfig("orders", "min.insync.replicas"));
        write("/config/topics/orders", 1, "{'config': {}}");
        assertEquals(Optional.of("2"), metadata.dynamicConfig("orders", "min.insync.replicas"));
    }

    private void write(String path, int version, String json) {
        Transaction.Kind kind = version == 0 ? Transaction.Kind.CREATE : Transaction.Kind.SET;
        byte[] data = Utils.utf8(Fixtures.json(json).toString());
        znodes.replay(new Transaction(0, Instant.EPOCH, List.of(new Transaction.Write(kind, path, data, version))));
    }
}
