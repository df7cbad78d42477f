package highwater.conformance;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.PartitionRegistration;

/** The output, with the names and meanings of Highwater's own result. Times count from time 0. */
record Recording(int format, String name, String kafka, String command, String java, JsonNode scenario,
                 long wallMs, long setupMs, long playedMs, boolean settled, List<String> caveats,
                 @JsonUnwrapped Accounts accounts, @JsonUnwrapped History history, List<Group> groups,
                 @JsonUnwrapped Performance performance) {

    /** From the clients' journals and the final logs. */
    record Accounts(Counts records, List<ProducerResult> producers, List<ConsumerResult> consumers,
                    List<String> diverged) { }

    record Counts(long sent, long acked, long failed, long lost, long duplicated, long reordered,
                  long failedButWritten, long consumed, long consumedThenLost, long reprocessed, long skipped) { }

    record ProducerResult(String name, @JsonUnwrapped Counts counts, Map<String, Long> errors, Latency latencyMs,
                          Latency latenessMs, double longestStallMs) { }

    record Latency(Double p50, Double p99, Double max) { }

    record ConsumerResult(String name, long consumed, long reprocessed, long skipped, Map<String, Long> errors,
                          List<String> assignment) { }

    /** From the offsets topic. */
    record Group(String name, List<Generation> history, Map<String, Long> offsets) { }

    record Generation(long atMs, int generation, List<String> members) { }

    /** From what the harness did. */
    record Performance(List<Snapshot> snapshots, List<AdminCall> admin, List<PlayedStep> steps, List<LogCut> cuts,
                       List<Exit> exits) { }

    record AdminCall(double atMs, Double finishedMs, @JsonProperty("do") String action, String error, String message,
                     Long offset) { }

    record PlayedStep(int step, double atMs, List<String> nodes) { }

    record LogCut(double atMs, String node, String partition, @JsonUnwrapped PageCache.Loss loss) { }

    /** A process ended without being told to. */
    record Exit(double atMs, String node, int status) { }

    record Snapshot(double atMs, List<ProducerSoFar> producers, List<ConsumerSoFar> consumers, List<NodeStatus> nodes,
                    String activeController, List<Partition> partitions) {
        static Snapshot of(double atMs, Cluster cluster) {
            Metadata metadata = cluster.metadata();
            return new Snapshot(atMs, cluster.ledger().producersSoFar(), cluster.ledger().consumersSoFar(),
                cluster.machines(machine -> true).stream()
                    .map(machine -> new NodeStatus(machine.name(), cluster.node(machine).state())).toList(),
                cluster.layout().withNodeId(metadata.activeController()).name(),
                cluster.partitions().stream()
                    .map(partition -> Partition.of(partition, metadata.partition(partition))).toList());
        }
    }

    record ProducerSoFar(String name, long sent, long acked, long failed, Map<String, Long> errors) { }

    record ConsumerSoFar(String name, long consumed, long reprocessed, Map<String, Long> errors,
                         List<String> assignment) { }

    record NodeStatus(String name, Node.State state) { }

    record Partition(String name, @JsonUnwrapped PartitionState state) {
        static Partition of(TopicPartition name, PartitionRegistration partition) {
            return new Partition(name.toString(), PartitionState.of(partition));
        }
    }
}
