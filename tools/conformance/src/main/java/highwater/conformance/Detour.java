package highwater.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A port of the bridge that takes every frame through a {@link DelayLine}, and then hands it back. The kernel's own
 * queues know nothing of Kafka's APIs. Java cannot open a TAP device, so socat passes its frames on as datagrams.
 */
final class Detour implements Runnable {
    static final String PORT = "detour";

    private static final int LARGEST_FRAME = 2048;
    private static final int BUFFER = 8 << 20;

    private final Map<Integer, Machine> machines;
    private final DatagramSocket socket;
    private final DelayLine line = new DelayLine(packet -> send(packet.frame()));
    private SocketAddress tap;
    private volatile List<SlowLink> links = List.of();

    Detour(List<Machine> all) throws IOException {
        machines = all.stream().collect(Collectors.toMap(Machine::index, machine -> machine));
        socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        socket.setReceiveBufferSize(BUFFER);
        Commands.run("ip -batch -", "tuntap add %1$s mode tap\nlink set %1$s up master hub\n".formatted(PORT));
        new ProcessBuilder("socat", "TUN,tun-type=tap,iff-no-pi,tun-name=" + PORT,
            "UDP:127.0.0.1:" + socket.getLocalPort() + ",rcvbuf=" + BUFFER).inheritIO().start();
        Thread thread = new Thread(this, PORT);
        thread.setDaemon(true);
        thread.start();
    }

    void enforce(List<SlowLink> wanted) {
        links = wanted;
    }

    @Override
    public void run() {
        DatagramPacket datagram = new DatagramPacket(new byte[LARGEST_FRAME], LARGEST_FRAME);
        while (true) {
            try {
                socket.setSoTimeout(line.isEmpty() ? 0 : 1);
                socket.receive(datagram);
                tap = datagram.getSocketAddress();
                Packet.parse(Arrays.copyOf(datagram.getData(), datagram.getLength()), machines)
                    .ifPresent(packet -> line.add(packet, System.nanoTime(), links));
            } catch (SocketTimeoutException e) {
                // It is time to look at what is held.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            line.release(System.nanoTime(), links);
        }
    }

    private void send(byte[] frame) {
        try {
            socket.send(new DatagramPacket(frame, frame.length, tap));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
