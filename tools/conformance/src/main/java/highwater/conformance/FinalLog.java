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

/** What a partition holds in the end, by offset. Retention has removed what lay below {@code startOffset}. */
record FinalLog(long startOffset, TreeMap<Long, RecordId> records) {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Reads every partition of a settled cluster with a real consumer, up to the end of its files. */
    static Map<String, FinalLog> readBack(Cluster cluster) {
        Properties config = cluster.layout().clientConfig();
        config.put("auto.offset.reset", "earliest");
        config.put("fetch.max.wait.ms", "10");
        Map<String, FinalLog> logs = new HashMap<>();
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            for (TopicPartition partition : partitionsInLedger(cluster)) {
                long end = cluster.replicas(partition).get(0).endOffset();
                logs.put(partition.toString(), read(consumer, partition, end));
            }
        }
        return logs;
    }

    /** Reads the files of a cluster that has not settled. */
    static Map<String, FinalLog> salvage(Cluster cluster) {
        Map<String, FinalLog> logs = new HashMap<>();
        for (TopicPartition partition : partitionsInLedger(cluster)) {
            PartitionLog log = cluster.longestReplica(partition);
            logs.put(partition.toString(), of(log.records(), log.endOffset()));
        }
        return logs;
    }

    private static List<TopicPartition> partitionsInLedger(Cluster cluster) {
        return cluster.partitions().stream().filter(each -> !each.topic().equals(Scenario.OFFSETS_TOPIC)).toList();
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
        return of(records, end);
    }

    private static FinalLog of(TreeMap<Long, RecordId> records, long end) {
        return new FinalLog(records.isEmpty() ? end : records.firstKey(), records);
    }
}
