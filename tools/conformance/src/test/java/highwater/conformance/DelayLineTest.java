package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;

/** A connection from broker-2 to broker-1. Packets are named by their sequence numbers, and times are in ms. */
class DelayLineTest {
    private static final int SYN = 2;
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final Layout layout = Fixtures.layout();
    private final Set<Machine> leader = Set.of(layout.broker(1));
    private final Set<Machine> follower = Set.of(layout.broker(2));
    private final Flow asking = new Flow(layout.broker(2), 40_000, layout.broker(1), Machine.BROKER_PORT);
    private final List<Integer> passed = new ArrayList<>();
    private final DelayLine line = new DelayLine(packet -> {
        if (packet.length() > 0) {
            passed.add(packet.sequence());
        }
    });
    private List<SlowLink> links = List.of();

    DelayLineTest() {
        Stream.of(asking, asking.reversed())
            .forEach(flow -> line.add(new Packet(null, flow, -1, SYN, ByteBuffer.allocate(0)), 0, links));
    }

    @Test
    void lagHoldsAFetchAndWhatQueuesBehindIt() {
        links = List.of(SlowLink.lag(follower, leader, SECOND));
        send(asking, 0, request(ApiKeys.API_VERSIONS, 1, 20));
        send(asking, 20, request(ApiKeys.FETCH, 2, 20));
        send(asking, 40, request(ApiKeys.METADATA, 3, 20));
        assertEquals(List.of(0), passedBy(999));
        assertEquals(List.of(0, 20, 40), passedBy(1000));
    }

    @Test
    void aResponseHasTheApiOfItsRequest() {
        links = List.of(SlowLink.delay(leader, follower, SECOND, List.of("Fetch")));
        send(asking, 0, request(ApiKeys.METADATA, 1, 20));
        send(asking, 20, request(ApiKeys.FETCH, 2, 20));
        send(asking.reversed(), 0, ByteBuffer.allocate(8).putInt(4).putInt(1).rewind());
        send(asking.reversed(), 8, ByteBuffer.allocate(8).putInt(4).putInt(2).rewind());
        assertEquals(List.of(0, 20, 0), passedBy(999));
    }

    @Test
    void endingADelayReleasesOneCopyOfWhatItHolds() {
        links = List.of(SlowLink.delay(follower, leader, Duration.ofMinutes(1), null));
        send(asking, 0, request(ApiKeys.FETCH, 1, 20));
        send(asking, 0, request(ApiKeys.FETCH, 1, 20));
        assertEquals(List.of(), passedBy(5000));
        links = List.of();
        assertEquals(List.of(0), passedBy(5001));
        send(asking, 0, request(ApiKeys.FETCH, 1, 20));
        assertEquals(List.of(0, 0), passedBy(5002), "a cut may have dropped the first");
    }

    @Test
    void aNarrowLinkPassesItsBandwidth() {
        links = List.of(SlowLink.narrow(leader, follower, 1000));
        send(asking, 0, request(ApiKeys.FETCH, 1, 500));
        send(asking, 500, request(ApiKeys.FETCH, 2, 1000));
        assertEquals(List.of(), passedBy(499));
        assertEquals(List.of(0), passedBy(500));
        assertEquals(List.of(0), passedBy(1499));
        assertEquals(List.of(0, 500), passedBy(1500));
    }

    private static ByteBuffer request(ApiKeys api, int correlationId, int size) {
        return ByteBuffer.allocate(size).putInt(size - 4).putShort(api.id).putShort((short) 0).putInt(correlationId)
            .rewind();
    }

    private void send(Flow flow, int sequence, ByteBuffer payload) {
        line.add(new Packet(null, flow, sequence, 0, payload), 0, links);
    }

    private List<Integer> passedBy(long millis) {
        line.release(millis * 1_000_000, links);
        return passed;
    }
}
