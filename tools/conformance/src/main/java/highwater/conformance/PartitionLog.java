package highwater.conformance;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** The segment files of one replica. */
record PartitionLog(Path directory) {
    /** Changes with nearly every write, and costs no reading. */
    long sizeInBytes() {
        return segments().stream().mapToLong(segment -> segment.toFile().length()).sum();
    }

    long endOffset() {
        List<Path> segments = segments();
        if (segments.isEmpty()) {
            return 0;
        }
        Path active = segments.get(segments.size() - 1);
        long end = baseOffset(active);
        for (RecordBatch batch : batches(active)) {
            end = batch.nextOffset();
        }
        return end;
    }

    TreeMap<Long, RecordId> records() {
        return recordsIn(entries());
    }

    Stream<TreeMap<Long, RecordId>> recordsBySegment() {
        return segments().stream().map(segment -> recordsIn(entries(segment)));
    }

    /** With the markers. */
    TreeMap<Long, LogEntry> entries() {
        TreeMap<Long, LogEntry> entries = new TreeMap<>();
        segments().forEach(segment -> entries.putAll(entries(segment)));
        return entries;
    }

    static TreeMap<Long, RecordId> recordsIn(SortedMap<Long, LogEntry> entries) {
        TreeMap<Long, RecordId> records = new TreeMap<>();
        entries.entrySet().stream().filter(each -> !each.getValue().isMarker())
            .forEach(each -> records.put(each.getKey(), each.getValue().record()));
        return records;
    }

    List<RecordBatch> batches() {
        List<RecordBatch> batches = new ArrayList<>();
        segments().forEach(segment -> batches(segment).forEach(batches::add));
        return batches;
    }

    /** Removes every batch that holds this offset or a later one. Kafka's recovery mends the indexes. */
    void cutFrom(long offset) throws IOException {
        List<Path> segments = segments();
        for (Path segment : segments) {
            if (baseOffset(segment) > offset && !segment.equals(segments.get(0))) {
                Files.delete(segment);
                continue;
            }
            long kept = 0;
            for (RecordBatch batch : batches(segment)) {
                kept += batch.lastOffset() < offset ? batch.sizeInBytes() : 0;
            }
            try (FileChannel channel = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                channel.truncate(kept);
            }
        }
    }

    /**
     * Links these segments into a folder beside the log directory. There they outlast their deletion, and still get
     * what is appended to them.
     */
    PartitionLog keep(List<Path> segments, String shelf) throws IOException {
        Path folder = directory.getParent().resolveSibling(shelf).resolve(directory.getFileName());
        Files.createDirectories(folder);
        for (Path segment : segments) {
            Files.createLink(folder.resolve(System.nanoTime() + "-" + segment.getFileName()), segment);
        }
        return new PartitionLog(folder);
    }

    List<Path> segments() {
        String[] names = directory.toFile().list((parent, name) -> name.endsWith(".log"));
        return names == null ? List.of() : Stream.of(names).sorted().map(directory::resolve).toList();
    }

    private static TreeMap<Long, LogEntry> entries(Path segment) {
        TreeMap<Long, LogEntry> entries = new TreeMap<>();
        for (RecordBatch batch : batches(segment)) {
            batch.forEach(record -> entries.put(record.offset(), LogEntry.of(batch, record)));
        }
        return entries;
    }

    private static Iterable<? extends RecordBatch> batches(Path segment) {
        return MemoryRecords.readableRecords(ByteBuffer.wrap(Tail.read(segment, 0))).batches();
    }

    private static long baseOffset(Path segment) {
        return Long.parseLong(segment.getFileName().toString().replace(".log", ""));
    }
}
