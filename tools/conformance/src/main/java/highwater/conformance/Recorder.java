package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.utils.internals.AppInfoParser;

/** One recording from end to end: set up, play, settle, read back. */
final class Recorder {
    private Recorder() { }

    static Recording record(JsonNode resolved, Path work, String command) throws IOException {
        Instant launched = Instant.ofEpochMilli(ManagementFactory.getRuntimeMXBean().getStartTime());
        Scenario scenario = Scenario.of(resolved);
        Json.MAPPER.writeValue(Home.scenarioIn(work).toFile(), resolved);
        Cluster cluster = new Cluster(new Layout(scenario), work);
        new Setup(cluster).run();

        Instant timeZero = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Files.writeString(work.resolve("time-zero"), timeZero + "\n");
        Supervisor supervisor = new Supervisor(cluster, timeZero);
        Player player = new Player(cluster, supervisor, timeZero);
        play(scenario, supervisor, new Timeline(scenario.timeline(), player), timeZero);
        Optional<String> obstacle = new Settling(cluster, supervisor).run();
        long playedMs = Duration.between(timeZero, Instant.now()).toMillis();

        List<String> caveats = Limits.caveats(resolved);
        obstacle.ifPresent(what -> caveats.add("the cluster did not settle: " + what));
        // A batch that reached a majority can still be overwritten, so only the final log is history.
        MetadataLog finalMetadata = cluster.openMetadataLog();
        finalMetadata.poll();
        Map<String, FinalLog> logs = FinalLog.readBack(cluster);
        return new Recording(1, scenario.name(), AppInfoParser.getVersion(), command,
            System.getProperty("java.version"), resolved,
            Duration.between(launched, Instant.now()).toMillis(), Duration.between(launched, timeZero).toMillis(),
            playedMs, obstacle.isEmpty(), caveats, cluster.ledger().close(logs),
            History.of(finalMetadata.metadata(), cluster.layout(), timeZero), player.performance());
    }

    private static void play(Scenario scenario, Supervisor supervisor, Timeline timeline, Instant timeZero) {
        // Steps at time 0 come before the clients start.
        Duration now = Duration.ZERO;
        timeline.advanceTo(now);
        while (now.compareTo(scenario.duration()) < 0) {
            supervisor.poll();
            now = Collections.min(List.of(Duration.between(timeZero, Instant.now()), scenario.duration()));
            timeline.advanceTo(now);
            Cluster.sleepOneTick();
        }
    }
}
