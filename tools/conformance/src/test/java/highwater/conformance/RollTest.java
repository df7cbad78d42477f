package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** The order of a rolling restart of the three brokers. */
class RollTest implements Roll.Stage {
    private final List<String> happened = new ArrayList<>();
    private boolean exited = true;
    private boolean serving = true;
    private boolean open = true;

    @Test
    void takesRacksInOrderAndAsksTheGateAboutTheNext() {
        Roll roll = roll("{'down': '0s', 'wait': '0s', 'gate': 'min-isr', 'by': 'rack'}");
        roll.advanceTo(Instant.EPOCH);
        assertEquals(List.of("stop [1, 3]", "release", "MIN_ISR [2]", "stop [2]", "release", "MIN_ISR []"), happened);
        assertTrue(roll.finished().isDone());
    }

    @Test
    void staysDownFromTheExitAndWaitsFromTheGate() {
        Roll roll = roll("{'down': '2s', 'wait': '3s', 'gate': 'in-sync', 'by': 'node'}");
        exited = false;
        serving = false;
        open = false;
        assertEquals(List.of("stop [1]"), advance(roll, 0));
        exited = true;
        assertEquals(List.of(), advance(roll, 5));
        assertEquals(List.of(), advance(roll, 6));
        assertEquals(List.of("release"), advance(roll, 7));
        serving = true;
        assertEquals(List.of("IN_SYNC [2]"), advance(roll, 10));
        open = true;
        assertEquals(List.of("IN_SYNC [2]"), advance(roll, 20));
        assertEquals(List.of(), advance(roll, 22));
        assertEquals(List.of("stop [2]"), advance(roll, 23));
    }

    @Test
    void finishesAfterTheLastWait() {
        Roll roll = roll("{'down': '0s', 'wait': '1s', 'gate': 'started', 'by': 'rack'}");
        advance(roll, 0);
        advance(roll, 1);
        assertFalse(roll.finished().isDone());
        advance(roll, 2);
        assertTrue(roll.finished().isDone());
    }

    private Roll roll(String step) {
        return new Roll(Json.MAPPER.convertValue(Fixtures.json(step), Scenario.Step.class),
            Fixtures.layout().machines(Machine::isBroker), this);
    }

    private List<String> advance(Roll roll, int second) {
        happened.clear();
        roll.advanceTo(Instant.ofEpochSecond(second));
        return happened;
    }

    @Override
    public BooleanSupplier stop(List<Machine> machines) {
        happened.add("stop " + machines.stream().map(Machine::brokerId).toList());
        return () -> exited;
    }

    @Override
    public void release() {
        happened.add("release");
    }

    @Override
    public boolean isServing(Machine machine) {
        return serving;
    }

    @Override
    public boolean isOpen(Gate gate, List<Machine> next) {
        happened.add(gate + " " + next.stream().map(Machine::brokerId).toList());
        return open;
    }
}
