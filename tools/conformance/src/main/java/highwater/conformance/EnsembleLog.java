package highwater.conformance;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Follows the transaction logs of all ZooKeeper servers. A transaction counts as committed once a majority holds it,
 * or holds a later one that builds on it.
 */
final class EnsembleLog implements MetadataSource {
    private final List<TransactionLog> logs;
    private final Metadata metadata = new Metadata();
    private final Znodes znodes = new Znodes(metadata);
    private long committedZxid;

    /** Takes each server's directory of logs. */
    EnsembleLog(List<Path> directories) {
        logs = directories.stream().map(TransactionLog::new).toList();
    }

    @Override
    public Metadata metadata() {
        return metadata;
    }

    /** The files cannot be read afresh: after a wipe or a snapshot they no longer show what a majority once held. */
    @Override
    public Metadata finalMetadata() {
        poll();
        return metadata;
    }

    @Override
    public void beginAnew() {
        znodes.beginAnew();
    }

    @Override
    public void poll() {
        logs.forEach(TransactionLog::poll);
        if (logs.stream().allMatch(log -> log.transactions().isEmpty())) {
            committedZxid = 0; // An ensemble that has lost everything counts from the start again.
        }
        SortedSet<Long> pending = new TreeSet<>();
        logs.forEach(log -> pending.addAll(log.transactions().tailMap(committedZxid, false).keySet()));
        for (long zxid : pending) {
            var holders = logs.stream().map(TransactionLog::transactions).filter(log -> log.containsKey(zxid)).toList();
            if (holders.size() > logs.size() / 2) {
                commitUpTo(zxid, holders);
            }
        }
    }

    /**
     * A server that was sent a snapshot lacks what was in it, and keeps in its log what the snapshot overruled. So
     * what precedes the transaction is taken from the holder that had got furthest, as the election took it.
     */
    private void commitUpTo(long zxid, List<NavigableMap<Long, Transaction>> holders) {
        NavigableMap<Long, Transaction> furthest =
            Collections.max(holders, Comparator.comparing(log -> Objects.requireNonNullElse(log.lowerKey(zxid), 0L)));
        furthest.subMap(committedZxid, false, zxid, true).values().forEach(znodes::replay);
        committedZxid = zxid;
    }
}
