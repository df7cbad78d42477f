package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps the cluster as the holds say: a node runs when nothing holds it down. */
final class Supervisor {
    private static final Duration RESTART_DELAY = Duration.ofSeconds(1);
    private static final int MOST_DOUBLINGS = 4;
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(200);

    private final Cluster cluster;
    private final Instant timeZero;
    private final Holds holds = new Holds();
    private final Set<Machine> unplugged = new HashSet<>();
    /** The nodes that wait for a time before they start: a consumer's {@code from}, or a restart. */
    private final Map<Machine, Instant> notBefore = new HashMap<>();
    private final Map<Machine, Integer> exits = new HashMap<>();
    private final List<Recording.Exit> exitLog = new ArrayList<>();
    private Instant nextSample = Instant.MIN;

    Supervisor(Cluster cluster, Instant timeZero) {
        this.cluster = cluster;
        this.timeZero = timeZero;
        for (Machine client : cluster.layout().machines(machine -> !machine.isServer())) {
            Scenario.Client spec = cluster.scenario().client(client.name());
            // A producer connects at time 0, and only its records wait.
            notBefore.put(client, spec instanceof Scenario.ProducerSpec ? timeZero : timeZero.plus(spec.from()));
        }
    }

    Holds holds() {
        return holds;
    }

    List<Recording.Exit> exits() {
        return exitLog;
    }

    /** Also cuts short the wait of a node that nothing holds. */
    void start(Collection<Machine> machines) {
        holds.start(machines);
        notBefore.keySet().removeAll(machines);
    }

    /** Whether it is a client that gave up, which only a {@code start} brings back. */
    boolean hasGivenUp(Machine machine) {
        return Instant.MAX.equals(notBefore.get(machine));
    }

    void kill(Collection<Machine> machines) {
        machines.forEach(machine -> cluster.node(machine).kill());
        machines.forEach(machine -> cluster.node(machine).awaitDeath());
        holds.resume(machines);
    }

    /** The machines fall silent before their processes die, so no peer sees a connection close. */
    void cutPower(Collection<Machine> machines) {
        Set<Machine> powered = Cut.without(machines, unplugged);
        cluster.network().unplug(powered);
        unplugged.addAll(powered);
        kill(powered);
        powered.forEach(cluster.network()::boot);
    }

    /** Catches up with what the cluster has done, and then enforces the holds. */
    void poll() {
        cluster.mode().source().poll();
        for (Node node : cluster.nodes()) {
            node.poll().ifPresent(status -> onExit(node.machine(), status));
        }
        Instant now = Instant.now();
        if (now.isAfter(nextSample)) {
            cluster.disks().forEach(disk -> disk.sample(Duration.between(timeZero, now)));
            nextSample = now.plus(SAMPLE_INTERVAL);
        }
        enforce();
    }

    void enforce() {
        Instant now = Instant.now();
        cluster.network().enforce(holds.cuts(), holds.slowLinks());
        cluster.layout().machines(Machine::isServer)
            .forEach(server -> cluster.disk(server).setSlowness(holds.diskSlowness(server)));
        List<Machine> powered = unplugged.stream().filter(each -> !holds.has(each, Holds.Kind.UNPOWERED)).toList();
        cluster.network().plugIn(powered);
        powered.forEach(unplugged::remove);
        for (Node node : cluster.nodes()) {
            if (node.isDown()) {
                holds.resume(List.of(node.machine()));
                startIfFree(node, now);
            }
            node.setPaused(holds.has(node.machine(), Holds.Kind.PAUSED));
        }
    }

    private void startIfFree(Node node, Instant now) {
        Machine machine = node.machine();
        node.prepare();
        Instant due = notBefore.getOrDefault(machine, now);
        if (due.isAfter(now)) {
            return;
        }
        notBefore.remove(machine);
        if (cluster.has(machine) && !holds.keepDown(machine)) {
            node.start(machine.isServer() ? due.plus(cluster.scenario().cluster().startupTime()) : due, timeZero);
        }
    }

    private void onExit(Machine machine, int status) {
        Instant now = Instant.now();
        exitLog.add(new Recording.Exit(Quantities.millis(timeZero, now), machine.name(), status));
        if (machine.isServer()) {
            int doublings = Math.min(exits.merge(machine, 1, Integer::sum) - 1, MOST_DOUBLINGS);
            notBefore.put(machine, now.plus(RESTART_DELAY.multipliedBy(1L << doublings)));
        } else if (status == ClientMain.GAVE_UP) {
            notBefore.put(machine, Instant.MAX);
        } else {
            throw new IllegalStateException("the client " + machine.name() + " exited with " + status);
        }
    }
}
