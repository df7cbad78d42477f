package highwater.conformance;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What markers and the cleaner have made of a partition's records.
 *
 * @param cleaned      those that the cleaner has removed, and had a right to
 * @param isLeftOpen   whether any replica has a transaction without a marker
 * @param hasKeyBack   whether any replica ends with a value for a key whose last record was a tombstone
 */
record Contents(Set<RecordId> aborted, Set<RecordId> open, Set<RecordId> cleaned, boolean isLeftOpen,
                boolean hasKeyBack) {
    static final Contents PLAIN = new Contents(Set.of(), Set.of(), Set.of(), false, false);

    /** {@code past} is what any replica held before its cleaner, or retention, got to it. */
    static Contents of(SortedMap<Long, LogEntry> kept, SortedMap<Long, LogEntry> past,
                       List<? extends SortedMap<Long, LogEntry>> replicas) {
        TreeMap<Long, LogEntry> whole = new TreeMap<>(past);
        whole.putAll(kept);
        Outcomes outcomes = Outcomes.of(whole);
        Map<ByteBuffer, LogEntry> last = outcomes.lastByKey();
        Set<RecordId> cleaned = new HashSet<>(recordsOf(past.values()));
        cleaned.retainAll(recordsOf(whole.values()));
        cleaned.removeAll(recordsOf(kept.values()));
        // A key's last value may not go, so without it the record is lost.
        last.values().stream().filter(entry -> !entry.isTombstone()).map(LogEntry::record).forEach(cleaned::remove);
        List<Outcomes> copies = replicas.stream().map(Outcomes::of).toList();
        return new Contents(recordsOf(outcomes.aborted().values()), recordsOf(outcomes.open().values()), cleaned,
            copies.stream().anyMatch(copy -> !copy.open().isEmpty()),
            copies.stream().flatMap(copy -> copy.lastByKey().values().stream()).anyMatch(
                held -> !held.isTombstone() && last.getOrDefault(held.key(), held).isTombstone()));
    }

    private static Set<RecordId> recordsOf(Collection<LogEntry> entries) {
        return entries.stream().filter(entry -> !entry.isMarker()).map(LogEntry::record).collect(Collectors.toSet());
    }
}
