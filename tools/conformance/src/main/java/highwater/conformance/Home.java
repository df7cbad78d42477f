package highwater.conformance;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.kafka.common.TopicPartition;

/** The files of one node. */
record Home(Path directory) {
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

    Path logDir() {
        return directory.resolve("data");
    }

    Path metadataSegment() {
        return logDir().resolve("__cluster_metadata-0/00000000000000000000.log");
    }

    Path transactionLogs() {
        return logDir().resolve("version-2");
    }

    PartitionLog log(TopicPartition partition) {
        return new PartitionLog(logDir().resolve(partition.toString()));
    }

    /** Has a folder for each partition, with the segments that retention has deleted. */
    Path expiredSegments() {
        return directory.resolve("expired");
    }

    PartitionLog expired(TopicPartition partition) {
        return new PartitionLog(expiredSegments().resolve(partition.toString()));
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
