package highwater.conformance;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;

/** Plays {@code elect} and {@code list_offsets} through Kafka's admin client. */
final class AdminCalls {
    private final Layout layout;
    private final Instant timeZero;
    private final List<Supplier<Recording.AdminCall>> calls = new ArrayList<>();
    private Admin admin;

    AdminCalls(Layout layout, Instant timeZero) {
        this.layout = layout;
        this.timeZero = timeZero;
    }

    Future<?> call(Scenario.Step step) {
        double atMs = Quantities.millis(timeZero, Instant.now());
        if (admin == null) {
            admin = Admin.create(layout.clientConfig());
        }
        String action = step.action().word();
        CompletableFuture<Recording.AdminCall> answer =
            (step.action() == Scenario.Action.ELECT ? elect(step) : listOffsets(step)).handle((offset, error) ->
                new Recording.AdminCall(atMs, Quantities.millis(timeZero, Instant.now()), action,
                    error == null ? null : Errors.forException(error).name(), offset));
        calls.add(() -> answer.getNow(new Recording.AdminCall(atMs, null, action, null, null)));
        return answer;
    }

    List<Recording.AdminCall> results() {
        return calls.stream().map(Supplier::get).toList();
    }

    /** Fails with the error of the first partition that has one. */
    private CompletableFuture<Long> elect(Scenario.Step step) {
        Scenario scenario = layout.scenario();
        Set<TopicPartition> wanted = step.partition() == null ? null : Set.of(scenario.partition(step.partition()));
        return admin.electLeaders(step.type(), wanted).partitions().toCompletionStage().toCompletableFuture()
            .thenCompose(results -> scenario.partitions().stream()
                .flatMap(partition -> results.getOrDefault(partition, Optional.empty()).stream())
                .findFirst()
                .map(CompletableFuture::<Long>failedFuture)
                .orElse(CompletableFuture.completedFuture(null)));
    }

    private CompletableFuture<Long> listOffsets(Scenario.Step step) {
        TopicPartition partition = layout.scenario().partition(step.partition());
        return admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition)
            .toCompletionStage().toCompletableFuture().thenApply(info -> info.offset());
    }
}
