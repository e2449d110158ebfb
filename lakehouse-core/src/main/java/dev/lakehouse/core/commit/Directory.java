package dev.lakehouse.core.commit;

import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.NamespaceDirectory;
import dev.lakehouse.core.metastore.Pointers;
import dev.lakehouse.core.metastore.Reservations;
import dev.lakehouse.core.storage.PendingSyncs;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/** What a lakehouse needs of its metastore, be that SQL tables or a REST catalog. It throws Iceberg's exceptions. */
public interface Directory extends AutoCloseable {
    /**
     * A table that is to go from one version to the next. A null base creates it, and an equal one only checks it.
     *
     * @param pinned whether the change rests on rows that were read, so that a commit to any branch is a conflict
     */
    record Update(TableIdentifier name, @Nullable TableMetadata base, TableMetadata next, boolean pinned) {
        List<Snapshot> newSnapshots() {
            return next.snapshots().stream()
                    .filter(snapshot -> base == null || base.snapshot(snapshot.snapshotId()) == null)
                    .toList();
        }
    }

    /** Returns the catalog's name. */
    String name();

    /** Returns the folder for new tables, as it is spelled in the metastore. */
    String warehouse();

    NamespaceDirectory namespaces();

    List<TableIdentifier> tables();

    List<TableIdentifier> tables(Namespace namespace);

    boolean exists(TableIdentifier name);

    Optional<TableMetadata> load(TableIdentifier name);

    /** Loads the successor of a version. A namesake that was created after a drop is another table. */
    default TableMetadata reload(TableIdentifier name, TableMetadata known) {
        return load(name)
                .filter(latest -> known.uuid() == null || known.uuid().equals(latest.uuid()))
                .orElseThrow(() -> Pointers.Kind.TABLE.missing(name));
    }

    /**
     * Commits all the updates or none, and returns the new versions. Any error but the last below means none.
     *
     * @param syncs holds the files that the new versions refer to, until they are durable
     * @throws CommitFailedException if another writer got in first
     * @throws CommitStateUnknownException if they may have been committed
     */
    List<TableMetadata> publish(List<Update> updates, PendingSyncs syncs);

    /** Creates the new namespace if need be. */
    void rename(TableIdentifier from, TableIdentifier to);

    /** Returns whether there was such a table. */
    boolean drop(TableIdentifier name);

    /** Drops a table unless it has changed, and tells whether it did. */
    boolean dropAt(TableIdentifier name, TableMetadata version);

    void register(TableIdentifier name, String metadataLocation);

    /** Tells whether it is known which tables were registered. Otherwise none is {@linkplain #owns owned}. */
    boolean recordsOwnership();

    /** Tells whether this lakehouse may delete the table's files. */
    boolean owns(TableMetadata table);

    /** {@code inFolder} tells whether a location lies in the table's folder. */
    void takeOwnership(TableIdentifier name, TableMetadata table, Predicate<String> inFolder);

    /** Returns the current metadata file of every table and view in the metastore, in any catalog, but for one table. */
    List<String> metadataOfOthers(TableIdentifier name);

    /** Returns the files on this machine that the metastore itself consists of. */
    List<String> ownFiles();

    /** Tells whether this is a metastore that others than the application can be let into. */
    default boolean hasPrincipals() {
        return false;
    }

    /** Returns the job queue, which other makers' REST catalogs lack. */
    Optional<JobBoard> jobs();

    /** Returns the reservations of tables, which only a SQL metastore has. */
    Optional<Reservations> reservations();

    /** Returns Iceberg's own view of the catalog. {@code purge} drops a table with those of its files that may be deleted. */
    Catalog iceberg(Tables tables, Consumer<TableVersion> purge);

    @Override
    void close();
}
