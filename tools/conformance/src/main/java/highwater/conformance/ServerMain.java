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
 * The process of a broker or controller: {@code kafka.Kafka}, unchanged, with listeners on its log. It runs on every
 * release, so it listens to the loggers of each.
 */
final class ServerMain {
    /** How long before its start-up time is over a broker is let into Kafka's code, to build its parts. */
    static final Duration HEAD_START = Duration.ofSeconds(1);

    private static final String RAFT_THREAD_BEFORE_3_7 = "kafka.raft.KafkaRaftManager$RaftIoThread";

    private ServerMain() { }

    /** Takes the node's directory. */
    public static void main(String[] args) throws IOException {
        Home home = new Home(Path.of(args[0]));
        Journal journal = new Journal(home.journal());
        Logging.writeTo(System.err);
        listen(journal);
        LogWatch.listen(home, journal);
        Standby.loadClasses("kafka/", "org/apache/kafka/", "scala/", "com/yammer/", "org/apache/zookeeper/");
        ManagementFactory.getPlatformMBeanServer();
        KafkaConfig.fromProps(Utils.loadProps(home.config().toString()), false);
        holdUntil(Standby.awaitStart(journal));
        Kafka.main(new String[] {home.config().toString()});
    }

    private static void listen(Journal journal) {
        Consumer<MatchResult> running = match -> journal.write(Event.Kind.RUNNING);
        Logging.listen("kafka.server.KafkaRaftServer", Level.INFO, "Kafka Server started", running);
        Logging.listen("kafka.server.KafkaServer", Level.INFO, "\\],? started$", running);
    }

    /**
     * Holds threads at messages that they log. In KRaft one makes the metadata fetches, and the other is about to
     * register. With ZooKeeper only the registration waits.
     */
    private static void holdUntil(Instant start) {
        Consumer<MatchResult> hold = match -> {
            while (Instant.now().isBefore(start)) {
                LockSupport.parkUntil(start.toEpochMilli() + 1);
            }
        };
        for (String logger : List.of("org.apache.kafka.raft.KafkaRaftClientDriver", RAFT_THREAD_BEFORE_3_7)) {
            Logging.listen(logger, Level.INFO, "Starting$", hold);
        }
        Logging.listen("kafka.network.SocketServer", Level.INFO, "listenerType=BROKER.*Created data-plane", hold);
        for (String logger : List.of("kafka.zk.KafkaZkClient", "kafka.utils.ZKCheckedEphemeral")) {
            Logging.listen(logger, Level.INFO, "^Creating /brokers/ids/", hold);
        }
    }
}
