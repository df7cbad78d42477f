package highwater.conformance;

import java.nio.ByteBuffer;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Utils;

/** What lies at one offset of an application's partition. A marker has no {@code record}, and {@code key} is null. */
record LogEntry(Kind kind, long producerId, RecordId record, ByteBuffer key, boolean isTombstone) {
    enum Kind { PLAIN, TRANSACTIONAL, COMMIT_MARKER, ABORT_MARKER }

    static LogEntry of(RecordBatch batch, Record record) {
        if (batch.isControlBatch()) {
            boolean commits = ControlRecordType.parse(record.key()) == ControlRecordType.COMMIT;
            Kind marker = commits ? Kind.COMMIT_MARKER : Kind.ABORT_MARKER;
            return new LogEntry(marker, batch.producerId(), null, null, false);
        }
        byte[] name = record.hasValue() ? Utils.toArray(record.value()) : record.headers()[0].value();
        return new LogEntry(batch.isTransactional() ? Kind.TRANSACTIONAL : Kind.PLAIN, batch.producerId(),
            RecordId.of(name), record.key(), !record.hasValue());
    }

    boolean isMarker() {
        return record == null;
    }
}
