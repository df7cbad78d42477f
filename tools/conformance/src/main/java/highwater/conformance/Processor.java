package highwater.conformance;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** A member that writes a record for each that it reads. With a transactional id, each poll is a transaction. */
final class Processor extends GroupMember {
    private final Outbox outbox;
    /** Null if it has no transactional id. */
    private final Transactor transactor;
    private long serial;

    Processor(Layout layout, Scenario.ConsumerSpec spec, Journal journal) {
        super(layout, spec, journal);
        outbox = new Outbox(spec, layout.clientConfig(spec), journal);
        transactor = spec.transactionalId() == null ? null : new Transactor(outbox, journal);
        serial = journal.readNew().stream().filter(event -> event.kind() == Event.Kind.OFFERED).count();
    }

    @Override
    public void run() {
        try (outbox) {
            if (transactor != null) {
                transactor.initialize();
            }
            super.run();
        }
    }

    @Override
    void pollAndProcess() {
        ConsumerRecords<byte[], byte[]> records = poll();
        if (!records.isEmpty() && !(transactor == null ? processAndFlush(records) : processInTransaction(records))) {
            rewind();
        }
    }

    private boolean processAndFlush(ConsumerRecords<byte[], byte[]> records) {
        outbox.forgetFailures();
        process(records, this::writeOutput);
        outbox.producer().flush();
        if (outbox.hasFailed()) {
            return false;
        }
        commitIf(Scenario.Commit.AFTER_PROCESSING);
        return true;
    }

    private boolean processInTransaction(ConsumerRecords<byte[], byte[]> records) {
        transactor.begin();
        process(records, this::writeOutput);
        if (outbox.hasFailed()) {
            transactor.abort();
            return false;
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        records.forEach(record -> offsets.put(partitionOf(record), new OffsetAndMetadata(record.offset() + 1)));
        return transactor.commitWith(offsets, consumer.groupMetadata());
    }

    /** Returns whether to go on with the poll's other records. */
    private boolean writeOutput(ConsumerRecord<byte[], byte[]> input) {
        if (outbox.hasFailed()) {
            return false;
        }
        int partition = input.partition() % outbox.producer().partitionsFor(spec.output()).size();
        RecordId id = new RecordId(spec.name(), serial++);
        journal.write(Event.Kind.OFFERED, "input", 0, id);
        journal.write(Event.Kind.DERIVED, nameOf(partitionOf(input)), input.offset(), id);
        byte[] value = id.toValue(new byte[Quantities.size(spec.recordSize())]);
        outbox.send(id, new ProducerRecord<>(spec.output(), partition, null, value));
        return true;
    }

    private void rewind() {
        Set<TopicPartition> assignment = consumer.assignment();
        Map<TopicPartition, OffsetAndMetadata> committed = awaitCommitted(assignment);
        for (TopicPartition partition : assignment) {
            if (committed.get(partition) != null) {
                consumer.seek(partition, committed.get(partition));
            } else if ("latest".equals(spec.config().get("auto.offset.reset"))) {
                consumer.seekToEnd(List.of(partition));
            } else {
                consumer.seekToBeginning(List.of(partition));
            }
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> awaitCommitted(Set<TopicPartition> partitions) {
        while (true) {
            try {
                return consumer.committed(partitions);
            } catch (TimeoutException e) {
                // To poll without going back would skip the records whose output is gone.
            }
        }
    }
}
