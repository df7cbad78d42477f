package highwater.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** Runs the system's tools. */
final class Commands {
    private static final int TIMEOUT_SECONDS = 60;

    private Commands() { }

    /** The command's words are separated by spaces. Returns what it printed. */
    static String run(String command, String input) {
        try {
            Process process = new ProcessBuilder(("timeout " + TIMEOUT_SECONDS + " " + command).split(" "))
                .redirectErrorStream(true).start();
            try (Writer writer = process.outputWriter()) {
                writer.write(input);
            }
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("`" + command + "` failed: " + output.strip());
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String run(String command) {
        return run(command, "");
    }
}
