package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a power cut takes from a log of batches of five records. */
class PageCacheTest {
    private final Path directory;
    private final PageCache cache;

    PageCacheTest(@TempDir Path directory) {
        this.directory = directory;
        cache = new PageCache(new PartitionLog(directory));
    }

    @Test
    void takesWhatKafkaHasNotSynced() throws IOException {
        append(0, 0, 5);
        cache.onFlushed(10);
        append(10, 10, 15);
        append(20, 20);
        assertEquals(Optional.of(new PageCache.Loss(25, 10)), cache.losePower(Long.MAX_VALUE));
    }

    @Test
    void takesTheLastRecordsInWholeBatchesAndOnlyOnce() throws IOException {
        append(0, 0, 5, 10, 15);
        assertEquals(Optional.of(new PageCache.Loss(20, 10)), cache.losePower(6));
        assertEquals(Optional.empty(), cache.losePower(Long.MAX_VALUE));
    }

    @Test
    void canTakeNothing() throws IOException {
        append(0, 0, 5);
        assertEquals(Optional.empty(), cache.losePower(0));
    }

    @Test
    void sparesAllThatWasThereAtTheFirstBeatAfterThirtySeconds() throws IOException {
        append(0, 0);
        cache.sample(Duration.ofSeconds(1));
        cache.sample(Duration.ofSeconds(34));
        append(0, 5);
        cache.sample(Duration.ofSeconds(35));
        append(0, 10);
        cache.sample(Duration.ofSeconds(36));
        cache.sample(Duration.ofSeconds(69));
        assertEquals(Optional.of(new PageCache.Loss(15, 10)), cache.losePower(Long.MAX_VALUE));
    }

    @Test
    void takesWhatWasWrittenAfterATruncation() throws IOException {
        cache.onFlushed(15);
        cache.onTruncated(5);
        append(0, 0, 5, 10);
        assertEquals(Optional.of(new PageCache.Loss(15, 5)), cache.losePower(Long.MAX_VALUE));
    }

    private void append(long segment, long... baseOffsets) throws IOException {
        SimpleRecord[] records = Collections.nCopies(5, new SimpleRecord(new byte[8])).toArray(SimpleRecord[]::new);
        for (long offset : baseOffsets) {
            Fixtures.append(directory.resolve("%020d.log".formatted(segment)),
                MemoryRecords.withRecords(offset, Compression.NONE, records));
        }
    }
}
