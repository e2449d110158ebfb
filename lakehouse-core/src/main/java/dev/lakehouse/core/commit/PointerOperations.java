package dev.lakehouse.core.commit;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.LakehouseException;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.metastore.Pointers;
import dev.lakehouse.core.metastore.UncertainWriteException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Iceberg's view of one table's pointer. It follows one table: a namesake created after a drop is another. */
final class PointerOperations implements TableOperations {
    private final TableIdentifier name;
    private final Pointers pointers;
    private final Ownership ownership;
    private final MetadataFiles files;
    private volatile @Nullable TableMetadata current;

    PointerOperations(TableIdentifier name, Pointers pointers, Ownership ownership, MetadataFiles files) {
        this.name = name;
        this.pointers = pointers;
        this.ownership = ownership;
        this.files = files;
    }

    @Override
    public @Nullable TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        TableMetadata known = current;
        TableMetadata latest = load().orElseThrow(() -> new NoSuchTableException("Table does not exist: %s", name));
        if (known != null && known.uuid() != null && !known.uuid().equals(latest.uuid())) {
            throw new NoSuchTableException("Table does not exist any more, and another has its name: %s", name);
        }
        current = latest;
        return latest;
    }

    private Optional<TableMetadata> load() {
        Optional<String> location = pointers.find(name);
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

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (next.equals(base)) {
            return;
        }
        MetadataFiles.checkVersion(next);
        TableMetadata written = files.write(base, next);
        if (!publish(base, written)) {
            throw base == null
                    ? new AlreadyExistsException("Table already exists: %s", name)
                    : new CommitFailedException(
                            "Cannot commit: stale table metadata, as another writer changed %s", name);
        }
        files.published(base, written);
        current = written;
        if (base != null) {
            trimMetadataLog(base, written);
        }
    }

    /** Moves the pointer, once. The new file is deleted only when it is certain that the pointer did not move. */
    private boolean publish(@Nullable TableMetadata base, TableMetadata written) {
        String location = written.metadataFileLocation();
        boolean moved;
        try {
            Cancellation.check();
            moved = pointers.swap(name, base == null ? null : base.metadataFileLocation(), location);
        } catch (UncertainWriteException e) {
            confirm(location, e);
            return true;
        } catch (LakehouseException e) {
            Leftovers.delete(io(), List.of(location));
            throw e;
        }
        if (!moved) {
            Leftovers.delete(io(), List.of(location));
        }
        return moved;
    }

    /** Returns if the location is current or in the metadata log. Anything else proves nothing. */
    private void confirm(String location, UncertainWriteException uncertain) {
        try {
            if (load().filter(table -> table.metadataFileLocation().equals(location)
                            || table.previousFiles().stream()
                                    .anyMatch(entry -> entry.file().equals(location)))
                    .isPresent()) {
                return;
            }
        } catch (RuntimeException e) {
            uncertain.addSuppressed(e);
        }
        throw uncertain;
    }

    private void trimMetadataLog(TableMetadata base, TableMetadata committed) {
        try {
            Set<String> dropped = base.previousFiles().stream()
                    .map(TableMetadata.MetadataLogEntry::file)
                    .collect(Collectors.toCollection(HashSet::new));
            committed.previousFiles().forEach(entry -> dropped.remove(entry.file()));
            if (!dropped.isEmpty()
                    && committed.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, false)
                    && ownership.owns(committed)) {
                Leftovers.delete(io(), dropped);
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(PointerOperations.class)
                    .warn("Committed to {}, but could not trim its old metadata files", name, e);
        }
    }

    @Override
    public FileIO io() {
        return files.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return MetadataFiles.locationFor(requireNonNull(current), fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return temp(requireNonNull(current)).locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
        return new Draft(uncommitted, io());
    }
}
