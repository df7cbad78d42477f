package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The counts of a recording. Records are named by their serial numbers. */
class LedgerTest {
    private static final String PARTITION = "orders-0";

    private final Ledger ledger = new Ledger(Fixtures.scenario());
    private Instant now = Instant.EPOCH;

    @Test
    void anAckedRecordThatIsMissingIsLostUnlessRetentionTookIt() {
        produce(0, 1, 2);
        assertEquals(2, close(0, 1).records().lost());
        FinalLog log = FinalLog.of(records(1, 1), 2, List.of(), List.of(records(0, 0)));
        assertEquals(1, close(log).records().lost());
    }

    @Test
    void aRecordIsDeletedOnlyIfTheDeletedLogHadIt() {
        produce(0, 1, 2);
        ledger.onDeleted(records(0, 0).values());
        Recording.Counts counts = close(0, 2).records();
        assertEquals(List.of(1L, 1L), List.of(counts.deleted(), counts.lost()));
    }

    @Test
    void aRecordBelowTheLogsStartIsLostIfRetentionTookAnother() {
        produce(0, 1);
        assertEquals(1, close(FinalLog.of(records(1, 1), 2, List.of(), List.of(records(0, 7)))).records().lost());
    }

    @Test
    void anExpiredRecordIsNotLostWhenItsLogStartsAgain() {
        produce(0, 1);
        assertEquals(0, close(FinalLog.of(records(0, 1), 1, List.of(), List.of(records(0, 0)))).records().lost());
    }

    @Test
    void replicasDifferOnlyWhereBothHaveARecord() {
        TreeMap<Long, RecordId> leader = records(1, 1, 2);
        assertEquals(List.of(), close(FinalLog.of(leader, 3, List.of(records(0, 9, 1)), List.of())).diverged());
        assertEquals(List.of(PARTITION), close(FinalLog.of(leader, 3, List.of(records(2, 9)), List.of())).diverged());
    }

    @Test
    void recordsThatAreEachRefusedAtOnceAreNoStall() {
        for (long serial = 0; serial < 100; serial++) {
            note("checkout", Event.Kind.OFFERED, 100, serial);
            note("checkout", Event.Kind.FAILED, -1, serial);
            now = now.plusMillis(10);
        }
        assertEquals(0, close(0).producers().get(0).longestStallMs());
    }

    @Test
    void aRecordThatWaitedBehindAFailedOneGoesOnWithItsStall() {
        for (long serial = 0; serial < 3; serial++) {
            note("checkout", Event.Kind.OFFERED, serial * 5_000_000, serial);
            now = now.plusSeconds(5);
            note("checkout", Event.Kind.FAILED, -1, serial);
        }
        assertEquals(15_000, close(0).producers().get(0).longestStallMs());
    }

    @Test
    void countsExtraCopiesAndLateRecords() {
        produce(0, 1, 2);
        assertEquals(new Recording.Counts(3, 3, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0),
            close(0, 0, 2, 1, 2, 0).records());
    }

    @Test
    void aCrashFailsUnansweredRecordsThoughSomeWereWritten() {
        note("checkout", Event.Kind.OFFERED, -1, 0);
        note("checkout", Event.Kind.OFFERED, -1, 1);
        assertTrue(ledger.hasUnansweredSends());
        ledger.accept("checkout", new Event(now, Event.Kind.EXITED, "", -1, null));
        assertFalse(ledger.hasUnansweredSends());
        assertEquals(new Recording.Counts(2, 0, 2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0),
            close(0, 0).records());
    }

    @Test
    void followsAConsumerThroughATruncationAndAJump() {
        produce(0, 1, 2, 3);
        note("billing", Event.Kind.CONSUMED, 0, 0);
        note("billing", Event.Kind.CONSUMED, 1, 1);
        note("billing", Event.Kind.CONSUMED, 0, 0);
        note("billing", Event.Kind.CONSUMED, 2, 3);
        assertEquals(new Recording.Counts(4, 4, 0, 1, 0, 0, 0, 4, 1, 1, 1, 0, 0, 0, 0),
            close(0, 0, 2, 3).records());
    }

    @Test
    void anIdleProducerIsNotStalled() {
        produce(0);
        now = now.plusSeconds(30);
        note("checkout", Event.Kind.OFFERED, -1, 1);
        now = now.plusSeconds(9);
        note("checkout", Event.Kind.ACKED, 1, 1);
        Recording.ProducerResult producer = close(0, 0, 1).producers().get(0);
        assertEquals(9000, producer.longestStallMs());
        assertEquals(new Recording.Latency(0.0, 9000.0, 9000.0), producer.latencyMs());
    }

    private void produce(long... serials) {
        for (long serial : serials) {
            note("checkout", Event.Kind.OFFERED, -1, serial);
            note("checkout", Event.Kind.ACKED, serial, serial);
        }
    }

    private void note(String client, Event.Kind kind, long offset, long serial) {
        Event event = new Event(now, kind, PARTITION, offset, new RecordId("checkout", serial));
        ledger.accept(client, Event.parse(event.line().strip()));
    }

    private static TreeMap<Long, RecordId> records(long startOffset, long... serials) {
        TreeMap<Long, RecordId> records = new TreeMap<>();
        for (long serial : serials) {
            records.put(startOffset + records.size(), new RecordId("checkout", serial));
        }
        return records;
    }

    private Recording.Accounts close(long startOffset, long... serials) {
        return close(new FinalLog(records(startOffset, serials), Set.of(), false));
    }

    private Recording.Accounts close(FinalLog log) {
        return ledger.close(Map.of(PARTITION, log));
    }
}
