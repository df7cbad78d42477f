package highwater.conformance;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;

/** The {@code topic} of a {@code create_topic} step. A size that it leaves out is the broker's to choose. */
record TopicRequest(String name, Integer count, Integer partitions, Integer replicationFactor,
                    List<List<Integer>> assignment, Map<String, String> config) {
    static NewTopic assigned(String name, List<List<Integer>> assignment) {
        Map<Integer, List<Integer>> byPartition = new TreeMap<>();
        assignment.forEach(replicas -> byPartition.put(byPartition.size(), replicas));
        return new NewTopic(name, byPartition);
    }

    List<NewTopic> topics() {
        Stream<String> names = count == null ? Stream.of(name) : IntStream.range(0, count).mapToObj(
            index -> name + "-" + index);
        return names.map(each -> topic(each).configs(config)).toList();
    }

    private NewTopic topic(String topicName) {
        if (assignment != null) {
            return assigned(topicName, assignment);
        }
        // The protocol has 16 bits for the factor, and one that is too large must stay so.
        return new NewTopic(topicName, Optional.ofNullable(partitions),
            Optional.ofNullable(replicationFactor).map(factor -> (short) Math.min(factor, Short.MAX_VALUE)));
    }
}
