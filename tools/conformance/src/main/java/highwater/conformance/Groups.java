package highwater.conformance;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Follows the offsets topic as its leaders commit it, since a later fault may take what they did. */
final class Groups {
    private final Scenario scenario;
    private final Metadata metadata;
    private final Map<String, GroupLog> logs = new LinkedHashMap<>();

    Groups(Scenario scenario, Metadata metadata) {
        this.scenario = scenario;
        this.metadata = metadata;
        scenario.groups().forEach(group -> logs.put(group, new GroupLog(group)));
    }

    void accept(Home broker, Event event) {
        if (event.kind() != Event.Kind.COMMITTED) {
            return;
        }
        TopicPartition partition = Scenario.partition(event.subject());
        List<RecordBatch> committed =
            broker.log(partition).batches().stream().takeWhile(batch -> batch.nextOffset() <= event.offset()).toList();
        logs.forEach((group, log) -> {
            if (metadata.offsetsPartition(group).equals(Optional.of(partition))) {
                log.onCommitted(event.at(), committed);
            }
        });
    }

    /** Those that begin at this cluster, and those that a mirror or a failover has brought to it. */
    List<Recording.Group> results(Instant timeZero) {
        return logs.values().stream().map(log -> log.result(timeZero, scenario.duration()))
            .filter(group -> beginsHere(group.name()) || !group.history().isEmpty() || !group.offsets().isEmpty())
            .map(this::qualified).toList();
    }

    private boolean beginsHere(String group) {
        return scenario.consumers().stream()
            .anyMatch(consumer -> group.equals(consumer.group()) && consumer.cluster().equals(cluster()));
    }

    private Recording.Group qualified(Recording.Group group) {
        Map<String, Long> offsets = new TreeMap<>();
        group.offsets().forEach((partition, offset) -> offsets.put(Name.of(cluster(), partition), offset));
        return new Recording.Group(Name.of(cluster(), group.name()), group.history(), offsets);
    }

    private String cluster() {
        return scenario.cluster().name();
    }
}
