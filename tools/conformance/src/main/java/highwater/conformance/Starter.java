package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Starts servers and waits for them before time 0, when an exit or a long wait is a failure of the harness. */
final class Starter {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final Cluster cluster;
    private Instant deadline = Instant.now().plus(TIMEOUT);

    Starter(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Passes over those that have been started already. */
    void start(List<Machine> servers) {
        Instant now = Instant.now();
        servers.stream().map(cluster::node).filter(Node::isDown).forEach(node -> node.start(now, now));
    }

    void awaitServing(List<Machine> servers) {
        await(servers.stream().map(Machine::name).toList() + " to start",
            () -> servers.stream().allMatch(cluster::isServing));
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
            Cluster.sleepOneTick();
            cluster.mode().source().poll();
            cluster.nodes().forEach(node -> node.poll().ifPresent(status -> {
                throw new IllegalStateException(node.machine().name() + " exited with " + status + " before time 0");
            }));
        } while (!condition.getAsBoolean());
    }
}
