package highwater.conformance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** What consumers that share their work have done between them. One that is in no group is a group of its own. */
final class GroupAccount {
    /** A record that counts against a member. */
    record Charge(ConsumerAccount member, String partition, RecordId record) { }

    record Read(ConsumerAccount member, Event event) { }

    private static final int MOST_POLL_TIMEOUTS_PER_MEMBER = 2;

    private final List<ConsumerAccount> members = new ArrayList<>();
    private int pollTimeouts;

    void add(ConsumerAccount member) {
        members.add(member);
    }

    void onPollTimeout() {
        pollTimeouts++;
    }

    void onDuration() {
        pollTimeouts = 0;
    }

    /** Members that are too slow for their poll interval are given the same records again, for ever. */
    boolean isGoingInCircles() {
        return pollTimeouts >= MOST_POLL_TIMEOUTS_PER_MEMBER * members.size();
    }

    /**
     * Only those that have the partition now count, since a new owner may go back to the committed offset. An empty
     * one needs no owner: clients may not hear of a new partition for minutes.
     */
    boolean hasReached(String partition, long endOffset) {
        List<ConsumerAccount> owners = members.stream().filter(each -> each.assignment().contains(partition)).toList();
        return endOffset == 0
            || !owners.isEmpty() && owners.stream().allMatch(owner -> owner.hasReached(partition, endOffset));
    }

    /** Each read of a record that any member had read before. */
    List<Charge> reprocessed() {
        Set<RecordId> seen = new HashSet<>();
        Map<String, Long> furthest = new HashMap<>();
        Set<Read> rereads = new HashSet<>(rereads());
        List<Charge> charges = new ArrayList<>();
        for (Read read : readsInOrder()) {
            Event event = read.event();
            // A copy further on in the log is the producer's doing, and counts as duplicated.
            if (!seen.add(event.record()) && event.offset() <= furthest.getOrDefault(event.subject(), -1L)
                || rereads.contains(read)) {
                charges.add(new Charge(read.member(), event.subject(), event.record()));
            }
            furthest.merge(event.subject(), event.offset(), Math::max);
        }
        return charges;
    }

    /** Each read of a record that the group first read on another cluster. */
    List<Read> rereads() {
        Map<RecordId, String> firstClusters = new HashMap<>();
        List<Read> rereads = new ArrayList<>();
        for (Read read : readsInOrder()) {
            String cluster = read.event().cluster();
            if (!firstClusters.computeIfAbsent(read.event().record(), record -> cluster).equals(cluster)) {
                rereads.add(read);
            }
        }
        return rereads;
    }

    /** What lies before the group's first position in each of these logs: all of one in which it had none. */
    Stream<RecordId> beforeFirstPositions(Map<String, FinalLog> logs) {
        return logs.keySet().stream().flatMap(partition ->
            logs.get(partition).records().headMap(firstPosition(partition).orElse(Long.MAX_VALUE)).values().stream());
    }

    /**
     * The records of the final logs that lie before the group's last positions, and that nobody read, unless
     * they were aborted. Before its first position in a partition, only those count that it has come there owing.
     */
    List<Charge> skipped(Map<String, FinalLog> logs, BiPredicate<String, RecordId> owes) {
        Map<RecordId, ConsumerAccount> firstReaders = new HashMap<>();
        readsInOrder().forEach(read -> firstReaders.putIfAbsent(read.event().record(), read.member()));
        Map<RecordId, Charge> charges = new HashMap<>();
        logs.forEach((partition, log) -> skipped(partition, log, firstReaders, owes)
            .forEach(charge -> charges.putIfAbsent(charge.record(), charge)));
        return List.copyOf(charges.values());
    }

    /** A gap counts against whoever read the record after it, and one at the end against whoever stands there. */
    private List<Charge> skipped(String partition, FinalLog log, Map<RecordId, ConsumerAccount> firstReaders,
                                 BiPredicate<String, RecordId> owes) {
        ConsumerAccount next = Collections.max(members, Comparator.comparing(each -> each.lastPosition(partition)));
        long last = next.lastPosition(partition);
        long first = firstPosition(partition).orElse(last);
        List<Charge> charges = new ArrayList<>();
        for (Map.Entry<Long, RecordId> passed : log.records().headMap(last, false).descendingMap().entrySet()) {
            RecordId record = passed.getValue();
            if (firstReaders.containsKey(record)) {
                next = firstReaders.get(record);
            } else if (!log.contents().aborted().contains(record)
                && (passed.getKey() >= first || owes.test(partition, record))) {
                charges.add(new Charge(next, partition, record));
            }
        }
        return charges;
    }

    private Optional<Long> firstPosition(String partition) {
        return members.stream().flatMap(member -> member.firstSighting(partition).stream())
            .min(Comparator.comparing(Event::at)).map(Event::offset);
    }

    /** Each member has its own journal, but they share a clock. */
    private List<Read> readsInOrder() {
        return members.stream()
            .flatMap(member -> member.reads().stream().map(event -> new Read(member, event)))
            .sorted(Comparator.comparing(read -> read.event().at()))
            .toList();
    }
}
