package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The counts of a group of two, left and right. Each of ten records lies at the offset of its serial number. */
class GroupLedgerTest {
    private static final String PARTITION = "orders-0";

    private final Ledger ledger = new Ledger(Scenario.of(Fixtures.resolved().set("consumers", Fixtures.json("""
        [{'name': 'left', 'topic': 'orders', 'config': {'group.id': 'billing'}},
         {'name': 'right', 'topic': 'orders', 'config': {'group.id': 'billing'}},
         {'name': 'audit', 'topic': 'orders', 'config': {}}]"""))));

    @Test
    void aRecordIsReprocessedByWhoeverComesSecondInTimeWhicheverJournalIsReadFirst() {
        process("left", 20, 2, 3, 4);
        process("right", 10, 0, 1, 2, 3);
        process("audit", 30, 0, 1, 2);
        assertEquals(List.of(2L, 0L, 0L), each(Recording.ConsumerResult::reprocessed));
        assertEquals(2, close().records().reprocessed());
    }

    @Test
    void aGapIsSkippedByWhoeverReadsOnAfterIt() {
        process("left", 10, 2, 3);
        process("right", 20, 7, 8);
        process("left", 30, 9);
        assertEquals(List.of(0L, 3L, 0L), each(Recording.ConsumerResult::skipped));
    }

    @Test
    void aCrashBeforeTheFirstRecordSkipsAllThatWasCommitted() {
        note("left", 10, Event.Kind.POSITION, PARTITION, 4);
        note("right", 20, Event.Kind.POSITION, PARTITION, 10);
        assertEquals(List.of(0L, 6L, 0L), each(Recording.ConsumerResult::skipped));
    }

    @Test
    void aGapThatASlowMemberFillsLaterIsNotSkipped() {
        process("left", 10, 0);
        process("right", 20, 3);
        process("left", 30, 1, 2);
        assertEquals(0, close().records().skipped());
        assertEquals(0, close().records().reprocessed());
    }

    @Test
    void onlyThePresentOwnerCanReachTheEnd() {
        GroupAccount group = ledger.groupOf("right");
        note("left", 10, Event.Kind.ASSIGNED, PARTITION, -1);
        process("left", 11, 9);
        assertTrue(group.hasReached(PARTITION, 10));
        note("left", 12, Event.Kind.EXITED, "", -1);
        assertFalse(group.hasReached(PARTITION, 10));
        note("left", 13, Event.Kind.ASSIGNED, PARTITION, -1);
        assertFalse(group.hasReached(PARTITION, 10));
        note("left", 14, Event.Kind.POSITION, PARTITION, 10);
        assertTrue(group.hasReached(PARTITION, 10));
    }

    @Test
    void keepsTheAssignmentsThatHeldAtDuration() {
        note("left", 10, Event.Kind.ASSIGNED, "orders-0,orders-1", -1);
        note("right", 10, Event.Kind.ASSIGNED, "orders-2", -1);
        note("right", 11, Event.Kind.EXITED, "", -1);
        ledger.onDuration();
        note("left", 12, Event.Kind.ASSIGNED, "", -1);
        assertEquals(List.of(List.of("orders-0", "orders-1"), List.of(), List.of()),
            each(Recording.ConsumerResult::assignment));
    }

    private void process(String member, int second, long... offsets) {
        for (long offset : offsets) {
            note(member, second, Event.Kind.CONSUMED, PARTITION, offset);
        }
    }

    private void note(String member, int second, Event.Kind kind, String subject, long offset) {
        Instant at = Instant.ofEpochSecond(second);
        ledger.accept(member, new Event(at, kind, subject, offset, new RecordId("checkout", offset)));
    }

    private <T> List<T> each(Function<Recording.ConsumerResult, T> field) {
        return close().consumers().stream().map(field).toList();
    }

    private Recording.Accounts close() {
        TreeMap<Long, RecordId> records = new TreeMap<>();
        for (long offset = 0; offset < 10; offset++) {
            records.put(offset, new RecordId("checkout", offset));
        }
        return ledger.close(Map.of(PARTITION, new FinalLog(records, Set.of(), false)));
    }
}
