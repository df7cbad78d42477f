package highwater.conformance;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Properties;
import java.util.logging.Level;
import org.apache.kafka.common.utils.Utils;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/** The process of a ZooKeeper server: {@link QuorumPeerMain}, unchanged, with listeners on its log. */
final class ZooKeeperMain {
    static final String LOOKING = "looking";
    static final String LEADING = "leading";

    private static final String SERVER = "org.apache.zookeeper.server.";

    private ZooKeeperMain() { }

    /** Takes the node's directory. */
    public static void main(String[] args) throws IOException {
        Home home = new Home(Path.of(args[0]));
        Journal journal = new Journal(home.journal());
        Logging.writeTo(System.err);
        Properties config = Utils.loadProps(home.config().toString());
        listen(journal, config.stringPropertyNames().stream().filter(key -> key.startsWith("server.")).count() == 1);
        // ZooKeeper turns most of its file into such properties, but too late for classes that are loaded early.
        config.forEach((key, value) -> System.setProperty("zookeeper." + key, value.toString()));
        System.setProperty("zookeeper.jmx.log4j.disable", "true");
        Standby.loadClasses("org/apache/zookeeper/", "org/apache/jute/", "com/codahale/");
        ManagementFactory.getPlatformMBeanServer();
        Standby.awaitStart(journal);
        QuorumPeerMain.main(new String[] {home.config().toString()});
    }

    private static void listen(Journal journal, boolean standalone) {
        Logging.listen(SERVER + "quorum.QuorumPeer", Level.INFO, "^LOOKING$", match -> onRole(journal, LOOKING));
        Logging.listen(SERVER + "quorum.QuorumPeer", Level.INFO, "Peer state changed: (\\w+) - broadcast",
            match -> onRole(journal, match.group(1)));
        // A standalone server has no peer state. It starts this part last.
        if (standalone) {
            Logging.listen(SERVER + "ContainerManager", Level.INFO, "^Using ", match -> onRole(journal, LEADING));
        }
    }

    /** A server runs from its first role on, whether or not it finds a quorum. */
    private static void onRole(Journal journal, String role) {
        journal.write(Event.Kind.ROLE, role, -1, null);
        journal.write(Event.Kind.RUNNING);
    }
}
