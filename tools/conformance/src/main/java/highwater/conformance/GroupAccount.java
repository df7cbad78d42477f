package highwater.conformance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What consumers that share their work have done between them. One that is in no group is a group of its own. */
final class GroupAccount {
    /** A record that counts against a member. */
    record Charge(ConsumerAccount member, RecordId record) { }

    private record Read(ConsumerAccount member, Event event) { }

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
        List<Charge> charges = new ArrayList<>();
        for (Read read : readsInOrder()) {
            Event event = read.event();
            // A copy further on in the log is the producer's doing, and counts as duplicated.
            if (!seen.add(event.record()) && event.offset() <= furthest.getOrDefault(event.subject(), -1L)) {
                charges.add(new Charge(read.member(), event.record()));
            }
            furthest.merge(event.subject(), event.offset(), Math::max);
        }
        return charges;
    }

    /** The records of the final logs that lie between the group's first and last positions, and that nobody read. */
    List<Charge> skipped(Map<String, FinalLog> logs) {
        Map<RecordId, ConsumerAccount> firstReaders = new HashMap<>();
        readsInOrder().forEach(read -> firstReaders.putIfAbsent(read.event().record(), read.member()));
        Map<RecordId, Charge> charges = new HashMap<>();
        logs.forEach((partition, log) -> skipped(partition, log, firstReaders)
            .forEach(charge -> charges.putIfAbsent(charge.record(), charge)));
        return List.copyOf(charges.values());
    }

    /** A gap counts against whoever read the record after it, and one at the end against whoever stands there. */
    private List<Charge> skipped(String partition, FinalLog log, Map<RecordId, ConsumerAccount> firstReaders) {
        ConsumerAccount next = Collections.max(members, Comparator.comparing(each -> each.lastPosition(partition)));
        long last = next.lastPosition(partition);
        long first = members.stream().flatMap(member -> member.firstSighting(partition).stream())
            .min(Comparator.comparing(Event::at)).map(Event::offset).orElse(last);
        var passed = log.records().subMap(Math.min(first, last), true, last, false);
        List<Charge> charges = new ArrayList<>();
        for (RecordId record : passed.descendingMap().values()) {
            if (firstReaders.containsKey(record)) {
                next = firstReaders.get(record);
            } else {
                charges.add(new Charge(next, record));
            }
        }
        return charges;
    }

    /** Each member has its own journal, but they share a clock. */
    private List<Read> readsInOrder() {
        return members.stream()
            .flatMap(member -> member.reads().stream().map(event -> new Read(member, event)))
            .sorted(Comparator.comparing(read -> read.event().at()))
            .toList();
    }
}
