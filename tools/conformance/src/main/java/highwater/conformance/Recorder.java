package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One recording from end to end: set up, play, settle, read back. */
final class Recorder {
    private Recorder() { }

    static Recording record(JsonNode resolved, Path work, String command) throws IOException {
        Instant launched = Instant.ofEpochMilli(ManagementFactory.getRuntimeMXBean().getStartTime());
        Scenario scenario = Scenario.of(resolved);
        Json.MAPPER.writeValue(Home.scenarioIn(work).toFile(), resolved);
        World world = new World(new Atlas(scenario), work);
        Setup.run(world);
        List<Recording.LogDirs> logDirs = Recording.LogDirs.of(world);
        raisePriority();

        Instant timeZero = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Files.writeString(work.resolve("time-zero"), timeZero + "\n");
        Supervisor supervisor = new Supervisor(world, timeZero);
        AdminSteps admin = new AdminSteps(world, supervisor, timeZero);
        Player player = new Player(world, supervisor, admin, timeZero);
        play(scenario, supervisor, admin, new Timeline(scenario.timeline(), player), timeZero);
        world.ledger().onDuration();
        Optional<String> obstacle = new Settling(world, supervisor, admin).run();
        long playedMs = Duration.between(timeZero, Instant.now()).toMillis();

        List<String> caveats = Limits.caveats(resolved);
        caveats.addAll(otherReleases(scenario, work));
        obstacle.ifPresent(what -> caveats.add("the cluster did not settle: " + what));
        History history = History.of(world.clusters(), timeZero);
        Cluster first = world.clusters().iterator().next();
        Alterations alterations = Alterations.of(first.mode().source().finalMetadata(), first.layout(), timeZero);
        world.ledger().onDeleted(first.deletedLogs().records());
        Map<String, FinalLog> logs = FinalLog.readAll(world.clusters(), obstacle.isEmpty());
        List<MirrorAccount> mirrors = world.watches().stream().map(MirrorWatch::account).toList();
        Recording.Accounts accounts = world.ledger().close(logs);
        List<Recording.Group> groups =
            world.clusters().stream().flatMap(cluster -> cluster.groups().results(timeZero).stream()).toList();
        return new Recording(1, scenario.name(), Jvm.read(Home.jvmOptionsIn(work)).kafkaVersion(), command,
            System.getProperty("java.version"), resolved,
            Duration.between(launched, Instant.now()).toMillis(), Duration.between(launched, timeZero).toMillis(),
            playedMs, obstacle.isEmpty(), caveats, accounts, history, groups, alterations,
            logDirs, player.performance(),
            mirrors.stream().map(each -> each.close(logs, world.ledger()::originOf)).toList(),
            world.ledger().failovers().results(logs, mirrors, timeZero),
            world.ledger().processors().results(logs, groups, accounts.consumers()));
    }

    private static List<String> otherReleases(Scenario scenario, Path work) throws IOException {
        List<String> remarks = new ArrayList<>();
        if (!scenario.mirrors().isEmpty()) {
            remarks.add("the mirrors ran on Kafka " + Jvm.read(Home.mirrorJvmOptionsIn(work)).kafkaVersion());
        }
        for (Release release : scenario.upgrades()) {
            remarks.add("servers were upgraded to Kafka " + Jvm.upgradedTo(release, work).kafkaVersion());
        }
        return remarks;
    }

    /**
     * From time 0 a late thread changes the outcome, so the cluster goes ahead of other work, such as the set-up of
     * another recording. The sandbox's /proc shows only its own threads, and later ones inherit the priority.
     */
    private static void raisePriority() {
        // It is no failure if a thread has ended meanwhile, or if a container forbids this.
        Commands.run("bash", """
            cd /proc && threads=([0-9]*/task/*) && renice -n -15 -p ${threads[@]##*/}
            echo -15 >self/autogroup || true""");
    }

    private static void play(Scenario scenario, Supervisor supervisor, AdminSteps admin, Timeline timeline,
                             Instant timeZero) {
        Duration now = Duration.ZERO;
        while (now.compareTo(scenario.duration()) < 0) {
            supervisor.poll();
            admin.poll();
            now = Collections.min(List.of(Duration.between(timeZero, Instant.now()), scenario.duration()));
            timeline.advanceTo(now);
            World.sleepOneTick();
        }
    }
}
