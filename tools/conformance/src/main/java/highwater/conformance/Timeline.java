package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Future;

/** Decides when each step happens. Times count from time 0. */
final class Timeline {
    /** What plays the steps. */
    interface Stage {
        boolean holds(JsonNode condition);

        /** The result completes when the step has happened. */
        Future<?> play(int step);

        void release(int step);
    }

    /** At equal times, a hold ends before a step begins. */
    private enum Task { RELEASE, ARM, PLAY }

    private record Appointment(Duration at, Task task, int step) { }

    private final List<Scenario.Step> steps;
    private final Stage stage;
    private final Queue<Appointment> agenda = new PriorityQueue<>(Comparator.comparing(Appointment::at)
        .thenComparing(appointment -> appointment.task() != Task.RELEASE)
        .thenComparing(Appointment::step));
    private final Set<Integer> watching = new TreeSet<>();
    private final Map<Integer, Future<?>> unfinished = new TreeMap<>();

    Timeline(List<Scenario.Step> steps, Stage stage) {
        this.steps = steps;
        this.stage = stage;
        for (int step = 0; step < steps.size(); step++) {
            Duration at = steps.get(step).at();
            if (at != null || step == 0) {
                agenda.add(new Appointment(at == null ? Duration.ZERO : at, Task.ARM, step));
            }
        }
    }

    /** Plays all that is due. What follows a step counts from when it was due, so that lateness does not add up. */
    void advanceTo(Duration now) {
        for (int step : List.copyOf(unfinished.keySet())) {
            finishIfDone(step, now);
        }
        checkWatches(now);
        while (!agenda.isEmpty() && agenda.peek().at().compareTo(now) <= 0) {
            Appointment next = agenda.remove();
            switch (next.task()) {
                case RELEASE -> stage.release(next.step());
                case ARM -> watching.add(next.step());
                case PLAY -> play(next.step(), next.at());
            }
            checkWatches(next.at());
        }
    }

    private void checkWatches(Duration now) {
        for (int step : List.copyOf(watching)) {
            Scenario.Step watched = steps.get(step);
            if (watched.when() == null || watched.when().isNull() || stage.holds(watched.when())) {
                watching.remove(step);
                agenda.add(new Appointment(watched.after() == null ? now : now.plus(watched.after()), Task.PLAY, step));
            }
        }
    }

    private void play(int step, Duration now) {
        unfinished.put(step, stage.play(step));
        if (steps.get(step).lasts() != null) {
            agenda.add(new Appointment(now.plus(steps.get(step).lasts()), Task.RELEASE, step));
        }
        finishIfDone(step, now);
    }

    private void finishIfDone(int step, Duration now) {
        if (unfinished.get(step).isDone()) {
            unfinished.remove(step);
            if (step + 1 < steps.size() && steps.get(step + 1).at() == null) {
                agenda.add(new Appointment(now, Task.ARM, step + 1));
            }
        }
    }
}
