package dev.lakehouse.core.text;

import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.Workers;
import java.nio.file.Path;
import java.util.List;

/** Cuts well-formed CSV in UTF-8 into columns of text. An empty value is null, unless it is in quotes. */
public interface CsvParser extends AutoCloseable {
    /** A module offers one through {@link java.util.ServiceLoader}. */
    interface Provider {
        /** {@code files} are all that will be parsed where they lie. */
        CsvParser open(Workers workers, List<Path> files);
    }

    /** How the values of a file are written. */
    record Dialect(char separator, int columns, boolean quotedEmptyIsNull) {}

    /**
     * Parses a file below its first row.
     *
     * @throws dev.lakehouse.InvalidInputException at once or later, if it is not well-formed
     */
    Cursor<StructVector> parse(Path file, Dialect dialect);

    /** Parses a few megabytes that have no header. */
    Cursor<StructVector> parse(String text, Dialect dialect);

    @Override
    void close();
}
