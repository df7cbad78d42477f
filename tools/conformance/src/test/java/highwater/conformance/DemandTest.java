package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Instant;
import org.junit.jupiter.api.Test;

/** A producer of ten records a second, from 1 s until 3 s. */
class DemandTest {
    @Test
    void offersEveryRecordThatItIsAskedForInTime() {
        assertEquals(20, countOffers(1000, 0, 2999));
    }

    @Test
    void neverOffersWhatFellDueWhileItWasDown() {
        assertEquals(5, countOffers(2450, 3, 2999));
    }

    @Test
    void offersItsLastRecordsIfItIsMerelyLate() {
        assertEquals(5, countOffers(2450, 3, 3200));
    }

    @Test
    void neverOffersWhatStillWaitedAtItsEnd() {
        assertEquals(0, countOffers(1000, 0, 3200));
    }

    private static int countOffers(long startedMs, long offered, long askedMs) {
        Instant started = Instant.ofEpochMilli(startedMs);
        Demand demand = new Demand(Fixtures.scenario().producers().get(0), Instant.EPOCH, started, offered);
        int count = 0;
        for (; demand.isDue(Instant.ofEpochMilli(askedMs)); count++) {
            demand.take();
        }
        return count;
    }
}
