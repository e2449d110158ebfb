package dev.lakehouse.core.commit;

import dev.lakehouse.core.storage.PendingSyncs;
import dev.lakehouse.spi.Store;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** A table whose commits go no further than memory. It notes the files that they write, so that it can be thrown away. */
final class Draft implements TableOperations {
    private final TableIdentifier name;
    private final TableMetadata start;
    private final PendingSyncs syncs;
    private final Timeline timeline;
    private final @Nullable String author;
    private final Queue<String> written = new ConcurrentLinkedQueue<>();
    private final Queue<Long> reservedSnapshotIds = new ArrayDeque<>();
    private volatile TableMetadata current;

    private boolean pinned;
    private @Nullable TableMetadata published;

    Draft(TableIdentifier name, TableMetadata start, Store storage) {
        this(name, start, PendingSyncs.none(storage), Timeline.SYSTEM, null);
    }

    Draft(TableIdentifier name, TableMetadata start, PendingSyncs syncs, Timeline timeline, @Nullable String author) {
        this.author = author;
        this.timeline = timeline;
        this.name = name;
        this.start = start;
        this.current = start;
        this.syncs = syncs;
    }

    static Table view(TableIdentifier name, TableOperations operations) {
        return new BaseTable(operations, name.toString(), report -> {});
    }

    Table table() {
        return view(name, this);
    }

    TableMetadata start() {
        return start;
    }

    PendingSyncs syncs() {
        return syncs;
    }

    /** Puts the author's name into the summary of a snapshot. */
    <T extends SnapshotUpdate<?>> T signed(T update) {
        if (author != null) {
            update.set(Tables.AUTHOR, author);
        }
        return update;
    }

    /** Notes that the changes rest on what was read from the table, and not only on what they touch. */
    void pin() {
        pinned = true;
    }

    /** Applies a change of several steps, all or none. */
    <T> T apply(Function<Draft, T> change) {
        TableMetadata before = current;
        try {
            return change.apply(this);
        } catch (RuntimeException e) {
            current = before;
            throw e;
        } finally {
            reservedSnapshotIds.clear();
        }
    }

    void update(Consumer<TableMetadata.Builder> change) {
        TableMetadata.Builder next = TableMetadata.buildFrom(current);
        change.accept(next);
        commit(current, next.build());
    }

    /** Gives the next snapshot an id that was chosen beforehand, so that it is the same in every attempt. */
    void reserveSnapshotId(long id) {
        reservedSnapshotIds.add(id);
    }

    /** A table that is yet to be created has no metadata file. */
    Directory.Update toUpdate() {
        return new Directory.Update(name, start.metadataFileLocation() == null ? null : start, current, pinned);
    }

    void setPublished(TableMetadata version) {
        published = version;
    }

    /** Returns the table's version once the draft has been committed, which is its start if it changed nothing. */
    TableMetadata published() {
        return published != null ? published : start;
    }

    void discard() {
        Leftovers.delete(io(), written);
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        if (!base.equals(current)) {
            throw new org.apache.iceberg.exceptions.CommitFailedException("Cannot commit: stale table metadata");
        }
        current = next.equals(base) ? next : timeline.stamp(base, next);
    }

    @Override
    public long newSnapshotId() {
        return Objects.requireNonNullElseGet(reservedSnapshotIds.poll(), TableOperations.super::newSnapshotId);
    }

    @Override
    public Store io() {
        return syncs.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        String location = MetadataFiles.locationFor(current, fileName);
        written.add(location);
        return location;
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(current.location(), current.properties());
    }
}
