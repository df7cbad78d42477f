package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.junit.jupiter.api.Test;

/** Which replicas a reassignment throttles. */
class ThrottleTest {
    @Test
    void throttlesOldReplicasAsLeadersAndNewOnesAsFollowersInMovesUnderWayToo() {
        Metadata metadata = new Metadata();
        Fixtures.create(metadata, "orders", new PartitionRecord().setReplicas(List.of(1, 2)).setIsr(List.of(1, 2)));
        Fixtures.create(metadata, "refunds", new PartitionRecord().setReplicas(List.of(4, 1)).setIsr(List.of(1))
            .setAddingReplicas(List.of(4)).setRemovingReplicas(List.of(1)));
        Throttle throttle = new Throttle(metadata, Map.of(new TopicPartition("orders", 0), List.of(2, 3)));
        assertEquals("0:1,0:2", throttle.leaderReplicas("orders"));
        assertEquals("0:3", throttle.followerReplicas("orders"));
        assertEquals("0:1", throttle.leaderReplicas("refunds"));
        assertEquals("0:4", throttle.followerReplicas("refunds"));
    }
}
