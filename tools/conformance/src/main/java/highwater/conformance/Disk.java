package highwater.conformance;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    Disk(Mode mode, Machine server, Home home) throws IOException {
        this.mode = mode;
        this.server = server;
        this.home = home;
        try (Writer writer = Files.newBufferedWriter(home.config(), StandardCharsets.ISO_8859_1)) {
            mode.config(server).store(writer, null);
        }
    }

    /** Leaves it as a new disk that is ready for its server. */
    void wipe() throws IOException {
        Utils.delete(home.logDir().toFile());
        mode.format(server);
        replicas.clear();
    }

    void accept(Event event) {
        boolean ofReplica = REPLICA.matcher(event.subject()).matches();
        if (ofReplica && event.kind() == Event.Kind.FLUSHED) {
            replica(event.subject()).onFlushed(event.offset());
        } else if (ofReplica && event.kind() == Event.Kind.TRUNCATED) {
            replica(event.subject()).onTruncated(event.offset());
        }
    }

    void sample(Duration now) {
        findReplicas();
        replicas.values().forEach(replica -> replica.sample(now));
    }

    /** Returns what each partition lost, if anything. */
    Map<String, PageCache.Loss> losePower(long records) throws IOException {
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
