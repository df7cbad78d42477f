package highwater.conformance;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;

/** The log directory of one server. */
final class Disk {
    /** It leaves out the metadata log, and the directories that Kafka has renamed to delete them. */
    private static final Pattern REPLICA = Pattern.compile("(?!__cluster_metadata-).+-\\d+");

    private final Home home;
    private final List<String> formatArguments;
    private final Map<String, PageCache> replicas = new TreeMap<>();

    Disk(Layout layout, Machine server, Home home, Uuid clusterId) throws IOException {
        this.home = home;
        try (Writer writer = Files.newBufferedWriter(home.config(), StandardCharsets.ISO_8859_1)) {
            layout.serverConfig(server, home.logDir()).store(writer, null);
        }
        formatArguments = new ArrayList<>(List.of("format", "--cluster-id=" + clusterId, "--config=" + home.config()));
        if (layout.scenario().without().contains("KIP-966")) {
            formatArguments.add("--feature=eligible.leader.replicas.version=0");
        }
    }

    /** Leaves it as {@code kafka-storage.sh format} leaves a new disk. */
    void wipe() throws IOException {
        Utils.delete(home.logDir().toFile());
        PrintStream quiet = new PrintStream(OutputStream.nullOutputStream());
        try {
            if (StorageTool.execute(formatArguments.toArray(String[]::new), quiet) != 0) {
                throw new IllegalStateException("could not format " + home.logDir());
            }
        } catch (ConfigException | IllegalArgumentException e) {
            throw new BadInputException("Kafka refuses the config of " + home.directory().getFileName() + ": " + e);
        }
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
        List<String> names = List.of(home.logDir().toFile().list((parent, name) -> REPLICA.matcher(name).matches()));
        replicas.keySet().retainAll(Set.copyOf(names));
        names.forEach(this::replica);
    }

    private PageCache replica(String partition) {
        return replicas.computeIfAbsent(partition, name -> new PageCache(home.log(Scenario.partition(name))));
    }
}
