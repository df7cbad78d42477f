package highwater.conformance;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the failovers have cost, by the ledger's accounts. */
final class FailoverAccount {
    private final Scenario scenario;
    private final Ledger ledger;
    private final List<Failover> failovers = new ArrayList<>();

    FailoverAccount(Scenario scenario, Ledger ledger) {
        this.scenario = scenario;
        this.ledger = ledger;
    }

    void add(Failover failover) {
        failovers.add(failover);
    }

    /**
     * Tells which records of a partition a group owes because it has failed over to there. It never owed what lay
     * before its first position where it began, nor the past of the destination's own producers.
     */
    BiPredicate<String, RecordId> debtsOf(GroupAccount group, Map<String, FinalLog> logs) {
        List<Scenario.ConsumerSpec> members =
            scenario.consumers().stream().filter(consumer -> ledger.groupOf(consumer.name()) == group).toList();
        Map<String, FinalLog> firstLogs = new HashMap<>(logs);
        firstLogs.keySet().removeIf(partition -> members.stream().noneMatch(member -> member.reads(partition)));
        Set<RecordId> neverOwed = group.beforeFirstPositions(firstLogs).collect(Collectors.toSet());
        return (partition, record) -> {
            String cluster = Name.parse(partition).cluster();
            return members.stream().anyMatch(each -> lastMove(each.name(), move -> move.to().equals(cluster)) != null)
                && !neverOwed.contains(record) && !scenario.client(record.producer()).cluster().equals(cluster);
        };
    }

    List<Recording.FailoverResult> results(Map<String, FinalLog> logs, List<MirrorAccount> mirrors, Instant timeZero) {
        List<Event> acks =
            scenario.producers().stream().flatMap(each -> ledger.successes(each.name()).stream()).toList();
        List<Failover> rereads = ledger.ofGroups(GroupAccount::rereads).stream()
            .map(read -> lastMove(ledger.nameOf(read.member()), move -> move.precedes(read.event()))).toList();
        List<Failover> skips = ledger.skipped(logs).stream()
            .map(skip -> lastMove(
                ledger.nameOf(skip.member()), move -> move.to().equals(Name.parse(skip.partition()).cluster())))
            .toList();
        return failovers.stream()
            .map(each -> new Recording.FailoverResult(Quantities.millis(timeZero, each.at()), each.to(),
                each.countLeftBehind(acks, mirrors), each.recoveryMs(ledger::successes),
                Collections.frequency(rereads, each), Collections.frequency(skips, each)))
            .toList();
    }

    /** Null if the client has made none that fits. */
    private Failover lastMove(String client, Predicate<Failover> fits) {
        return failovers.stream().filter(move -> move.origins().containsKey(client)).filter(fits)
            .reduce(null, (earlier, later) -> later);
    }
}
