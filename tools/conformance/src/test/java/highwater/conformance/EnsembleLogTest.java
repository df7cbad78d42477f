package highwater.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What counts as committed, in logs that ZooKeeper's own code writes. */
class EnsembleLogTest {
    private static final long EPOCH = 1L << 32;
    private static final Logger WRITERS_LOGGER = Logger.getLogger(FileTxnLog.class.getName());

    private List<Path> servers;
    private EnsembleLog log;

    @BeforeEach
    void makeEnsemble(@TempDir Path directory) {
        WRITERS_LOGGER.setLevel(Level.WARNING);
        FileTxnLog.setPreallocSize(8192);
        servers = Stream.of("a", "b", "c").map(directory::resolve).toList();
        log = new EnsembleLog(servers);
    }

    @Test
    void commitsOnlyWhatAMajorityHolds() throws IOException {
        register(EPOCH + 1, 1, 0);
        assertEquals(List.of(), events());
        register(EPOCH + 1, 1, 1, 2);
        append(EPOCH + 2, OpCode.closeSession, new CloseSessionTxn(List.of("/controller", "/brokers/ids/1")), 0, 2);
        assertEquals(List.of("register 1", "fence 1"), events());
    }

    @Test
    void aLaterTransactionCommitsWhatASnapshotCarriedButNotWhatItOverruled() throws IOException {
        register(EPOCH + 1, 1, 0);
        register(2 * EPOCH + 1, 2, 1);
        register(3 * EPOCH + 1, 3, 0, 1);
        assertEquals(List.of("register 2", "register 3"), events());
    }

    @Test
    void forgetsWhatAServerHasDropped() throws IOException {
        register(EPOCH + 1, 1, 0);
        assertEquals(List.of(), events());
        Files.delete(servers.get(0).resolve(Util.makeLogName(EPOCH + 1)));
        register(2 * EPOCH + 1, 2, 0, 1);
        assertEquals(List.of("register 2"), events());
    }

    @Test
    void waitsForTheRestOfAnEntry() throws IOException {
        register(EPOCH + 1, 1, 0, 1);
        Path file = servers.get(0).resolve(Util.makeLogName(EPOCH + 1));
        byte[] whole = Files.readAllBytes(file);
        try (RandomAccessFile torn = new RandomAccessFile(file.toFile(), "rw")) {
            torn.seek(64);
            torn.write(new byte[64]);
        }
        assertEquals(List.of(), events());
        Files.write(file, whole);
        assertEquals(List.of("register 1"), events());
    }

    @Test
    void aMultiThatFailedWritesNothing() throws IOException {
        byte[] whole = Util.marshallTxnEntry(new TxnHeader(), registration(1));
        int headerSize = Util.marshallTxnEntry(new TxnHeader(), null).length;
        Txn create = new Txn(OpCode.create, Arrays.copyOfRange(whole, headerSize, whole.length));
        append(EPOCH + 1, OpCode.multi, new MultiTxn(List.of(create, new Txn(OpCode.error, new byte[4]))), 0, 1);
        assertEquals(List.of(), events());
        append(EPOCH + 2, OpCode.multi, new MultiTxn(List.of(create)), 0, 1);
        assertEquals(List.of("register 1"), events());
    }

    private static CreateTxn registration(int broker) {
        return new CreateTxn("/brokers/ids/" + broker, new byte[0], List.of(), true, 0);
    }

    private void register(long zxid, int broker, int... holders) throws IOException {
        append(zxid, OpCode.create, registration(broker), holders);
    }

    private void append(long zxid, int type, Record body, int... holders) throws IOException {
        for (int holder : holders) {
            try (FileTxnLog file = new FileTxnLog(Files.createDirectories(servers.get(holder)).toFile())) {
                file.append(new TxnHeader(1, 1, zxid, 0, type), body);
                file.commit();
            }
        }
    }

    private List<String> events() {
        log.poll();
        return log.metadata().brokers().stream().map(change -> change.event() + " " + change.broker()).toList();
    }
}
