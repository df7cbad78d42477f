package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.PartitionRegistration;

/** Undoes every fault, and waits for the clusters to be whole and quiet. */
record Settling(World world, Supervisor supervisor, AdminSteps admin) {
    /** TCP may back off for two minutes, and a producer then takes as long to give up a batch. */
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final Duration HEARTBEATS = Duration.ofSeconds(7);
    private static final Duration MARKERS = Duration.ofSeconds(5);
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

    /** Returns what had not settled by the deadline, if anything. */
    Optional<String> run() {
        admin.abandonRolls();
        supervisor.holds().releaseAll();
        supervisor.start(world.machines(machine -> !supervisor.hasGivenUp(machine)));
        Instant began = Instant.now();
        Instant deadline = began.plus(TIMEOUT);
        Instant wholeSince = began;
        Optional<String> obstacle;
        do {
            Instant check = Instant.now().plus(CHECK_INTERVAL);
            while (Instant.now().isBefore(check)) {
                World.sleepOneTick();
                supervisor.poll();
                admin.poll();
            }
            obstacle = nodeObstacle().or(() -> inAnyCluster(Settling::isrObstacle));
            wholeSince = obstacle.isPresent() ? Instant.now() : wholeSince;
            obstacle = obstacle.isPresent() ? obstacle : recordObstacle(began, wholeSince);
        } while (obstacle.isPresent() && Instant.now().isBefore(deadline));
        return obstacle;
    }

    private Optional<String> inAnyCluster(Function<Cluster, Optional<String>> obstacle) {
        return world.clusters().stream().flatMap(cluster -> obstacle.apply(cluster).stream()).findFirst();
    }

    private Optional<String> recordObstacle(Instant began, Instant wholeSince) {
        return world.watches().stream().filter(watch -> !watch.isDone(wholeSince)).findFirst()
            .map(watch -> watch.account().mirror().name() + " has not copied all")
            .or(() -> inAnyCluster(cluster -> transactionObstacle(cluster, wholeSince)))
            .or(() -> inAnyCluster(this::logObstacle))
            .or(() -> inAnyCluster(cluster -> groupObstacle(cluster, began)));
    }

    private Optional<String> nodeObstacle() {
        for (Machine machine : world.machines(each -> !supervisor.hasGivenUp(each))) {
            if (world.node(machine).state() != Node.State.RUNNING) {
                return Optional.of(machine.name() + " is " + world.node(machine).state().word());
            }
            if (!world.isServing(machine)) {
                return Optional.of(machine.name() + (machine.isBroker() ? " is fenced" : " is in no quorum"));
            }
        }
        if (admin.hasUnanswered()) {
            return Optional.of("an admin step is unfinished");
        }
        return world.ledger().hasUnansweredSends() ? Optional.of("sends are unanswered") : Optional.empty();
    }

    /** One that is still open when any coordinator would have aborted it hangs, and is not waited for. */
    private static Optional<String> transactionObstacle(Cluster cluster, Instant wholeSince) {
        long interval = Long.parseLong(cluster.scenario().cluster().config()
            .getOrDefault("transaction.abort.timed.out.transaction.cleanup.interval.ms", "10000"));
        boolean mayEnd = cluster.scenario().transactionalClients().stream()
            .map(client -> Long.parseLong(client.config().getOrDefault("transaction.timeout.ms", "60000")))
            .anyMatch(timeout -> wholeSince.plusMillis(timeout + interval).plus(MARKERS).isAfter(Instant.now()));
        return cluster.applicationPartitions().stream()
            .filter(partition -> mayEnd && firstOpenOffset(cluster, partition).isPresent())
            .findFirst().map(partition -> "a transaction is open in " + partition);
    }

    private static Optional<Long> firstOpenOffset(Cluster cluster, TopicPartition partition) {
        return Outcomes.of(cluster.leadersReplica(partition).entries()).open().keySet().stream().findFirst();
    }

    /** A coordinator that comes back may know of no commit, which members only hear with a heartbeat. */
    private static Optional<String> groupObstacle(Cluster cluster, Instant began) {
        Instant lately = Collections.max(List.of(began, Instant.now().minus(HEARTBEATS)));
        return cluster.scenario().groups().stream()
            .filter(group -> cluster.metadata().offsetsPartition(group).stream()
                .flatMap(partition -> cluster.metadata().history(partition).stream())
                .anyMatch(change -> change.at().isAfter(lately)))
            .findFirst().map(group -> "the coordinator of " + cluster.layout().qualified(group) + " has just changed");
    }

    /** A replica on a broker that has been removed is not waited for, but a leader is. */
    private static Optional<String> isrObstacle(Cluster cluster) {
        for (TopicPartition partition : cluster.partitions()) {
            PartitionRegistration state = cluster.metadata().partition(partition);
            int replicas = cluster.replicas(partition).size();
            if (!state.hasLeader() || state.isr.length < replicas) {
                return Optional.of("the ISR of " + cluster.layout().qualified(partition) + " is not full");
            }
        }
        return Optional.empty();
    }

    /** A mirror's own topics are left out, since it never stops writing to them. */
    private Optional<String> logObstacle(Cluster cluster) {
        List<TopicPartition> shown = cluster.partitions().stream()
            .filter(each -> cluster.scenario().isShown(each.topic()) && !cluster.replicas(each).isEmpty()).toList();
        for (TopicPartition partition : shown) {
            String name = cluster.layout().qualified(partition);
            List<Long> ends = cluster.replicas(partition).stream().map(PartitionLog::endOffset).toList();
            if (Set.copyOf(ends).size() > 1) {
                return Optional.of("the logs of " + name + " end at " + ends);
            }
            for (Machine client : world.machines(each -> each.isClient() && !supervisor.hasGivenUp(each))) {
                if (isBehind(world.atlas().client(client), cluster, partition, ends.get(0))) {
                    return Optional.of(client.name() + " has not caught up on " + name);
                }
            }
        }
        return Optional.empty();
    }

    private boolean isBehind(Scenario.Client client, Cluster cluster, TopicPartition partition, long endOffset) {
        String name = cluster.layout().qualified(partition);
        return client instanceof Scenario.ConsumerSpec consumer && consumer.reads(name)
            && !world.ledger().groupOf(consumer.name()).isGoingInCircles()
            && !world.ledger().groupOf(consumer.name()).hasReached(name,
                consumer.readsCommitted() ? firstOpenOffset(cluster, partition).orElse(endOffset) : endOffset);
    }
}
