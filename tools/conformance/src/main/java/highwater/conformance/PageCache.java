package highwater.conformance;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * Works out how much of one replica's log would be on the disk, were the files on a real one, so that a power cut
 * can take the rest.
 *
 * <p>Data gets there in two ways. Kafka syncs it, which {@code UnifiedLog} logs just beforehand. Or Linux writes it
 * back: its flusher wakes every 5 s, and writes the whole of a file that has been dirty for 30 s. Here the flusher's
 * beat starts at time 0, and a log counts as one file, dirty from when it is seen to change size. Writeback under
 * memory pressure is left out. Indexes, checkpoints and the metadata log are never cut.
 */
final class PageCache {
    private static final Duration WRITEBACK_INTERVAL = Duration.ofSeconds(5);
    private static final Duration DIRTY_EXPIRY = Duration.ofSeconds(30);

    /** The end offsets of a log before and after a power cut. */
    record Loss(long fromOffset, long toOffset) { }

    private final PartitionLog log;
    private long durableOffset;
    private long cleanSize;
    private Duration writebackAt;

    PageCache(PartitionLog log) {
        this.log = log;
    }

    void onFlushed(long offset) {
        durableOffset = Math.max(durableOffset, offset);
    }

    void onTruncated(long offset) {
        durableOffset = Math.min(durableOffset, offset);
    }

    /** To be called several times a second, with the time since time 0. */
    void sample(Duration now) {
        if (writebackAt == null && log.sizeInBytes() != cleanSize) {
            writebackAt = WRITEBACK_INTERVAL.multipliedBy(now.plus(DIRTY_EXPIRY).dividedBy(WRITEBACK_INTERVAL) + 1);
        } else if (writebackAt != null && now.compareTo(writebackAt) >= 0) {
            markClean();
        }
    }

    /** Cuts off the unsynced batches among those that hold the last so many records. Its writer must be dead. */
    Optional<Loss> losePower(long records) throws IOException {
        long before = log.endOffset();
        log.cutFrom(Math.max(durableOffset, before - records));
        markClean();
        return durableOffset < before ? Optional.of(new Loss(before, durableOffset)) : Optional.empty();
    }

    void markClean() {
        cleanSize = log.sizeInBytes();
        durableOffset = log.endOffset();
        writebackAt = null;
    }
}
