package dev.lakehouse.core.commit;

import dev.lakehouse.core.commit.Directory.Update;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.storage.PendingSyncs;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTCatalog;

/** Loads tables from a REST catalog, and sends it commits. */
final class RestPublisher {
    private final RESTCatalog server;
    private final RestCommits commits;
    private final MetadataFiles files;

    RestPublisher(RESTCatalog server, RestCommits commits, MetadataFiles files) {
        this.server = server;
        this.commits = commits;
        this.files = files;
    }

    Optional<TableMetadata> load(TableIdentifier name) {
        return operations(server, name).map(table -> files.intern(table.current()));
    }

    /** Iceberg takes a name such as {@code sales.orders.files} for a metadata table, which is no table here. */
    static Optional<TableOperations> operations(RESTCatalog server, TableIdentifier name) {
        try {
            return server.loadTable(name) instanceof BaseTable table
                    ? Optional.of(table.operations())
                    : Optional.empty();
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
        }
    }

    /** See {@link Directory#publish}. A version is not the server's own if its reply has none. */
    List<TableMetadata> publish(List<Update> updates, PendingSyncs syncs) {
        updates.forEach(update -> MetadataFiles.checkVersion(update.next()));
        syncs.await();
        Supplier<List<TableMetadata>> commit = commits.prepare(updates);
        Cancellation.check();
        try {
            return commit.get();
        } catch (CommitStateUnknownException doubt) {
            LostReply.resolve(doubt, () -> shows(updates));
        } catch (RESTException e) {
            if (e instanceof CleanableFailure) {
                throw e;
            }
            // Iceberg reports a connection that broke, before or after the server acted, as a plain failure.
            LostReply.resolve(new CommitStateUnknownException(e), () -> shows(updates));
        } catch (RuntimeException e) {
            // A request that is repeated conflicts with its own commit, and a success can be unreadable.
            if (!showsOrIsUnknown(updates)) {
                throw e;
            }
        }
        return updates.stream().map(Update::next).toList();
    }

    private boolean showsOrIsUnknown(List<Update> updates) {
        try {
            return shows(updates);
        } catch (RuntimeException e) {
            throw new CommitStateUnknownException(e);
        }
    }

    /** Tells whether a table has a snapshot that the updates add. Their manifest lists have random names. */
    private boolean shows(List<Update> updates) {
        return updates.stream()
                .anyMatch(update -> update.next().changes().stream()
                        .anyMatch(change -> change instanceof MetadataUpdate.AddSnapshot added
                                && load(update.name())
                                        .map(table ->
                                                table.snapshot(added.snapshot().snapshotId()))
                                        .filter(found -> found.manifestListLocation()
                                                .equals(added.snapshot().manifestListLocation()))
                                        .isPresent()));
    }
}
