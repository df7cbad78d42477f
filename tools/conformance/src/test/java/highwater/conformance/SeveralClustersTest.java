package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.junit.jupiter.api.Test;

/** Names, places and configs in a scenario with two clusters and a mirror. */
class SeveralClustersTest {
    private final ObjectNode resolved = Fixtures.resolvedWithMirror();
    private final Atlas atlas = new Atlas(Scenario.of(resolved));
    private final Map<String, Metadata> metadata = Map.of("east", new Metadata(), "west", new Metadata());
    private final Inspector inspector = new Inspector(atlas, metadata::get, each -> true, each -> Node.State.RUNNING);
    private final Machine billing = inspector.select(List.of("billing")).get(0);

    @Test
    void aQualifiedSelectorKeepsToItsCluster() {
        metadata.values().forEach(each ->
            Fixtures.create(each, "orders", new PartitionRecord().setReplicas(List.of(2)).setIsr(List.of(2))));
        assertEquals(List.of("west/broker-2"), names("leader(west/orders-0)"));
        assertEquals(List.of("east/broker-1", "west/broker-3"), names("east/broker-1", "west/3"));
        assertEquals(List.of("west/broker-2", "west/controller-2"), names("rack(west/b)"));
        assertEquals(List.of(3, 6), List.of(names("east/brokers").size(), names("brokers").size()));
        assertTrue(inspector.holds(Fixtures.json("{'partition': 'east/orders-*', 'leader': 2}")));
    }

    @Test
    void aClientIsWhereItHasFailedOverTo() {
        Flow toWest = new Flow(billing, 40_000, atlas.layout("west").broker(1), Machine.BROKER_PORT);
        assertTrue(names("cluster(east)").contains("billing"));
        assertEquals(40, delayMs(toWest));
        atlas.move(billing, "west");
        assertFalse(names("cluster(east)").contains("billing"));
        assertTrue(names("cluster(west)").containsAll(List.of("billing", "mm2")));
        assertEquals(0, delayMs(toWest));
        assertEquals(List.of("orders", "east.orders"), atlas.client(billing).topic());
    }

    @Test
    void aLinkIsSharedInEachDirection() {
        Flow one = new Flow(billing, 40_000, atlas.layout("west").broker(1), Machine.BROKER_PORT);
        Flow other = new Flow(atlas.layout("east").broker(1), 40_000, atlas.layout("west").broker(2), 9092);
        SlowLink link = atlas.links().get(0);
        assertEquals(link.queueOf(one), link.queueOf(other));
        assertEquals(1_000_000, link.bandwidthOf(one));
        assertEquals(SlowLink.UNLIMITED, link.bandwidthOf(one.reversed()));
    }

    @Test
    void aStepTakesItsClusterFromItsNames() {
        resolved.set("timeline", Fixtures.json("[{'do': 'elect', 'partition': 'west/east.orders-0'}]"));
        Scenario.Step step = Scenario.of(resolved).timeline().get(0);
        assertEquals(List.of("west", "east.orders-0"), List.of(step.cluster(), step.partition()));
    }

    @Test
    void aMirrorCopiesNeitherItsOwnTopicsNorWhatCameFromItsTarget() {
        Mirror mirror = atlas.scenario().mirrors().get(0);
        assertEquals(List.of("orders", "north.orders"),
            Stream.of("orders", "north.orders", "west.orders", "north.west.orders", "heartbeats", "__consumer_offsets",
                "mm2-offset-syncs.west.internal").filter(mirror::copies).toList());
    }

    @Test
    void eachKeyOfAMirrorGetsThePrefixThatMakesItCount() {
        Properties file = MirrorConfig.of(new Mirror("mm2", "east", "west", null, null, Map.of(
            "topics", "a", "offset.flush.interval.ms", "b", "consumer.x", "c", "producer.x", "d")), atlas);
        assertEquals(List.of("a", "b", "c", "d"),
            Stream.of("east->west.topics", "west.offset.flush.interval.ms", "east.consumer.x", "west.producer.x")
                .map(file::get).toList());
    }

    @Test
    void refusesWhatItCannotPlay() {
        assertEquals(List.of(), Limits.refusals(resolved));
        assertEquals(List.of(), Limits.caveats(resolved));
        resolved.withObject("/clusters/1").put("kafka", "3.9").put("mode", "zookeeper");
        resolved.withObject("/mirrors/0/config").put("exactly.once.source.support", "enabled");
        assertEquals(List.of("cannot play clusters of differing releases",
            "cannot play ZooKeeper mode with \"clusters\"", "cannot set exactly.once.source.support"),
            Limits.refusals(resolved));
    }

    private long delayMs(Flow flow) {
        return atlas.links().stream().mapToLong(link -> link.delayOf(flow, Set.of()).toMillis()).sum();
    }

    private List<String> names(String... selectors) {
        return inspector.select(List.of(selectors)).stream().map(Machine::name).toList();
    }
}
