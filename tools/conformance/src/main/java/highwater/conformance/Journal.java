package highwater.conformance;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** A file of events that outlives a node's processes. Each is one unbuffered write, so SIGKILL loses none. */
final class Journal {
    private final Path file;
    private final OutputStream output;
    private long bytesRead;

    Journal(Path file) throws IOException {
        this.file = file;
        this.output = new FileOutputStream(file.toFile(), true);
    }

    void write(Event.Kind kind) {
        write(kind, "", -1, null);
    }

    void writeError(String name) {
        write(Event.Kind.ERROR, name, -1, null);
    }

    synchronized void write(Event.Kind kind, String subject, long offset, RecordId record) {
        try {
            Event event = new Event(Instant.now(), kind, subject, offset, record);
            output.write(event.line().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The events written, by any process, since the last call. */
    List<Event> readNew() {
        byte[] bytes = Tail.read(file, bytesRead);
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        bytesRead += end;
        return new String(bytes, 0, end, StandardCharsets.UTF_8).lines().map(Event::parse).toList();
    }
}
