package highwater.conformance;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.metadata.PartitionRegistration;

/** A partition as the controller has committed it. {@code leader} is null if there is none. */
record PartitionState(List<Integer> replicas, Integer leader, int leaderEpoch, int partitionEpoch,
                      List<Integer> isr, List<Integer> elr, List<Integer> lastKnownElr) {
    static PartitionState of(PartitionRegistration partition) {
        return new PartitionState(ids(partition.replicas), partition.hasLeader() ? partition.leader : null,
            partition.leaderEpoch, partition.partitionEpoch,
            ids(partition.isr), ids(partition.elr), ids(partition.lastKnownElr));
    }

    static List<Integer> ids(int[] brokers) {
        return IntStream.of(brokers).boxed().toList();
    }
}
