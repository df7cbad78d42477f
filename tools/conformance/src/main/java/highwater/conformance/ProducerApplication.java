package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;

/** Offers records to a {@link KafkaProducer}, and journals what becomes of each. */
final class ProducerApplication implements Runnable {
    private static final Duration LONGEST_SLEEP = Duration.ofMillis(50);
    private static final String BY_RATE = "rate";
    private static final String BY_STEP = "step";

    private final Scenario.ProducerSpec spec;
    private final Journal journal;
    private final Instant end;
    private final Demand demand;
    private final Random random;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Thread application = Thread.currentThread();
    private final AtomicLong orderedBySteps = new AtomicLong();
    private volatile Instant lastOrder;
    private long serial;

    ProducerApplication(Layout layout, Scenario.ProducerSpec spec, Journal journal, Instant timeZero, Instant started) {
        this.spec = spec;
        this.journal = journal;
        List<Event> earlier = journal.readNew().stream().filter(event -> event.kind() == Event.Kind.OFFERED).toList();
        serial = earlier.size();
        end = timeZero.plus(layout.scenario().duration());
        demand = new Demand(spec, timeZero, started,
            earlier.stream().filter(event -> event.subject().equals(BY_RATE)).count());
        random = new Random(Objects.hash(layout.scenario().seed(), spec.name(), serial));
        producer = new KafkaProducer<>(layout.clientConfig(spec), new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void run() {
        Thread orders = new Thread(this::takeOrders, "orders");
        orders.setDaemon(true);
        orders.start();
        try (producer) {
            while (!ClientMain.isTerminated()) {
                offerOrSleep(Instant.now());
            }
        }
    }

    private void takeOrders() {
        while (true) {
            long count = Long.parseLong(Standby.nextOrder());
            lastOrder = Instant.now();
            orderedBySteps.addAndGet(count);
            LockSupport.unpark(application);
        }
    }

    private void offerOrSleep(Instant now) {
        if (now.isAfter(end)) {
            LockSupport.parkNanos(LONGEST_SLEEP.toNanos());
        } else if (orderedBySteps.get() > 0) {
            orderedBySteps.decrementAndGet();
            offer(BY_STEP, Duration.between(lastOrder, now));
        } else if (demand.isDue(now)) {
            Duration lateness = Duration.between(demand.nextDue(), now);
            demand.take();
            offer(BY_RATE, lateness);
        } else {
            Instant wake = Collections.min(List.of(demand.nextDue(), now.plus(LONGEST_SLEEP)));
            LockSupport.parkNanos(Duration.between(now, wake).toNanos());
        }
    }

    private void offer(String cause, Duration lateness) {
        String topic = spec.topic().get((int) (serial % spec.topic().size()));
        RecordId id = new RecordId(spec.name(), serial++);
        byte[] key = spec.keys() == null ? null : Utils.utf8(Long.toString(random.nextLong(spec.keys())));
        var record = new ProducerRecord<>(topic, spec.partition(), key, id.toValue(filler()));
        Semaphore answered = new Semaphore(0);
        journal.write(Event.Kind.OFFERED, cause, lateness.toNanos() / 1000, id);
        try {
            producer.send(record, (metadata, exception) -> {
                onCompletion(id, metadata, exception);
                answered.release();
            });
        } catch (KafkaException e) {
            journal.writeError(ClientErrors.nameOf(Objects.requireNonNullElse(e.getCause(), e)));
            journal.write(Event.Kind.FAILED, "", -1, id);
            return;
        }
        if (spec.sync()) {
            answered.acquireUninterruptibly();
        }
    }

    /** Noise and then zeros, which compress to about {@code compression_ratio}. */
    private byte[] filler() {
        int size = Quantities.size(spec.recordSize());
        byte[] noise = new byte[(int) (size * spec.compressionRatio())];
        random.nextBytes(noise);
        return Arrays.copyOf(noise, size);
    }

    private void onCompletion(RecordId id, RecordMetadata metadata, Exception exception) {
        // Before 1.1 a record that fails has no metadata.
        String partition = metadata == null
            ? ""
            : Name.of(spec.cluster(), metadata.topic() + "-" + metadata.partition());
        if (exception == null) {
            journal.write(Event.Kind.ACKED, partition, metadata.offset(), id);
        } else if (Thread.currentThread() == application) {
            journal.writeError(ClientErrors.nameOfUnsent(exception));
            journal.write(Event.Kind.FAILED, "", -1, id);
        } else {
            journal.write(Event.Kind.FAILED, partition, -1, id);
        }
    }
}
