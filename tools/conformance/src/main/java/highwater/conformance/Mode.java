package highwater.conformance;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;

/** What the harness does differently for KRaft and for ZooKeeper. */
interface Mode {
    static Mode of(Layout layout, Path work, Jvm jvm) {
        boolean usesZooKeeper = layout.scenario().cluster().usesZooKeeper();
        return usesZooKeeper ? new ZooKeeperMode(layout, work) : new KRaftMode(layout, work, jvm);
    }

    Node.Program program(Machine server);

    Properties config(Machine server);

    /** Makes the server's data directory, which does not exist. */
    void format(Machine server) throws IOException;

    /** Returns when every server is serving, with {@code active} as the controller. */
    void startServers(Cluster cluster, Starter starter, Machine active);

    boolean isLedAsAtTimeZero(Machine active);

    /** How long after its election a controller starts to count the periods between preferred elections. */
    Duration rebalancePeriodsBegin();

    MetadataSource source();

    /** Hears each event of a server's journal. */
    default void accept(Machine server, Event event) { }

    /** Whether the cluster counts a running node as its member. */
    default boolean hasJoined(Machine machine) {
        return !machine.isBroker() || source().metadata().isUnfenced(machine.brokerId());
    }
}
