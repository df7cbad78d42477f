package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The machines of a scenario, and the configuration that lets them find each other. */
final class Layout {
    private final Scenario scenario;
    private final List<Machine> machines = new ArrayList<>();
    private final Map<Machine, Scenario.Server> servers = new LinkedHashMap<>();
    private final List<Machine> addedBrokers = new ArrayList<>();

    Layout(Scenario scenario) {
        this.scenario = scenario;
        JsonNode controllers = scenario.cluster().controllers();
        List<Integer> voters = controllers.isArray() ? List.of() : combinedVoters();
        for (Scenario.Server broker : scenario.cluster().brokers()) {
            Integer controllerId = voters.contains(broker.id()) ? broker.id() : null;
            servers.put(add("broker-" + broker.id(), broker.rack(), broker.id(), controllerId), broker);
        }
        for (Scenario.Server broker : scenario.addedBrokers()) {
            Machine machine = add("broker-" + broker.id(), broker.rack(), broker.id(), null);
            servers.put(machine, broker);
            addedBrokers.add(machine);
        }
        for (JsonNode each : controllers) {
            Scenario.Server controller = Json.MAPPER.convertValue(each, Scenario.Server.class);
            servers.put(add("controller-" + controller.id(), controller.rack(), null, controller.id()), controller);
        }
        scenario.clients().forEach(client -> add(client.name(), client.rack(), null, null));
    }

    private List<Integer> combinedVoters() {
        List<Integer> ids = scenario.cluster().brokers().stream().map(Scenario.Server::id).sorted().toList();
        return ids.size() > 5 ? ids.subList(0, 3) : ids;
    }

    private Machine add(String name, String rack, Integer brokerId, Integer controllerId) {
        Machine machine = new Machine(name, Machine.ADMIN.index() + 1 + machines.size(), rack, brokerId, controllerId);
        machines.add(machine);
        return machine;
    }

    Scenario scenario() {
        return scenario;
    }

    /** Servers, then clients, without {@link Machine#ADMIN}. */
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
        return machines(machine -> machine.isServer() && nodeId(machine) == id).get(0);
    }

    /** Kafka has one space of ids, so dedicated controllers count from the next thousand above the brokers. */
    int nodeId(Machine server) {
        if (server.isBroker()) {
            return server.brokerId();
        }
        int highest = machines(Machine::isBroker).stream().mapToInt(Machine::brokerId).max().orElseThrow();
        return Math.toIntExact((highest / 1000 + 1) * 1000L + server.controllerId());
    }

    Properties serverConfig(Machine server, Path logDir) {
        Properties config = new Properties();
        // These two only save processor time: there is no JMX client, and nothing is compacted.
        config.put("metric.reporters", "");
        config.put("log.cleaner.dedupe.buffer.size", "2097152");
        config.putAll(scenario.cluster().config());
        config.putAll(servers.get(server).config());
        if (!scenario.groups().isEmpty()) {
            keepOffsetsTopic(config);
        }
        config.put("node.id", Integer.toString(nodeId(server)));
        config.put("log.dirs", logDir.toString());
        config.put("controller.listener.names", "CONTROLLER");
        config.put("controller.quorum.voters", machines(Machine::isController).stream()
            .map(voter -> nodeId(voter) + "@" + voter.address() + ":" + Machine.CONTROLLER_PORT)
            .collect(Collectors.joining(",")));
        if (server.isBroker()) {
            addRole(config, "broker", "PLAINTEXT://" + server.address() + ":" + Machine.BROKER_PORT);
        }
        if (server.isController()) {
            addRole(config, "controller", "CONTROLLER://" + server.address() + ":" + Machine.CONTROLLER_PORT);
        }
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

    private static void addRole(Properties config, String role, String listener) {
        config.merge("process.roles", role, (first, second) -> first + "," + second);
        config.merge("listeners", listener, (first, second) -> first + "," + second);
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

    private static Properties clientConfig(List<Machine> bootstrap) {
        Properties config = new Properties();
        config.put("metric.reporters", "");
        config.put("bootstrap.servers", bootstrap.stream()
            .map(broker -> broker.address() + ":" + Machine.BROKER_PORT)
            .collect(Collectors.joining(",")));
        return config;
    }
}
