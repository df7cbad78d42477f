package highwater.conformance;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Makes a producer's transactional calls, and journals them. It ends the process after a fatal error. */
record Transactor(Outbox outbox, Journal journal) {
    static final String COMMIT = "commit";
    static final String ABORT = "abort";

    void initialize() {
        try {
            untilAnswered(outbox.producer()::initTransactions);
        } catch (KafkaException e) {
            // Another process would be refused the same timeout.
            boolean isHopeless = String.valueOf(e.getMessage()).contains("transaction.max.timeout.ms");
            die(e, isHopeless ? ClientMain.GAVE_UP : ClientMain.FENCED);
        }
    }

    void begin() {
        outbox.forgetFailures();
        try {
            outbox.producer().beginTransaction();
        } catch (KafkaException e) {
            die(e, ClientMain.FENCED);
        }
    }

    /** Returns whether it committed. If not, it has aborted. */
    boolean commitWith(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
        try {
            outbox.producer().sendOffsetsToTransaction(offsets, member);
        } catch (KafkaException e) {
            e.printStackTrace();
            abort();
            return false;
        }
        return commit();
    }

    /** Returns whether it committed. If not, it has aborted. */
    boolean commit() {
        // The commit would flush too. This way it is in doubt only once the coordinator can have been asked.
        outbox.producer().flush();
        journal.write(Event.Kind.ENDING, COMMIT, -1, null);
        try {
            untilAnswered(outbox.producer()::commitTransaction);
        } catch (KafkaException e) {
            e.printStackTrace();
            journal.write(Event.Kind.REFUSED);
            abort();
            return false;
        }
        journal.write(Event.Kind.ENDED, COMMIT, -1, null);
        return true;
    }

    /** The records reach the logs first, so that there is something to hide. */
    void abortOnPurpose() {
        outbox.producer().flush();
        journal.write(Event.Kind.ENDING, ABORT, -1, null);
        abort();
    }

    /** Which errors are fatal differs between releases, but after one the client always refuses to abort. */
    void abort() {
        try {
            untilAnswered(outbox.producer()::abortTransaction);
        } catch (KafkaException e) {
            die(e, ClientMain.FENCED);
        }
        journal.write(Event.Kind.ENDED, ABORT, -1, null);
    }

    private static void untilAnswered(Runnable call) {
        while (true) {
            try {
                call.run();
                return;
            } catch (TimeoutException e) {
                // The request goes on, and the client allows no other call than the same again.
            }
        }
    }

    /** It closes nothing, so a processor does not leave its group. */
    private static void die(KafkaException cause, int status) {
        cause.printStackTrace();
        Runtime.getRuntime().halt(status);
    }
}
