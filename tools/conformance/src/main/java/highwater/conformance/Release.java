package highwater.conformance;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.Arrays;
import java.util.stream.Stream;

/** The release of Kafka that a scenario names. */
record Release(String name) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Release { }

    boolean reaches(String other) {
        return Arrays.compare(numbers(name), numbers(other)) >= 0;
    }

    /** The harness's admin client is of 4.4, which has dropped the oldest versions of each request. */
    boolean answersAdmin() {
        return reaches("2.1");
    }

    private static int[] numbers(String version) {
        return Stream.of(version.split("\\.")).mapToInt(Integer::parseInt).toArray();
    }
}
