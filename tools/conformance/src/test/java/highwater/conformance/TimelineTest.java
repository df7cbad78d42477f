package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The order in which steps happen. */
class TimelineTest implements Timeline.Stage {
    private final List<String> happened = new ArrayList<>();
    private CompletableFuture<?> answer = CompletableFuture.completedFuture(null);
    private boolean conditionHolds;

    @Test
    void playsByTimeAndThenInFileOrder() {
        timeline("[{'at': '2s'}, {'at': '1s', 'for': '1s'}, {}, {'at': '2s'}, {'at': '1m30s'}]")
            .advanceTo(Duration.ofSeconds(89));
        assertEquals(List.of("play 1", "play 2", "release 1", "play 0", "play 3"), happened);
    }

    @Test
    void waitsForTheConditionAndThenForAfter() {
        Timeline timeline = timeline("[{'when': {}, 'after': '1.5s'}]");
        timeline.advanceTo(Duration.ofSeconds(5));
        conditionHolds = true;
        timeline.advanceTo(Duration.ofSeconds(6));
        timeline.advanceTo(Duration.ofMillis(7499));
        assertEquals(List.of(), happened);
        timeline.advanceTo(Duration.ofMillis(7500));
        assertEquals(List.of("play 0"), happened);
    }

    @Test
    void theStepAfterAnAdminCallWaitsForItsAnswer() {
        answer = new CompletableFuture<>();
        Timeline timeline = timeline("[{}, {}]");
        timeline.advanceTo(Duration.ofSeconds(1));
        assertEquals(List.of("play 0"), happened);
        answer.complete(null);
        timeline.advanceTo(Duration.ofSeconds(2));
        assertEquals(List.of("play 0", "play 1"), happened);
    }

    private Timeline timeline(String steps) {
        return new Timeline(Scenario.of(Fixtures.resolved().set("timeline", Fixtures.json(steps))).timeline(), this);
    }

    @Override
    public boolean holds(JsonNode condition) {
        return conditionHolds;
    }

    @Override
    public Future<?> play(int step) {
        happened.add("play " + step);
        return answer;
    }

    @Override
    public void release(int step) {
        happened.add("release " + step);
    }
}
