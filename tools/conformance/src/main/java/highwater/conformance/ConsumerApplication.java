package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Polls a {@link KafkaConsumer} until it is told to stop or cannot go on, and journals how far it has got. */
abstract sealed class ConsumerApplication implements Runnable permits LoneConsumer, GroupMember {
    static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

    final Scenario.ConsumerSpec spec;
    final Journal journal;
    final KafkaConsumer<byte[], byte[]> consumer;
    /** The assignment and the positions, as the journal has them. */
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private Set<TopicPartition> assignment = Set.of();
    private Instant askedForEndOffsets = Instant.now();

    ConsumerApplication(Scenario.ConsumerSpec spec, Properties config, Journal journal) {
        this.spec = spec;
        this.journal = journal;
        consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    static ConsumerApplication of(Layout layout, Scenario.ConsumerSpec spec, Journal journal) {
        if (spec.output() != null) {
            return new Processor(layout, spec, journal);
        }
        return spec.group() == null ? new LoneConsumer(layout, spec, journal) : new GroupMember(layout, spec, journal);
    }

    /** Polls once, and deals with all the records. */
    abstract void pollAndProcess();

    @Override
    public void run() {
        try (consumer) {
            while (!ClientMain.isTerminated()) {
                pollAndProcess();
                maybeAskForEndOffsets();
            }
        } catch (KafkaException e) {
            // A fetch's OFFSET_OUT_OF_RANGE is counted already, and a coordinator's errors are not counted.
            if (Set.of("LOG_TRUNCATION", "NO_OFFSET_FOR_PARTITION").contains(ClientErrors.nameOf(e))) {
                journal.writeError(ClientErrors.nameOf(e));
            }
            e.printStackTrace();
        }
    }

    /** A reset or a rebalance moves a position without a record being processed, so positions are journalled too. */
    ConsumerRecords<byte[], byte[]> poll() {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL_TIMEOUT);
        noteAssignment();
        records.partitions().forEach(partition -> notePosition(partition, records.records(partition).get(0).offset()));
        if (records.isEmpty()) {
            assignment.forEach(this::askForPosition);
        }
        return records;
    }

    void noteConsumed(ConsumerRecord<byte[], byte[]> record) {
        TopicPartition partition = partitionOf(record);
        byte[] name = record.value() != null ? record.value() : record.headers().toArray()[0].value();
        journal.write(Event.Kind.CONSUMED, nameOf(partition), record.offset(), RecordId.of(name));
        positions.put(partition, record.offset() + 1);
    }

    void noteAssignment() {
        Set<TopicPartition> current = Set.copyOf(consumer.assignment());
        if (!current.equals(assignment)) {
            assignment = current;
            positions.clear();
            journal.write(Event.Kind.ASSIGNED, current.stream()
                .sorted(Comparator.comparing(TopicPartition::topic).thenComparing(TopicPartition::partition))
                .map(this::nameOf).collect(Collectors.joining(",")), -1, null);
        }
    }

    static TopicPartition partitionOf(ConsumerRecord<byte[], byte[]> record) {
        return new TopicPartition(record.topic(), record.partition());
    }

    String nameOf(TopicPartition partition) {
        return Name.of(spec.cluster(), partition);
    }

    private void askForPosition(TopicPartition partition) {
        try {
            notePosition(partition, consumer.position(partition, Duration.ZERO));
        } catch (TimeoutException | IllegalStateException e) {
            // It is being reset or validated, or the background thread has just given it up. A later poll will tell.
        }
    }

    private void notePosition(TopicPartition partition, Long position) {
        if (!position.equals(positions.put(partition, position))) {
            journal.write(Event.Kind.POSITION, nameOf(partition), position, null);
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
