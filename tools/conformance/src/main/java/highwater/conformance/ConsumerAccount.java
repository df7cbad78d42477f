package highwater.conformance;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one consumer's journal tells. */
final class ConsumerAccount {
    private final List<Event> reads = new ArrayList<>();
    private final Map<String, Event> firstSightings = new HashMap<>();
    private final Map<String, Long> lastPositions = new HashMap<>();
    /** The partitions whose position has been seen since the assignment last changed. */
    private final Set<String> positioned = new HashSet<>();
    private List<String> assignment = List.of();

    void accept(Event event) {
        switch (event.kind()) {
            case POSITION -> move(event, event.offset());
            case CONSUMED -> {
                reads.add(event);
                move(event, event.offset() + 1);
            }
            case ASSIGNED, EXITED -> {
                assignment = event.subject().isEmpty() ? List.of() : List.of(event.subject().split(","));
                positioned.clear();
            }
            default -> { }
        }
    }

    private void move(Event event, long position) {
        firstSightings.putIfAbsent(event.subject(), event);
        lastPositions.put(event.subject(), position);
        positioned.add(event.subject());
    }

    /** A position beyond the end counts: a consumer may learn of a truncation only from later records. */
    boolean hasReached(String partition, long endOffset) {
        return positioned.contains(partition) && lastPositions.get(partition) >= endOffset;
    }

    List<String> assignment() {
        return assignment;
    }

    List<Event> reads() {
        return reads;
    }

    /** Its first position or read in the partition. */
    Optional<Event> firstSighting(String partition) {
        return Optional.ofNullable(firstSightings.get(partition));
    }

    /** -1 if it has had none. */
    long lastPosition(String partition) {
        return lastPositions.getOrDefault(partition, -1L);
    }
}
