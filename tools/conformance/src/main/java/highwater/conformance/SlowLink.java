package highwater.conformance;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Packets between two sets of machines are late, or have little room.
 *
 * @param by             in the direction from {@code ends.from()}
 * @param requests       the only APIs that are late; null for every packet
 * @param bytesPerSecond in each direction, for each pair of machines
 * @param isShared       the bandwidth is instead for all pairs together, in the direction from {@code ends.from()}
 */
record SlowLink(Cut ends, Duration by, List<String> requests, long bytesPerSecond, boolean isShared) {
    static final long UNLIMITED = Long.MAX_VALUE;

    static SlowLink delay(Set<Machine> from, Set<Machine> to, Duration by, List<String> requests) {
        return new SlowLink(new Cut(from, to, 0, false, false), by, requests, UNLIMITED, false);
    }

    static SlowLink lag(Set<Machine> followers, Set<Machine> everyone, Duration by) {
        return new SlowLink(new Cut(followers, everyone, 0, true, true), by, List.of("FetchFollower"),
            UNLIMITED, false);
    }

    static SlowLink narrow(Set<Machine> from, Set<Machine> to, long bytesPerSecond) {
        return new SlowLink(new Cut(from, to, 0, false, false), Duration.ZERO, null, bytesPerSecond, false);
    }

    static SlowLink shared(Set<Machine> from, Set<Machine> to, Scenario.Link link) {
        return new SlowLink(new Cut(from, to, 0, false, false),
            Objects.requireNonNullElse(link.latency(), Duration.ZERO), null,
            link.bandwidth() == null ? UNLIMITED : Quantities.bytesPerSecond(link.bandwidth()), true);
    }

    SlowLink healed(Collection<Machine> machines) {
        return new SlowLink(ends.healed(machines), by, requests, bytesPerSecond, isShared);
    }

    /** Takes the APIs of the messages that the packet has a part of. */
    Duration delayOf(Flow flow, Set<String> apis) {
        boolean isOnRoute = joins(flow.sender(), flow.receiver()) && (flow.isFromOpener() || !ends.oneWay());
        return isOnRoute && (requests == null || apis.stream().anyMatch(this::selects)) ? by : Duration.ZERO;
    }

    long bandwidthOf(Flow flow) {
        return joins(flow.sender(), flow.receiver()) || !isShared && joins(flow.receiver(), flow.sender())
            ? bytesPerSecond
            : UNLIMITED;
    }

    /** Flows with equal keys wait for each other. */
    Object queueOf(Flow flow) {
        return isShared ? this : List.of(flow.sender(), flow.receiver());
    }

    private boolean joins(Machine sender, Machine receiver) {
        return ends.from().contains(sender) && ends.to().contains(receiver);
    }

    private boolean selects(String api) {
        return requests.contains(api) || requests.contains("Fetch") && Flow.FETCHES.contains(api);
    }
}
