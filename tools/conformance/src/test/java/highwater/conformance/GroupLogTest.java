package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.coordinator.common.runtime.CoordinatorRecord;
import org.apache.kafka.coordinator.group.GroupCoordinatorRecordSerde;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMemberMetadataKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMemberMetadataValue;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMetadataKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMetadataValue;
import org.apache.kafka.coordinator.group.generated.GroupMetadataKey;
import org.apache.kafka.coordinator.group.generated.GroupMetadataValue;
import org.apache.kafka.coordinator.group.generated.OffsetCommitKey;
import org.apache.kafka.coordinator.group.generated.OffsetCommitValue;
import org.apache.kafka.server.common.ApiMessageAndVersion;
import org.junit.jupiter.api.Test;

/** The history and offsets of the group billing, in a scenario of one second. */
class GroupLogTest {
    private static final String GROUP = "billing";

    private final GroupLog log = new GroupLog(GROUP);
    private final List<RecordBatch> stored = new ArrayList<>();

    @Test
    void aClassicGroupHasAnEntryForEachNewGeneration() {
        store(100, classic(GROUP, 0));
        store(200, classic(GROUP, 1, "right", "left"));
        store(300, classic(GROUP, 1, "right", "left"), classic("audit", 7, "other"));
        store(400, classic(GROUP, 2));
        store(1001, classic(GROUP, 3, "left"));
        assertEquals(List.of(
            new Recording.Generation(200, 1, List.of("left", "right")),
            new Recording.Generation(400, 2, List.of())), result().history());
    }

    @Test
    void eachEpochOfABatchHasItsOwnMembers() {
        store(100, member("id-1", "left"), epoch(2), member("id-2", "right"), epoch(3));
        store(300, member("id-2", "right"));
        store(400, CoordinatorRecord.tombstone(memberKey("id-1")), epoch(4));
        assertEquals(List.of(
            new Recording.Generation(100, 2, List.of("left")),
            new Recording.Generation(100, 3, List.of("left", "right")),
            new Recording.Generation(400, 4, List.of("right"))), result().history());
    }

    @Test
    void theLastCommitCountsEvenAfterDuration() {
        store(100, commit(GROUP, 0, 50), commit(GROUP, 1, 5));
        store(2000, commit(GROUP, 0, 40), commit("audit", 0, 99), CoordinatorRecord.tombstone(offsetKey(GROUP, 1)));
        assertEquals(Map.of("orders-0", 40L), result().offsets());
    }

    @Test
    void aTransactionsOffsetsCountFromItsCommitMarker() {
        storeInTransaction(commit(GROUP, 0, 50));
        assertEquals(Map.of(), result().offsets());
        storeMarker(ControlRecordType.COMMIT);
        storeInTransaction(commit(GROUP, 0, 60));
        storeMarker(ControlRecordType.ABORT);
        storeMarker(ControlRecordType.COMMIT);
        assertEquals(Map.of("orders-0", 50L), result().offsets());
    }

    @Test
    void aLogThatStartsAgainAddsToTheHistory() {
        store(100, classic(GROUP, 1, "left"), commit(GROUP, 0, 50));
        stored.clear();
        store(200, classic(GROUP, 1, "right"));
        assertEquals(new Recording.Group(GROUP, List.of(
            new Recording.Generation(100, 1, List.of("left")),
            new Recording.Generation(200, 1, List.of("right"))), Map.of()), result());
    }

    @Test
    void aNewLeadersLowerHighWatermarkUndoesNothing() {
        store(100, classic(GROUP, 1, "left"));
        store(200, classic(GROUP, 2));
        log.onCommitted(Instant.EPOCH, stored.subList(0, 1));
        store(300, commit(GROUP, 0, 5));
        assertEquals(2, result().history().size());
    }

    private Recording.Group result() {
        return log.result(Instant.EPOCH, Duration.ofSeconds(1));
    }

    private void storeInTransaction(CoordinatorRecord record) {
        GroupCoordinatorRecordSerde serde = new GroupCoordinatorRecordSerde();
        store(MemoryRecords.withTransactionalRecords(stored.size(), Compression.NONE, 7, (short) 0, 0, 0,
            new SimpleRecord(serde.serializeKey(record), serde.serializeValue(record))));
    }

    private void storeMarker(ControlRecordType type) {
        store(MemoryRecords.withEndTransactionMarker(stored.size(), 0, 0, 7, (short) 0,
            new EndTransactionMarker(type, 0)));
    }

    private void store(MemoryRecords batch) {
        batch.batches().forEach(stored::add);
        log.onCommitted(Instant.EPOCH, stored);
    }

    private void store(long atMs, CoordinatorRecord... records) {
        GroupCoordinatorRecordSerde serde = new GroupCoordinatorRecordSerde();
        long offset = stored.isEmpty() ? 0 : stored.get(stored.size() - 1).nextOffset();
        MemoryRecords.withRecords(offset, Compression.NONE, Stream.of(records)
            .map(record -> new SimpleRecord(atMs, serde.serializeKey(record), serde.serializeValue(record)))
            .toArray(SimpleRecord[]::new)).batches().forEach(stored::add);
        log.onCommitted(Instant.ofEpochMilli(atMs), stored);
    }

    private static CoordinatorRecord classic(String group, int generation, String... clients) {
        return record(new GroupMetadataKey().setGroup(group), new GroupMetadataValue().setGeneration(generation)
            .setMembers(Stream.of(clients)
                .map(client -> new GroupMetadataValue.MemberMetadata().setClientId(client)).toList()));
    }

    private static CoordinatorRecord epoch(int epoch) {
        return record(
            new ConsumerGroupMetadataKey().setGroupId(GROUP), new ConsumerGroupMetadataValue().setEpoch(epoch));
    }

    private static CoordinatorRecord member(String memberId, String client) {
        return record(memberKey(memberId), new ConsumerGroupMemberMetadataValue().setClientId(client));
    }

    private static ApiMessage memberKey(String memberId) {
        return new ConsumerGroupMemberMetadataKey().setGroupId(GROUP).setMemberId(memberId);
    }

    private static CoordinatorRecord commit(String group, int partition, long offset) {
        return record(offsetKey(group, partition), new OffsetCommitValue().setOffset(offset));
    }

    private static ApiMessage offsetKey(String group, int partition) {
        return new OffsetCommitKey().setGroup(group).setTopic("orders").setPartition(partition);
    }

    private static CoordinatorRecord record(ApiMessage key, ApiMessage value) {
        return CoordinatorRecord.record(key, new ApiMessageAndVersion(value, value.highestSupportedVersion()));
    }
}
