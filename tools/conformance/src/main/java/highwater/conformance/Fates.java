package highwater.conformance;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/**
 * The records of all the final logs, by what readers get of them.
 *
 * @param visible to a {@code read_committed} reader, now or before retention or the cleaner took them
 * @param hidden  by an abort marker
 */
record Fates(Set<RecordId> visible, Set<RecordId> hidden, Set<RecordId> open, Set<RecordId> compacted) {
    static Fates of(Collection<FinalLog> logs) {
        Fates fates = new Fates(new HashSet<>(), new HashSet<>(), new HashSet<>(), new HashSet<>());
        for (FinalLog log : logs) {
            log.everKept().forEach(fates.visible::add);
            fates.hidden.addAll(log.contents().aborted());
            fates.open.addAll(log.contents().open());
            log.contents().cleaned().stream().filter(record -> !log.expired().contains(record))
                .forEach(fates.compacted::add);
        }
        fates.visible.removeAll(fates.hidden);
        fates.visible.removeAll(fates.open);
        fates.compacted.removeAll(fates.hidden);
        return fates;
    }
}
