package highwater.conformance;

import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.logging.Level;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A consumer that subscribes to its topics, with no rebalance listener, and commits when its scenario says. */
sealed class GroupMember extends ConsumerApplication permits Processor {
    /** Sleeps overshoot, so a record makes up for the one before it, but not for a pause of the whole process. */
    private static final Duration MOST_CATCH_UP = Duration.ofMillis(20);

    GroupMember(Layout layout, Scenario.ConsumerSpec spec, Journal journal) {
        super(spec, config(layout, spec), journal);
        Logging.listen("org.apache.kafka.clients.consumer.internals", Level.INFO, "(?i)poll timeout has expired. This",
            match -> journal.write(Event.Kind.POLL_TIMEOUT));
        consumer.subscribe(spec.topic());
    }

    /**
     * The first consumer of a JVM takes up to half a second to build, so one is built and thrown away before the start.
     * It is pointed at its own machine, where nothing listens, so that no broker hears of it.
     */
    @SuppressWarnings("deprecation") // Kafka 3.9 has no other way to close without waiting.
    static void rehearse(Layout layout, Scenario.ConsumerSpec spec) {
        Properties config = config(layout, spec);
        config.put("bootstrap.servers", "127.0.0.1:" + Machine.BROKER_PORT);
        var understudy = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        understudy.subscribe(spec.topic());
        understudy.poll(Duration.ZERO);
        try {
            understudy.close(Duration.ZERO);
        } catch (KafkaException e) {
            // It had no time to leave a group that it never joined.
        }
    }

    private static Properties config(Layout layout, Scenario.ConsumerSpec spec) {
        Properties config = layout.clientConfig(spec);
        // The coordinator stores it, which lets a group's history name its members.
        config.put("client.id", spec.name());
        if (spec.commit() != Scenario.Commit.AUTO) {
            config.put("enable.auto.commit", "false");
        }
        if (spec.output() != null) {
            config.putIfAbsent("auto.offset.reset", "earliest");
        }
        return config;
    }

    @Override
    void pollAndProcess() {
        ConsumerRecords<byte[], byte[]> records = poll();
        if (!records.isEmpty()) {
            commitIf(Scenario.Commit.BEFORE_PROCESSING);
            process(records, record -> true);
            commitIf(Scenario.Commit.AFTER_PROCESSING);
        }
    }

    /** Stops at a record that the work refuses. */
    void process(ConsumerRecords<byte[], byte[]> records, Predicate<ConsumerRecord<byte[], byte[]>> work) {
        long due = System.nanoTime();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            due = Math.max(due, System.nanoTime() - MOST_CATCH_UP.toNanos()) + spec.processingTime().toNanos();
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            if (!work.test(record)) {
                return;
            }
            noteConsumed(record);
            // Under KIP-848 the assignment can change between polls.
            noteAssignment();
        }
    }

    void commitIf(Scenario.Commit moment) {
        try {
            if (spec.commit() == moment) {
                consumer.commitSync();
            }
        } catch (CommitFailedException | RebalanceInProgressException | TimeoutException e) {
            journal.writeError(ClientErrors.nameOf(e));
        }
    }
}
