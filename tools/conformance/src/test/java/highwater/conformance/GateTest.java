package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.metadata.ConfigRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.junit.jupiter.api.Test;

/** When a roll may go on. */
class GateTest {
    private final Layout layout = Fixtures.layout();
    private final Metadata metadata = new Metadata();

    @Test
    void inSyncNeedsEveryReplicaOfEveryPartition() {
        create("orders", List.of(1, 2, 3), List.of(3, 1, 2));
        assertTrue(isOpen(Gate.IN_SYNC));
        create("refunds", List.of(1, 2), List.of(2));
        assertFalse(isOpen(Gate.IN_SYNC));
        assertTrue(isOpen(Gate.STARTED, 2));
    }

    @Test
    void minIsrGuardsOnlyWhatTheNextTurnTakesFromAnIsr() {
        create("orders", List.of(1, 2, 3), List.of(2, 3));
        setMinIsr(ConfigChanges.CLUSTER, "2");
        assertFalse(isOpen(Gate.MIN_ISR, 2));
        assertTrue(isOpen(Gate.MIN_ISR, 1));
        assertTrue(isOpen(Gate.MIN_ISR));
    }

    @Test
    void aTopicsOwnMinIsrCountsUntilItIsDeleted() {
        create("orders", List.of(1, 2, 3), List.of(1, 2, 3));
        setMinIsr(ConfigChanges.topic("orders"), "2");
        assertTrue(isOpen(Gate.MIN_ISR, 1));
        assertFalse(isOpen(Gate.MIN_ISR, 1, 3));
        setMinIsr(ConfigChanges.topic("orders"), null);
        assertTrue(isOpen(Gate.MIN_ISR, 1, 3));
    }

    private void create(String topic, List<Integer> replicas, List<Integer> isr) {
        Fixtures.create(metadata, topic, new PartitionRecord().setReplicas(replicas).setIsr(isr));
    }

    private void setMinIsr(ConfigResource resource, String value) {
        new MetadataRecords(metadata).replay(Instant.EPOCH, new ConfigRecord()
            .setResourceType(resource.type().id()).setResourceName(resource.name())
            .setName("min.insync.replicas").setValue(value));
    }

    private boolean isOpen(Gate gate, int... next) {
        return gate.isOpen(layout, metadata, IntStream.of(next).mapToObj(layout::broker).toList());
    }
}
