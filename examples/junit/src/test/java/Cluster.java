import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;

/** Three simulated brokers, with a replication factor of 3 and min ISR 2. */
final class Cluster implements AutoCloseable {
    private final Path resultFile;
    private final Process process;
    private final BufferedReader output;
    private final PrintWriter commands;
    private final String bootstrapServers;

    Cluster(Path folder) throws IOException {
        resultFile = folder.resolve("result.json");
        process = new ProcessBuilder(System.getenv().getOrDefault("HIGHWATER", "highwater"),
                "serve", "--port", "0", "--result", resultFile.toString(),
                // A dead leader is replaced after one second, instead of nine.
                "--set", "broker.session.timeout.ms=1000", "--set", "broker.heartbeat.interval.ms=200")
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        output = process.inputReader();
        commands = new PrintWriter(process.outputWriter(), true);
        bootstrapServers = output.readLine().split("=")[1];
    }

    String bootstrapServers() {
        return bootstrapServers;
    }

    /** Returns once the command has taken effect. */
    void run(String command) {
        // Commands run in order, so the table that `status` prints shows that this one has run.
        commands.println(command + "\nstatus");
        assertTrue(output.lines().anyMatch(line -> line.strip().startsWith("Node ")));
    }

    /** Ends the cluster, which first recovers from every fault, and gives its verdict. */
    JsonNode result() throws IOException, InterruptedException {
        commands.println("quit");
        output.lines().forEach(System.out::println);
        assertEquals(0, process.waitFor(), "a command was refused, or Kafka broke its promise");
        return new ObjectMapper().readTree(resultFile.toFile());
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
