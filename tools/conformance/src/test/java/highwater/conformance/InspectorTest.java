package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.junit.jupiter.api.Test;

/** Selectors and conditions, after broker 1 has gone down and broker 2 has taken over orders-0. */
class InspectorTest {
    private final Atlas atlas = new Atlas(Fixtures.scenario());
    private final Layout layout = atlas.layout(Name.ONLY_CLUSTER);
    private final Metadata metadata = new Metadata();
    private final Inspector inspector = new Inspector(atlas, cluster -> metadata, machine -> true,
        machine -> machine.equals(layout.broker(1)) ? Node.State.DOWN : Node.State.RUNNING);

    InspectorTest() {
        MetadataRecords records = new MetadataRecords(metadata);
        Uuid topic = Uuid.randomUuid();
        metadata.onQuorumLeader(Instant.EPOCH, 1, layout.nodeId(layout.controller(2)));
        records.replay(Instant.EPOCH, new TopicRecord().setTopicId(topic).setName("orders"));
        records.replay(Instant.EPOCH, new PartitionRecord().setTopicId(topic).setPartitionId(0).setLeader(1)
            .setLeaderEpoch(0).setPartitionEpoch(0).setReplicas(List.of(1, 2, 3)).setIsr(List.of(1, 2, 3)));
        records.replay(Instant.EPOCH,
            new PartitionChangeRecord().setTopicId(topic).setPartitionId(0).setLeader(2).setIsr(List.of(3, 2)));
    }

    @Test
    void selectsByCommittedState() {
        assertEquals(List.of("broker-2"), names("leader(orders-0)"));
        assertEquals(List.of("broker-1", "broker-3"), names("followers(orders-0)"));
        assertEquals(List.of("controller-2"), names("active-controller"));
        assertEquals(List.of("broker-1"), names("down"));
    }

    @Test
    void selectsByName() {
        assertEquals(List.of("broker-3", "controller-1", "billing"), names("billing", "3", "controller-1"));
        assertEquals(List.of("broker-2", "controller-2"), names("rack(b)"));
        assertEquals(List.of("checkout", "billing"), names("clients"));
    }

    @Test
    void withZooKeeperTheControllersAreTheBrokers() {
        Atlas other = new Atlas(Scenario.of(Fixtures.resolvedWithZooKeeper()));
        metadata.onQuorumLeader(Instant.EPOCH, 2, 3);
        Inspector selector = new Inspector(other, cluster -> metadata, each -> true, each -> Node.State.RUNNING);
        assertEquals(other.machines(Machine::isBroker), selector.select(List.of("controllers")));
        assertEquals(other.machines(Machine::isZooKeeper), selector.select(List.of("zookeepers")));
        assertEquals(List.of("broker-1", "broker-3", "zookeeper-2"),
            selector.select(List.of("controller-1", "active-controller", "zookeeper-2")).stream()
                .map(Machine::name).toList());
    }

    @Test
    void aPartitionOrCoordinatorMatchesNothingUntilItExists() {
        assertEquals(List.of(), names("leader(refunds-0)", "coordinator(billing)"));
        Fixtures.create(metadata, Scenario.OFFSETS_TOPIC,
            new PartitionRecord().setReplicas(List.of(1, 3)).setIsr(List.of(3)));
        assertEquals(List.of("broker-3"), names("coordinator(billing)"));
    }

    @Test
    void aRollGoesByTheOrderOfItsSelectors() {
        assertEquals(List.of(layout.broker(2), layout.broker(1), layout.broker(3)),
            inspector.selectInOrder(List.of("leader(orders-0)", "brokers")));
    }

    @Test
    void theAdminClientIsAClientToTheNetwork() {
        assertTrue(inspector.selectOnNetwork(List.of("clients")).contains(Machine.ADMIN));
        assertFalse(inspector.selectOnNetwork(List.of("billing")).contains(Machine.ADMIN));
    }

    @Test
    void judgesConditions() {
        assertTrue(holds("{'partition': 'orders-*', 'leader': 2, 'isr': [2, 3], 'leader_epoch': {'min': 1}}"));
        assertTrue(holds("{'partition': 'orders-0', 'isr': {'contains': [3], 'size': {'max': 2}}, 'elr': []}"));
        assertTrue(holds("{'node': 'broker-1', 'state': 'down'}"));
        assertFalse(holds("{'node': 'brokers', 'state': 'down'}"));
        assertFalse(holds("{'partition': 'orders-0', 'leader': null}"));
        assertFalse(holds("{'partition': 'orders-0', 'replicas': [3, 2, 1]}"));
        assertFalse(holds("{'partition': 'orders-0', 'isr': {'size': 3}}"));
    }

    private List<String> names(String... selectors) {
        return inspector.select(List.of(selectors)).stream().map(Machine::name).toList();
    }

    private boolean holds(String condition) {
        return inspector.holds(Fixtures.json(condition));
    }
}
