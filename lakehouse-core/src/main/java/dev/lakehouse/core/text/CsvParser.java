package dev.lakehouse.core.text;

import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.Workers;
import java.nio.ByteBuffer;
import java.util.List;

/** Cuts CSV into columns of text. An empty value is null, unless it is in quotes. It is thread-safe. */
public interface CsvParser extends AutoCloseable {
    /** A module offers one through {@link java.util.ServiceLoader}. */
    interface Provider {
        CsvParser open(Workers workers);
    }

    /**
     * How the values of some text are written.
     *
     * @param lineFeeds whether each record is known to end in a line feed alone, whatever breaks its values have
     */
    record Dialect(char separator, boolean lineFeeds, int columns, boolean hasHeader, boolean quotedEmptyIsNull) {}

    /**
     * Parses a few megabytes of UTF-8 on the calling thread.
     *
     * @throws dev.lakehouse.InvalidInputException if they are not well-formed
     */
    List<StructVector> parse(ByteBuffer text, Dialect dialect);

    @Override
    void close();
}
