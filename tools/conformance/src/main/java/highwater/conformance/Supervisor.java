package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps the world as the holds say: a node runs when nothing holds it down. */
final class Supervisor {
    private static final Duration RESTART_DELAY = Duration.ofSeconds(1);
    private static final int MOST_DOUBLINGS = 4;
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(200);

    private final World world;
    private final Instant timeZero;
    private final Holds holds = new Holds();
    private final Set<Machine> unplugged = new HashSet<>();
    /** The nodes that wait for a time before they start: a consumer's or mirror's first, or a restart. */
    private final Map<Machine, Instant> notBefore = new HashMap<>();
    private final Map<Machine, Integer> exits = new HashMap<>();
    private final List<Recording.Exit> exitLog = new ArrayList<>();
    private List<SlowLink> links;
    private Instant nextSample = Instant.MIN;

    Supervisor(World world, Instant timeZero) {
        this.world = world;
        this.timeZero = timeZero;
        for (Machine client : world.machines(Machine::isClient)) {
            Scenario.Client spec = world.atlas().client(client);
            // A producer connects at time 0, and only its records wait.
            notBefore.put(client, spec instanceof Scenario.ProducerSpec ? timeZero : timeZero.plus(spec.from()));
        }
        for (Machine mirror : world.machines(Machine::isMirror)) {
            Optional.ofNullable(world.atlas().mirror(mirror).starts())
                .ifPresent(starts -> notBefore.put(mirror, timeZero.plus(starts)));
        }
        links = world.atlas().links();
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
        machines.forEach(machine -> world.node(machine).kill());
        machines.forEach(machine -> world.node(machine).awaitDeath());
        holds.resume(machines);
    }

    /** The machines fall silent before their processes die, so no peer sees a connection close. */
    void cutPower(Collection<Machine> machines) {
        Set<Machine> powered = Cut.without(machines, unplugged);
        world.network().unplug(powered);
        unplugged.addAll(powered);
        kill(powered);
        powered.forEach(machine -> world.node(machine).killSpare());
        powered.forEach(world.network()::boot);
    }

    /** The clients start again at once, at that cluster. */
    void failOver(List<Machine> clients, String cluster) {
        List<Machine> running = clients.stream().filter(client -> !world.node(client).isDown()).toList();
        kill(running);
        running.forEach(client -> world.node(client).useSpare());
        clients.forEach(client -> world.atlas().move(client, cluster));
        links = world.atlas().links();
        holds.free(clients);
        start(clients);
    }

    /** Catches up with what the nodes have done, and then enforces the holds. */
    void poll() {
        world.pollMetadata();
        world.watches().forEach(MirrorWatch::poll);
        for (Node node : world.nodes()) {
            node.poll().ifPresent(status -> onExit(node.machine(), status));
        }
        Instant now = Instant.now();
        if (now.isAfter(nextSample)) {
            world.clusters().stream().flatMap(each -> each.disks().stream())
                .forEach(disk -> disk.sample(Duration.between(timeZero, now)));
            nextSample = now.plus(SAMPLE_INTERVAL);
        }
        enforce();
    }

    void enforce() {
        Instant now = Instant.now();
        world.network().enforce(holds.cuts(), Stream.concat(links.stream(), holds.slowLinks().stream()).toList());
        for (Machine server : world.atlas().machines(Machine::isServer)) {
            world.disk(server).setSlowness(holds.diskSlowness(server));
            world.disk(server).setStates(logDir -> holds.diskState(server, logDir));
        }
        List<Machine> powered = unplugged.stream().filter(each -> !holds.has(each, Holds.Kind.UNPOWERED)).toList();
        world.network().plugIn(powered);
        powered.forEach(unplugged::remove);
        for (Node node : world.nodes()) {
            if (node.isDown()) {
                holds.resume(List.of(node.machine()));
                startIfFree(node, now);
            }
            node.setPaused(holds.has(node.machine(), Holds.Kind.PAUSED));
        }
    }

    private void startIfFree(Node node, Instant now) {
        Machine machine = node.machine();
        if (world.clusterOf(machine).hasRemoved(machine)) {
            return;
        }
        node.prepare();
        Instant due = notBefore.getOrDefault(machine, now);
        if (due.isAfter(now)) {
            return;
        }
        notBefore.remove(machine);
        if (world.has(machine) && !holds.keepDown(machine)) {
            Duration startupTime = world.clusterOf(machine).scenario().cluster().startupTime();
            if (machine.isServer()) {
                world.installation(machine).beforeStart();
            }
            node.start(machine.isServer() ? due.plus(startupTime) : due, timeZero,
                world.atlas().destinationOf(machine));
        }
    }

    private void onExit(Machine machine, int status) {
        Instant now = Instant.now();
        exitLog.add(new Recording.Exit(Quantities.millis(timeZero, now), machine.name(), status));
        if (!machine.isClient() || status == ClientMain.FENCED) {
            int doublings = Math.min(exits.merge(machine, 1, Integer::sum) - 1, MOST_DOUBLINGS);
            notBefore.put(machine, now.plus(RESTART_DELAY.multipliedBy(1L << doublings)));
        } else if (status == ClientMain.GAVE_UP) {
            notBefore.put(machine, Instant.MAX);
        } else {
            throw new IllegalStateException("the client " + machine.name() + " exited with " + status);
        }
    }
}
