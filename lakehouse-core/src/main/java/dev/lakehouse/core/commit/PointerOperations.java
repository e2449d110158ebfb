package dev.lakehouse.core.commit;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.spi.Store;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** The commit path as Iceberg's own {@code Table} and {@code Catalog} use it. */
final class PointerOperations implements TableOperations {
    private final TableIdentifier name;
    private final Committer committer;
    private final Store io;
    private volatile @Nullable TableMetadata current;

    PointerOperations(TableIdentifier name, @Nullable TableMetadata current, Committer committer) {
        this.name = name;
        this.current = current;
        this.committer = committer;
        this.io = new GuardedStore(
                committer.io(),
                location -> this.current == null || committer.directory().owns(requireNonNull(this.current)));
    }

    @Override
    public @Nullable TableMetadata current() {
        return current;
    }

    @Override
    public @Nullable TableMetadata refresh() {
        TableMetadata known = current;
        TableMetadata latest = known == null
                ? committer.directory().load(name).orElse(null)
                : committer.directory().reload(name, known);
        current = latest;
        return latest;
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (!next.equals(base)) {
            DoubledFiles.check(next, io);
            // What has a file already is being registered, and keeps its dates.
            TableMetadata dated =
                    next.metadataFileLocation() == null ? committer.timeline().stamp(base, next) : next;
            current = committer
                    .publish(List.of(new Directory.Update(name, base, dated, false)), committer.newSyncs())
                    .get(0);
        }
    }

    @Override
    public Store io() {
        return io;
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
        return new Draft(name, uncommitted, io);
    }
}
