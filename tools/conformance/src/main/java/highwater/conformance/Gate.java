package highwater.conformance;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.PartitionRegistration;

/** What a roll waits for once a turn's nodes run again, by the controller's committed state. */
enum Gate {
    STARTED, MIN_ISR, IN_SYNC;

    private static final String MIN_ISR_KEY = "min.insync.replicas";

    static Gate named(String word) {
        return valueOf(word.replace('-', '_').toUpperCase(Locale.ROOT));
    }

    /** {@code next} is empty after the last turn. */
    boolean isOpen(Layout layout, Metadata metadata, List<Machine> next) {
        return switch (this) {
            case STARTED -> true;
            case MIN_ISR -> metadata.partitions().stream().allMatch(each -> canSpare(layout, metadata, each, next));
            case IN_SYNC -> metadata.partitions().stream().map(metadata::partition)
                .allMatch(partition -> partition.isr.length == partition.replicas.length);
        };
    }

    private static boolean canSpare(Layout layout, Metadata metadata, TopicPartition name, List<Machine> next) {
        PartitionRegistration partition = metadata.partition(name);
        long others = IntStream.of(partition.isr).filter(broker -> !next.contains(layout.broker(broker))).count();
        if (others == partition.isr.length) {
            return true;
        }
        String minIsr = metadata.dynamicConfig(name.topic(), MIN_ISR_KEY).orElseGet(() ->
            layout.kafkaConfig(layout.broker(partition.isr[0])).getProperty(MIN_ISR_KEY, "1"));
        return others >= Math.min(Integer.parseInt(minIsr.strip()), partition.replicas.length);
    }
}
