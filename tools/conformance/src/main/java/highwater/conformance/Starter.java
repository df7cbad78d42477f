package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Starts nodes and waits for them before time 0, when an exit or a long wait is a failure of the harness. */
final class Starter {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final World world;
    private Instant deadline = Instant.now().plus(TIMEOUT);

    Starter(World world) {
        this.world = world;
    }

    /** Passes over those that have been started already. */
    void start(List<Machine> machines) {
        Instant now = Instant.now();
        machines.stream().map(world::node).filter(Node::isDown)
            .forEach(node -> node.start(now, now, Optional.empty()));
    }

    void awaitServing(List<Machine> machines) {
        await(machines.stream().map(Machine::name).toList() + " to start",
            () -> machines.stream().allMatch(world::isServing));
    }

    /** This wait does not count against the deadline. */
    void awaitTime(String what, Instant moment) {
        if (moment.isAfter(Instant.now())) {
            deadline = deadline.plus(Duration.between(Instant.now(), moment));
            await(what, () -> Instant.now().isAfter(moment));
        }
    }

    void await(String what, BooleanSupplier condition) {
        do {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("timed out before time 0, waiting for " + what);
            }
            World.sleepOneTick();
            world.pollMetadata();
            world.nodes().forEach(node -> node.poll().ifPresent(status -> {
                throw new IllegalStateException(node.machine().name() + " exited with " + status + " before time 0");
            }));
        } while (!condition.getAsBoolean());
    }
}
