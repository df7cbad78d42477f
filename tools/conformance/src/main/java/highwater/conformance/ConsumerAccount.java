package highwater.conformance;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one consumer's journal tells. */
final class ConsumerAccount {
    /** How far it has got in one partition. */
    private record Progress(long first, long position, long furthest) {
        Progress then(Progress next) {
            return new Progress(first, next.position, Math.max(furthest, next.furthest));
        }
    }

    private final Map<String, Progress> partitions = new HashMap<>();
    private final List<Event> reads = new ArrayList<>();
    private final Set<RecordId> seen = new HashSet<>();
    private final List<RecordId> reprocessed = new ArrayList<>();

    void accept(Event event) {
        if (event.kind() == Event.Kind.POSITION) {
            move(event, event.offset());
        } else if (event.kind() == Event.Kind.CONSUMED) {
            reads.add(event);
            // A copy further on in the log is the producer's doing, and counts as duplicated.
            Progress progress = partitions.get(event.subject());
            if (!seen.add(event.record()) && progress != null && event.offset() < progress.furthest()) {
                reprocessed.add(event.record());
            }
            move(event, event.offset() + 1);
        }
    }

    private void move(Event event, long position) {
        partitions.merge(event.subject(), new Progress(event.offset(), position, position), Progress::then);
    }

    /** A position beyond the end counts: a consumer may learn of a truncation only from later records. */
    boolean hasReached(String partition, long endOffset) {
        return partitions.containsKey(partition) && partitions.get(partition).position() >= endOffset;
    }

    List<Event> reads() {
        return reads;
    }

    List<RecordId> reprocessed() {
        return reprocessed;
    }

    /** The records of the final logs that lie between its first and last positions, and that it never read. */
    List<RecordId> skipped(Map<String, FinalLog> logs) {
        return partitions.entrySet().stream()
            .filter(each -> each.getValue().first() < each.getValue().position())
            .flatMap(each -> logs.get(each.getKey()).records()
                .subMap(each.getValue().first(), each.getValue().position()).values().stream())
            .filter(record -> !seen.contains(record))
            .distinct()
            .toList();
    }
}
