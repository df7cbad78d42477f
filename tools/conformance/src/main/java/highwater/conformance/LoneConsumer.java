package highwater.conformance;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** A consumer that is in no group, and assigns itself every partition of its topics. */
final class LoneConsumer extends ConsumerApplication {
    /** Only the topics that can appear or grow are asked about, so that the others cost no request. */
    private final List<String> changingTopics;

    LoneConsumer(Layout layout, Scenario.ConsumerSpec spec, Journal journal) {
        super(spec, layout.clientConfig(spec), journal);
        Scenario scenario = layout.scenario();
        changingTopics = spec.topic().stream()
            .filter(topic -> scenario.topic(topic).isEmpty()
                || scenario.steps(Scenario.Action.ADD_PARTITIONS).anyMatch(step -> topic.equals(step.topicName())))
            .toList();
        consumer.assign(scenario.partitionsOf(spec));
    }

    @Override
    void pollAndProcess() {
        changingTopics.forEach(this::assignNewPartitions);
        if (consumer.assignment().isEmpty()) {
            LockSupport.parkNanos(POLL_TIMEOUT.toNanos());
            return;
        }
        ConsumerRecords<byte[], byte[]> records = poll();
        records.forEach(this::noteConsumed);
        LockSupport.parkNanos(spec.processingTime().multipliedBy(records.count()).toNanos());
    }

    /** A topic that the client knows is answered from its cache, so new partitions wait for a refresh. */
    private void assignNewPartitions(String topic) {
        Set<TopicPartition> partitions = new HashSet<>(consumer.assignment());
        try {
            consumer.partitionsFor(topic, POLL_TIMEOUT)
                .forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
        } catch (TimeoutException e) {
            // The next round asks again.
        }
        if (partitions.size() > consumer.assignment().size()) {
            consumer.assign(partitions);
        }
    }
}
