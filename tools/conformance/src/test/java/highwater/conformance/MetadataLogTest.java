package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.message.LeaderChangeMessage;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What counts as committed. */
class MetadataLogTest {
    private Instant now = Instant.EPOCH;

    @Test
    void commitsOnlyWhatAMajorityHoldsInOneEpoch(@TempDir Path directory) throws IOException {
        List<Path> voters = Stream.of("a", "b", "c").map(directory::resolve).toList();
        MetadataLog log = new MetadataLog(voters, () -> now);
        Fixtures.append(voters.get(0), election(1, 1001));
        Fixtures.append(voters.get(1), election(2, 1002));
        log.poll();
        assertEquals(List.of(), log.metadata().quorum());

        Fixtures.append(voters.get(2), election(2, 1002));
        now = now.plusSeconds(5);
        var elections = List.of(new Metadata.QuorumChange(now, 2, 1002));
        log.poll();
        now = now.plusSeconds(5);
        log.poll();
        assertEquals(elections, log.metadata().quorum());
        assertEquals(elections, log.finalMetadata().quorum());
    }

    private static MemoryRecords election(int epoch, int leader) {
        return MemoryRecords.withLeaderChangeMessage(
            0, 0, epoch, ByteBuffer.allocate(256), new LeaderChangeMessage().setLeaderId(leader));
    }
}
