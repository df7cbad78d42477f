package highwater.conformance;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;

/** An Ethernet frame that holds a TCP segment. */
record Packet(byte[] frame, Flow flow, int sequence, int flags, ByteBuffer payload) {
    private static final int ETHERNET_HEADER = 14;
    private static final short IPV4 = 0x0800;
    private static final byte TCP = 6;
    private static final int FIN = 1;
    private static final int SYN = 2;
    private static final int RST = 4;

    /** Empty for any other frame. Machines are looked up by {@link Machine#index}. */
    static Optional<Packet> parse(byte[] frame, Map<Integer, Machine> machines) {
        ByteBuffer ip = ByteBuffer.wrap(frame).position(ETHERNET_HEADER).slice();
        if (ByteBuffer.wrap(frame).getShort(ETHERNET_HEADER - 2) != IPV4 || ip.get(9) != TCP) {
            return Optional.empty();
        }
        Machine sender = machines.get((int) ip.getChar(14));
        Machine receiver = machines.get((int) ip.getChar(18));
        ByteBuffer tcp = ip.limit(ip.getChar(2)).position((ip.get(0) & 0xf) * 4).slice();
        return Optional.of(new Packet(frame, new Flow(sender, tcp.getChar(0), receiver, tcp.getChar(2)),
            tcp.getInt(4), tcp.get(13), tcp.position((tcp.get(12) >> 4 & 0xf) * 4).slice()));
    }

    boolean opens() {
        return (flags & SYN) != 0;
    }

    boolean ends() {
        return (flags & (FIN | RST)) != 0;
    }

    int length() {
        return payload.limit();
    }

    int end() {
        return sequence + length();
    }
}
