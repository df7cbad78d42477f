package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Holds what reached a mirror's target against what its source has. */
final class MirrorAccount {
    private record Arrival(Instant at, Duration lag) { }

    private final Mirror mirror;
    private final Map<RecordId, Arrival> firstArrivals = new HashMap<>();

    MirrorAccount(Mirror mirror) {
        this.mirror = mirror;
    }

    Mirror mirror() {
        return mirror;
    }

    void onArrival(RecordId record, Instant timestamp, Instant at) {
        firstArrivals.putIfAbsent(record, new Arrival(at, Duration.between(timestamp, at)));
    }

    boolean hadArrived(RecordId record, Instant by) {
        return firstArrivals.containsKey(record) && firstArrivals.get(record).at().isBefore(by);
    }

    /** {@code origins} tells the cluster that a record was produced to. */
    Recording.MirrorResult close(Map<String, FinalLog> logs, Function<RecordId, String> origins) {
        List<String> partitions = logs.keySet().stream().filter(mirror::readsFrom).toList();
        List<FinalLog> sources = partitions.stream().map(logs::get).toList();
        Set<RecordId> owed = everKept(sources);
        // Where a topic keeps its name, the target's own producers write to it too.
        Predicate<RecordId> isCopy = record -> owed.contains(record) || origins.apply(record).equals(mirror.from());
        List<FinalLog> targets = partitions.stream().map(mirror::targetOf).filter(logs::containsKey)
            .map(partition -> logs.get(partition).only(isCopy)).toList();
        Set<RecordId> mirrored = everKept(targets);
        return new Recording.MirrorResult(mirror.name(), mirrored.size(),
            owed.stream().filter(record -> !mirrored.contains(record)).count(),
            countExtra(copies(targets), copies(sources)),
            firstArrivals.keySet().stream().filter(isCopy)
                .mapToLong(record -> firstArrivals.get(record).lag().toMillis()).max().orElse(0));
    }

    /** A record that the source has lost was still there once. */
    private static long countExtra(Map<RecordId, Long> atTarget, Map<RecordId, Long> atSource) {
        return atTarget.keySet().stream()
            .mapToLong(record -> Math.max(atTarget.get(record) - atSource.getOrDefault(record, 1L), 0)).sum();
    }

    private static Set<RecordId> everKept(List<FinalLog> logs) {
        return logs.stream().flatMap(FinalLog::everKept).collect(Collectors.toSet());
    }

    private static Map<RecordId, Long> copies(List<FinalLog> logs) {
        return logs.stream().flatMap(log -> log.records().values().stream())
            .collect(Collectors.groupingBy(record -> record, Collectors.counting()));
    }
}
