package dev.lakehouse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;

/**
 * A handle on one Iceberg table. It is thread-safe and never stale: every call sees the latest commit.
 *
 * <p>A write is one atomic commit, durable before the call returns. If it fails, or the thread is interrupted, the
 * table stays as it was.
 */
public interface LakeTable {
    /** Returns the full name, such as {@code sales.orders}. */
    String name();

    /** Returns the current schema. */
    Schema schema();

    /** Returns the names of the key columns, in schema order. */
    List<String> key();

    /** Returns how new rows are partitioned. */
    PartitionSpec spec();

    /** Returns how new rows are sorted. */
    SortOrder sortOrder();

    /** Returns the table's folder. */
    String location();

    /** Returns the current {@code metadata.json}, by which any engine can open the table. */
    String metadataLocation();

    /** Returns the Iceberg table properties. */
    Map<String, String> properties();

    /** Sets one table property. */
    void setProperty(String key, String value);

    /** Removes one table property, if it is set. */
    void removeProperty(String key);

    /** Returns the snapshots that the table keeps, oldest first. */
    List<Snapshot> snapshots();

    /** Returns the snapshot that scans read, which is absent until the first write. */
    Optional<Snapshot> currentSnapshot();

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

    /** Starts a scan of all rows and columns. */
    LakeScan scan();

    /**
     * Declares that no other catalog writes this {@linkplain Lakehouse#registerTable registered} table any more, so that
     * its obsolete files may be deleted.
     */
    void takeOwnership();

    /** Returns Iceberg's own view of the table as it is now. Its commits take the same path as this library's. */
    Table iceberg();
}
