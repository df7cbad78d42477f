package highwater.conformance;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one producer's journal tells. */
final class ProducerAccount {
    private final Map<RecordId, Instant> unanswered = new HashMap<>();
    private final Map<RecordId, Event> acks = new HashMap<>();
    private final Set<RecordId> failed = new HashSet<>();
    private final List<Double> latenciesMs = new ArrayList<>();
    private final List<Double> latenessMs = new ArrayList<>();
    private final Map<String, Instant> lastAcks = new HashMap<>();
    /** The partitions that have failed a record since their last acknowledgement. */
    private final Set<String> failing = new HashSet<>();
    private final Map<RecordId, String> origins = new HashMap<>();
    private final boolean isTransactional;
    private final Set<RecordId> aborted = new HashSet<>();
    private final List<Set<RecordId>> inDoubt = new ArrayList<>();
    /** The brokers' acknowledgements in the open transaction, which count only with its commit. */
    private final List<Event> uncommitted = new ArrayList<>();
    private boolean isCommitting;
    private String cluster = Name.ONLY_CLUSTER;
    private Instant waitingSince;
    private Instant lastFailure = Instant.MIN;
    private double longestStallMs;

    ProducerAccount(boolean isTransactional) {
        this.isTransactional = isTransactional;
    }

    void accept(Event event) {
        if (isTransactional) {
            acceptInTransaction(event);
        } else {
            acceptAlone(event);
        }
    }

    /** A record that fails shares the fate of its transaction, like the others. */
    private void acceptInTransaction(Event event) {
        switch (event.kind()) {
            case ACKED -> uncommitted.add(event);
            case FAILED -> { }
            case ENDING, REFUSED -> isCommitting = event.subject().equals(Transactor.COMMIT);
            case ENDED, EXITED -> endTransaction(event);
            default -> acceptAlone(event);
        }
    }

    private void endTransaction(Event end) {
        if (end.subject().equals(Transactor.COMMIT)) {
            uncommitted.forEach(
                ack -> onAck(new Event(end.at(), ack.kind(), ack.subject(), ack.offset(), ack.record())));
        } else if (isCommitting) {
            inDoubt.add(Set.copyOf(unanswered.keySet()));
            acceptAlone(end);
        } else if (hasUnanswered()) {
            aborted.addAll(unanswered.keySet());
            unanswered.clear();
            noteStall(waitingSince, end.at());
            waitingSince = end.at();
        }
        uncommitted.clear();
        isCommitting = false;
    }

    private void acceptAlone(Event event) {
        switch (event.kind()) {
            case RUNNING -> cluster = event.subject();
            case OFFERED -> {
                origins.put(event.record(), cluster);
                // A record that fell due before the last one failed was waiting behind it, so the stall goes on.
                if (unanswered.isEmpty() && event.at().minusNanos(event.offset() * 1000).isAfter(lastFailure)) {
                    waitingSince = event.at();
                }
                unanswered.put(event.record(), event.at());
                latenessMs.add(event.offset() / 1000.0);
            }
            case ACKED -> onAck(event);
            case FAILED -> {
                fail(event.record(), event.at());
                lastAcks.putIfAbsent(event.subject(), waitingSince);
                failing.add(event.subject());
            }
            case EXITED -> List.copyOf(unanswered.keySet()).forEach(record -> fail(record, event.at()));
            default -> { }
        }
    }

    private void onAck(Event ack) {
        Instant offered = unanswered.remove(ack.record());
        acks.put(ack.record(), ack);
        latenciesMs.add(Quantities.millis(offered, ack.at()));
        Instant lastAck = lastAcks.getOrDefault(ack.subject(), offered);
        noteStall(failing.remove(ack.subject()) || lastAck.isAfter(offered) ? lastAck : offered, ack.at());
        noteStall(waitingSince, ack.at());
        lastAcks.put(ack.subject(), ack.at());
        waitingSince = ack.at();
    }

    private void fail(RecordId record, Instant at) {
        unanswered.remove(record);
        failed.add(record);
        lastFailure = at;
        noteStall(waitingSince, at);
    }

    private void noteStall(Instant since, Instant until) {
        longestStallMs = Math.max(longestStallMs, Quantities.millis(since, until));
    }

    /** The cluster that the record was offered to. */
    String originOf(RecordId record) {
        return origins.getOrDefault(record, cluster);
    }

    long sent() {
        return unanswered.size() + acks.size() + failed.size() + aborted.size();
    }

    boolean hasUnanswered() {
        return !unanswered.isEmpty();
    }

    Collection<Event> acks() {
        return acks.values();
    }

    Set<RecordId> failed() {
        return failed;
    }

    Set<RecordId> aborted() {
        return aborted;
    }

    /** The records of each transaction whose commit was asked for, and never answered. */
    List<Set<RecordId>> inDoubt() {
        return inDoubt;
    }

    double longestStallMs() {
        return longestStallMs;
    }

    Recording.Latency latency() {
        return spreadOf(latenciesMs);
    }

    /** How long after its time each record was offered. */
    Recording.Latency lateness() {
        return spreadOf(latenessMs);
    }

    private static Recording.Latency spreadOf(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return new Recording.Latency(percentile(sorted, 50), percentile(sorted, 99), percentile(sorted, 100));
    }

    private static Double percentile(List<Double> sorted, long percent) {
        return sorted.isEmpty() ? null : sorted.get((int) ((sorted.size() * percent - 1) / 100));
    }
}
