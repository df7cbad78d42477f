package highwater.conformance;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** The files of one node. */
record Home(Path directory) {
    static final String EXPIRED = "expired";
    static final String UNCLEANED = "uncleaned";

    static Home of(Path work, Machine machine) {
        // A client's or mirror's name is free text, and need not make a file name.
        String numbered = (machine.isMirror() ? "mirror-" : "client-") + machine.index();
        return new Home(work.resolve(machine.isServer() ? machine.name() : numbered));
    }

    static Path scenarioIn(Path work) {
        return work.resolve("scenario.json");
    }

    /** The options and class path of a node's JVM, one word a line, as {@code sandbox} writes them. */
    static Path jvmOptionsIn(Path work) {
        return work.resolve("jvm-options");
    }

    static Path upgradedJvmOptionsIn(Path work, Release release) {
        return work.resolve("jvm-options-" + release.name());
    }

    static Path ensembleJvmOptionsIn(Path work) {
        return work.resolve("ensemble-jvm-options");
    }

    static Path mirrorJvmOptionsIn(Path work) {
        return work.resolve("mirror-jvm-options");
    }

    static void store(Properties properties, Path file) throws IOException {
        try (OutputStream output = Files.newOutputStream(file)) {
            properties.store(output, null);
        }
    }

    Path config() {
        return directory.resolve("server.properties");
    }

    /** Holds one log directory, and beside it what the harness keeps of the files that Kafka deletes there. */
    Path volume(int number) {
        return directory.resolve("disk-" + number);
    }

    Path logDir(int number) {
        return volume(number).resolve("data");
    }

    /** The first, which has the metadata log. */
    Path logDir() {
        return logDir(0);
    }

    private Stream<Path> volumes() {
        return IntStream.iterate(0, number -> number + 1).mapToObj(this::volume).takeWhile(Files::exists);
    }

    Path metadataSegment() {
        return logDir().resolve("__cluster_metadata-0/00000000000000000000.log");
    }

    Path transactionLogs() {
        return logDir().resolve("version-2");
    }

    /** In whichever log directory has it, or else in the first. */
    PartitionLog log(TopicPartition partition) {
        return new PartitionLog(volumes().map(volume -> volume.resolve("data/" + partition)).filter(Files::exists)
            .findFirst().orElse(logDir().resolve(partition.toString())));
    }

    /** The segments that retention has deleted. */
    Stream<PartitionLog> expired(TopicPartition partition) {
        return volumes().map(volume -> new PartitionLog(volume.resolve(EXPIRED + "/" + partition)));
    }

    /** The segments that the cleaner has replaced. */
    Stream<PartitionLog> uncleaned(TopicPartition partition) {
        return volumes().map(volume -> new PartitionLog(volume.resolve(UNCLEANED + "/" + partition)));
    }

    /** Holds the microseconds that each sync takes. */
    Path diskSlowness() {
        return directory.resolve("slowness");
    }

    Path journal() {
        return directory.resolve("journal.tsv");
    }

    Path output() {
        return directory.resolve("output.log");
    }
}
