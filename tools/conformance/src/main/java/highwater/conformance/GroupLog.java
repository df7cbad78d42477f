package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiMessage;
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

/** Replays what a coordinator has stored for one group. Members are known by their client ids. */
final class GroupLog {
    private static final GroupCoordinatorRecordSerde SERDE = new GroupCoordinatorRecordSerde();

    private final String group;
    private final Instant timeZero;
    private final List<Recording.Generation> history = new ArrayList<>();
    private final Map<String, Long> offsets = new TreeMap<>();
    /** Under KIP-848 each member has records of its own. */
    private final Map<String, String> clientsByMemberId = new HashMap<>();
    /** The group epochs of the batch in hand. They wait for its end, since a member's record may follow them. */
    private final List<Epoch> epochs = new ArrayList<>();

    private record Epoch(long atMs, int number) { }

    GroupLog(String group, Instant timeZero) {
        this.group = group;
        this.timeZero = timeZero;
    }

    static List<Recording.Group> readAll(Cluster cluster, Instant timeZero) {
        return cluster.scenario().groups().stream().map(group -> {
            GroupLog log = new GroupLog(group, timeZero);
            cluster.metadata().offsetsPartition(group)
                .ifPresent(partition -> cluster.longestReplica(partition).batches().forEach(log::replay));
            return log.result(cluster.scenario().duration());
        }).toList();
    }

    void replay(RecordBatch batch) {
        batch.forEach(record -> replay(
            record.timestamp() - timeZero.toEpochMilli(), SERDE.deserialize(record.key(), record.value())));
        epochs.forEach(epoch -> add(epoch.atMs(), epoch.number(), clientsByMemberId.values().stream()));
        epochs.clear();
    }

    Recording.Group result(Duration duration) {
        return new Recording.Group(
            group, history.stream().filter(entry -> entry.atMs() <= duration.toMillis()).toList(), offsets);
    }

    /** A tombstone has no value. */
    private void replay(long atMs, CoordinatorRecord record) {
        ApiMessage value = record.value() == null ? null : record.value().message();
        if (record.key() instanceof GroupMetadataKey key && key.group().equals(group) && value != null) {
            replayClassic(atMs, (GroupMetadataValue) value);
        } else if (record.key() instanceof ConsumerGroupMetadataKey key && key.groupId().equals(group)) {
            replayEpoch(atMs, (ConsumerGroupMetadataValue) value);
        } else if (record.key() instanceof ConsumerGroupMemberMetadataKey key && key.groupId().equals(group)) {
            replayMember(key.memberId(), (ConsumerGroupMemberMetadataValue) value);
        } else if (record.key() instanceof OffsetCommitKey key && key.group().equals(group)) {
            replayCommit(key.topic() + "-" + key.partition(), (OffsetCommitValue) value);
        }
    }

    /** A generation is stored again when a static member is replaced. */
    private void replayClassic(long atMs, GroupMetadataValue value) {
        boolean known = !history.isEmpty() && history.get(history.size() - 1).generation() == value.generation();
        if (value.generation() != 0 && !known) {
            add(atMs, value.generation(), value.members().stream().map(GroupMetadataValue.MemberMetadata::clientId));
        }
    }

    private void replayEpoch(long atMs, ConsumerGroupMetadataValue value) {
        if (value != null) {
            epochs.add(new Epoch(atMs, value.epoch()));
        }
    }

    private void replayMember(String memberId, ConsumerGroupMemberMetadataValue value) {
        clientsByMemberId.compute(memberId, (id, earlier) -> value == null ? null : value.clientId());
    }

    private void replayCommit(String partition, OffsetCommitValue value) {
        offsets.compute(partition, (name, earlier) -> value == null ? null : value.offset());
    }

    private void add(long atMs, int generation, Stream<String> members) {
        history.add(new Recording.Generation(atMs, generation, members.sorted().toList()));
    }
}
