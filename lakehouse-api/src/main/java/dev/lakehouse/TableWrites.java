package dev.lakehouse;

import java.util.stream.Stream;

/**
 * The ways to change a table's rows. Each is atomic, and durable before it returns. If it fails, or the thread is
 * interrupted, the table stays as it was. Appends that threads make at the same time may share one snapshot.
 */
public interface TableWrites {
    /**
     * Appends records, beans, maps or {@link Row}s. Their names are matched to the columns, and an optional column that
     * they lack is null.
     *
     * @throws InvalidInputException naming the column, the row and the value, if a value does not fit
     */
    Commit append(Iterable<?> objects);

    /** Appends as {@link #append(Iterable)} does, in bounded memory however long the stream is, and closes the stream. */
    Commit append(Stream<?> objects);

    /** Appends the result of a scan or any other {@code Rows}, matching columns by name. */
    Commit append(Rows rows);
}
