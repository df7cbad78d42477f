package highwater.conformance;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Names a record. Its text and a line feed begin the record's value, or are a tombstone's only header. */
record RecordId(String producer, long serial) {
    static RecordId parse(String text) {
        int separator = text.lastIndexOf('#');
        return new RecordId(text.substring(0, separator), Long.parseLong(text.substring(separator + 1)));
    }

    static RecordId of(byte[] value) {
        int end = 0;
        while (value[end] != '\n') {
            end++;
        }
        return parse(new String(value, 0, end, StandardCharsets.UTF_8));
    }

    /** As long as the filler, unless that is too short to hold the name. */
    byte[] toValue(byte[] filler) {
        byte[] name = (this + "\n").getBytes(StandardCharsets.UTF_8);
        byte[] value = Arrays.copyOf(filler, Math.max(filler.length, name.length));
        System.arraycopy(name, 0, value, 0, name.length);
        return value;
    }

    @Override
    public String toString() {
        return producer + "#" + serial;
    }
}
