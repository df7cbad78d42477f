package highwater.conformance;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * What a partition holds in the end, by offset, behind what retention has removed.
 *
 * @param expired all that retention has removed, though a log that starts again may have others at those offsets
 * @param differs whether two replicas have different records at an offset
 */
record FinalLog(TreeMap<Long, RecordId> records, Set<RecordId> expired, boolean differs, Contents contents) {
    FinalLog(TreeMap<Long, RecordId> records, Set<RecordId> expired, boolean differs) {
        this(records, expired, differs, Contents.PLAIN);
    }

    /** Reads the replicas' files, for all the applications' partitions. The keys are qualified names. */
    static Map<String, FinalLog> readAll(Collection<Cluster> clusters, boolean settled) {
        Map<String, FinalLog> logs = new TreeMap<>();
        for (Cluster cluster : clusters) {
            cluster.applicationPartitions().forEach(
                partition -> logs.put(cluster.layout().qualified(partition), read(cluster, partition, settled)));
        }
        return logs;
    }

    private static FinalLog read(Cluster cluster, TopicPartition partition, boolean settled) {
        List<TreeMap<Long, RecordId>> expired = cluster.layout().machines(Machine::isBroker).stream()
            .flatMap(broker -> cluster.home(broker).expired(partition)).flatMap(PartitionLog::recordsBySegment)
            .toList();
        if (cluster.replicas(partition).isEmpty()) {
            return of(new TreeMap<>(), 0, List.of(), expired);
        }
        PartitionLog kept = settled ? cluster.leadersReplica(partition) : cluster.longestReplica(partition);
        TreeMap<Long, LogEntry> entries = kept.entries();
        var replicas = cluster.replicas(partition).stream().map(PartitionLog::entries).toList();
        FinalLog log = of(PartitionLog.recordsIn(entries), kept.endOffset(),
            replicas.stream().map(PartitionLog::recordsIn).toList(), expired);
        return new FinalLog(log.records, log.expired, log.differs,
            Contents.of(entries, past(cluster, partition), settled ? replicas : List.of(entries)));
    }

    private static TreeMap<Long, LogEntry> past(Cluster cluster, TopicPartition partition) {
        TreeMap<Long, LogEntry> past = new TreeMap<>();
        cluster.layout().machines(Machine::isBroker).stream().map(cluster::home)
            .flatMap(home -> Stream.concat(home.expired(partition), home.uncleaned(partition)))
            .forEach(shelf -> past.putAll(shelf.entries()));
        return past;
    }

    static FinalLog of(TreeMap<Long, RecordId> kept, long end, List<TreeMap<Long, RecordId>> replicas,
                       List<TreeMap<Long, RecordId>> expiredSegments) {
        long start = kept.isEmpty() ? end : kept.firstKey();
        TreeMap<Long, RecordId> records = new TreeMap<>(kept);
        Set<RecordId> expired = new HashSet<>();
        for (TreeMap<Long, RecordId> segment : expiredSegments) {
            records.putAll(segment.headMap(start));
            expired.addAll(segment.values());
        }
        boolean differs = replicas.stream().flatMap(replica -> replica.entrySet().stream())
            .anyMatch(held -> !held.getValue().equals(kept.getOrDefault(held.getKey(), held.getValue())));
        return new FinalLog(records, expired, differs);
    }

    FinalLog only(Predicate<RecordId> wanted) {
        TreeMap<Long, RecordId> some = new TreeMap<>(records);
        some.values().removeIf(wanted.negate());
        return new FinalLog(some, expired.stream().filter(wanted).collect(Collectors.toSet()), differs, contents);
    }

    /** What it holds, has let expire or has cleaned away, with some records twice. */
    Stream<RecordId> everKept() {
        return Stream.of(records.values(), expired, contents.cleaned()).flatMap(Collection::stream);
    }
}
