package highwater.conformance;

import java.util.List;

/** Divides a producer's records into the transactions that its scenario asks for. */
final class TransactionLoop {
    /** Without {@code abortEvery} it aborts only after an error. */
    record Shape(long records, Long abortEvery) {
        static final Shape USUAL = new Shape(10, null);

        /** They count from 1. */
        boolean aborts(long transaction) {
            return abortEvery != null && transaction % abortEvery == 0;
        }
    }

    private final Shape shape;
    private final Transactor transactor;
    private long finished;
    private long records;

    /** The count of transactions goes on from the journal of the producer's earlier processes. */
    TransactionLoop(Shape shape, Transactor transactor, List<Event> earlier) {
        this.shape = shape;
        this.transactor = transactor;
        finished = earlier.stream().filter(event -> event.kind() == Event.Kind.ENDING).count();
    }

    void initialize() {
        transactor.initialize();
    }

    void beforeRecord() {
        if (records++ == 0) {
            transactor.begin();
        }
    }

    /** Ends the open transaction if it has failed or is full, or if no record will follow. */
    void endIfDue(boolean isLast) {
        boolean hasFailed = transactor.outbox().hasFailed();
        if (records == 0 || !hasFailed && !isLast && records < shape.records()) {
            return;
        }
        records = 0;
        if (hasFailed) {
            transactor.abort();
        } else if (shape.aborts(++finished)) {
            transactor.abortOnPurpose();
        } else {
            transactor.commit();
        }
    }
}
