package highwater.conformance;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.InitProducerIdRequest;
import org.apache.kafka.common.requests.InitProducerIdResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;

/** Asks one broker for a producer id, which no client can be made to do. */
final class ProducerIds {
    /** Every release that has producer ids knows it. */
    private static final short VERSION = 0;

    private ProducerIds() { }

    /** A broker gets its block of ids only after the first such request, which it refuses. */
    static boolean areGivenBy(Machine broker) {
        InitProducerIdRequest request = new InitProducerIdRequest.Builder(
            new InitProducerIdRequestData().setTransactionalId(null).setTransactionTimeoutMs(1)).build(VERSION);
        RequestHeader header = new RequestHeader(request.apiKey(), request.version(), "set-up", 0);
        byte[] answer = exchange(broker, Utils.toArray(request.serializeWithHeader(header)));
        var response = (InitProducerIdResponse) AbstractResponse.parseResponse(ByteBuffer.wrap(answer), header);
        return response.error() == Errors.NONE;
    }

    private static byte[] exchange(Machine broker, byte[] request) {
        try (Socket socket = new Socket(broker.address(), Machine.BROKER_PORT)) {
            socket.setTcpNoDelay(true);
            DataOutputStream output = new DataOutputStream(socket.getOutputStream());
            output.writeInt(request.length);
            output.write(request);
            DataInputStream input = new DataInputStream(socket.getInputStream());
            return input.readNBytes(input.readInt());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
