package highwater.conformance;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * How a node's JVM begins. It is launched early and loads its classes, so that the moment at which it starts to act
 * depends on the scenario, and little on how busy the machine is.
 */
final class Standby {
    private static final BufferedReader ORDERS =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

    private Standby() { }

    /** Initialises the classes, among those that a training run used, whose names begin with one of these. */
    static void loadClasses(String... prefixes) throws IOException {
        String list = System.getProperty("conformance.classes");
        if (list == null) {
            return;
        }
        for (String line : Files.readAllLines(Path.of(list))) {
            if (Stream.of(prefixes).anyMatch(line::startsWith)) {
                load(line.split(" ")[0].replace('/', '.'));
            }
        }
    }

    private static void load(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException | LinkageError e) {
            System.err.println("Could not load " + name + " early: " + e);
        }
    }

    /** Blocks until the harness starts this node, and returns the moment of that start. */
    static Instant awaitStart(Journal journal) {
        journal.write(Event.Kind.STANDING_BY);
        return Instant.parse(nextOrder());
    }

    static String nextOrder() {
        try {
            return Objects.requireNonNull(ORDERS.readLine(), "the harness is gone");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
