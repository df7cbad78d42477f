package highwater.conformance;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.metadata.PartitionRegistration;

/** The output, with the names and meanings of Highwater's own result. Times count from time 0. */
record Recording(int format, String name, String kafka, String command, String java, JsonNode scenario,
                 long wallMs, long setupMs, long playedMs, boolean settled, List<String> caveats,
                 @JsonUnwrapped Accounts accounts, @JsonUnwrapped History history, List<Group> groups,
                 @JsonUnwrapped Alterations alterations,
                 @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LogDirs> logDirs,
                 @JsonUnwrapped Performance performance,
                 @JsonInclude(JsonInclude.Include.NON_EMPTY) List<MirrorResult> mirrors,
                 @JsonInclude(JsonInclude.Include.NON_EMPTY) List<FailoverResult> failovers,
                 @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ProcessorResult> processors) {

    /** From the clients' journals and the final logs. */
    record Accounts(Counts records, List<ProducerResult> producers, List<ConsumerResult> consumers,
                    List<String> diverged, List<Finding> findings) { }

    record Finding(String kind) { }

    record Counts(long sent, long acked, long failed, long lost, long duplicated, long reordered,
                  long failedButWritten, long consumed, long consumedThenLost, long reprocessed, long skipped,
                  long deleted, long aborted, long abortedRead, long compacted) { }

    record ProducerResult(String name, @JsonUnwrapped Counts counts, Map<String, Long> errors, Latency latencyMs,
                          Latency latenessMs, double longestStallMs) { }

    record Latency(Double p50, Double p99, Double max) { }

    record ConsumerResult(String name, long consumed, long reprocessed, long skipped, long abortedRead,
                          Map<String, Long> errors, List<String> assignment) { }

    record ProcessorResult(String name, long processed, long duplicated, long missing) { }

    record MirrorResult(String name, long mirrored, long missing, long duplicated, long maxLagMs) { }

    /** {@code recoveryMs} is null if a client never got going. */
    record FailoverResult(double atMs, String to, long leftBehind, Double recoveryMs, long reread, long skipped) { }

    /** From the offsets topic. */
    record Group(String name, List<Generation> history, Map<String, Long> offsets) { }

    record Generation(long atMs, int generation, List<String> members) { }

    /** The replicas in each log directory of a broker that has several, at time 0. */
    record LogDirs(String node, List<List<String>> replicas) {
        static List<LogDirs> of(World world) {
            return world.machines(Machine::isBroker).stream()
                .map(broker -> new LogDirs(broker.name(), world.disk(broker).contents()))
                .filter(each -> each.replicas().size() > 1).toList();
        }
    }

    /** From what the harness did. */
    record Performance(List<Snapshot> snapshots, List<AdminCall> admin, List<PlayedStep> steps, List<LogCut> cuts,
                       List<Exit> exits) { }

    record AdminCall(double atMs, Double finishedMs, @JsonProperty("do") String action, String error, String message,
                     Long offset) { }

    record PlayedStep(int step, double atMs, List<String> nodes) { }

    record LogCut(double atMs, String node, String partition, @JsonUnwrapped PageCache.Loss loss) { }

    /** A process ended without being told to. */
    record Exit(double atMs, String node, int status) { }

    /** It has {@code activeControllers} in place of {@code activeController} if there are several clusters. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Snapshot(double atMs, List<ProducerSoFar> producers, List<ConsumerSoFar> consumers, List<NodeStatus> nodes,
                    String activeController, List<String> activeControllers, List<Partition> partitions) {
        static Snapshot of(double atMs, World world) {
            List<String> active = world.clusters().stream()
                .map(cluster -> cluster.layout().withNodeId(cluster.metadata().activeController()).name()).toList();
            return new Snapshot(atMs, world.ledger().producersSoFar(), world.ledger().consumersSoFar(),
                world.machines(machine -> true).stream()
                    .map(machine -> new NodeStatus(machine.name(), world.node(machine).state())).toList(),
                active.size() == 1 ? active.get(0) : null, active.size() == 1 ? null : active,
                world.clusters().stream().flatMap(Snapshot::partitionsOf).toList());
        }

        private static Stream<Partition> partitionsOf(Cluster cluster) {
            return cluster.partitions().stream().filter(each -> cluster.scenario().isShown(each.topic()))
                .map(each -> Partition.of(cluster.layout().qualified(each), cluster.metadata().partition(each)));
        }
    }

    record ProducerSoFar(String name, long sent, long acked, long failed, Map<String, Long> errors) { }

    record ConsumerSoFar(String name, long consumed, long reprocessed, Map<String, Long> errors,
                         List<String> assignment) { }

    record NodeStatus(String name, Node.State state) { }

    record Partition(String name, @JsonUnwrapped PartitionState state) {
        static Partition of(String name, PartitionRegistration partition) {
            return new Partition(name, PartitionState.of(partition));
        }
    }
}
