package highwater.conformance;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.PartitionRegistration;

/** Undoes every fault, and waits for the cluster to be whole and quiet. */
record Settling(Cluster cluster, Supervisor supervisor, AdminSteps admin) {
    /** TCP may back off for two minutes, and a producer then takes as long to give up a batch. */
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final Duration HEARTBEATS = Duration.ofSeconds(7);
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

    /** Returns what had not settled by the deadline, if anything. */
    Optional<String> run() {
        admin.abandonRolls();
        supervisor.holds().releaseAll();
        supervisor.start(cluster.machines(machine -> !supervisor.hasGivenUp(machine)));
        Instant began = Instant.now();
        Instant deadline = began.plus(TIMEOUT);
        Optional<String> obstacle;
        do {
            Instant check = Instant.now().plus(CHECK_INTERVAL);
            while (Instant.now().isBefore(check)) {
                Cluster.sleepOneTick();
                supervisor.poll();
                admin.poll();
            }
            obstacle = nodeObstacle().or(this::partitionObstacle).or(() -> groupObstacle(began));
        } while (obstacle.isPresent() && Instant.now().isBefore(deadline));
        return obstacle;
    }

    private Optional<String> nodeObstacle() {
        for (Machine machine : cluster.machines(each -> !supervisor.hasGivenUp(each))) {
            if (cluster.node(machine).state() != Node.State.RUNNING) {
                return Optional.of(machine.name() + " is " + cluster.node(machine).state().word());
            }
            if (!cluster.isServing(machine)) {
                return Optional.of(machine.name() + (machine.isBroker() ? " is fenced" : " is in no quorum"));
            }
        }
        if (admin.hasUnanswered()) {
            return Optional.of("an admin step is unfinished");
        }
        return cluster.ledger().hasUnansweredSends() ? Optional.of("sends are unanswered") : Optional.empty();
    }

    /** A coordinator that comes back may know of no commit, which members only hear with a heartbeat. */
    private Optional<String> groupObstacle(Instant began) {
        Instant lately = Collections.max(List.of(began, Instant.now().minus(HEARTBEATS)));
        return cluster.scenario().groups().stream()
            .filter(group -> cluster.metadata().offsetsPartition(group).stream()
                .flatMap(partition -> cluster.metadata().history(partition).stream())
                .anyMatch(change -> change.at().isAfter(lately)))
            .findFirst().map(group -> "the coordinator of " + group + " has just changed");
    }

    private Optional<String> partitionObstacle() {
        for (TopicPartition partition : cluster.partitions()) {
            PartitionRegistration state = cluster.metadata().partition(partition);
            if (!state.hasLeader() || state.isr.length < state.replicas.length) {
                return Optional.of("the ISR of " + partition + " is not full");
            }
            List<Long> ends = cluster.replicas(partition).stream().map(PartitionLog::endOffset).toList();
            if (Set.copyOf(ends).size() > 1) {
                return Optional.of("the logs of " + partition + " end at " + ends);
            }
            for (Machine client : cluster.machines(each -> !each.isServer() && !supervisor.hasGivenUp(each))) {
                if (cluster.scenario().client(client.name()) instanceof Scenario.ConsumerSpec consumer
                    && consumer.topic().contains(partition.topic())
                    && !cluster.ledger().groupOf(consumer.name()).isGoingInCircles()
                    && !cluster.ledger().groupOf(consumer.name()).hasReached(partition.toString(), ends.get(0))) {
                    return Optional.of(consumer.name() + " has not caught up on " + partition);
                }
            }
        }
        return Optional.empty();
    }
}
