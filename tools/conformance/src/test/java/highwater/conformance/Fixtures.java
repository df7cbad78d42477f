package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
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

    static Scenario scenario() {
        return Scenario.of(resolved());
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
