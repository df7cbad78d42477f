package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.PartitionRegistration;

/** Watches a mirror's copies reach the leaders' logs at its target. */
final class MirrorWatch {
    /** A mirror that has just started may be about to copy again what the target has already. */
    private static final Duration QUIET = Duration.ofSeconds(3);
    /** Beyond the clients' timeouts for a dead connection. After it, the mirror has skipped the rest for good. */
    private static final Duration STUCK = Duration.ofSeconds(90);

    /** A replica is only cut back between its terms as the leader. */
    private record Term(TopicPartition partition, int leader, int epoch) { }

    private final Cluster source;
    private final Cluster target;
    private final MirrorAccount account;
    private final Map<Term, LogTail> tails = new HashMap<>();
    private Instant lastGrowth = Instant.MIN;

    MirrorWatch(Mirror mirror, Cluster source, Cluster target) {
        this.source = source;
        this.target = target;
        account = new MirrorAccount(mirror);
    }

    MirrorAccount account() {
        return account;
    }

    void poll() {
        for (TopicPartition original : originals()) {
            var copy = new TopicPartition(account.mirror().remoteName(original.topic()), original.partition());
            if (target.metadata().exists(copy) && target.metadata().partition(copy).hasLeader()) {
                PartitionRegistration state = target.metadata().partition(copy);
                tails.computeIfAbsent(new Term(copy, state.leader, state.leaderEpoch),
                    term -> new LogTail(target.leadersReplica(copy))).readNew().forEach(this::onBatch);
            }
        }
    }

    private void onBatch(RecordBatch batch) {
        lastGrowth = Instant.now();
        batch.forEach(record -> account.onArrival(
            RecordId.of(Utils.toArray(record.value())), Instant.ofEpochMilli(record.timestamp()), lastGrowth));
    }

    /** Takes the time since which the clusters have been whole, and the mirror running. */
    boolean isDone(Instant wholeSince) {
        Duration quiet = Duration.between(Collections.max(List.of(wholeSince, lastGrowth)), Instant.now());
        return quiet.compareTo(STUCK) > 0
            || quiet.compareTo(QUIET) > 0 && originals().stream().allMatch(this::hasCopiedLastRecord);
    }

    private boolean hasCopiedLastRecord(TopicPartition partition) {
        Map.Entry<Long, RecordId> last = source.leadersReplica(partition).records().lastEntry();
        return last == null || account.hadArrived(last.getValue(), Instant.MAX);
    }

    private List<TopicPartition> originals() {
        return source.metadata().partitions().stream().filter(each -> account.mirror().copies(each.topic())).toList();
    }
}
