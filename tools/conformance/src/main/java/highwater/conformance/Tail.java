package highwater.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.kafka.common.utils.Utils;

/** Reads a file that another process is writing. */
final class Tail {
    private Tail() { }

    /** Whatever lies beyond the position; nothing if there is no such file. */
    static byte[] read(Path file, long position) {
        return read(file, position, Long.MAX_VALUE);
    }

    static byte[] read(Path file, long position, long mostBytes) {
        long available = Math.min(file.toFile().length() - position, mostBytes);
        if (available <= 0) {
            return new byte[0];
        }
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer buffer = ByteBuffer.allocate(Math.toIntExact(available));
            Utils.readFully(channel, buffer, position);
            return Arrays.copyOf(buffer.array(), buffer.position());
        } catch (NoSuchFileException e) {
            return new byte[0];
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
