package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Polls a {@link KafkaConsumer} that is in no group, and journals what it reads. */
final class ConsumerApplication implements Runnable {
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

    private final Scenario.ConsumerSpec spec;
    private final Journal journal;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private Instant askedForEndOffsets = Instant.now();

    ConsumerApplication(Layout layout, Scenario.ConsumerSpec spec, Journal journal) {
        this.spec = spec;
        this.journal = journal;
        consumer = new KafkaConsumer<>(
            layout.clientConfig(spec), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(layout.scenario().partitionsOf(spec));
    }

    @Override
    public void run() {
        try (consumer) {
            while (!ClientMain.isTerminated()) {
                poll();
                maybeAskForEndOffsets();
            }
        } catch (LogTruncationException | NoOffsetForPartitionException e) {
            journal.writeError(ClientErrors.nameOf(e));
        } catch (InvalidOffsetException e) {
            // The fetch's OFFSET_OUT_OF_RANGE is counted already.
            e.printStackTrace();
        }
    }

    private void poll() {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL_TIMEOUT);
        for (ConsumerRecord<byte[], byte[]> record : records) {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            journal.write(Event.Kind.CONSUMED, partition.toString(), record.offset(), RecordId.of(record.value()));
            positions.put(partition, record.offset() + 1);
        }
        if (records.isEmpty()) {
            consumer.assignment().forEach(this::notePosition);
        }
        LockSupport.parkNanos(spec.processingTime().multipliedBy(records.count()).toNanos());
    }

    /** A reset moves the position without returning a record. */
    private void notePosition(TopicPartition partition) {
        try {
            Long position = consumer.position(partition, Duration.ZERO);
            if (!position.equals(positions.put(partition, position))) {
                journal.write(Event.Kind.POSITION, partition.toString(), position, null);
            }
        } catch (TimeoutException e) {
            // It is being reset or validated, and a later poll will find it.
        }
    }

    private void maybeAskForEndOffsets() {
        if (spec.pollEndOffsets() == null || Instant.now().isBefore(askedForEndOffsets.plus(spec.pollEndOffsets()))) {
            return;
        }
        askedForEndOffsets = Instant.now();
        try {
            consumer.endOffsets(consumer.assignment());
        } catch (TimeoutException e) {
            // The errors that led to this are counted already.
        }
    }
}
