package dev.lakehouse;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    /**
     * Inserts rows, each in place of every row that has its key. The rows are given as to {@link #append(Iterable)}, and
     * may be more than fit in memory.
     *
     * @param key the columns to match by; the default is the table's key
     * @throws InvalidInputException naming the key, if two of the rows have the same one or it is null
     */
    Commit upsert(Iterable<?> objects, String... key);

    /** Upserts the objects of a stream, and closes it. */
    Commit upsert(Stream<?> objects, String... key);

    /** Upserts {@code Rows}. */
    Commit upsert(Rows rows, String... key);

    /** Starts to describe a merge of records, beans, maps or {@link Row}s. */
    Merge merge(Iterable<?> objects);

    /** Starts to describe a merge of a stream, which is closed when the merge has run. */
    Merge merge(Stream<?> objects);

    /** Starts to describe a merge of {@code Rows}. */
    Merge merge(Rows rows);

    /** Deletes the rows for which a filter is true. */
    Commit delete(Filter filter);

    /** Deletes the rows for which a SQL condition is true. See {@link Filter#sql}. */
    default Commit delete(String condition, @Nullable Object... parameters) {
        return delete(Filter.sql(condition, parameters));
    }

    /** Deletes all rows. Earlier snapshots keep theirs. */
    default Commit truncate() {
        return delete(Filter.all());
    }

    /**
     * Changes the rows for which a filter is true.
     *
     * <pre>{@code
     * orders.update(col("id").eq(7), set("status", "paid"));
     * }</pre>
     */
    Commit update(Filter filter, Assignments assignments);

    /** Changes the rows for which a SQL condition is true. See {@link Filter#sql}. */
    default Commit update(String condition, Assignments assignments, @Nullable Object... parameters) {
        return update(Filter.sql(condition, parameters), assignments);
    }

    /** Deletes the rows for which a filter is true, and appends others, whether or not it is true for those. */
    Commit overwrite(Filter filter, Iterable<?> objects);

    /** Overwrites with the objects of a stream, and closes it. */
    Commit overwrite(Filter filter, Stream<?> objects);

    /** Overwrites with {@code Rows}. */
    Commit overwrite(Filter filter, Rows rows);

    /** Replaces each partition that gets a row. A table that is not partitioned is one partition. */
    Commit overwritePartitions(Iterable<?> objects);

    /** Replaces partitions with the objects of a stream, and closes it. */
    Commit overwritePartitions(Stream<?> objects);

    /** Replaces partitions with {@code Rows}. */
    Commit overwritePartitions(Rows rows);

    /**
     * Makes a write exactly-once. If this writer has already committed this sequence number to the table, the write does
     * nothing and reports {@link Commit#replayed()}. Sequences may be committed in any order.
     *
     * <pre>{@code
     * long next = orders.lastSequence("importer").orElse(0) + 1;
     * orders.once("importer", next).append(batch);
     * }</pre>
     */
    TableWrites once(String writerId, long sequence);

    /**
     * Moves the table's {@linkplain LakeTable#position position} in a source, in the same commit as the write. If it is at {@code to} already, the write does
     * nothing and reports {@link Commit#replayed()}. Call it once for each source.
     *
     * @param from null for a source that the table has no position in
     * @throws CommitConflictException from the write, if the position is anywhere else, because another writer has moved it
     */
    TableWrites advancing(String source, @Nullable String from, String to);

    /** Sends writes to a branch, which has to exist. */
    TableWrites toBranch(String branch);

    /** Lets a write add the columns and nested fields that its rows have and the table lacks, in the same commit. */
    TableWrites addingColumns();
}
