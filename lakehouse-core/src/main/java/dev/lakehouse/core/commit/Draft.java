package dev.lakehouse.core.commit;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table whose commits go no further than memory. It notes the files that they write, so that it can be thrown away. */
final class Draft implements TableOperations {
    private final FileIO storage;
    private final Queue<String> written = new ConcurrentLinkedQueue<>();
    private TableMetadata current;

    Draft(TableMetadata base, FileIO storage) {
        this.current = base;
        this.storage = storage;
    }

    void discard() {
        Leftovers.delete(storage, written);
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
        current = next;
    }

    @Override
    public FileIO io() {
        return storage;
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
