package dev.lakehouse.core.commit;

import dev.lakehouse.Metastore;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.change.Update;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.NamespaceDirectory;
import dev.lakehouse.core.metastore.Reservations;
import dev.lakehouse.core.metastore.RestConnection;
import dev.lakehouse.core.metastore.RestExtension;
import dev.lakehouse.core.metastore.RestNamespaces;
import dev.lakehouse.core.storage.PendingSyncs;
import dev.lakehouse.spi.LakehouseSettings;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** An Iceberg REST catalog. It only delegates. */
public sealed class RestDirectory implements Directory permits ServedDirectory {
    private final RESTCatalog server;
    private final String warehouse;
    private final RestNamespaces namespaces;
    private final RestPublisher publisher;

    RestDirectory(RESTCatalog server, String warehouse, RestCommits commits, MetadataFiles files) {
        this.server = server;
        this.warehouse = warehouse;
        this.namespaces = new RestNamespaces(server);
        this.publisher = new RestPublisher(server, commits, files);
    }

    public static Directory open(Metastore.Rest rest, LakehouseSettings settings, MetadataFiles files) {
        RestConnection connection = RestConnection.open(
                rest,
                Objects.requireNonNullElse(settings.name(), "lakehouse"),
                settings.readOnly(),
                new GuardedStore(files.io(), location -> false));
        RESTCatalog server = connection.catalog();
        RestExtension extension = connection.extension();
        return extension != null
                ? new ServedDirectory(server, extension, files)
                : new RestDirectory(
                        server,
                        settings.storage().location(),
                        new PortableCommits(server, new RestNamespaces(server)),
                        files);
    }

    @Override
    public String name() {
        return server.name();
    }

    @Override
    public String warehouse() {
        return warehouse;
    }

    @Override
    public NamespaceDirectory namespaces() {
        return namespaces;
    }

    @Override
    public List<TableIdentifier> tables() {
        return namespaces.all().stream()
                .flatMap(namespace -> tables(namespace).stream())
                .toList();
    }

    @Override
    public List<TableIdentifier> tables(Namespace namespace) {
        return server.listTables(namespace);
    }

    @Override
    public boolean exists(TableIdentifier name) {
        return load(name).isPresent();
    }

    @Override
    public Optional<TableMetadata> load(TableIdentifier name) {
        return publisher.load(name);
    }

    @Override
    public List<TableMetadata> publish(List<Update> updates, PendingSyncs syncs) {
        return publisher.publish(updates, syncs);
    }

    @Override
    public void rename(TableIdentifier from, TableIdentifier to) {
        Identifiers.checkNew(to);
        if (exists(from)) {
            namespaces.ensure(to.namespace());
        }
        server.renameTable(from, to);
    }

    @Override
    public boolean drop(TableIdentifier name) {
        return server.dropTable(name, false);
    }

    @Override
    public void register(TableIdentifier name, String metadataLocation) {
        namespaces.ensure(Identifiers.checkNew(name).namespace());
        server.registerTable(name, metadataLocation);
    }

    /** The protocol does not say whether a table was registered, so no file of it is deleted from here. */
    @Override
    public boolean recordsOwnership() {
        return false;
    }

    @Override
    public boolean owns(TableMetadata table) {
        return false;
    }

    @Override
    public void takeOwnership(TableIdentifier name, TableMetadata table, Predicate<String> inFolder) {
        throw new UnsupportedFeatureException(
                "This REST catalog keeps no record of who owns " + name + ". Its files are the server's to delete.");
    }

    /** The protocol has no conditional drop. Only a purge needs one, and no table here is {@linkplain #owns owned}. */
    @Override
    public boolean dropAt(TableIdentifier name, TableMetadata version) {
        throw new UnsupportedFeatureException("This REST catalog cannot drop " + name + " at one version.");
    }

    @Override
    public List<String> metadataOfOthers(TableIdentifier name) {
        return tables().stream()
                .filter(other -> !other.equals(name))
                .flatMap(other -> load(other).stream())
                .map(TableMetadata::metadataFileLocation)
                .toList();
    }

    @Override
    public List<String> ownFiles() {
        return List.of();
    }

    @Override
    public Optional<Reservations> reservations() {
        return Optional.empty();
    }

    @Override
    public Optional<JobBoard> jobs() {
        return Optional.empty();
    }

    @Override
    public Catalog iceberg(Tables tables, Consumer<TableVersion> purge) {
        return server;
    }

    @Override
    public void close() {
        RestConnection.close(server);
    }
}
