package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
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

/** Replays what coordinators have committed for one group. Members are known by their client ids. */
final class GroupLog {
    private static final GroupCoordinatorRecordSerde SERDE = new GroupCoordinatorRecordSerde();

    private final String group;
    private final List<Entry> history = new ArrayList<>();
    private final Map<String, Long> offsets = new TreeMap<>();
    /** Under KIP-848 each member has records of its own. */
    private final Map<String, String> clientsByMemberId = new HashMap<>();
    /** The checksum of each batch that has been replayed, by its base offset. */
    private final TreeMap<Long, Long> replayed = new TreeMap<>();
    /** The offsets that wait for their transaction's marker, by producer id. */
    private final Map<Long, List<CoordinatorRecord>> pending = new HashMap<>();
    private int generation;
    /** The members of a classic group, which has one record for all. */
    private List<String> classicMembers = List.of();

    private record Entry(Instant committed, Instant written, int generation, List<String> members) { }

    GroupLog(String group) {
        this.group = group;
    }

    /** Takes all of a leader's batches below its high watermark. Where they undo earlier ones, the group goes back. */
    void onCommitted(Instant at, List<RecordBatch> batches) {
        int known = (int) batches.stream()
            .takeWhile(batch -> Objects.equals(replayed.get(batch.baseOffset()), batch.checksum())).count();
        if (known < batches.size() && replayed.ceilingKey(batches.get(known).baseOffset()) != null) {
            forget();
            batches.subList(0, known).forEach(batch -> replay(batch, written -> { }));
        }
        for (RecordBatch batch : batches.subList(known, batches.size())) {
            replay(batch, written -> history.add(new Entry(at, written, generation,
                Stream.concat(classicMembers.stream(), clientsByMemberId.values().stream()).sorted().toList())));
        }
    }

    Recording.Group result(Instant timeZero, Duration duration) {
        return new Recording.Group(group, history.stream()
            .filter(entry -> !entry.committed().isAfter(timeZero.plus(duration)))
            .map(entry -> new Recording.Generation(
                Duration.between(timeZero, entry.written()).toMillis(), entry.generation(), entry.members()))
            .toList(), offsets);
    }

    private void forget() {
        replayed.clear();
        pending.clear();
        offsets.clear();
        clientsByMemberId.clear();
        classicMembers = List.of();
        generation = 0;
    }

    /** One batch can hold several epochs. The records of an epoch's members come before its own. */
    private void replay(RecordBatch batch, Consumer<Instant> onNewGeneration) {
        replayed.put(batch.baseOffset(), batch.checksum());
        if (batch.isTransactional()) {
            batch.forEach(record -> replayInTransaction(batch, record));
            return;
        }
        batch.forEach(record -> {
            int before = generation;
            replay(SERDE.deserialize(record.key(), record.value()));
            if (generation != before) {
                onNewGeneration.accept(Instant.ofEpochMilli(record.timestamp()));
            }
        });
    }

    private void replayInTransaction(RecordBatch batch, Record record) {
        List<CoordinatorRecord> own = pending.computeIfAbsent(batch.producerId(), id -> new ArrayList<>());
        if (!batch.isControlBatch()) {
            own.add(SERDE.deserialize(record.key(), record.value()));
            return;
        }
        if (LogEntry.of(batch, record).kind() == LogEntry.Kind.COMMIT_MARKER) {
            own.forEach(this::replay);
        }
        own.clear();
    }

    /** A tombstone has no value. */
    private void replay(CoordinatorRecord record) {
        ApiMessage value = record.value() == null ? null : record.value().message();
        if (record.key() instanceof GroupMetadataKey key && key.group().equals(group) && value != null) {
            replayClassic((GroupMetadataValue) value);
        } else if (record.key() instanceof ConsumerGroupMetadataKey key && key.groupId().equals(group)) {
            generation = value == null ? generation : ((ConsumerGroupMetadataValue) value).epoch();
        } else if (record.key() instanceof ConsumerGroupMemberMetadataKey key && key.groupId().equals(group)) {
            replayMember(key.memberId(), (ConsumerGroupMemberMetadataValue) value);
        } else if (record.key() instanceof OffsetCommitKey key && key.group().equals(group)) {
            replayCommit(key.topic() + "-" + key.partition(), (OffsetCommitValue) value);
        }
    }

    private void replayClassic(GroupMetadataValue value) {
        generation = value.generation() == 0 ? generation : value.generation();
        classicMembers = value.members().stream().map(GroupMetadataValue.MemberMetadata::clientId).toList();
    }

    private void replayMember(String memberId, ConsumerGroupMemberMetadataValue value) {
        clientsByMemberId.compute(memberId, (id, earlier) -> value == null ? null : value.clientId());
    }

    private void replayCommit(String partition, OffsetCommitValue value) {
        offsets.compute(partition, (name, earlier) -> value == null ? null : value.offset());
    }
}
