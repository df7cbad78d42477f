package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** What markers and the cleaner make of a log. A record's serial number is its offset. */
class ContentsTest {
    private final TreeMap<Long, LogEntry> written = new TreeMap<>();

    @Test
    void aMarkerDecidesOnlyItsOwnProducersRecords() {
        write(LogEntry.Kind.TRANSACTIONAL, 1, "a", false);
        write(LogEntry.Kind.TRANSACTIONAL, 2, "b", false);
        mark(LogEntry.Kind.ABORT_MARKER, 1);
        write(LogEntry.Kind.TRANSACTIONAL, 1, "c", false);
        mark(LogEntry.Kind.COMMIT_MARKER, 1);
        assertEquals(new Contents(Set.of(id(0)), Set.of(id(1)), Set.of(), true, false),
            Contents.of(written, new TreeMap<>(), List.of(written)));
    }

    @Test
    void theCleanerMayTakeAnythingButAKeysLastValue() {
        write(LogEntry.Kind.PLAIN, 1, "a", false);
        write(LogEntry.Kind.PLAIN, 1, "a", false);
        write(LogEntry.Kind.PLAIN, 1, "b", true);
        assertEquals(Set.of(id(0), id(2)), Contents.of(only(), written, List.of()).cleaned());
    }

    @Test
    void anAbortedValueReplacesNothing() {
        write(LogEntry.Kind.PLAIN, 1, "a", false);
        write(LogEntry.Kind.TRANSACTIONAL, 2, "a", false);
        mark(LogEntry.Kind.ABORT_MARKER, 2);
        assertEquals(Set.of(id(1)), Contents.of(only(), written, List.of()).cleaned());
    }

    @Test
    void aKeyIsBackOnAReplicaThatHasItsValueWithoutItsTombstone() {
        write(LogEntry.Kind.PLAIN, 1, "a", false);
        write(LogEntry.Kind.PLAIN, 1, "a", true);
        assertFalse(Contents.of(only(), written, List.of(only(), only(1), only(0, 1))).hasKeyBack());
        assertTrue(Contents.of(only(), written, List.of(only(), only(0))).hasKeyBack());
    }

    private void write(LogEntry.Kind kind, long producerId, String key, boolean isTombstone) {
        long offset = written.size();
        written.put(offset, new LogEntry(kind, producerId, id(offset), ByteBuffer.wrap(Utils.utf8(key)), isTombstone));
    }

    private void mark(LogEntry.Kind kind, long producerId) {
        written.put((long) written.size(), new LogEntry(kind, producerId, null, null, false));
    }

    private TreeMap<Long, LogEntry> only(long... offsets) {
        TreeMap<Long, LogEntry> log = new TreeMap<>();
        for (long offset : offsets) {
            log.put(offset, written.get(offset));
        }
        return log;
    }

    private static RecordId id(long serial) {
        return new RecordId("checkout", serial);
    }
}
