package highwater.conformance;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    List<Recording.Group> results(Instant timeZero) {
        return logs.values().stream().map(log -> log.result(timeZero, scenario.duration())).toList();
    }
}
