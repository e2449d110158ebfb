package dev.lakehouse;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/**
 * A table-shaped result: what every read gives and every write takes. Each call computes the rows anew, unless they are
 * {@linkplain #cache() cached}.
 */
public interface Rows {
    /** Returns the columns. */
    Schema schema();

    /** Counts the rows, from metadata where that is exact. */
    long count();

    /** Reads all rows into memory. */
    List<Row> list();

    /**
     * Reads all rows as records or beans, whose properties are matched to columns by name. A single column can also be
     * read as its own type, such as {@code String.class}.
     */
    <T> List<T> list(Class<T> type);

    /** Reads the rows lazily, in bounded memory. Closing the stream stops the read-ahead at once. */
    Stream<Row> stream();

    /** Reads as {@link #list(Class)} does, but lazily, in bounded memory. */
    <T> Stream<T> stream(Class<T> type);

    /** Hands the rows over a batch of columns at a time, in order, on the calling thread. This is the fastest way to read. */
    void forEachBatch(Consumer<? super Batch> action);

    /** Reads the rows now and holds them in memory, as columns. */
    Rows cache();

    /**
     * Writes the rows into a file whose name ends in {@code .parquet}, {@code .csv}, {@code .json} or {@code .jsonl}, and returns how many
     * there were. See {@link #export(Path, ExportFormat)}.
     *
     * @throws InvalidInputException if CSV would have text that a spreadsheet runs as a formula. Then name the format
     */
    long export(Path file);

    /**
     * Writes the rows into a file, in bounded memory, and returns how many there were. The file appears whole, in place of
     * any other of its name. Text is gzipped if the name ends in {@code .gz}.
     */
    long export(Path file, ExportFormat format);

    /** Prints the first 20 rows to standard output. */
    default void show() {
        show(20);
    }

    /** Prints the first rows to standard output. */
    default void show(int maxRows) {
        System.out.println(toText(maxRows));
    }

    /** Returns the first rows as the text table that {@link #show()} prints. Long values are cut. */
    String toText(int maxRows);

    /** Returns the first 20 rows as an HTML table. */
    default String toHtml() {
        return toHtml(20);
    }

    /** Returns the first rows as an HTML table. Long values are cut, and all text is escaped. */
    String toHtml(int maxRows);
}
