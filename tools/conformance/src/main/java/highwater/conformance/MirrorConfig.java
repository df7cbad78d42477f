package highwater.conformance;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The properties file of a mirror. MirrorMaker ignores, without a word, a key that has the wrong prefix. */
final class MirrorConfig {
    /** The keys of the Connect worker and its producer, which belong to the target cluster and not to the flow. */
    private static final Pattern OF_TARGET = Pattern.compile(
        "(producer|offset\\.flush|(offset|config|status)\\.storage|task|worker)\\..*|connect\\.protocol"
            + "|(session|rebalance)\\.timeout\\.ms|heartbeat\\.interval\\.ms|scheduled\\.rebalance\\.max\\.delay\\.ms");
    private static final int USUAL_REPLICATION_FACTOR = 3;

    private MirrorConfig() { }

    static Properties of(Mirror mirror, Atlas atlas) {
        Properties file = new Properties();
        file.put("clusters", mirror.from() + "," + mirror.to());
        for (String cluster : List.of(mirror.from(), mirror.to())) {
            atlas.layout(cluster).clientConfig().forEach((key, value) -> file.put(cluster + "." + key, value));
        }
        // These only save seconds of searching the jars for plugins, which the process and its worker each do.
        file.put("plugin.discovery", "service_load");
        file.put(mirror.to() + ".plugin.discovery", "service_load");
        Map<String, String> config = ownTopics(atlas.layout(mirror.from()), atlas.layout(mirror.to()));
        config.put("enabled", "true");
        config.putAll(mirror.config());
        config.forEach((key, value) -> file.put(prefixOf(key, mirror) + key, value));
        return file;
    }

    /** MirrorMaker cannot start in a cluster that is too small for them, and few partitions spare the processor. */
    private static Map<String, String> ownTopics(Layout source, Layout target) {
        Map<String, String> config = new HashMap<>(
            Map.of("offset.storage.partitions", "1", "status.storage.partitions", "1"));
        config.put("offset-syncs.topic.replication.factor", replicationFactorIn(source));
        Stream.of("offset.storage", "config.storage", "status.storage", "checkpoints.topic", "heartbeats.topic")
            .forEach(topic -> config.put(topic + ".replication.factor", replicationFactorIn(target)));
        return config;
    }

    private static String replicationFactorIn(Layout cluster) {
        return Integer.toString(Math.min(cluster.scenario().cluster().brokers().size(), USUAL_REPLICATION_FACTOR));
    }

    private static String prefixOf(String key, Mirror mirror) {
        if (key.startsWith("consumer.")) {
            return mirror.from() + ".";
        }
        return OF_TARGET.matcher(key).matches() ? mirror.to() + "." : mirror.from() + "->" + mirror.to() + ".";
    }
}
