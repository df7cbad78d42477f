package highwater.conformance;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Follows the bytes of one {@link Flow}, to tell which APIs' messages they belong to. */
final class MessageReader {
    /** The size, the key, the version and the correlation id. */
    private static final int REQUEST_HEADER = 12;
    /** The size and the correlation id. */
    private static final int RESPONSE_HEADER = 8;

    private final Flow flow;
    private final Map<Integer, String> apisByCorrelationId;
    private final ByteBuffer header;
    private String api;
    private int bodyLeft;

    /** The two directions of a connection share the map, since a response does not name its API. */
    MessageReader(Flow flow, Map<Integer, String> apisByCorrelationId) {
        this.flow = flow;
        this.apisByCorrelationId = apisByCorrelationId;
        header = ByteBuffer.allocate(flow.isFromOpener() ? REQUEST_HEADER : RESPONSE_HEADER);
    }

    /** Takes the next bytes of the flow. */
    Set<String> read(ByteBuffer bytes) {
        if (flow.zooKeeperProtocol().isPresent()) {
            return Set.of(flow.zooKeeperProtocol().get());
        }
        Set<String> apis = new HashSet<>();
        while (bytes.hasRemaining()) {
            if (bodyLeft > 0) {
                int skipped = Math.min(bodyLeft, bytes.remaining());
                bytes.position(bytes.position() + skipped);
                bodyLeft -= skipped;
                apis.add(api);
            } else if (!header.put(bytes.get()).hasRemaining()) {
                beginMessage();
                apis.add(api);
            }
        }
        return apis;
    }

    private void beginMessage() {
        bodyLeft = header.getInt(0) + Integer.BYTES - header.capacity();
        int correlationId = header.getInt(header.capacity() - Integer.BYTES);
        if (flow.isFromOpener()) {
            api = flow.apiOf(header.getShort(Integer.BYTES));
            apisByCorrelationId.put(correlationId, api);
        } else {
            api = apisByCorrelationId.remove(correlationId);
        }
        header.clear();
    }
}
