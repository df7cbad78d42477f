package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The transactional producer checkout, the read_committed consumer billing, and the processor enrich. */
class TransactionLedgerTest {
    private static final String PARTITION = "orders-0";

    private final Ledger ledger = new Ledger(scenario());
    private final TreeMap<Long, RecordId> log = new TreeMap<>();

    @Test
    void recordsShareTheFateOfTheirTransaction() {
        write("checkout");
        end("checkout", Transactor.COMMIT);
        RecordId aborted = write("checkout");
        end("checkout", Transactor.ABORT);
        RecordId abandoned = write("checkout");
        note("checkout", Event.Kind.EXITED, "");
        write("checkout");
        note("checkout", Event.Kind.ENDING, Transactor.COMMIT);
        note("checkout", Event.Kind.EXITED, "");
        assertEquals(new Recording.Counts(4, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 2, 0, 0),
            ledger.close(logs(aborted, abandoned)).records());
        assertEquals(List.of(), findings(aborted, abandoned));
    }

    @Test
    void aRefusedCommitIsNotInDoubt() {
        RecordId record = write("checkout");
        note("checkout", Event.Kind.ENDING, Transactor.COMMIT);
        note("checkout", Event.Kind.REFUSED, "");
        note("checkout", Event.Kind.EXITED, "");
        assertEquals(1, ledger.close(logs(record)).records().aborted());
    }

    @Test
    void aCommittedRecordBehindAnAbortMarkerIsLost() {
        RecordId record = write("checkout");
        end("checkout", Transactor.COMMIT);
        assertEquals(1, ledger.close(logs(record)).records().lost());
        assertEquals(List.of("torn-transaction"), findings(record));
    }

    @Test
    void aCommitInDoubtMayGoOnlyOneWay() {
        RecordId first = write("checkout");
        RecordId second = write("checkout");
        note("checkout", Event.Kind.ENDING, Transactor.COMMIT);
        note("checkout", Event.Kind.EXITED, "");
        assertEquals(List.of(), findings(first, second));
        assertEquals(List.of("torn-transaction"), findings(second));
    }

    @Test
    void anAbortedRecordMustStayHidden() {
        RecordId record = write("checkout");
        end("checkout", Transactor.ABORT);
        note("billing", Event.Kind.POSITION, PARTITION, 0, null);
        note("billing", Event.Kind.POSITION, PARTITION, 2, null);
        assertEquals(0, ledger.close(logs(record)).records().skipped());
        assertEquals(List.of("aborted-read"), findings());
        note("billing", Event.Kind.CONSUMED, PARTITION, 0, record);
        assertEquals(1, ledger.close(logs(record)).consumers().get(0).abortedRead());
        assertEquals(List.of("aborted-read"), findings(record));
    }

    @Test
    void aProcessorsInputsCountByTheirVisibleOutputs() {
        RecordId redone = derive(0);
        derive(0);
        derive(1);
        derive(1);
        RecordId passed = derive(2);
        RecordId ahead = derive(3);
        Recording.Group group = new Recording.Group("enrich", List.of(), Map.of("input-0", 3L));
        assertEquals(List.of(new Recording.ProcessorResult("enrich", 2, 1, 1)),
            ledger.processors().results(logs(redone, passed, ahead), List.of(group), List.of()));
    }

    private static Scenario scenario() {
        ObjectNode resolved = Fixtures.resolved();
        resolved.withObject("/producers/0/config").put("transactional.id", "checkout");
        resolved.withObject("/consumers/0/config").put("isolation.level", "read_committed");
        return Scenario.of(resolved.set("processors", Fixtures.json("""
            [{'name': 'enrich', 'input': 'input', 'output': 'orders',
              'config': {'group.id': 'enrich', 'transactional.id': 'enrich'}}]""")));
    }

    private RecordId write(String client) {
        long offset = log.size();
        RecordId record = new RecordId(client, offset);
        note(client, Event.Kind.OFFERED, "rate", 0, record);
        note(client, Event.Kind.ACKED, PARTITION, offset, record);
        log.put(offset, record);
        return record;
    }

    private RecordId derive(long input) {
        RecordId output = write("enrich");
        note("enrich", Event.Kind.DERIVED, "input-0", input, output);
        return output;
    }

    private void end(String client, String way) {
        note(client, Event.Kind.ENDING, way);
        note(client, Event.Kind.ENDED, way);
    }

    private void note(String client, Event.Kind kind, String subject) {
        note(client, kind, subject, -1, null);
    }

    private void note(String client, Event.Kind kind, String subject, long offset, RecordId record) {
        ledger.accept(client, new Event(Instant.EPOCH, kind, subject, offset, record));
    }

    private Map<String, FinalLog> logs(RecordId... aborted) {
        Contents contents = new Contents(Set.of(aborted), Set.of(), Set.of(), false, false);
        return Map.of(PARTITION, new FinalLog(log, Set.of(), false, contents));
    }

    private List<String> findings(RecordId... aborted) {
        return ledger.close(logs(aborted)).findings().stream().map(Recording.Finding::kind).toList();
    }
}
