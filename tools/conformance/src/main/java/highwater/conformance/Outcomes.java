package highwater.conformance;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A log's records by offset, sorted by what its markers alone say. No broker's index is asked. */
record Outcomes(TreeMap<Long, LogEntry> visible, TreeMap<Long, LogEntry> aborted, TreeMap<Long, LogEntry> open) {
    static Outcomes of(SortedMap<Long, LogEntry> log) {
        Outcomes outcomes = new Outcomes(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        Map<Long, Map<Long, LogEntry>> byProducer = new HashMap<>();
        log.forEach((offset, entry) -> {
            Map<Long, LogEntry> pending = byProducer.computeIfAbsent(entry.producerId(), id -> new HashMap<>());
            switch (entry.kind()) {
                case TRANSACTIONAL -> pending.put(offset, entry);
                case COMMIT_MARKER -> outcomes.visible.putAll(byProducer.remove(entry.producerId()));
                case ABORT_MARKER -> outcomes.aborted.putAll(byProducer.remove(entry.producerId()));
                default -> outcomes.visible.put(offset, entry);
            }
        });
        byProducer.values().forEach(outcomes.open::putAll);
        return outcomes;
    }

    /** What a {@code read_committed} reader of the whole log is left with. */
    Map<ByteBuffer, LogEntry> lastByKey() {
        Map<ByteBuffer, LogEntry> last = new HashMap<>();
        visible.values().stream().filter(entry -> entry.key() != null).forEach(entry -> last.put(entry.key(), entry));
        return last;
    }
}
