package highwater.conformance;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.metadata.PartitionRegistration;

/** What a partition holds in the end, by offset. Retention has removed what lay below {@code startOffset}. */
record FinalLog(long startOffset, TreeMap<Long, RecordId> records) {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Reads every partition with a real consumer, up to the end of its leader's files. */
    static Map<String, FinalLog> readBack(Cluster cluster) {
        Properties config = cluster.layout().clientConfig();
        config.put("auto.offset.reset", "earliest");
        config.put("fetch.max.wait.ms", "10");
        Map<String, FinalLog> logs = new HashMap<>();
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            for (TopicPartition partition : cluster.scenario().partitions()) {
                PartitionRegistration state = cluster.metadata().partition(partition);
                if (!state.hasLeader()) {
                    throw new IllegalStateException("cannot read " + partition + " back: it has no leader");
                }
                long end = cluster.home(cluster.layout().broker(state.leader)).log(partition).endOffset();
                logs.put(partition.toString(), read(consumer, partition, end));
            }
        }
        return logs;
    }

    private static FinalLog read(KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition, long end) {
        consumer.assign(List.of(partition));
        TreeMap<Long, RecordId> records = new TreeMap<>();
        while (consumer.position(partition, PATIENCE) < end) {
            ConsumerRecords<byte[], byte[]> fetched = consumer.poll(PATIENCE);
            if (fetched.isEmpty() && consumer.position(partition, PATIENCE) < end) {
                throw new IllegalStateException("cannot read " + partition + " back to offset " + end);
            }
            fetched.forEach(record -> records.put(record.offset(), RecordId.of(record.value())));
        }
        return new FinalLog(records.isEmpty() ? end : records.firstKey(), records);
    }
}
