package highwater.conformance;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/**
 * A {@code reassign} step. It has none of the checks of Kafka's own tool, so that a bad plan reaches the controller,
 * and one reassignment may overlap another.
 */
final class Reassignment {
    private static final Executor NEXT_POLL = CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS);

    private final Admin admin;
    private final Scenario.Step step;
    private final Map<TopicPartition, List<Integer>> targets = new LinkedHashMap<>();

    private record Entry(String topic, int partition, List<Integer> replicas) { }

    Reassignment(Admin admin, Scenario.Step step) {
        this.admin = admin;
        this.step = step;
        if (step.partition() != null) {
            targets.put(Scenario.partition(step.partition()), step.replicas());
        } else if (step.plan() != null) {
            step.plan().path("partitions").valueStream().map(each -> Json.MAPPER.convertValue(each, Entry.class))
                .forEach(entry -> targets.put(new TopicPartition(entry.topic(), entry.partition()), entry.replicas()));
        }
    }

    /** After an error a throttle stays, as it does when the tool fails. */
    CompletableFuture<Void> play(Metadata metadata) {
        if (step.cancel()) {
            return cancel();
        }
        if (step.throttle() == null) {
            return move();
        }
        Throttle throttle = new Throttle(metadata, targets);
        return throttle.set(admin, Quantities.bytesPerSecond(step.throttle()))
            .thenCompose(done -> move())
            .thenCompose(done -> throttle.remove(admin));
    }

    private CompletableFuture<Void> cancel() {
        CompletableFuture<Set<TopicPartition>> partitions = targets.isEmpty()
            ? AdminCalls.future(admin.listPartitionReassignments().reassignments()).thenApply(Map::keySet)
            : CompletableFuture.completedFuture(targets.keySet());
        return partitions.thenCompose(cancelled -> alter(cancelled, partition -> Optional.empty()));
    }

    private CompletableFuture<Void> move() {
        return alter(targets.keySet(), partition -> Optional.of(new NewPartitionReassignment(targets.get(partition))))
            .thenCompose(done -> awaitEnd());
    }

    private CompletableFuture<Void> alter(Set<TopicPartition> partitions,
                                          Function<TopicPartition, Optional<NewPartitionReassignment>> target) {
        Map<TopicPartition, KafkaFuture<Void>> answers = admin.alterPartitionReassignments(
            partitions.stream().collect(Collectors.toMap(partition -> partition, target))).values();
        return AdminCalls.inOrder(partitions.stream().map(answers::get));
    }

    /** A poll that fails says nothing of the reassignment, so it is repeated. */
    private CompletableFuture<Void> awaitEnd() {
        return AdminCalls.future(admin.listPartitionReassignments(targets.keySet()).reassignments())
            .handle((ongoing, error) -> error == null && ongoing.isEmpty())
            .thenCompose(ended -> ended
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.runAsync(() -> { }, NEXT_POLL).thenCompose(due -> awaitEnd()));
    }
}
