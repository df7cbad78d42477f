package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The servers of one cluster, and the configuration that lets them find each other. */
final class Layout {
    private final Scenario scenario;
    private final int firstIndex;
    private final List<Machine> machines = new ArrayList<>();
    private final Map<Machine, Scenario.Server> servers = new LinkedHashMap<>();
    private final List<Machine> addedBrokers = new ArrayList<>();

    /** Takes the scenario {@link Scenario#within} the cluster, and the index of its first machine. */
    Layout(Scenario scenario, int firstIndex) {
        this.scenario = scenario;
        this.firstIndex = firstIndex;
        Scenario.ClusterSpec cluster = scenario.cluster();
        cluster.brokers().forEach(this::addBroker);
        scenario.addedBrokers().forEach(broker -> addedBrokers.add(addBroker(broker)));
        if (cluster.usesZooKeeper()) {
            cluster.zookeepers().forEach(each -> addServer("zookeeper-", each, null, null, each.id()));
        } else {
            for (JsonNode each : cluster.controllers()) {
                Scenario.Server controller = Json.MAPPER.convertValue(each, Scenario.Server.class);
                addServer("controller-", controller, null, controller.id(), null);
            }
        }
    }

    private Machine addBroker(Scenario.Server broker) {
        boolean canControl = scenario.cluster().usesZooKeeper() || combinedVoters().contains(broker.id());
        return addServer("broker-", broker, broker.id(), canControl ? broker.id() : null, null);
    }

    private List<Integer> combinedVoters() {
        if (scenario.cluster().controllers().isArray()) {
            return List.of();
        }
        List<Integer> ids = scenario.cluster().brokers().stream().map(Scenario.Server::id).sorted().toList();
        return ids.size() > 5 ? ids.subList(0, 3) : ids;
    }

    private Machine addServer(String prefix, Scenario.Server server, Integer brokerId, Integer controllerId,
                              Integer zooKeeperId) {
        Machine machine = new Machine(qualified(prefix + server.id()), firstIndex + machines.size(), server.rack(),
            brokerId, controllerId, zooKeeperId, false);
        machines.add(machine);
        servers.put(machine, server);
        return machine;
    }

    String name() {
        return scenario.cluster().name();
    }

    /** What steps and recordings call a server, partition or group of this cluster. */
    String qualified(Object local) {
        return Name.of(name(), local);
    }

    Scenario scenario() {
        return scenario;
    }

    List<Machine> machines() {
        return machines;
    }

    List<Machine> machines(Predicate<Machine> wanted) {
        return machines.stream().filter(wanted).toList();
    }

    /** The machines of {@code add_broker} steps, which are laid out from the start like the rest. */
    List<Machine> addedBrokers() {
        return addedBrokers;
    }

    Machine broker(int id) {
        return machines(machine -> machine.isBroker() && machine.brokerId() == id).get(0);
    }

    Machine controller(int id) {
        return machines(machine -> machine.isController() && machine.controllerId() == id).get(0);
    }

    Machine withNodeId(int id) {
        return machines(machine -> machine.isKafka() && nodeId(machine) == id).get(0);
    }

    /** Kafka has one space of ids, so dedicated controllers count from the next thousand above the brokers. */
    int nodeId(Machine server) {
        if (server.isBroker()) {
            return server.brokerId();
        }
        int highest = machines(Machine::isBroker).stream().mapToInt(Machine::brokerId).max().orElseThrow();
        return Math.toIntExact((highest / 1000 + 1) * 1000L + server.controllerId());
    }

    int logDirCount(Machine server) {
        return server.isBroker() ? scenario.cluster().logDirs() : 1;
    }

    /** What the scenario gives this server alone. */
    Map<String, String> ownConfig(Machine server) {
        return servers.get(server).config();
    }

    /** The part of a broker's or controller's config that is the same in every {@link Mode}. */
    Properties kafkaConfig(Machine server) {
        Properties config = new Properties();
        // These two only save processor time: there is no JMX client, and there are few keys to compact.
        config.put("metric.reporters", "");
        config.put("log.cleaner.dedupe.buffer.size", "2097152");
        config.putAll(scenario.cluster().config());
        config.putAll(ownConfig(server));
        if (!scenario.groups().isEmpty() || !scenario.mirrors().isEmpty()) {
            keepOffsetsTopic(config);
        }
        scenario.topic(Scenario.TRANSACTION_TOPIC).ifPresent(
            topic -> config.put("transaction.state.log.num.partitions", Integer.toString(topic.assignment().size())));
        if (server.rack() != null) {
            config.put("broker.rack", server.rack());
        }
        return config;
    }

    private void keepOffsetsTopic(Properties config) {
        // A group's history is read from the records that compaction would remove.
        config.put("log.cleaner.min.compaction.lag.ms", Long.toString(Duration.ofDays(1).toMillis()));
        // A broker that starts before the topic exists takes the count from here, and never looks again.
        scenario.topic(Scenario.OFFSETS_TOPIC).ifPresent(
            topic -> config.put("offsets.topic.num.partitions", Integer.toString(topic.assignment().size())));
    }

    Properties clientConfig(Scenario.Client client) {
        Properties config = clientConfig(client.bootstrap().stream().map(this::broker).toList());
        config.putAll(client.config());
        return config;
    }

    /** For the harness's own clients. */
    Properties clientConfig() {
        return clientConfig(machines(machine -> machine.isBroker() && !addedBrokers.contains(machine)));
    }

    private Properties clientConfig(List<Machine> bootstrap) {
        boolean mayMove = scenario.has(Scenario.Action.CHANGE_ADDRESS);
        Properties config = new Properties();
        config.put("metric.reporters", "");
        config.put("bootstrap.servers", bootstrap.stream()
            .map(broker -> (mayMove ? broker.hostName() : broker.address()) + ":" + Machine.BROKER_PORT)
            .collect(Collectors.joining(",")));
        return config;
    }

    Duration zooKeeperTick() {
        return scenario.cluster().zookeeperTick();
    }
}
