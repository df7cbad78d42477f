package highwater.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;

/** The log directory of one server. */
final class Disk {
    /** It leaves out the metadata log, and the directories that Kafka has renamed to delete them. */
    private static final Pattern REPLICA = Pattern.compile("(?!__cluster_metadata-).+-\\d+");

    private final Mode mode;
    private final Machine server;
    private final Home home;
    private final Map<String, PageCache> replicas = new TreeMap<>();
    /** Kafka announces a flush beforehand, so on a slow disk these are still under way. */
    private final Queue<Event> flushes = new ArrayDeque<>();
    private Duration slowness = Duration.ZERO;

    Disk(Mode mode, Machine server, Home home) throws IOException {
        this.mode = mode;
        this.server = server;
        this.home = home;
        Home.store(mode.config(server), home.config());
    }

    /** Leaves it as a new disk that is ready for its server. */
    void wipe() throws IOException {
        Utils.delete(home.logDir().toFile());
        mode.format(server);
        replicas.clear();
        flushes.clear();
    }

    void setSlowness(Duration wanted) {
        if (!wanted.equals(slowness)) {
            slowness = wanted;
            try {
                Path next = Files.writeString(home.directory().resolve("next"), Long.toString(wanted.toNanos() / 1000));
                Files.move(next, home.diskSlowness(), StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    void accept(Event event) {
        boolean ofReplica = REPLICA.matcher(event.subject()).matches();
        if (ofReplica && event.kind() == Event.Kind.FLUSHED) {
            flushes.add(event);
            finishFlushes();
        } else if (ofReplica && event.kind() == Event.Kind.TRUNCATED) {
            replica(event.subject()).onTruncated(event.offset());
        }
    }

    private void finishFlushes() {
        while (!flushes.isEmpty() && !flushes.peek().at().plus(slowness).isAfter(Instant.now())) {
            Event flush = flushes.remove();
            replica(flush.subject()).onFlushed(flush.offset());
        }
    }

    void sample(Duration now) {
        finishFlushes();
        findReplicas();
        replicas.values().forEach(replica -> replica.sample(now));
    }

    /** Returns what each partition lost, if anything. */
    Map<String, PageCache.Loss> losePower(long records) throws IOException {
        finishFlushes();
        flushes.clear();
        findReplicas();
        Map<String, PageCache.Loss> losses = new LinkedHashMap<>();
        for (Map.Entry<String, PageCache> replica : replicas.entrySet()) {
            replica.getValue().losePower(records).ifPresent(loss -> losses.put(replica.getKey(), loss));
        }
        return losses;
    }

    /** Replicas come and go with new topics and reassignments. One that comes back has nothing synced. */
    private void findReplicas() {
        if (server.isZooKeeper()) {
            return; // It syncs all that it acknowledges, so a power cut takes nothing.
        }
        List<String> names = List.of(home.logDir().toFile().list((parent, name) -> REPLICA.matcher(name).matches()));
        replicas.keySet().retainAll(Set.copyOf(names));
        names.forEach(this::replica);
    }

    private PageCache replica(String partition) {
        return replicas.computeIfAbsent(partition, name -> new PageCache(home.log(Scenario.partition(name))));
    }
}
