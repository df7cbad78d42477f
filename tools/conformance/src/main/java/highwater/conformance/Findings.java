package highwater.conformance;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Which of the promises of transactions and of compaction were broken, under Highwater's names. */
final class Findings {
    private Findings() { }

    /** {@code abortedReads} are the aborted records that {@code read_committed} consumers were given. */
    static List<Recording.Finding> of(Collection<ProducerAccount> producers, Collection<FinalLog> logs,
                                      long abortedReads) {
        Fates fates = Fates.of(logs);
        Map<String, Boolean> found = new TreeMap<>(Map.of(
            "aborted-read", abortedReads > 0
                || producers.stream().flatMap(each -> each.aborted().stream()).anyMatch(fates.visible()::contains),
            "torn-transaction", producers.stream().anyMatch(each -> isTorn(each, fates)),
            "hanging-transaction", logs.stream().anyMatch(log -> log.contents().isLeftOpen()),
            "resurrected-key", logs.stream().anyMatch(log -> log.contents().hasKeyBack())));
        return found.keySet().stream().filter(found::get).map(Recording.Finding::new).toList();
    }

    private static boolean isTorn(ProducerAccount producer, Fates fates) {
        return producer.acks().stream().map(Event::record).anyMatch(fates.hidden()::contains)
            || producer.inDoubt().stream().anyMatch(records -> wentBothWays(records, fates));
    }

    /** A commit without an answer may have gone either way, but only one. */
    private static boolean wentBothWays(Set<RecordId> records, Fates fates) {
        return records.stream().anyMatch(fates.visible()::contains)
            && records.stream().anyMatch(each -> !fates.visible().contains(each) && !fates.open().contains(each));
    }
}
