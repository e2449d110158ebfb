package dev.lakehouse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * A handle on one Iceberg table. It is thread-safe and never stale: every call sees the latest commit.
 */
public interface LakeTable extends TableWrites {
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

    /** Returns the greatest sequence number that a writer has committed with {@link #once}. */
    OptionalLong lastSequence(String writerId);

    /** Returns how far the table's rows reach in a source, as a {@link StreamWriter} or {@link #advancing} has last committed it. */
    Optional<String> position(String source);

    /** Starts to describe a writer that takes rows one at a time. {@code source} is the name under which its position is kept. */
    StreamWriter.Builder newStream(String source);

    /**
     * Follows the changes of the main branch.
     *
     * @param position that of the last step which has been dealt with, or null to start with all the rows that the table has now
     */
    ChangeFollower follow(@Nullable String position);

    /** Commits everything that the block does to its table together. See {@link Lakehouse#transaction}. */
    void transaction(Consumer<? super LakeTable> block);

    /** Starts a scan of all rows and columns. */
    LakeScan scan();

    /** Starts a feed of all the changes to the rows, to be narrowed to some commits. */
    LakeChanges changes();

    /** Starts to describe changes to the columns, the key, the partitioning, the sort order or the format version. */
    TableAlteration alter();

    /** Returns the branches and tags, through which commits are also published and rolled back. */
    TableRefs refs();

    /** Returns the table's metadata as rows. */
    TableInspection inspect();

    /** Returns compaction, expiry and the other upkeep of the table. */
    TableMaintenance maintenance();

    /** Returns the rules about the table's rows. */
    TableQuality quality();

    /** Returns the versions of the metadata that the table remembers, oldest first. The last is the current one. */
    List<MetadataVersion> metadataVersions();

    /**
     * Brings back, in a new commit, the schema, partitioning, sort order, properties, branches and tags of an earlier
     * version. Later snapshots stay until they expire, and so do the format version and what {@link #once} has recorded.
     *
     * @throws NotFoundException if that version, or a snapshot or file that it needs, is gone
     */
    void restore(String metadataLocation);

    /**
     * Declares that no other catalog writes this {@linkplain Lakehouse#registerTable registered} table any more, so that
     * its obsolete files may be deleted.
     */
    void takeOwnership();

    /** Returns Iceberg's own view of the table as it is now. Its commits take the same path as this library's. */
    Table iceberg();
}
