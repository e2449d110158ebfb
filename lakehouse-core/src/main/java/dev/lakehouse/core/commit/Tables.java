package dev.lakehouse.core.commit;

import dev.lakehouse.NotFoundException;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.metastore.Pointers;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;

/** Finds the tables of one catalog, and brings new ones into it. */
public final class Tables {
    private static final int LOCK_STRIPES = 64;
    private static final int MAX_FOLDER_NAME = 100;

    private final Pointers pointers;
    private final Ownership ownership;
    private final MetadataFiles files;
    private final String warehouse;

    /** Threads of this process take turns at a table, rather than race for its pointer. */
    private final List<Lock> commitLocks = Stream.<Lock>generate(() -> new ReentrantLock(true))
            .limit(LOCK_STRIPES)
            .toList();

    public Tables(Pointers pointers, Ownership ownership, MetadataFiles files, String warehouse) {
        this.pointers = pointers;
        this.ownership = ownership;
        this.files = files;
        this.warehouse = warehouse;
    }

    public boolean exists(TableIdentifier name) {
        return pointers.find(name).isPresent();
    }

    public TableVersion latest(TableIdentifier name) {
        PointerOperations operations = operations(name);
        return new TableVersion(
                name, Failures.translating("open table " + name, operations::refresh), operations, lockFor(name));
    }

    /** Describes a table that comes to exist with its first commit. */
    public TableVersion proposed(
            TableIdentifier name, Schema schema, PartitionSpec spec, SortOrder order, Map<String, String> properties) {
        Map<String, String> withDefaults = new HashMap<>(properties);
        withDefaults.putIfAbsent(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
        TableMetadata metadata = TableMetadata.newTableMetadata(schema, spec, order, uniqueFolder(name), withDefaults);
        return new TableVersion(name, metadata, operations(name), lockFor(name));
    }

    public void register(TableIdentifier name, String metadataLocation) {
        if (!files.io().newInputFile(metadataLocation).exists()) {
            throw new NotFoundException(
                    "Could not register " + name + ": the file " + metadataLocation + " does not exist.");
        }
        TableMetadata metadata = files.read(metadataLocation);
        boolean taken = exists(name);
        if (!taken) {
            // The mark comes first: left alone after a crash, it can only keep files from being deleted.
            ownership.borrow(metadata);
        }
        if (taken || !pointers.swap(name, null, metadataLocation)) {
            throw new AlreadyExistsException("Table already exists: %s", name);
        }
    }

    public void takeOwnership(TableIdentifier name) {
        ownership.take(latest(name).metadata());
    }

    /** No table's folder lies inside another's, and a recreated table never shares its namesake's. */
    private String uniqueFolder(TableIdentifier name) {
        String suffix = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits(), 12);
        return warehouse + "/" + folderName(name.namespace().toString()) + "/" + folderName(name.name()) + "-" + suffix;
    }

    private static String folderName(String name) {
        String safe = name.replaceAll("[^\\w.-]", "_");
        return safe.substring(0, Math.min(safe.length(), MAX_FOLDER_NAME));
    }

    private PointerOperations operations(TableIdentifier name) {
        return new PointerOperations(name, pointers, ownership, files);
    }

    private Lock lockFor(TableIdentifier name) {
        return commitLocks.get(Math.floorMod(name.hashCode(), LOCK_STRIPES));
    }
}
