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
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;

/** The log directory of one server. */
final class Disk {
    private final Home home;
    private final List<String> formatArguments;
    private final Map<String, PageCache> replicas = new LinkedHashMap<>();

    Disk(Layout layout, Machine server, Home home, Uuid clusterId) throws IOException {
        this.home = home;
        try (Writer writer = Files.newBufferedWriter(home.config(), StandardCharsets.ISO_8859_1)) {
            layout.serverConfig(server, home.logDir()).store(writer, null);
        }
        formatArguments = new ArrayList<>(List.of("format", "--cluster-id=" + clusterId, "--config=" + home.config()));
        if (layout.scenario().without().contains("KIP-966")) {
            formatArguments.add("--feature=eligible.leader.replicas.version=0");
        }
        for (Scenario.Topic topic : layout.scenario().topics()) {
            topic.partitions()
                .filter(partition -> topic.assignment().get(partition.partition()).contains(server.brokerId()))
                .forEach(partition -> replicas.put(partition.toString(), new PageCache(home.log(partition))));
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
        replicas.values().forEach(PageCache::markClean);
    }

    void accept(Event event) {
        PageCache replica = replicas.get(event.subject());
        if (replica != null && event.kind() == Event.Kind.FLUSHED) {
            replica.onFlushed(event.offset());
        } else if (replica != null && event.kind() == Event.Kind.TRUNCATED) {
            replica.onTruncated(event.offset());
        }
    }

    void sample(Duration now) {
        replicas.values().forEach(replica -> replica.sample(now));
    }

    /** Returns what each partition lost, if anything. */
    Map<String, PageCache.Loss> losePower(long records) throws IOException {
        Map<String, PageCache.Loss> losses = new LinkedHashMap<>();
        for (Map.Entry<String, PageCache> replica : replicas.entrySet()) {
            replica.getValue().losePower(records).ifPresent(loss -> losses.put(replica.getKey(), loss));
        }
        return losses;
    }
}
