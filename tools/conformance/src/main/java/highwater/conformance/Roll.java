package highwater.conformance;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A rolling restart. Each turn goes through the phases in their order. */
final class Roll {
    /** What it acts on. */
    interface Stage {
        /** Holds them down. The result tells whether their processes have exited. */
        BooleanSupplier stop(List<Machine> machines);

        /** Releases this roll's holds, and no other. */
        void release();

        boolean isServing(Machine machine);

        boolean isOpen(Gate gate, List<Machine> next);
    }

    private enum Phase { RESTING, STOPPING, DOWN, STARTING, AT_GATE }

    private final Scenario.Step step;
    private final Stage stage;
    private final Queue<List<Machine>> turnsToCome;
    private final CompletableFuture<Void> finished = new CompletableFuture<>();
    private List<Machine> turn;
    private BooleanSupplier exited;
    private Phase phase = Phase.RESTING;
    private Instant notBefore = Instant.MIN;

    Roll(Scenario.Step step, List<Machine> machines, Stage stage) {
        this.step = step;
        this.stage = stage;
        Map<Object, List<Machine>> turns = new LinkedHashMap<>();
        for (Machine machine : machines) {
            Object unit = step.by().equals("rack") && machine.rack() != null ? machine.rack() : machine;
            turns.computeIfAbsent(unit, unused -> new ArrayList<>()).add(machine);
        }
        turnsToCome = new ArrayDeque<>(turns.values());
    }

    CompletableFuture<Void> finished() {
        return finished;
    }

    void advanceTo(Instant now) {
        while (!finished.isDone() && isPhaseOver(now)) {
            phase = Phase.values()[(phase.ordinal() + 1) % Phase.values().length];
            beginPhase(now);
        }
    }

    private boolean isPhaseOver(Instant now) {
        return switch (phase) {
            case RESTING, DOWN -> !now.isBefore(notBefore);
            case STOPPING -> exited.getAsBoolean();
            case STARTING -> turn.stream().allMatch(stage::isServing);
            case AT_GATE ->
                stage.isOpen(Gate.named(step.gate()), Objects.requireNonNullElse(turnsToCome.peek(), List.of()));
        };
    }

    private void beginPhase(Instant now) {
        switch (phase) {
            case STOPPING -> beginTurn();
            case DOWN -> notBefore = now.plus(step.down());
            case STARTING -> stage.release();
            case AT_GATE -> { }
            case RESTING -> notBefore = now.plus(step.rest());
        }
    }

    private void beginTurn() {
        turn = turnsToCome.poll();
        if (turn == null) {
            finished.complete(null);
        } else {
            exited = stage.stop(turn);
        }
    }
}
