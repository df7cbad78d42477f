package highwater.conformance;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.ControlRecordUtils;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.metadata.MetadataRecordSerde;

/**
 * Follows the voters' metadata logs on disk, which is fresher than asking a broker and works through any cut.
 * A batch counts as committed once a majority holds it.
 */
final class MetadataLog {
    private final Map<Path, Long> committedBytes = new LinkedHashMap<>();
    /** The epoch of each committed batch, by its base offset. The two identify a batch. */
    private final Map<Long, Integer> committedEpochs = new HashMap<>();
    private final Metadata metadata = new Metadata();
    private long committedEnd;

    /** Takes each voter's first segment. A recording is far too short to fill it. */
    MetadataLog(List<Path> segments) {
        segments.forEach(segment -> committedBytes.put(segment, 0L));
    }

    Metadata metadata() {
        return metadata;
    }

    void onWiped(Path segment) {
        committedBytes.replace(segment, 0L);
    }

    void poll() {
        List<RecordBatch> pending = committedBytes.keySet().stream().flatMap(this::uncommitted).toList();
        Map<Long, Map<Integer, List<RecordBatch>>> copies = pending.stream().collect(
            Collectors.groupingBy(RecordBatch::baseOffset, Collectors.groupingBy(RecordBatch::partitionLeaderEpoch)));
        while (copies.containsKey(committedEnd)) {
            copies.remove(committedEnd).values().stream()
                .filter(same -> same.size() > committedBytes.size() / 2)
                .forEach(same -> commit(same.get(0)));
        }
    }

    private Stream<RecordBatch> uncommitted(Path segment) {
        ByteBuffer bytes = ByteBuffer.wrap(Tail.read(segment, committedBytes.get(segment)));
        List<RecordBatch> batches = new ArrayList<>();
        for (RecordBatch batch : MemoryRecords.readableRecords(bytes).batches()) {
            Integer epoch = committedEpochs.get(batch.baseOffset());
            if (batches.isEmpty() && epoch != null && epoch == batch.partitionLeaderEpoch()) {
                committedBytes.merge(segment, (long) batch.sizeInBytes(), Long::sum);
            } else {
                batches.add(batch);
            }
        }
        return batches.stream();
    }

    private void commit(RecordBatch batch) {
        committedEpochs.put(batch.baseOffset(), batch.partitionLeaderEpoch());
        committedEnd = batch.nextOffset();
        Instant at = Instant.ofEpochMilli(batch.maxTimestamp());
        for (Record record : batch) {
            if (!batch.isControlBatch()) {
                ByteBufferAccessor value = new ByteBufferAccessor(record.value());
                metadata.replay(at, MetadataRecordSerde.INSTANCE.read(value, record.valueSize()).message());
            } else if (ControlRecordType.parse(record.key()) == ControlRecordType.LEADER_CHANGE) {
                int leader = ControlRecordUtils.deserializeLeaderChangeMessage(record).leaderId();
                metadata.onQuorumLeader(at, batch.partitionLeaderEpoch(), leader);
            }
        }
    }
}
