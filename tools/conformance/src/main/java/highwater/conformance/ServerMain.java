package highwater.conformance;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.regex.MatchResult;
import kafka.Kafka;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.utils.Utils;

/**
 * The process of a broker or controller: {@code kafka.Kafka}, unchanged, with listeners on its log. It runs on either
 * release, so it listens to the loggers of both.
 */
final class ServerMain {
    /** How long before its start-up time is over a broker is let into Kafka's code, to build its parts. */
    static final Duration HEAD_START = Duration.ofSeconds(1);

    private ServerMain() { }

    /** Takes the node's directory. */
    public static void main(String[] args) throws IOException {
        Home home = new Home(Path.of(args[0]));
        Journal journal = new Journal(home.journal());
        Logging.writeTo(System.err);
        listen(journal);
        Standby.loadClasses("kafka/", "org/apache/kafka/", "scala/", "com/yammer/", "org/apache/zookeeper/");
        ManagementFactory.getPlatformMBeanServer();
        KafkaConfig.fromProps(Utils.loadProps(home.config().toString()), false);
        holdUntil(Standby.awaitStart(journal));
        Kafka.main(new String[] {home.config().toString()});
    }

    private static void listen(Journal journal) {
        Consumer<MatchResult> running = match -> journal.write(Event.Kind.RUNNING);
        Logging.listen("kafka.server.KafkaRaftServer", Level.INFO, "Kafka Server started", running);
        Logging.listen("kafka.server.KafkaServer", Level.INFO, "\\] started$", running);
        for (String logger : List.of("org.apache.kafka.storage.internals.log.UnifiedLog", "kafka.log.UnifiedLog")) {
            Logging.listen(logger, Level.FINE,
                "partition=([^,]+), .*\\] (Flushing log up to|Truncating to|Truncate and start at) offset (\\d+)",
                match -> journal.write(
                    match.group(2).startsWith("Flushing") ? Event.Kind.FLUSHED : Event.Kind.TRUNCATED,
                    match.group(1), Long.parseLong(match.group(3)), null));
        }
    }

    /**
     * Holds threads at messages that they log. In KRaft these make its metadata fetches and heartbeats, and it may
     * register sooner. With ZooKeeper it is the registration that waits.
     */
    private static void holdUntil(Instant start) {
        Consumer<MatchResult> hold = match -> {
            while (Instant.now().isBefore(start)) {
                LockSupport.parkUntil(start.toEpochMilli() + 1);
            }
        };
        Logging.listen("org.apache.kafka.raft.KafkaRaftClientDriver", Level.INFO, "Starting$", hold);
        Logging.listen("org.apache.kafka.server.BrokerLifecycleManager", Level.INFO, "is now STARTING", hold);
        Logging.listen("kafka.zk.KafkaZkClient", Level.INFO, "^Creating /brokers/ids/", hold);
    }
}
