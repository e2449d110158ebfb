package dev.lakehouse.core.commit;

import dev.lakehouse.core.commit.Directory.Update;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.metastore.Pointers;
import dev.lakehouse.core.metastore.UncertainWriteException;
import dev.lakehouse.core.storage.PendingSyncs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.slf4j.LoggerFactory;

/** Reads the tables' pointers in a SQL metastore, and is the one place that moves them. */
final class Publisher {
    private final Pointers pointers;
    private final Ownership ownership;
    private final MetadataFiles files;
    private final Executor background;

    Publisher(Pointers pointers, Ownership ownership, MetadataFiles files, Executor background) {
        this.background = background;
        this.pointers = pointers;
        this.ownership = ownership;
        this.files = files;
    }

    Optional<TableMetadata> load(TableIdentifier name) {
        return load(name, pointers.find(name));
    }

    Optional<TableMetadata> load(TableIdentifier name, Optional<String> pointer) {
        Optional<String> location = pointer;
        while (true) {
            try {
                return location.map(files::read);
            } catch (NotFoundException e) {
                // Later commits may have trimmed the file since the pointer was read.
                Optional<String> moved = pointers.find(name);
                if (moved.equals(location)) {
                    throw e;
                }
                location = moved;
            }
        }
    }

    /**
     * Commits all the updates or none, and returns the new versions. It throws as {@link Pointers#swap} does.
     *
     * @param syncs holds the files that the new versions refer to, until they are durable
     */
    List<TableMetadata> publish(List<Update> updates, PendingSyncs syncs) {
        List<String> newFiles = new ArrayList<>();
        List<TableMetadata> versions = new ArrayList<>();
        List<Pointers.Swap> swaps = new ArrayList<>();
        try {
            for (Update update : updates) {
                TableMetadata base = update.base();
                TableMetadata version = store(update, syncs, newFiles);
                versions.add(version);
                swaps.add(new Pointers.Swap(
                        update.name(),
                        base == null ? null : base.metadataFileLocation(),
                        version.metadataFileLocation()));
            }
            syncs.await();
            Cancellation.check();
            pointers.swap(swaps);
        } catch (UncertainWriteException e) {
            // The swaps were one transaction, so any that shows proves them all.
            LostReply.resolve(e, () -> swaps.stream().anyMatch(this::shows));
        } catch (RuntimeException e) {
            Leftovers.delete(syncs.io(), newFiles);
            throw e;
        }
        for (int i = 0; i < updates.size(); i++) {
            tidyUp(updates.get(i), versions.get(i));
        }
        return versions;
    }

    private TableMetadata store(Update update, PendingSyncs syncs, List<String> newFiles) {
        TableMetadata next = update.next();
        MetadataFiles.checkVersion(next);
        if (next.equals(update.base())) {
            return next;
        } else if (update.base() == null && next.metadataFileLocation() != null) {
            if (pointers.find(update.name()).isPresent()) {
                throw new AlreadyExistsException("Table already exists: %s", update.name());
            }
            // A registration. Its mark comes first: left alone after a crash, it only keeps files from being deleted.
            ownership.borrow(next);
            return next;
        }
        String location = MetadataFiles.nextLocation(update.base(), next);
        newFiles.add(location);
        return MetadataFiles.write(next, location, syncs);
    }

    /** Tells whether a swap's new location is current, or in the metadata log. */
    private boolean shows(Pointers.Swap swap) {
        return !swap.location().equals(swap.expected())
                && load(swap.name()).stream()
                        .flatMap(table -> Stream.concat(Stream.of(table.metadataFileLocation()), loggedFiles(table)))
                        .anyMatch(swap.location()::equals);
    }

    /** Nothing that goes wrong here may make a commit look as if it had failed. */
    private void tidyUp(Update update, TableMetadata committed) {
        try {
            TableMetadata base = update.base();
            files.published(base, committed);
            if (base != null
                    && committed.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, false)) {
                Set<String> kept = loggedFiles(committed).collect(Collectors.toSet());
                List<String> dropped =
                        loggedFiles(base).filter(file -> !kept.contains(file)).toList();
                if (!dropped.isEmpty() && ownership.owns(committed)) {
                    background.execute(() -> Leftovers.delete(files.io(), dropped));
                }
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Publisher.class)
                    .warn("Committed to {}, but could not trim its old metadata files", update.name(), e);
        }
    }

    private static Stream<String> loggedFiles(TableMetadata table) {
        return table.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file);
    }
}
