package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.PartitionRegistration;

/** Resolves selectors and judges {@code when} conditions, by the controller's last committed state. */
record Inspector(Atlas atlas, Function<String, Metadata> metadataByCluster, Predicate<Machine> present,
                 Function<Machine, Node.State> states) {
    private static final Pattern CALL = Pattern.compile("(leader|followers|coordinator|rack|cluster)\\((.*)\\)");

    List<Machine> select(List<String> selectors) {
        return atlas.machines(
            present.and(machine -> selectors.stream().anyMatch(selector -> matches(selector, machine))));
    }

    /** In the order of the selectors, and then of the layout. */
    List<Machine> selectInOrder(List<String> selectors) {
        return selectors.stream().flatMap(selector -> select(List.of(selector)).stream()).distinct().toList();
    }

    /** To a network fault, the admin client is one of the clients. */
    Set<Machine> selectOnNetwork(List<String> selectors) {
        Set<Machine> machines = new LinkedHashSet<>(select(selectors));
        if (selectors.contains("all") || selectors.contains("clients")) {
            machines.add(Machine.ADMIN);
        }
        return machines;
    }

    private boolean matches(String selector, Machine machine) {
        Matcher call = CALL.matcher(selector);
        if (call.matches()) {
            return atlas.localName(call.group(2), machine)
                .filter(argument -> matchesCall(call.group(1), argument, machine)).isPresent();
        }
        return selector.equals(machine.name())
            || atlas.localName(selector, machine).filter(word -> matchesWord(word, machine)).isPresent();
    }

    private boolean matchesWord(String selector, Machine machine) {
        Layout layout = atlas.layout(atlas.clusterOf(machine));
        return switch (selector) {
            case "all" -> true;
            case "brokers" -> machine.isBroker();
            case "controllers" -> machine.isController();
            case "zookeepers" -> machine.isZooKeeper();
            case "clients" -> machine.isClient();
            case "active-controller" -> machine.equals(layout.withNodeId(metadataAt(machine).activeController()));
            case "down" -> Set.of(Node.State.DOWN, Node.State.STOPPING).contains(states.apply(machine));
            default -> layout.qualified(selector).equals(machine.name())
                || machine.isBroker() && selector.equals(machine.brokerId().toString())
                || machine.isController() && selector.equals("controller-" + machine.controllerId());
        };
    }

    private boolean matchesCall(String function, String argument, Machine machine) {
        return switch (function) {
            case "rack" -> argument.equals(machine.rack());
            case "cluster" -> argument.equals(atlas.clusterOf(machine));
            case "coordinator" -> metadataAt(machine).offsetsPartition(argument)
                .filter(partition -> isReplica(machine, partition, true)).isPresent();
            default -> isReplica(machine, Scenario.partition(argument), function.equals("leader"));
        };
    }

    private Metadata metadataAt(Machine machine) {
        return metadataByCluster.apply(atlas.clusterOf(machine));
    }

    private boolean isReplica(Machine machine, TopicPartition name, boolean leading) {
        Metadata metadata = metadataAt(machine);
        if (!metadata.exists(name)) {
            return false;
        }
        PartitionRegistration partition = metadata.partition(name);
        return PartitionState.ids(partition.replicas).stream().anyMatch(id -> id.equals(machine.brokerId()))
            && (machine.brokerId() == partition.leader) == leading;
    }

    /** A condition holds if it names something, and each of its checks holds for all that it names. */
    boolean holds(JsonNode condition) {
        List<JsonNode> subjects = condition.has("node")
            ? nodes(condition.get("node").asText())
            : partitions(condition.get("partition").asText());
        return !subjects.isEmpty() && condition.propertyStream()
            .filter(check -> !Set.of("node", "partition").contains(check.getKey()))
            .allMatch(check -> subjects.stream().map(subject -> subject.get(check.getKey()))
                .allMatch(found -> satisfies(found, check.getValue(), check.getKey().equals("replicas"))));
    }

    private List<JsonNode> nodes(String selector) {
        return select(List.of(selector)).stream()
            .<JsonNode>map(machine -> Json.MAPPER.valueToTree(Map.of("state", states.apply(machine))))
            .toList();
    }

    private List<JsonNode> partitions(String glob) {
        // A dot is the only character of a topic's name that is special in a regular expression.
        String expression = glob.replace(".", "\\.").replace("*", ".*").replace('?', '.');
        return atlas.layouts().stream()
            .flatMap(this::partitions)
            .filter(partition -> partition.name().matches(expression))
            .<JsonNode>map(Json.MAPPER::valueToTree)
            .toList();
    }

    private Stream<Recording.Partition> partitions(Layout layout) {
        Metadata metadata = metadataByCluster.apply(layout.name());
        return metadata.partitions().stream()
            .map(partition -> Recording.Partition.of(layout.qualified(partition), metadata.partition(partition)));
    }

    private static boolean satisfies(JsonNode found, JsonNode wanted, boolean ordered) {
        if (wanted.isArray() && !ordered) {
            return items(found).equals(items(wanted));
        }
        if (!wanted.isObject()) {
            return found.equals(wanted);
        }
        if (found.isArray()) {
            return items(found).containsAll(items(wanted.path("contains")))
                && (!wanted.has("size") || satisfies(Json.MAPPER.valueToTree(found.size()), wanted.get("size"), false));
        }
        return found.isNumber() && found.asLong() >= wanted.path("min").asLong(Long.MIN_VALUE)
            && found.asLong() <= wanted.path("max").asLong(Long.MAX_VALUE);
    }

    private static Set<JsonNode> items(JsonNode array) {
        return array.valueStream().collect(Collectors.toSet());
    }
}
