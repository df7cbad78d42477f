package highwater.conformance;

import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** An application's {@link KafkaProducer}, which journals what becomes of each record. */
final class Outbox implements AutoCloseable {
    private final Scenario.Client client;
    private final Journal journal;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Thread application = Thread.currentThread();
    private volatile boolean hasFailed;

    Outbox(Scenario.Client client, Properties config, Journal journal) {
        this.client = client;
        this.journal = journal;
        producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    KafkaProducer<byte[], byte[]> producer() {
        return producer;
    }

    /** What it returns gets a permit when the record is answered. */
    Semaphore send(RecordId id, ProducerRecord<byte[], byte[]> record) {
        Semaphore answered = new Semaphore(0);
        try {
            producer.send(record, (metadata, exception) -> {
                onCompletion(id, metadata, exception);
                answered.release();
            });
        } catch (KafkaException e) {
            // In a transaction this only repeats an error that has been counted.
            if (client.transactionalId() == null) {
                journal.writeError(ClientErrors.nameOf(Objects.requireNonNullElse(e.getCause(), e)));
            }
            fail(id, "");
            answered.release();
        }
        return answered;
    }

    /** Whether a record has failed since {@link #forgetFailures}. */
    boolean hasFailed() {
        return hasFailed;
    }

    void forgetFailures() {
        hasFailed = false;
    }

    @Override
    public void close() {
        producer.close();
    }

    private void onCompletion(RecordId id, RecordMetadata metadata, Exception exception) {
        // Before 1.1 a record that fails has no metadata.
        String partition = metadata == null
            ? ""
            : Name.of(client.cluster(), metadata.topic() + "-" + metadata.partition());
        if (exception == null) {
            journal.write(Event.Kind.ACKED, partition, metadata.offset(), id);
        } else if (Thread.currentThread() == application) {
            journal.writeError(ClientErrors.nameOfUnsent(exception));
            fail(id, "");
        } else {
            fail(id, partition);
        }
    }

    private void fail(RecordId id, String partition) {
        journal.write(Event.Kind.FAILED, partition, -1, id);
        hasFailed = true;
        LockSupport.unpark(application);
    }
}
