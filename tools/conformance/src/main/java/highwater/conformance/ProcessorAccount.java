package highwater.conformance;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds the processors' inputs against the outputs that a {@code read_committed} reader gets in the end. */
final class ProcessorAccount {
    private record Input(String group, String partition, long offset) { }

    private final Scenario scenario;
    private final List<Event> derivations = new ArrayList<>();

    ProcessorAccount(Scenario scenario) {
        this.scenario = scenario;
    }

    void onDerived(Event event) {
        derivations.add(event);
    }

    /** An input that was never read is missing too. A repeat counts against whoever wrote the later output. */
    List<Recording.ProcessorResult> results(Map<String, FinalLog> logs, List<Recording.Group> groups,
                                            List<Recording.ConsumerResult> consumers) {
        Set<RecordId> visible = Fates.of(logs.values()).visible();
        Map<String, Long> processed = new HashMap<>();
        Map<String, Long> duplicated = extraCopies(logs);
        Map<String, Long> missing = new HashMap<>();
        consumers.forEach(consumer -> missing.put(consumer.name(), consumer.skipped()));
        Set<Input> accounted = new HashSet<>();
        derivations.sort(Comparator.comparing(Event::at));
        for (Event each : derivations) {
            if (visible.contains(each.record())) {
                (accounted.add(inputOf(each)) ? processed : duplicated).merge(each.record().producer(), 1L, Long::sum);
            }
        }
        for (Event each : derivations) {
            if (isPassed(inputOf(each), groups) && accounted.add(inputOf(each))) {
                missing.merge(each.record().producer(), 1L, Long::sum);
            }
        }
        return scenario.consumers().stream().filter(each -> each.output() != null).map(Scenario.Client::name)
            .map(name -> new Recording.ProcessorResult(name, processed.getOrDefault(name, 0L),
                duplicated.getOrDefault(name, 0L), missing.getOrDefault(name, 0L))).toList();
    }

    /** By writer: those that a retry without idempotence has left. */
    private static Map<String, Long> extraCopies(Map<String, FinalLog> logs) {
        Set<RecordId> seen = new HashSet<>();
        Map<String, Long> copies = new HashMap<>();
        logs.values().stream().flatMap(log -> log.records().values().stream()).filter(record -> !seen.add(record))
            .forEach(record -> copies.merge(record.producer(), 1L, Long::sum));
        return copies;
    }

    private Input inputOf(Event derivation) {
        String group = scenario.client(derivation.record().producer()).config().get("group.id");
        return new Input(group, derivation.subject(), derivation.offset());
    }

    private static boolean isPassed(Input input, List<Recording.Group> groups) {
        return groups.stream().anyMatch(group -> group.name().equals(input.group())
            && group.offsets().getOrDefault(input.partition(), 0L) > input.offset());
    }
}
