package highwater.conformance;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.logging.Level;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Inside a broker, hears what Kafka says that it does to its partitions' logs. */
record LogWatch(Home home, Journal journal) {
    private static final List<String> LOGGERS =
        List.of("org.apache.kafka.storage.internals.log.UnifiedLog", "kafka.log.UnifiedLog", "kafka.log.Log");
    private static final List<String> CLEANERS =
        List.of("org.apache.kafka.storage.internals.log.Cleaner", "kafka.log.LogCleaner");
    private static final String PARTITION = "partition=([^,]+), .*?\\] ";
    private static final Pattern SEGMENT = Pattern.compile("baseOffset=(\\d+)|(?<=offsets \\[|\\d,)(\\d+)(?=[,\\]])");

    static void listen(Home home, Journal journal) {
        LogWatch watch = new LogWatch(home, journal);
        LOGGERS.forEach(watch::listenTo);
        watch.note("kafka.cluster.Partition", Event.Kind.COMMITTED,
            "\\[Partition (" + Scenario.OFFSETS_TOPIC + "-\\d+) .*High watermark updated .*to \\D*(\\d+)");
        for (String logger : CLEANERS) {
            Logging.listen(logger, Level.INFO,
                "Swapping in cleaned .* for segment\\(s\\) (.*) in log Log\\(dir=[^,]*/([^,/]+),",
                match -> watch.keep(match.group(2), match.group(1), Home.UNCLEANED));
        }
    }

    /** Of each kind, the second wording is that of 0.10. */
    private void listenTo(String logger) {
        note(logger, Event.Kind.FLUSHED, PARTITION + "Flushing log up to offset (\\d+)");
        note(logger, Event.Kind.FLUSHED, "^Flushing log '(\\S+) up to offset (\\d+)");
        note(logger, Event.Kind.TRUNCATED, PARTITION + "Truncat(?:ing to|e and start at) offset (\\d+)");
        note(logger, Event.Kind.TRUNCATED, "^Truncat(?:ing log|e and start log) '?([^' ]+)'? to (?:offset )?(\\d+)");
        Logging.listen(logger, Level.FINE,
            PARTITION + "((?:Deleting|Found deletable) segment(?!.*log start offset).* breach.*)",
            match -> keep(match.group(1), match.group(2), Home.EXPIRED));
    }

    private void note(String logger, Event.Kind kind, String expression) {
        Logging.listen(logger, Level.FINE, expression,
            match -> journal.write(kind, match.group(1), Long.parseLong(match.group(2)), null));
    }

    /**
     * Kafka announces a deletion beforehand. Only the segment itself can tell which records have expired, or were
     * cleaned. One that goes because another replica has moved the log's start may hold uncommitted records.
     */
    private void keep(String partition, String message, String shelf) {
        for (MatchResult base : SEGMENT.matcher(message).results().toList()) {
            long offset = Long.parseLong(Objects.requireNonNullElse(base.group(1), base.group(2)));
            PartitionLog log = home.log(Scenario.partition(partition));
            try {
                log.keep(List.of(log.directory().resolve("%020d.log".formatted(offset))), shelf);
            } catch (IOException e) {
                System.err.println("Could not keep a segment: " + e);
            }
        }
    }
}
