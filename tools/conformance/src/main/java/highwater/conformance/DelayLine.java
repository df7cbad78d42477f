package highwater.conformance;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/** Holds each packet for as long as the {@link SlowLink}s in force say. A flow stays in order. Times are in ns. */
final class DelayLine {
    /** How long a narrow link may have been idle and still make up for it, since it is served only now and then. */
    private static final long CATCH_UP = Duration.ofMillis(2).toNanos();

    private record Held(Packet packet, Set<String> apis, long since) { }

    /** The state of one flow. */
    private static final class Lane {
        private final int first;
        private final Map<Integer, String> requests;
        private final MessageReader reader;
        private final Queue<Held> held = new ArrayDeque<>();
        /** The sequence numbers up to which bytes have been seen, and passed on. */
        private int seen;
        private int passed;

        Lane(Packet syn, Map<Integer, String> requests) {
            first = syn.sequence();
            this.requests = requests;
            reader = new MessageReader(syn.flow(), requests);
            seen = syn.sequence() + 1;
            passed = seen;
        }
    }

    private final Map<Flow, Lane> lanes = new HashMap<>();
    private final Map<Flow, Lane> busyLanes = new LinkedHashMap<>();
    private final Map<Object, Long> busyUntil = new HashMap<>();
    private final Consumer<Packet> exit;

    DelayLine(Consumer<Packet> exit) {
        this.exit = exit;
    }

    boolean isEmpty() {
        return busyLanes.isEmpty();
    }

    void add(Packet packet, long now, List<SlowLink> links) {
        Flow flow = packet.flow();
        if (packet.opens()) {
            Lane back = flow.isFromOpener() ? null : lanes.get(flow.reversed());
            // The ports of an old connection can come again.
            if (!lanes.containsKey(flow) || lanes.get(flow).first != packet.sequence()) {
                lanes.put(flow, new Lane(packet, back == null ? new HashMap<>() : back.requests));
            }
        }
        Lane lane = lanes.get(flow);
        if (lane == null || isBareAcknowledgement(packet) && delayOf(flow, Set.of(), links) == 0) {
            exit.accept(packet);
        } else if (isWanted(lane, packet)) {
            int known = Math.min(Math.max(lane.seen - packet.sequence(), 0), packet.length());
            lane.seen += packet.length() - known;
            lane.held.add(new Held(packet, lane.reader.read(packet.payload().position(known)), now));
            busyLanes.put(flow, lane);
        }
    }

    /** It need not wait behind a message, which would stall the other direction too. */
    private static boolean isBareAcknowledgement(Packet packet) {
        return packet.length() == 0 && !packet.ends();
    }

    /** TCP sends again what follows a gap. A second copy of what is still held would only take up room. */
    private static boolean isWanted(Lane lane, Packet packet) {
        boolean isStillHeld = packet.end() - lane.passed > 0 && packet.end() - lane.seen <= 0;
        return packet.length() == 0 || packet.sequence() - lane.seen <= 0 && !isStillHeld;
    }

    /** Passes on what is due. Faults are judged now, so ending one releases what it holds. */
    void release(long now, List<SlowLink> links) {
        for (Map.Entry<Flow, Lane> entry : List.copyOf(busyLanes.entrySet())) {
            Flow flow = entry.getKey();
            Lane lane = entry.getValue();
            while (!lane.held.isEmpty() && mayPass(lane.held.peek(), now, links)) {
                Packet packet = lane.held.remove().packet();
                lane.passed += packet.length() > 0 ? Math.max(packet.end() - lane.passed, 0) : 0;
                exit.accept(packet);
                // Flows take turns on a narrow link.
                busyLanes.remove(flow);
                busyLanes.put(flow, lane);
            }
        }
        busyLanes.values().removeIf(lane -> lane.held.isEmpty());
    }

    /** If it may, it takes its share of the link. */
    private boolean mayPass(Held held, long now, List<SlowLink> links) {
        Flow flow = held.packet().flow();
        if (now - held.since() < delayOf(flow, held.apis(), links)) {
            return false;
        }
        Optional<SlowLink> narrowest = links.stream().min(Comparator.comparingLong(link -> link.bandwidthOf(flow)));
        long bandwidth = narrowest.map(link -> link.bandwidthOf(flow)).orElse(SlowLink.UNLIMITED);
        if (bandwidth == SlowLink.UNLIMITED) {
            return true;
        }
        Object queue = narrowest.orElseThrow().queueOf(flow);
        long begins = Math.max(busyUntil.getOrDefault(queue, held.since()), held.since());
        long ends = begins + held.packet().length() * 1_000_000_000L / bandwidth;
        if (ends <= now) {
            busyUntil.put(queue, Math.max(ends, now - CATCH_UP));
        }
        return ends <= now;
    }

    private static long delayOf(Flow flow, Set<String> apis, List<SlowLink> links) {
        return links.stream().mapToLong(link -> link.delayOf(flow, apis).toNanos()).sum();
    }
}
