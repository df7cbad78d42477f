package highwater.conformance;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;

/** An entry of ZooKeeper's transaction log, reduced to what it does to znodes. The leader gave it its time. */
record Transaction(long zxid, Instant at, List<Write> writes) {
    /** {@code version} is the znode's afterwards. */
    record Write(Kind kind, String path, byte[] data, int version) { }

    enum Kind { CREATE, SET, DELETE }

    static Transaction parse(byte[] entry) throws IOException {
        InputArchive input = archive(entry);
        TxnHeader header = read(new TxnHeader(), input);
        return new Transaction(
            header.getZxid(), Instant.ofEpochMilli(header.getTime()), writes(header.getType(), input));
    }

    private static List<Write> writes(int type, InputArchive input) throws IOException {
        return switch (type) {
            case OpCode.create, OpCode.create2 -> {
                CreateTxn create = read(new CreateTxn(), input);
                yield List.of(new Write(Kind.CREATE, create.getPath(), create.getData(), 0));
            }
            case OpCode.setData -> {
                SetDataTxn set = read(new SetDataTxn(), input);
                yield List.of(new Write(Kind.SET, set.getPath(), set.getData(), set.getVersion()));
            }
            case OpCode.delete -> List.of(deletion(read(new DeleteTxn(), input).getPath()));
            case OpCode.closeSession ->
                read(new CloseSessionTxn(), input).getPaths2Delete().stream().map(Transaction::deletion).toList();
            case OpCode.multi -> writes(read(new MultiTxn(), input).getTxns());
            default -> List.of();
        };
    }

    /** A multi that failed is logged too, with the parts before the failure as if they had succeeded. */
    private static List<Write> writes(List<Txn> parts) throws IOException {
        List<Write> writes = new ArrayList<>();
        for (Txn part : parts) {
            if (part.getType() == OpCode.error) {
                return List.of();
            }
            writes.addAll(writes(part.getType(), archive(part.getData())));
        }
        return writes;
    }

    private static Write deletion(String path) {
        return new Write(Kind.DELETE, path, null, -1);
    }

    private static InputArchive archive(byte[] bytes) {
        return BinaryInputArchive.getArchive(new ByteArrayInputStream(bytes));
    }

    private static <T extends Record> T read(T record, InputArchive input) throws IOException {
        record.deserialize(input, "");
        return record;
    }
}
