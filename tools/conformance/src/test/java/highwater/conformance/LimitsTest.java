package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is refused, and what only earns a caveat. */
class LimitsTest {
    private final ObjectNode scenario = Fixtures.resolved();

    @Test
    void acceptsTheDefaults() {
        assertEquals(List.of(), Limits.refusals(scenario));
        assertEquals(List.of(), Limits.caveats(scenario));
    }

    @Test
    void refusesEachUnplayableStepByName() {
        scenario.set("timeline", Fixtures.json("""
            [{'do': 'crash', 'when': {'partition': 'orders-0', 'isr': [1]}},
             {'do': 'resize_disk'},
             {'do': 'power_off', 'lose': 'random'},
             {'do': 'stop', 'when': {'sent': 'Vote', 'from': 'all', 'to': 'all'}},
             {'do': 'throttle', 'bandwidth': '1MB/s', 'loss': 0.1},
             {'expect': {'partition': 'orders-0', 'high_watermark': 3}}]"""));
        assertEquals(List.of(
            "/timeline/1: cannot play the action \"resize_disk\"",
            "/timeline/2: cannot play \"lose\": \"random\"",
            "/timeline/3: cannot play \"when\" on \"sent\""), Limits.refusals(scenario));
    }

    @Test
    void refusesWhatAReleaseIsTooOldFor() {
        ObjectNode old = Fixtures.resolvedWithZooKeeper();
        old.set("timeline", Fixtures.json("[{'do': 'elect'}, {'do': 'crash'}]"));
        assertEquals(List.of(), Limits.refusals(old.put("kafka", "2.1")));
        assertEquals(List.of("cannot play \"elect\" before Kafka 2.1"), Limits.refusals(old.put("kafka", "2.0")));
        assertEquals(List.of("cannot play consumers before Kafka 2.0", "cannot play \"elect\" before Kafka 2.1"),
            Limits.refusals(old.put("kafka", "0.10.2")));
    }

    @Test
    void refusesWhatZooKeeperModeLacks() {
        ObjectNode old = Fixtures.resolvedWithZooKeeper();
        old.withArray("without").add("KIP-966");
        old.withObject("/cluster").put("zookeepers", "combined");
        old.withObject("/consumers/0/config").put("group.protocol", "consumer");
        assertEquals(List.of(
            "cannot switch off \"KIP-966\"",
            "cannot play \"zookeepers\": \"combined\", only dedicated servers",
            "cannot play group.protocol=consumer in ZooKeeper mode"), Limits.refusals(old));
    }

    @Test
    void refusesKeysThatTheHarnessSets() {
        scenario.withObject("/cluster/brokers/1/config").put("log.dirs", "/data");
        assertEquals(List.of("cannot set log.dirs"), Limits.refusals(scenario));
    }

    @Test
    void onlyATopicOfTimeZeroMayBeCompacted() {
        scenario.withObject("/topics/0/config").put("cleanup.policy", "compact");
        scenario.withObject("/cluster/config").put("log.cleanup.policy", "compact");
        assertEquals(List.of(
            "cannot set log.cleanup.policy=compact, except in the topics of a single cluster of Kafka 3.0 or later"),
            Limits.refusals(scenario));
    }

    @Test
    void refusesTransactionsOnSeveralClusters() {
        ObjectNode mirrored = Fixtures.resolvedWithMirror();
        for (ObjectNode each : List.of(scenario, mirrored)) {
            each.withObject("/producers/0/config").put("transactional.id", "checkout");
        }
        assertEquals(List.of(), Limits.refusals(scenario));
        assertEquals(
            List.of("cannot play transactions, processors or tombstones before Kafka 3.0, or on several clusters"),
            Limits.refusals(mirrored));
    }

    @Test
    void tombstonesNeedOnePartition() {
        scenario.withObject("/producers/0").put("tombstone_every", 5);
        assertEquals(List.of(), Limits.refusals(scenario));
        scenario.withObject("/topics/0").set("assignment", Fixtures.json("[[1], [2]]"));
        assertEquals(List.of("cannot play the tombstones of checkout: only to one topic of one partition"),
            Limits.refusals(scenario));
    }

    @Test
    void remarksOnOtherHardware() {
        scenario.withObject("/cluster/disk").put("fsync", "9ms");
        assertEquals(List.of("/cluster/disk/fsync is 9ms, which was not imitated"), Limits.caveats(scenario));
    }
}
