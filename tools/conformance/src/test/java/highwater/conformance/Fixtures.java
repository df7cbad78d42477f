package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.utils.Utils;

/** Three brokers in racks a, b, a; three controllers; the producer checkout and the consumer billing on orders-0. */
final class Fixtures {
    private Fixtures() { }

    static ObjectNode resolved() {
        try {
            return (ObjectNode) Json.MAPPER.readTree(Fixtures.class.getResource("/resolved.json").openStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same, with the controllers turned into ZooKeeper servers. */
    static ObjectNode resolvedWithZooKeeper() {
        ObjectNode resolved = resolved().put("kafka", "3.9");
        ObjectNode cluster = resolved.withObject("/cluster").put("mode", "zookeeper")
            .put("zookeeper_tick", "2s");
        cluster.set("zookeepers", cluster.remove("controllers"));
        return resolved;
    }

    /** The same cluster twice, as east and west. The clients and orders are on east, which mm2 copies to west. */
    static ObjectNode resolvedWithMirror() {
        ObjectNode resolved = resolved();
        ObjectNode cluster = (ObjectNode) resolved.remove("cluster");
        for (String name : List.of("east", "west")) {
            resolved.withArray("clusters").add(cluster.deepCopy().put("name", name).put("kafka", "4.4"));
        }
        for (String list : List.of("topics", "producers", "consumers")) {
            resolved.get(list).forEach(each -> ((ObjectNode) each).put("cluster", "east"));
        }
        resolved.set("links", json("[{'between': ['east', 'west'], 'latency': '40ms', 'bandwidth': '1MB/s'}]"));
        return resolved.set("mirrors", json("[{'name': 'mm2', 'from': 'east', 'to': 'west', 'config': {}}]"));
    }

    static Scenario scenario() {
        return Scenario.of(resolved());
    }

    static Layout layout() {
        return new Atlas(scenario()).layout(Name.ONLY_CLUSTER);
    }

    /** Takes single quotes for double ones. */
    static JsonNode json(String text) {
        try {
            return Json.MAPPER.readTree(text.replace('\'', '"'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates partition 0 of a new topic, led by the first of its ISR. */
    static void create(Metadata metadata, String topic, PartitionRecord partition) {
        MetadataRecords records = new MetadataRecords(metadata);
        Uuid id = Uuid.randomUuid();
        records.replay(Instant.EPOCH, new TopicRecord().setTopicId(id).setName(topic));
        records.replay(Instant.EPOCH, partition.setTopicId(id).setPartitionId(0).setLeader(partition.isr().get(0)));
    }

    static void append(Path segment, MemoryRecords batch) throws IOException {
        Files.write(segment, Utils.toArray(batch.buffer()), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
