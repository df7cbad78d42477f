package highwater.conformance;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.Errors;

/** Plays the steps that take time to finish, and notes how each ended. */
final class AdminSteps {
    private final World world;
    private final Supervisor supervisor;
    private final Instant timeZero;
    private final Map<String, AdminCalls> calls = new HashMap<>();
    private final List<Supplier<Recording.AdminCall>> results = new ArrayList<>();
    private final List<Future<?>> answers = new ArrayList<>();
    private final Map<Machine, CompletableFuture<Void>> addedBrokers = new HashMap<>();
    private final List<Roll> rolls = new ArrayList<>();

    AdminSteps(World world, Supervisor supervisor, Instant timeZero) {
        this.world = world;
        this.supervisor = supervisor;
        this.timeZero = timeZero;
    }

    static boolean plays(Scenario.Action action) {
        return AdminCalls.ACTIONS.contains(action)
            || action == Scenario.Action.ADD_BROKER || action == Scenario.Action.ROLLING_RESTART;
    }

    Future<?> play(int index, Scenario.Step step, List<Machine> machines) {
        double atMs = elapsedMs();
        String action = step.action().word();
        CompletableFuture<Recording.AdminCall> answer = begin(index, step, machines).handle((value, error) ->
            error == null
                ? new Recording.AdminCall(atMs, elapsedMs(), action, null, null, offsetIn(value))
                : new Recording.AdminCall(atMs, elapsedMs(), action, Errors.forException(error).name(),
                    Errors.maybeUnwrapException(error).getMessage(), null));
        results.add(() -> answer.getNow(new Recording.AdminCall(atMs, null, action, null, null, null)));
        if (step.action() != Scenario.Action.ROLLING_RESTART) {
            answers.add(answer);
        }
        return answer;
    }

    /** Moves on the steps that wait for processes. */
    void poll() {
        addedBrokers.forEach((broker, serving) -> {
            if (!serving.isDone() && world.isServing(broker)) {
                serving.complete(null);
            }
        });
        rolls.forEach(roll -> roll.advanceTo(Instant.now()));
    }

    void abandonRolls() {
        rolls.clear();
    }

    /** Rolls do not count. */
    boolean hasUnanswered() {
        return !answers.stream().allMatch(Future::isDone);
    }

    List<Recording.AdminCall> results() {
        return results.stream().map(Supplier::get).toList();
    }

    private CompletableFuture<?> begin(int index, Scenario.Step step, List<Machine> machines) {
        return switch (step.action()) {
            case ADD_BROKER -> addBroker(world.atlas().layout(step.cluster()).broker(step.id()));
            case ROLLING_RESTART -> roll(new Roll(step, machines,
                new RollStage(world, clustersOf(machines), supervisor, index)));
            default -> calls.computeIfAbsent(step.cluster(), this::callsTo).call(step);
        };
    }

    private List<Cluster> clustersOf(List<Machine> machines) {
        return machines.stream().map(world::clusterOf).distinct().toList();
    }

    private AdminCalls callsTo(String cluster) {
        return new AdminCalls(world.atlas().layout(cluster), world.cluster(cluster).metadata());
    }

    private CompletableFuture<Void> addBroker(Machine broker) {
        world.clusterOf(broker).add(broker);
        supervisor.enforce();
        return addedBrokers.computeIfAbsent(broker, unused -> new CompletableFuture<>());
    }

    private CompletableFuture<Void> roll(Roll roll) {
        rolls.add(roll);
        roll.advanceTo(Instant.now());
        return roll.finished();
    }

    private static Long offsetIn(Object answer) {
        return answer instanceof Long offset ? offset : null;
    }

    private double elapsedMs() {
        return Quantities.millis(timeZero, Instant.now());
    }
}
