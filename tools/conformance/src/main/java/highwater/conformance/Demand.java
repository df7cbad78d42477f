package highwater.conformance;

import java.time.Duration;
import java.time.Instant;

/**
 * When a producer's rate has records to offer. Those that fall due while {@code send()} blocks are offered late;
 * those that still wait at {@code until}, or fall due while the producer is down, are never offered.
 */
final class Demand {
    /** A thread that is later than this was blocked, and not merely slow to wake. */
    private static final Duration MERELY_LATE = Duration.ofSeconds(1);

    private final Scenario.ProducerSpec producer;
    private final Instant first;
    private final Instant end;
    private long next;
    private long offered;
    private boolean hasGivenUp;

    /** {@code offered} counts what the producer's earlier processes took from the rate. */
    Demand(Scenario.ProducerSpec producer, Instant timeZero, Instant started, long offered) {
        this.producer = producer;
        this.first = timeZero.plus(producer.from());
        this.end = producer.until() == null ? Instant.MAX : timeZero.plus(producer.until());
        this.offered = offered;
        long missed = (long) Math.ceil(Duration.between(first, started).toNanos() * producer.rate() / 1e9);
        this.next = Math.max(offered, missed);
    }

    boolean isDue(Instant now) {
        hasGivenUp |= now.isAfter(end) && nextDue().isBefore(now.minus(MERELY_LATE));
        return !nextDue().isAfter(now);
    }

    /** {@link Instant#MAX} once there are no more. */
    Instant nextDue() {
        if (hasGivenUp || producer.rate() == 0 || producer.records() != null && offered >= producer.records()) {
            return Instant.MAX;
        }
        Instant due = first.plusNanos(Math.round(next * 1e9 / producer.rate()));
        return due.isBefore(end) ? due : Instant.MAX;
    }

    void take() {
        next++;
        offered++;
    }
}
