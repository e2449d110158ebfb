package dev.lakehouse.core.commit;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.change.Update;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.metastore.AuditTable;
import dev.lakehouse.core.metastore.CatalogRecord;
import dev.lakehouse.core.metastore.Database;
import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.JobTable;
import dev.lakehouse.core.metastore.Namespaces;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.metastore.Pointers;
import dev.lakehouse.core.metastore.Principals;
import dev.lakehouse.core.metastore.Receipts;
import dev.lakehouse.core.metastore.Reservations;
import dev.lakehouse.core.metastore.RuleTable;
import dev.lakehouse.core.storage.LocalPaths;
import dev.lakehouse.core.storage.PendingSyncs;
import dev.lakehouse.spi.LakehouseSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** One catalog in a SQLite or PostgreSQL metastore. It only delegates. */
public final class SqlDirectory implements Directory {
    private final Database database;
    private final CatalogRecord catalog;
    private final MetadataFiles files;
    private final Namespaces namespaces;
    private final Pointers pointers;
    private final Ownership ownership;
    private final Reservations reservations;
    private final Publisher publisher;

    private SqlDirectory(Database database, CatalogRecord catalog, MetadataFiles files, Workers workers) {
        this.database = database;
        this.catalog = catalog;
        this.files = files;
        this.namespaces = new Namespaces(database, catalog.name());
        this.pointers = new Pointers(database, catalog.name(), namespaces, Pointers.Kind.TABLE);
        this.ownership = new Ownership(database, catalog.name());
        this.reservations = new Reservations(database, catalog.name());
        this.publisher = new Publisher(pointers, ownership, files, workers.io());
    }

    public static Directory open(LakehouseSettings settings, MetadataFiles files, Workers workers) {
        Database database = Database.open(settings.metastore(), settings.readOnly());
        try {
            return new SqlDirectory(
                    database,
                    CatalogRecord.open(
                            database,
                            settings.name(),
                            settings.storage().location(),
                            files.io(),
                            settings.upgradeMetastore()),
                    files,
                    workers);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    @Override
    public String name() {
        return catalog.name();
    }

    @Override
    public String warehouse() {
        return catalog.warehouse();
    }

    @Override
    public Namespaces namespaces() {
        return namespaces;
    }

    @Override
    public List<TableIdentifier> tables() {
        return pointers.all();
    }

    @Override
    public List<TableIdentifier> tables(Namespace namespace) {
        return pointers.in(namespace);
    }

    @Override
    public boolean exists(TableIdentifier name) {
        return pointers.find(name).isPresent();
    }

    /** Loads a table whose pointer has just been read. */
    public Optional<TableMetadata> load(TableIdentifier name, Optional<String> location) {
        return publisher.load(name, location);
    }

    @Override
    public Optional<TableMetadata> load(TableIdentifier name) {
        return publisher.load(name);
    }

    /** Iceberg's callers expect a load to notice a metadata file that has gone missing. */
    Optional<TableMetadata> loadAfresh(TableIdentifier name) {
        pointers.find(name).ifPresent(files::forget);
        return load(name);
    }

    @Override
    public List<TableMetadata> publish(List<Update> updates, PendingSyncs syncs) {
        return publisher.publish(updates, syncs);
    }

    @Override
    public void rename(TableIdentifier from, TableIdentifier to) {
        pointers.rename(from, to);
    }

    @Override
    public boolean drop(TableIdentifier name) {
        return pointers.drop(name);
    }

    @Override
    public void register(TableIdentifier name, String metadataLocation) {
        publish(List.of(new Update(name, null, files.read(metadataLocation), false)), PendingSyncs.none(files.io()));
    }

    /** Points a table that exists to another metadata file, as if it had been dropped and registered. */
    public void registerOver(TableVersion table, TableMetadata other) {
        MetadataFiles.checkVersion(other);
        ownership.borrow(other);
        pointers.swap(List.of(new Pointers.Swap(
                table.name(), table.metadata().metadataFileLocation(), other.metadataFileLocation())));
    }

    @Override
    public boolean recordsOwnership() {
        return true;
    }

    public Ownership ownership() {
        return ownership;
    }

    @Override
    public boolean owns(TableMetadata table) {
        return ownership.owns(table);
    }

    @Override
    public void takeOwnership(TableIdentifier name, TableMetadata table, Predicate<String> inFolder) {
        for (TableIdentifier other : pointers.all()) {
            if (!other.equals(name) && pointers.find(other).filter(inFolder).isPresent()) {
                throw new InvalidInputException("Tables " + name + " and " + other + " share the folder "
                        + table.location() + ", so neither may delete files. Drop one of them first.");
            }
        }
        ownership.take(table);
    }

    @Override
    public boolean dropAt(TableIdentifier name, TableMetadata version) {
        return pointers.dropAt(name, version.metadataFileLocation());
    }

    @Override
    public List<String> metadataOfOthers(TableIdentifier name) {
        return pointers.allLocationsBut(name);
    }

    @Override
    public List<String> ownFiles() {
        return database.file().stream()
                .map(LocalPaths::locationOf)
                .flatMap(file -> Stream.of("", "-journal", "-wal", "-shm").map(file::concat))
                .toList();
    }

    @Override
    public Optional<Reservations> reservations() {
        return Optional.of(reservations);
    }

    @Override
    public Optional<JobBoard> jobs() {
        return Optional.of(new JobTable(database, name()));
    }

    public Principals principals() {
        return new Principals(database, name());
    }

    @Override
    public boolean hasPrincipals() {
        return !principals().all().isEmpty();
    }

    public RuleTable rules() {
        return new RuleTable(database, name());
    }

    public AuditTable audit() {
        return new AuditTable(database, name());
    }

    public Receipts receipts() {
        return new Receipts(database, name());
    }

    public boolean isRecorded() {
        return catalog.isStored(database);
    }

    public void deleteRecords() {
        catalog.delete(database);
    }

    @Override
    public Catalog iceberg(Tables tables, Consumer<TableVersion> purge) {
        return new IcebergCatalog(
                name(), this, pointers, new Pointers(database, name(), namespaces, Pointers.Kind.VIEW), tables, purge);
    }

    @Override
    public void close() {
        database.close();
    }
}
