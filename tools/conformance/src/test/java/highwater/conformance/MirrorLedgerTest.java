package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The counts of checkout and billing, which begin on east, and fail over to west at second 100. */
class MirrorLedgerTest {
    private static final String SOURCE = "east/orders-0";
    private static final String COPY = "west/east.orders-0";
    private static final String AT_WEST = "west/orders-0";

    private final Scenario scenario = Scenario.of(Fixtures.resolvedWithMirror());
    private final Ledger ledger = new Ledger(scenario);
    private final MirrorAccount mirror = new MirrorAccount(scenario.mirrors().get(0));
    private final Map<String, FinalLog> logs = new TreeMap<>();

    MirrorLedgerTest() {
        note("checkout", 0, Event.Kind.RUNNING, "east", -1, 0);
    }

    @Test
    void aCopyNeitherDuplicatesARecordNorSavesIt() {
        produce(1, SOURCE, 0, 1, 2);
        hold(SOURCE, 0, 1);
        hold(COPY, 0, 1, 1, 2);
        read(2, COPY, 2, 2);
        Recording.Counts counts = ledger.close(logs).records();
        assertEquals(List.of(1L, 0L, 0L), List.of(counts.lost(), counts.duplicated(), counts.consumedThenLost()));
    }

    @Test
    void aMirrorDuplicatesOnlyBeyondWhatItsSourceHas() {
        hold(SOURCE, 0, 1, 1, 2, 3);
        hold(COPY, 0, 1, 1, 2, 2, 2);
        assertEquals(new Recording.MirrorResult("mm2", 3, 1, 2, 0), mirror.close(logs, ledger::originOf));
    }

    @Test
    void whatExpiredBeforeItWasCopiedIsMissing() {
        logs.put(SOURCE, new FinalLog(new TreeMap<>(), Set.of(id(0)), false));
        assertEquals(1, mirror.close(logs, ledger::originOf).missing());
    }

    @Test
    void lagEndsAtTheFirstArrival() {
        mirror.onArrival(id(0), at(1), at(3));
        mirror.onArrival(id(0), at(1), at(9));
        assertEquals(2000, mirror.close(logs, ledger::originOf).maxLagMs());
    }

    @Test
    void underTheSameNameTheTargetsOwnRecordsAreNotMirrored() {
        produce(1, SOURCE, 0);
        failOver();
        produce(101, AT_WEST, 1);
        hold(SOURCE, 0);
        hold(AT_WEST, 0, 1);
        Mirror identity = new Mirror("mm2", "east", "west", null, null,
            Map.of(Mirror.POLICY, "org.apache.kafka.connect.mirror.IdentityReplicationPolicy"));
        assertEquals(1, new MirrorAccount(identity).close(logs, ledger::originOf).mirrored());
        assertEquals(0, ledger.close(logs).records().duplicated());
    }

    @Test
    void whatArrivesAfterTheStepWasLeftBehind() {
        produce(1, SOURCE, 0, 1, 2);
        mirror.onArrival(id(0), at(1), at(2));
        mirror.onArrival(id(1), at(1), at(150));
        failOver();
        produce(101, AT_WEST, 3);
        assertEquals(2, result().leftBehind());
    }

    @Test
    void recoveryWaitsForTheLastClient() {
        read(1, SOURCE, 0, 0);
        failOver();
        produce(101, AT_WEST, 1);
        assertNull(result().recoveryMs());
        read(104, AT_WEST, 0, 1);
        assertEquals(4000, result().recoveryMs());
    }

    @Test
    void whatWasProcessedOnTheOtherClusterIsReread() {
        read(1, SOURCE, 0, 0, 1, 2);
        failOver();
        read(101, COPY, 1, 1, 2, 3);
        read(102, COPY, 2, 2, 3);
        assertEquals(3, result().reread());
        assertEquals(4, ledger.close(logs).consumers().get(0).reprocessed());
    }

    @Test
    void aResetAtTheDestinationSkipsOnlyWhatWasOwed() {
        produce(1, SOURCE, 0, 1, 2, 3, 4);
        read(2, SOURCE, 1, 1, 2);
        failOver();
        produce(101, AT_WEST, 5, 6);
        note("billing", 102, Event.Kind.POSITION, COPY, 5, 0);
        read(103, AT_WEST, 1, 6);
        hold(SOURCE, 0, 1, 2, 3, 4);
        hold(COPY, 0, 1, 2, 3, 3, 4);
        hold(AT_WEST, 5, 6);
        // 0 lay before the group's first position, and 4 is still ahead of it.
        assertEquals(2, result().skipped());
        assertEquals(2, ledger.close(logs).consumers().get(0).skipped());
    }

    private void failOver() {
        ledger.failovers().add(new Failover(at(100), "west", Map.of("checkout", "east", "billing", "east")));
        note("checkout", 100, Event.Kind.RUNNING, "west", -1, 0);
    }

    private Recording.FailoverResult result() {
        return ledger.failovers().results(logs, List.of(mirror), Instant.EPOCH).get(0);
    }

    private void produce(int second, String partition, long... serials) {
        for (long serial : serials) {
            note("checkout", second, Event.Kind.OFFERED, "rate", 0, serial);
            note("checkout", second, Event.Kind.ACKED, partition, serial, serial);
        }
    }

    private void read(int second, String partition, long firstOffset, long... serials) {
        for (int index = 0; index < serials.length; index++) {
            note("billing", second, Event.Kind.CONSUMED, partition, firstOffset + index, serials[index]);
        }
    }

    private void hold(String partition, long... serials) {
        TreeMap<Long, RecordId> records = new TreeMap<>();
        for (long serial : serials) {
            records.put((long) records.size(), id(serial));
        }
        logs.put(partition, new FinalLog(records, Set.of(), false));
    }

    private void note(String client, int second, Event.Kind kind, String subject, long offset, long serial) {
        ledger.accept(client, new Event(at(second), kind, subject, offset, id(serial)));
    }

    private static RecordId id(long serial) {
        return new RecordId("checkout", serial);
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }
}
