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
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;

/** Offers records to an {@link Outbox} as they fall due. */
final class ProducerApplication implements Runnable {
    private static final Duration LONGEST_SLEEP = Duration.ofMillis(50);
    private static final String BY_RATE = "rate";
    private static final String BY_STEP = "step";

    private final Scenario.ProducerSpec spec;
    private final Journal journal;
    private final Instant end;
    private final Demand demand;
    private final Random random;
    private final Outbox outbox;
    /** Null if it has no transactional id. */
    private final TransactionLoop transactions;
    private final Thread application = Thread.currentThread();
    private final AtomicLong orderedBySteps = new AtomicLong();
    private volatile Instant lastOrder;
    private long serial;

    ProducerApplication(Layout layout, Scenario.ProducerSpec spec, Journal journal, Instant timeZero, Instant started) {
        this.spec = spec;
        this.journal = journal;
        List<Event> past = journal.readNew();
        List<Event> earlier = past.stream().filter(event -> event.kind() == Event.Kind.OFFERED).toList();
        serial = earlier.size();
        end = timeZero.plus(layout.scenario().duration());
        demand = new Demand(spec, timeZero, started,
            earlier.stream().filter(event -> event.subject().equals(BY_RATE)).count());
        random = new Random(Objects.hash(layout.scenario().seed(), spec.name(), serial));
        outbox = new Outbox(spec, layout.clientConfig(spec), journal);
        transactions = spec.transactionalId() == null
            ? null
            : new TransactionLoop(spec.transaction(), new Transactor(outbox, journal), past);
    }

    @Override
    public void run() {
        Thread orders = new Thread(this::takeOrders, "orders");
        orders.setDaemon(true);
        orders.start();
        try (outbox) {
            if (transactions != null) {
                transactions.initialize();
            }
            while (!ClientMain.isTerminated()) {
                offerOrSleep(Instant.now());
                endTransactionIfDue(hasNoMore());
            }
            endTransactionIfDue(true);
        }
    }

    private boolean hasNoMore() {
        return Instant.now().isAfter(end) || demand.nextDue().equals(Instant.MAX) && orderedBySteps.get() == 0;
    }

    private void endTransactionIfDue(boolean isLast) {
        if (transactions != null) {
            transactions.endIfDue(isLast);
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
        if (transactions != null) {
            transactions.beforeRecord();
        }
        RecordId id = new RecordId(spec.name(), serial++);
        ProducerRecord<byte[], byte[]> record = recordOf(id);
        journal.write(Event.Kind.OFFERED, cause, lateness.toNanos() / 1000, id);
        Semaphore answered = outbox.send(id, record);
        if (spec.sync()) {
            answered.acquireUninterruptibly();
        }
    }

    private ProducerRecord<byte[], byte[]> recordOf(RecordId id) {
        String topic = spec.topic().get((int) (id.serial() % spec.topic().size()));
        byte[] key = spec.keys() == null ? null : Utils.utf8(Long.toString(random.nextLong(spec.keys())));
        if (spec.tombstoneEvery() == null || (id.serial() + 1) % spec.tombstoneEvery() != 0) {
            return new ProducerRecord<>(topic, spec.partition(), key, id.toValue(filler()));
        }
        ProducerRecord<byte[], byte[]> tombstone = new ProducerRecord<>(topic, key, null);
        tombstone.headers().add("id", id.toValue(new byte[0]));
        return tombstone;
    }

    /** Noise and then zeros, which compress to about {@code compression_ratio}. */
    private byte[] filler() {
        int size = Quantities.size(spec.recordSize());
        byte[] noise = new byte[(int) (size * spec.compressionRatio())];
        random.nextBytes(noise);
        return Arrays.copyOf(noise, size);
    }
}
