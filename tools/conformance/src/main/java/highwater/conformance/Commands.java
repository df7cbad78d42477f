package highwater.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Runs the system's tools. */
final class Commands {
    private static final int TIMEOUT_SECONDS = 60;

    private Commands() { }

    /** Returns what it printed. */
    static String run(List<String> command, String input) {
        List<String> words = new ArrayList<>(List.of("timeout", Integer.toString(TIMEOUT_SECONDS)));
        words.addAll(command);
        try {
            Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
            try (Writer writer = process.outputWriter()) {
                writer.write(input);
            }
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("`" + command.get(0) + "` failed: " + output.strip());
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The command's words are separated by spaces. */
    static String run(String command, String input) {
        return run(List.of(command.split(" ")), input);
    }

    static String run(String command) {
        return run(command, "");
    }
}
