package highwater.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** Kafka with an ensemble of ZooKeeper servers. */
final class ZooKeeperMode implements Mode {
    /** Kafka has no setting for it. */
    private static final Duration FIRST_REBALANCE_CHECK = Duration.ofSeconds(5);

    private final Layout layout;
    private final Path work;
    /** The highest id first. */
    private final List<Machine> ensemble;
    private final EnsembleLog log;
    private final Map<Machine, String> roles = new HashMap<>();

    ZooKeeperMode(Layout layout, Path work) {
        this.layout = layout;
        this.work = work;
        ensemble = layout.machines(Machine::isZooKeeper).stream()
            .sorted(Comparator.comparing(Machine::zooKeeperId).reversed()).toList();
        log = new EnsembleLog(ensemble.stream().map(server -> home(server).transactionLogs()).toList());
    }

    @Override
    public Node.Program program(Machine server) {
        return server.isZooKeeper()
            ? new Node.Program(ZooKeeperMain.class, Duration.ZERO)
            : new Node.Program(ServerMain.class, ServerMain.HEAD_START);
    }

    @Override
    public Properties config(Machine server) {
        return server.isZooKeeper() ? zooKeeperConfig(server) : brokerConfig(server);
    }

    private Properties brokerConfig(Machine broker) {
        Properties config = layout.kafkaConfig(broker);
        config.put("broker.id", broker.brokerId().toString());
        // Otherwise the ids above 1000 are reserved.
        config.put("broker.id.generation.enable", "false");
        config.put("log.dirs", home(broker).logDir().toString());
        config.put("listeners", "PLAINTEXT://" + broker.address() + ":" + Machine.BROKER_PORT);
        config.put("zookeeper.connect", layout.machines(Machine::isZooKeeper).stream()
            .map(server -> server.address() + ":" + Machine.ZOOKEEPER_CLIENT_PORT)
            .collect(Collectors.joining(",")));
        return config;
    }

    /** ZooKeeper runs standalone if it finds only one server listed. */
    private Properties zooKeeperConfig(Machine server) {
        Properties config = new Properties();
        config.put("tickTime", Long.toString(layout.zooKeeperTick().toMillis()));
        config.putAll(Map.of( "initLimit", "10", "syncLimit", "5"));
        config.putAll(layout.ownConfig(server));
        config.put("admin.enableServer", "false");
        config.put("dataDir", home(server).logDir().toString());
        config.put("clientPort", Integer.toString(Machine.ZOOKEEPER_CLIENT_PORT));
        ensemble.forEach(peer -> config.put("server." + peer.zooKeeperId(),
            peer.address() + ":" + Machine.ZOOKEEPER_QUORUM_PORT + ":" + Machine.ZOOKEEPER_ELECTION_PORT));
        return config;
    }

    @Override
    public void format(Machine server) throws IOException {
        Path directory = Files.createDirectories(home(server).logDir());
        if (server.isZooKeeper()) {
            Files.writeString(directory.resolve("myid"), server.zooKeeperId() + "\n");
        }
    }

    /** A bare majority with empty logs can only elect its highest id, and the first broker becomes the controller. */
    @Override
    public void startServers(Cluster cluster, Starter starter, Machine active) {
        List<Machine> majority = ensemble.subList(0, ensemble.size() / 2 + 1);
        for (List<Machine> wave : List.of(majority, ensemble, List.of(active))) {
            starter.start(wave);
            starter.awaitServing(wave);
        }
        starter.await(active.name() + " to be elected", () -> !log.metadata().quorum().isEmpty());
        starter.start(cluster.machines(Machine::isBroker));
        starter.awaitServing(cluster.machines(Machine::isServer));
    }

    @Override
    public boolean isLedAsAtTimeZero(Machine active) {
        return log.metadata().activeController() == active.brokerId()
            && ZooKeeperMain.LEADING.equals(roles.get(ensemble.get(0)));
    }

    @Override
    public Duration rebalancePeriodsBegin() {
        return FIRST_REBALANCE_CHECK;
    }

    @Override
    public MetadataSource source() {
        return log;
    }

    @Override
    public void accept(Machine server, Event event) {
        if (event.kind() == Event.Kind.ROLE) {
            roles.put(server, event.subject());
        } else if (event.kind() == Event.Kind.EXITED) {
            roles.remove(server);
        }
    }

    @Override
    public boolean hasJoined(Machine machine) {
        return machine.isZooKeeper()
            ? !roles.getOrDefault(machine, ZooKeeperMain.LOOKING).equals(ZooKeeperMain.LOOKING)
            : Mode.super.hasJoined(machine);
    }

    private Home home(Machine server) {
        return Home.of(work, server);
    }
}
