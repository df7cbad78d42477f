package highwater.conformance;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.PartitionRegistration;

/** The replication throttle that {@code kafka-reassign-partitions.sh} sets, and that its {@code --verify} removes. */
final class Throttle {
    private static final String LEADER_REPLICAS = "leader.replication.throttled.replicas";
    private static final String FOLLOWER_REPLICAS = "follower.replication.throttled.replicas";
    private static final List<String> RATES =
        List.of("leader.replication.throttled.rate", "follower.replication.throttled.rate");

    /** Data flows from any of the replicas that a partition had, to those that it gains. */
    private record Move(List<Integer> sources, List<Integer> destinations) { }

    private final Map<TopicPartition, List<Integer>> targets;
    private final Map<TopicPartition, Move> moves = new LinkedHashMap<>();
    private final Set<Integer> brokers = new TreeSet<>();

    /** The lists of replicas are set whole, so they must cover the reassignments that are under way too. */
    Throttle(Metadata metadata, Map<TopicPartition, List<Integer>> targets) {
        this.targets = targets;
        for (TopicPartition name : metadata.partitions()) {
            PartitionRegistration partition = metadata.partition(name);
            if (targets.containsKey(name) || partition.addingReplicas.length + partition.removingReplicas.length > 0) {
                List<Integer> adding = PartitionState.ids(partition.addingReplicas);
                List<Integer> sources = without(PartitionState.ids(partition.replicas), adding);
                moves.put(name, new Move(sources, without(targets.getOrDefault(name, adding), sources)));
            }
        }
        // A broker that does not exist is left for the controller to refuse, with the reassignment.
        moves.values().stream().flatMap(move -> Stream.concat(move.sources().stream(), move.destinations().stream()))
            .filter(metadata::isRegistered).forEach(brokers::add);
    }

    String leaderReplicas(String topic) {
        return replicas(topic, Move::sources);
    }

    String followerReplicas(String topic) {
        return replicas(topic, Move::destinations);
    }

    CompletableFuture<Void> set(Admin admin, long bytesPerSecond) {
        ConfigChanges replicas = new ConfigChanges();
        for (String topic : topicsOf(moves.keySet())) {
            replicas.set(ConfigChanges.topic(topic), LEADER_REPLICAS, leaderReplicas(topic));
            replicas.set(ConfigChanges.topic(topic), FOLLOWER_REPLICAS, followerReplicas(topic));
        }
        ConfigChanges rates = new ConfigChanges();
        for (int broker : brokers) {
            RATES.forEach(key -> rates.set(ConfigChanges.broker(broker), key, Long.toString(bytesPerSecond)));
        }
        return replicas.send(admin).thenCompose(done -> rates.send(admin));
    }

    /** Clears the rates of every live broker and every target, whoever set them, and then the plan's topics. */
    CompletableFuture<Void> remove(Admin admin) {
        ConfigChanges replicas = new ConfigChanges();
        for (String topic : topicsOf(targets.keySet())) {
            replicas.delete(ConfigChanges.topic(topic), LEADER_REPLICAS);
            replicas.delete(ConfigChanges.topic(topic), FOLLOWER_REPLICAS);
        }
        return AdminCalls.future(admin.describeCluster().nodes()).thenCompose(live -> {
            ConfigChanges rates = new ConfigChanges();
            Stream.concat(live.stream().map(node -> node.id()), targets.values().stream().flatMap(List::stream))
                .distinct()
                .forEach(broker -> RATES.forEach(key -> rates.delete(ConfigChanges.broker(broker), key)));
            return rates.send(admin);
        }).thenCompose(done -> replicas.send(admin));
    }

    private String replicas(String topic, Function<Move, List<Integer>> side) {
        return moves.keySet().stream()
            .filter(name -> name.topic().equals(topic))
            .flatMap(name -> side.apply(moves.get(name)).stream().map(broker -> name.partition() + ":" + broker))
            .sorted()
            .collect(Collectors.joining(","));
    }

    private static List<String> topicsOf(Set<TopicPartition> partitions) {
        return partitions.stream().map(TopicPartition::topic).distinct().toList();
    }

    private static List<Integer> without(List<Integer> ids, List<Integer> removed) {
        return ids.stream().filter(id -> !removed.contains(id)).toList();
    }
}
