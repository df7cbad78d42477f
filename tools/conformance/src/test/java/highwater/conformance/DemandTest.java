package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Instant;
import org.junit.jupiter.api.Test;

/** A producer of ten records a second, from 1 s until 3 s. */
class DemandTest {
    @Test
    void offersEveryRecordHoweverLateItIsAsked() {
        assertEquals(20, countOffers(Instant.ofEpochMilli(1000), 0));
    }

    @Test
    void neverOffersWhatFellDueWhileItWasDown() {
        assertEquals(5, countOffers(Instant.ofEpochMilli(2450), 3));
    }

    private static int countOffers(Instant started, long offered) {
        Demand demand = new Demand(Fixtures.scenario().producers().get(0), Instant.EPOCH, started, offered);
        int count = 0;
        for (; demand.isDue(Instant.ofEpochSecond(60)); count++) {
            demand.take();
        }
        return count;
    }
}
