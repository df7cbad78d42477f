package highwater.conformance;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/** A line of a node's journal. Each kind says which of the other fields it uses. */
record Event(Instant at, Kind kind, String subject, long offset, RecordId record) {
    enum Kind {
        /** The JVM has loaded its classes, and waits to be started. */
        STANDING_BY,
        /** The server has finished starting, or the client is constructed, for the cluster {@code subject}. */
        RUNNING,
        /** A ZooKeeper server is now "looking", "following" or "leading" ({@code subject}). */
        ROLE,
        /** The process is gone. The harness writes this one. */
        EXITED,
        /** The partition {@code subject} is synced below {@code offset}. */
        FLUSHED,
        /** The partition {@code subject} is truncated to {@code offset}. */
        TRUNCATED,
        /** The leader's high watermark of {@code subject}, a partition of the offsets topic, is {@code offset}. */
        COMMITTED,
        /**
         * {@code record} is given to {@code send()}, because of its "rate" or a "step" ({@code subject}). It has been
         * due for {@code offset} microseconds.
         */
        OFFERED,
        /** {@code record} is acknowledged at {@code offset} of the partition {@code subject}. */
        ACKED,
        /** {@code record} has failed on the partition {@code subject}. */
        FAILED,
        /** The application means to "commit" or "abort" ({@code subject}) a transaction that has met no error. */
        ENDING,
        /** The commit has failed for certain. */
        REFUSED,
        /** The transaction has ended in a "commit" or an "abort" ({@code subject}). */
        ENDED,
        /** {@code record} is a processor's output for {@code offset} of the partition {@code subject}. */
        DERIVED,
        /** A consumer's partitions are now those in {@code subject}, with commas between them. */
        ASSIGNED,
        /** {@code record} at {@code offset} of the partition {@code subject} is polled, or in a group processed. */
        CONSUMED,
        /** A consumer will next read {@code offset} of the partition {@code subject}. */
        POSITION,
        /** A member has been too long without a poll, and leaves its group. */
        POLL_TIMEOUT,
        /** A client saw the error {@code subject}. */
        ERROR
    }

    static Event parse(String line) {
        String[] fields = line.split("\t", -1);
        return new Event(Instant.EPOCH.plus(Long.parseLong(fields[0]), ChronoUnit.MICROS), Kind.valueOf(fields[1]),
            fields[2], Long.parseLong(fields[3]), fields[4].isEmpty() ? null : RecordId.parse(fields[4]));
    }

    /** Of the partition {@code subject}. */
    String cluster() {
        return Name.parse(subject).cluster();
    }

    String line() {
        long micros = at.getEpochSecond() * 1_000_000 + at.getNano() / 1000;
        return micros + "\t" + kind + "\t" + subject + "\t" + offset + "\t" + Objects.toString(record, "") + "\n";
    }
}
