package highwater.conformance;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Durations and sizes, in the forms that a resolved scenario and a result use. */
final class Quantities {
    private static final Pattern TERM = Pattern.compile("(\\d+(?:\\.\\d+)?)([A-Za-z]+)");
    private static final Map<String, Long> MICROSECONDS = Map.of(
        "us", 1L, "ms", 1_000L, "s", 1_000_000L, "m", 60_000_000L, "h", 3_600_000_000L, "d", 86_400_000_000L);
    private static final Map<String, Long> BYTES = Map.of(
        "B", 1L, "KB", 1_000L, "MB", 1_000_000L, "GB", 1_000_000_000L,
        "KiB", 1L << 10, "MiB", 1L << 20, "GiB", 1L << 30);

    private Quantities() { }

    static Duration duration(String text) {
        return Duration.of(sum(text, MICROSECONDS), ChronoUnit.MICROS);
    }

    static int size(String text) {
        return Math.toIntExact(sum(text, BYTES));
    }

    /** Takes a size and "/s". */
    static long bytesPerSecond(String text) {
        return sum(text, BYTES);
    }

    static double millis(Instant from, Instant to) {
        return ChronoUnit.MICROS.between(from, to) / 1000.0;
    }

    private static long sum(String text, Map<String, Long> units) {
        List<MatchResult> terms = TERM.matcher(text).results().toList();
        if (terms.isEmpty() || !terms.stream().allMatch(term -> units.containsKey(term.group(2)))) {
            throw new BadInputException("\"" + text + "\" has none of the units " + new TreeSet<>(units.keySet()));
        }
        return terms.stream()
            .map(term -> new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(units.get(term.group(2)))))
            .mapToLong(BigDecimal::longValue)
            .sum();
    }
}
