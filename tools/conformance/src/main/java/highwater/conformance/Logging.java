package highwater.conformance;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes Kafka's log, and lets a node listen to chosen loggers. */
public final class Logging {
    /** A logger that nothing refers to is collected, and its level with it. */
    private static final List<Logger> CONFIGURED = new ArrayList<>();

    private Logging() { }

    /** Keeps logging while the JVM exits, since a controlled shutdown runs in a shutdown hook. */
    public static final class Manager extends LogManager {
        @Override
        public void reset() {
            // The handlers buffer nothing, so there is nothing to close.
        }
    }

    static void writeTo(PrintStream output) {
        Logger root = Logger.getLogger("");
        Stream.of(root.getHandlers()).forEach(root::removeHandler);
        root.setLevel(Level.INFO);
        root.addHandler(handler(record -> {
            if (record.getLevel().intValue() >= Level.INFO.intValue()) {
                print(record, output);
            }
        }));
    }

    static void listen(String loggerName, Level level, Consumer<LogRecord> listener) {
        Logger logger = Logger.getLogger(loggerName);
        CONFIGURED.add(logger);
        logger.setLevel(level);
        logger.addHandler(handler(listener));
    }

    /** Tells the listener of each message in which the expression is found. */
    static void listen(String loggerName, Level level, String expression, Consumer<MatchResult> listener) {
        Pattern pattern = Pattern.compile(expression);
        listen(loggerName, level, record -> pattern.matcher(record.getMessage()).results().forEach(listener));
    }

    private static void print(LogRecord record, PrintStream output) {
        output.println(record.getInstant() + " " + record.getLevel() + " " + record.getMessage()
            + " (" + record.getLoggerName() + ")");
        if (record.getThrown() != null) {
            record.getThrown().printStackTrace(output);
        }
    }

    private static Handler handler(Consumer<LogRecord> listener) {
        return new Handler() {
            @Override
            public void publish(LogRecord record) {
                listener.accept(record);
            }

            @Override
            public void flush() { }

            @Override
            public void close() { }
        };
    }
}
