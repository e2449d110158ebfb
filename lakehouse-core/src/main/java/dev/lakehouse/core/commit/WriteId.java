package dev.lakehouse.core.commit;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Names one write of one writer, so that it is committed once however often it is sent. A writer's committed sequences
 * are a table property, which changes in the same commit as the rows and outlives the snapshots.
 */
public record WriteId(String writer, long sequence) implements Mark {
    static final String PROPERTY_PREFIX = "lakehouse.writer.";
    private static final int MAX_WRITER_LENGTH = 200;

    /** Checks the values. */
    public WriteId {
        Mark.checkText("The writer id", writer, MAX_WRITER_LENGTH);
        if (sequence < 0) {
            throw new InvalidInputException("The sequence number is " + sequence + ", and cannot be negative.");
        }
    }

    public static OptionalLong lastSequence(String writer, Map<String, String> properties) {
        return sequences(writer, properties).last();
    }

    /** Throws if that can no longer be told. */
    @Override
    public boolean isCommitted(Map<String, String> properties) {
        Sequences committed = sequences(writer, properties);
        if (committed.isForgotten(sequence)) {
            throw new InvalidInputException(
                    "It is no longer known whether writer '" + writer + "' has committed sequence " + sequence
                            + ", because it has left more than " + Sequences.MAX_RUNS
                            + " gaps since. Nothing was written. Resume after lastSequence(...), or number the writes without gaps.");
        }
        return committed.contains(sequence);
    }

    @Override
    public Map<String, String> record(Map<String, String> properties) {
        Sequences committed = sequences(writer, properties);
        committed.add(sequence);
        return Map.of(PROPERTY_PREFIX + writer, committed.toString());
    }

    private static Sequences sequences(String writer, Map<String, String> properties) {
        String key = PROPERTY_PREFIX + writer;
        try {
            return new Sequences(properties.getOrDefault(key, ""));
        } catch (NumberFormatException e) {
            throw new InvalidInputException(
                    "The table property " + key + " is " + Display.brief(properties.get(key))
                            + ", which is not a list of sequence numbers.",
                    e);
        }
    }
}
