package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Does to the cluster what each step says, and notes when it did. */
final class Player implements Timeline.Stage {
    private static final List<String> ALL = List.of("all");

    private final Cluster cluster;
    private final Supervisor supervisor;
    private final Holds holds;
    private final Instant timeZero;
    private final Inspector inspector;
    private final AdminSteps admin;
    private final List<Recording.PlayedStep> played = new ArrayList<>();
    private final List<Recording.Snapshot> snapshots = new ArrayList<>();
    private final List<Recording.LogCut> logCuts = new ArrayList<>();

    Player(Cluster cluster, Supervisor supervisor, AdminSteps admin, Instant timeZero) {
        this.cluster = cluster;
        this.supervisor = supervisor;
        this.holds = supervisor.holds();
        this.timeZero = timeZero;
        this.admin = admin;
        inspector = new Inspector(
            cluster.layout(), cluster.metadata(), cluster::has, machine -> cluster.node(machine).state());
    }

    Recording.Performance performance() {
        return new Recording.Performance(snapshots, admin.results(), played, logCuts, supervisor.exits());
    }

    @Override
    public boolean holds(JsonNode condition) {
        return inspector.holds(condition);
    }

    @Override
    public void release(int index) {
        holds.release(index);
        supervisor.enforce();
    }

    @Override
    public Future<?> play(int index) {
        Scenario.Step step = cluster.scenario().timeline().get(index);
        List<String> selectors = subjectOf(step);
        List<Machine> machines = step.action() == Scenario.Action.ROLLING_RESTART
            ? inspector.selectInOrder(selectors)
            : inspector.select(selectors);
        played.add(new Recording.PlayedStep(index, elapsedMs(), machines.stream().map(Machine::name).toList()));
        if (AdminSteps.plays(step.action())) {
            return admin.play(index, step, machines);
        }
        if (step.action() != null) {
            act(index, step, machines, inspector.selectOnNetwork(selectors));
            supervisor.enforce();
        }
        return CompletableFuture.completedFuture(null);
    }

    private static List<String> subjectOf(Scenario.Step step) {
        if (step.nodes() != null) {
            return step.nodes().isEmpty() && step.action() == Scenario.Action.HEAL ? ALL : step.nodes();
        }
        if (step.producer() != null) {
            return List.of(step.producer());
        }
        return Objects.requireNonNullElse(step.from(), List.of());
    }

    private void act(int index, Scenario.Step step, List<Machine> machines, Set<Machine> onNetwork) {
        switch (step.action()) {
            case STOP -> {
                holds.add(index, machines, Holds.Kind.DOWN);
                machines.forEach(machine -> cluster.node(machine).stop());
            }
            case CRASH -> {
                holds.add(index, machines, Holds.Kind.DOWN);
                supervisor.kill(machines.stream().filter(machine -> !cluster.node(machine).isDown()).toList());
            }
            case POWER_OFF, WIPE -> cutPower(index, step, machines);
            case START -> supervisor.start(machines);
            case PAUSE -> holds.add(index, machines, Holds.Kind.PAUSED);
            case RESUME -> holds.resume(machines);
            case CUT -> holds.add(index,
                new Cut(onNetwork, inspector.selectOnNetwork(step.to()), 1, step.oneWay(), false));
            case THROTTLE -> throttle(index, step, onNetwork);
            case DELAY -> holds.add(index,
                SlowLink.delay(onNetwork, inspector.selectOnNetwork(step.to()), step.slowness(), step.requests()));
            case LAG -> holds.add(index,
                SlowLink.lag(onNetwork, Set.copyOf(cluster.layout().machines()), step.slowness()));
            case SLOW_DISK -> holds.slowDisks(index, machines, step.slowness());
            case ISOLATE -> isolate(index, onNetwork, step.except());
            case RESET -> cluster.network().reset(onNetwork, inspector.selectOnNetwork(step.to()));
            case HEAL -> holds.heal(onNetwork);
            case PRODUCE -> machines.forEach(machine -> cluster.node(machine).produce(step.count()));
            case DESCRIBE -> snapshots.add(Recording.Snapshot.of(elapsedMs(), cluster));
            default -> throw new IllegalArgumentException(step.action() + " is an admin step");
        }
    }

    private void throttle(int index, Scenario.Step step, Set<Machine> from) {
        Set<Machine> to = inspector.selectOnNetwork(step.to());
        holds.add(index, new Cut(from, to, step.loss(), false, false));
        if (step.bandwidth() != null) {
            holds.add(index, SlowLink.narrow(from, to, Quantities.bytesPerSecond(step.bandwidth())));
        }
    }

    private void isolate(int index, Set<Machine> isolated, List<String> except) {
        Set<Machine> spared = inspector.selectOnNetwork(except);
        if (except.isEmpty() || !spared.isEmpty()) {
            Set<Machine> everything = inspector.selectOnNetwork(ALL);
            // A broker that is added later must not find a way in.
            everything.addAll(cluster.layout().addedBrokers());
            Set<Machine> others = Cut.without(everything, isolated);
            holds.add(index, new Cut(isolated, Cut.without(others, spared), 1, false, true));
        }
    }

    private void cutPower(int index, Scenario.Step step, List<Machine> machines) {
        double atMs = elapsedMs();
        holds.add(index, machines, Holds.Kind.UNPOWERED);
        supervisor.cutPower(machines);
        try {
            for (Machine server : machines.stream().filter(Machine::isServer).toList()) {
                if (step.action() == Scenario.Action.WIPE) {
                    cluster.disk(server).wipe();
                } else {
                    cluster.disk(server).losePower(step.recordsToLose()).forEach((partition, loss) ->
                        logCuts.add(new Recording.LogCut(atMs, server.name(), partition, loss)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private double elapsedMs() {
        return Quantities.millis(timeZero, Instant.now());
    }
}
