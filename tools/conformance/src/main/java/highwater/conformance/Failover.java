package highwater.conformance;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A {@code fail_over} step, as it happened.
 *
 * @param origins the cluster that each moved client left, by its name
 */
record Failover(Instant at, String to, Map<String, String> origins) {
    /** Whether the acknowledgement or read came after this step, at its destination. */
    boolean precedes(Event event) {
        return event.at().isAfter(at) && event.cluster().equals(to);
    }

    long countLeftBehind(Collection<Event> acks, List<MirrorAccount> mirrors) {
        return acks.stream().filter(ack -> ack.at().isBefore(at) && origins.containsValue(ack.cluster()))
            .filter(ack -> mirrors.stream().anyMatch(account -> account.mirror().to().equals(to)
                && account.mirror().readsFrom(ack.subject()) && !account.hadArrived(ack.record(), at)))
            .count();
    }

    /** Takes a client's acknowledgements or reads. Null if some client has had none since. */
    Double recoveryMs(Function<String, Collection<Event>> successes) {
        List<Instant> firsts = origins.keySet().stream()
            .flatMap(client -> successes.apply(client).stream().filter(this::precedes).map(Event::at)
                .min(Comparator.naturalOrder()).stream())
            .toList();
        return firsts.size() < origins.size()
            ? null
            : Quantities.millis(at, firsts.stream().max(Comparator.naturalOrder()).orElse(at));
    }
}
