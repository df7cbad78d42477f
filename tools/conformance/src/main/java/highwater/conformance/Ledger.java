package highwater.conformance;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Holds what the clients were told against what the logs have kept. */
final class Ledger {
    private record Charges(List<GroupAccount.Charge> reprocessed, List<GroupAccount.Charge> skipped) { }

    private final Map<String, ProducerAccount> producers = new LinkedHashMap<>();
    private final Map<String, ConsumerAccount> consumers = new LinkedHashMap<>();
    private final Map<String, Map<String, Long>> errors = new HashMap<>();
    private final Map<String, GroupAccount> groupsByMember = new HashMap<>();
    private final Map<String, List<String>> assignmentsAtDuration = new HashMap<>();
    private final Set<RecordId> deleted = new HashSet<>();
    private final Scenario scenario;
    private final FailoverAccount failovers;
    private final ProcessorAccount processors;

    Ledger(Scenario scenario) {
        this.scenario = scenario;
        processors = new ProcessorAccount(scenario);
        failovers = new FailoverAccount(scenario, this);
        scenario.clients().stream()
            .filter(client -> !(client instanceof Scenario.ConsumerSpec consumer) || consumer.output() != null)
            .forEach(client -> producers.put(client.name(), new ProducerAccount(client.transactionalId() != null)));
        Map<String, GroupAccount> groups = new HashMap<>();
        scenario.groups().forEach(group -> groups.put(group, new GroupAccount()));
        for (Scenario.ConsumerSpec consumer : scenario.consumers()) {
            consumers.put(consumer.name(), new ConsumerAccount());
            groupsByMember.put(consumer.name(), groups.getOrDefault(consumer.group(), new GroupAccount()));
            groupOf(consumer.name()).add(consumers.get(consumer.name()));
        }
        scenario.clients().forEach(client -> errors.put(client.name(), new TreeMap<>()));
    }

    void accept(String client, Event event) {
        if (event.kind() == Event.Kind.ERROR) {
            errors.get(client).merge(event.subject(), 1L, Long::sum);
        } else if (event.kind() == Event.Kind.POLL_TIMEOUT) {
            groupOf(client).onPollTimeout();
        } else if (event.kind() == Event.Kind.DERIVED) {
            processors.onDerived(event);
        } else {
            // A processor has both accounts.
            Optional.ofNullable(producers.get(client)).ifPresent(account -> account.accept(event));
            Optional.ofNullable(consumers.get(client)).ifPresent(account -> account.accept(event));
        }
    }

    /** An operator has removed these on purpose, so they are not lost. */
    void onDeleted(Collection<RecordId> records) {
        deleted.addAll(records);
    }

    boolean hasUnansweredSends() {
        return producers.values().stream().anyMatch(ProducerAccount::hasUnanswered);
    }

    GroupAccount groupOf(String consumer) {
        return groupsByMember.get(consumer);
    }

    FailoverAccount failovers() {
        return failovers;
    }

    ProcessorAccount processors() {
        return processors;
    }

    String nameOf(ConsumerAccount member) {
        return consumers.keySet().stream().filter(name -> consumers.get(name) == member).findAny().orElseThrow();
    }

    /** A producer's acknowledgements, or a consumer's reads. */
    Collection<Event> successes(String client) {
        return producers.containsKey(client) ? producers.get(client).acks() : consumers.get(client).reads();
    }

    /** The cluster that the record was offered to. */
    String originOf(RecordId record) {
        return producers.get(record.producer()).originOf(record);
    }

    List<GroupAccount.Charge> skipped(Map<String, FinalLog> logs) {
        return ofGroups(group -> group.skipped(logs, failovers.debtsOf(group, logs)));
    }

    /** Keeps the assignments, which settling may change. */
    void onDuration() {
        groupsByMember.values().forEach(GroupAccount::onDuration);
        consumers.forEach((name, account) -> assignmentsAtDuration.put(name, account.assignment()));
    }

    List<Recording.ProducerSoFar> producersSoFar() {
        List<Recording.ProducerSoFar> results = new ArrayList<>();
        producers.forEach((name, account) -> results.add(new Recording.ProducerSoFar(
            name, account.sent(), account.acks().size(), account.failed().size(), new TreeMap<>(errors.get(name)))));
        return results;
    }

    List<Recording.ConsumerSoFar> consumersSoFar() {
        List<Recording.ConsumerSoFar> results = new ArrayList<>();
        List<GroupAccount.Charge> reprocessed = ofGroups(GroupAccount::reprocessed);
        consumers.forEach((name, account) -> results.add(new Recording.ConsumerSoFar(name, account.reads().size(),
            countAgainst(account, reprocessed), new TreeMap<>(errors.get(name)), account.assignment())));
        return results;
    }

    Recording.Accounts close(Map<String, FinalLog> logs) {
        Charges charges = new Charges(ofGroups(GroupAccount::reprocessed), skipped(logs));
        Set<RecordId> aborted = aborted(logs);
        List<Recording.ProducerResult> producerResults = new ArrayList<>();
        producers.forEach((name, account) -> producerResults.add(new Recording.ProducerResult(name,
            count(Set.of(name), logs, charges), errors.get(name), account.latency(), account.lateness(),
            account.longestStallMs())));
        producerResults.removeIf(result -> consumers.containsKey(result.name()));
        List<Recording.ConsumerResult> consumerResults = new ArrayList<>();
        consumers.forEach((name, account) -> consumerResults.add(new Recording.ConsumerResult(name,
            account.reads().size(), countAgainst(account, charges.reprocessed()),
            countAgainst(account, charges.skipped()), countReads(account, aborted::contains), errors.get(name),
            assignmentsAtDuration.get(name))));
        long exposed = scenario.consumers().stream().filter(Scenario.ConsumerSpec::readsCommitted)
            .mapToLong(consumer -> countReads(consumers.get(consumer.name()), aborted::contains)).sum();
        return new Recording.Accounts(count(producers.keySet(), logs, charges), producerResults, consumerResults,
            logs.keySet().stream().filter(partition -> logs.get(partition).differs()).toList(),
            Findings.of(producers.values(), logs.values(), exposed));
    }

    /** By their producers' word, or by the markers. */
    private Set<RecordId> aborted(Map<String, FinalLog> logs) {
        Set<RecordId> aborted = new HashSet<>();
        logs.values().forEach(log -> aborted.addAll(log.contents().aborted()));
        producers.values().forEach(account -> aborted.addAll(account.aborted()));
        return aborted;
    }

    private static long countReads(ConsumerAccount consumer, Predicate<RecordId> wanted) {
        return consumer.reads().stream().map(Event::record).filter(wanted).distinct().count();
    }

    /** Counts the records of these producers. */
    private Recording.Counts count(Set<String> names, Map<String, FinalLog> logs, Charges charges) {
        Predicate<RecordId> theirs = record -> names.contains(record.producer());
        List<ProducerAccount> accounts = names.stream().map(producers::get).toList();
        List<Event> acks = accounts.stream().flatMap(account -> account.acks().stream()).toList();
        List<RecordId> failed = accounts.stream().flatMap(account -> account.failed().stream()).toList();
        List<Event> reads = consumers.values().stream().flatMap(account -> account.reads().stream())
            .filter(read -> theirs.test(read.record())).toList();
        List<FinalLog> originals = originals(logs, theirs);
        List<RecordId> written = originals.stream().flatMap(log -> log.records().values().stream()).toList();
        Set<RecordId> kept = new HashSet<>(written);
        long duplicated = written.size() - kept.size();
        originals.forEach(log -> log.everKept().forEach(kept::add));
        Fates fates = Fates.of(logs.values());
        kept.removeAll(fates.hidden());
        Set<RecordId> aborted = aborted(logs);
        Map<Boolean, List<Event>> acksByDeletion =
            acks.stream().collect(Collectors.partitioningBy(ack -> deleted.contains(ack.record())));
        return new Recording.Counts(
            accounts.stream().mapToLong(ProducerAccount::sent).sum(),
            acks.size(),
            failed.size(),
            countGone(acksByDeletion.get(false), kept),
            duplicated,
            originals.stream().mapToLong(Ledger::countReordered).sum(),
            failed.stream().filter(kept::contains).count(),
            reads.size(),
            countReadThenLost(reads.stream()
                .filter(read -> !deleted.contains(read.record()) && !aborted.contains(read.record())).toList(), logs),
            charges.reprocessed().stream().map(GroupAccount.Charge::record).filter(theirs).count(),
            charges.skipped().stream().map(GroupAccount.Charge::record).filter(theirs).count(),
            countGone(acksByDeletion.get(true), kept),
            accounts.stream().mapToLong(account -> account.aborted().size()).sum(),
            consumers.values().stream().mapToLong(account -> countReads(account, theirs.and(aborted::contains))).sum(),
            fates.compacted().stream().filter(theirs).count());
    }

    /** A mirror's copy neither makes a record duplicated, nor saves it from being lost. */
    private List<FinalLog> originals(Map<String, FinalLog> logs, Predicate<RecordId> wanted) {
        return logs.keySet().stream().map(partition -> logs.get(partition)
            .only(wanted.and(record -> originOf(record).equals(Name.parse(partition).cluster())))).toList();
    }

    /** By the logs of the cluster at which each was read. */
    private static long countReadThenLost(List<Event> reads, Map<String, FinalLog> logs) {
        Map<String, Set<RecordId>> kept = new HashMap<>();
        logs.forEach((partition, log) -> log.everKept()
            .forEach(kept.computeIfAbsent(Name.parse(partition).cluster(), cluster -> new HashSet<>())::add));
        return reads.stream().filter(read -> !kept.getOrDefault(read.cluster(), Set.of()).contains(read.record()))
            .map(Event::record).distinct().count();
    }

    <T> List<T> ofGroups(Function<GroupAccount, List<T>> part) {
        return groupsByMember.values().stream().distinct().map(part).flatMap(List::stream).toList();
    }

    private static long countAgainst(ConsumerAccount member, List<GroupAccount.Charge> charges) {
        return charges.stream().filter(charge -> charge.member() == member).count();
    }

    private static long countGone(List<Event> sightings, Set<RecordId> kept) {
        return sightings.stream().map(Event::record).filter(record -> !kept.contains(record)).distinct().count();
    }

    private static long countReordered(FinalLog log) {
        Map<String, Long> highest = new HashMap<>();
        long reordered = 0;
        for (RecordId record : log.records().values().stream().distinct().toList()) {
            if (highest.merge(record.producer(), record.serial(), Math::max) > record.serial()) {
                reordered++;
            }
        }
        return reordered;
    }
}
