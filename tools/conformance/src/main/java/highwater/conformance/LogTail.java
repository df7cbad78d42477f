package highwater.conformance;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Follows a replica's files as they grow. It may tell of a record twice. */
final class LogTail {
    private final PartitionLog log;
    private final Map<Path, Long> bytesRead = new HashMap<>();

    LogTail(PartitionLog log) {
        this.log = log;
    }

    /** The whole batches that have come since the last call. */
    List<RecordBatch> readNew() {
        List<RecordBatch> batches = new ArrayList<>();
        for (Path segment : log.segments()) {
            long known = bytesRead.getOrDefault(segment, 0L);
            long position = segment.toFile().length() < known ? 0 : known;
            MemoryRecords records = MemoryRecords.readableRecords(ByteBuffer.wrap(Tail.read(segment, position)));
            records.batches().forEach(batches::add);
            bytesRead.put(segment, position + records.validBytes());
        }
        return batches;
    }
}
