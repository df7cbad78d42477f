package highwater.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Adler32;

/** Follows the transaction log of one ZooKeeper server, while that server writes, truncates or loses it. */
final class TransactionLog {
    private static final long FILE_HEADER_SIZE = 16;
    /** An entry has a checksum and a length before it, and one byte after it. */
    private static final int PREFIX_SIZE = Long.BYTES + Integer.BYTES;
    private static final int SUFFIX_SIZE = 1;

    private final Path directory;
    private final Map<Path, Long> positions = new HashMap<>();
    private final NavigableMap<Long, Transaction> transactions = new TreeMap<>();

    TransactionLog(Path directory) {
        this.directory = directory;
    }

    /** By zxid, as of the last poll. There is a gap where the server was sent a snapshot instead. */
    NavigableMap<Long, Transaction> transactions() {
        return transactions;
    }

    void poll() {
        if (positions.entrySet().stream().anyMatch(read -> read.getKey().toFile().length() < read.getValue())) {
            positions.clear();
            transactions.clear();
        }
        try {
            for (Path file : files()) {
                readNew(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Path> files() {
        String[] names = directory.toFile().list((parent, name) -> name.startsWith("log."));
        return names == null ? List.of() : Stream.of(names).map(directory::resolve).toList();
    }

    private void readNew(Path file) throws IOException {
        long position = positions.getOrDefault(file, FILE_HEADER_SIZE);
        for (byte[] entry = entryAt(file, position); entry != null; entry = entryAt(file, position)) {
            Transaction transaction = Transaction.parse(entry);
            transactions.put(transaction.zxid(), transaction);
            position += PREFIX_SIZE + entry.length + SUFFIX_SIZE;
            positions.put(file, position);
        }
    }

    /** Null unless a whole entry is there. The file is padded with zeros, so only the checksum can tell. */
    private static byte[] entryAt(Path file, long position) {
        ByteBuffer prefix = ByteBuffer.wrap(Tail.read(file, position, PREFIX_SIZE));
        int length = prefix.limit() == PREFIX_SIZE ? prefix.getInt(Long.BYTES) : 0;
        if (length <= 0) {
            return null;
        }
        byte[] entry = Tail.read(file, position + PREFIX_SIZE, length);
        Adler32 checksum = new Adler32();
        checksum.update(entry);
        return checksum.getValue() == prefix.getLong(0) ? entry : null;
    }
}
