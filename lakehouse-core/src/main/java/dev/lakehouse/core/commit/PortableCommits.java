package dev.lakehouse.core.commit;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.commit.Directory.Update;
import dev.lakehouse.core.metastore.Pointers;
import dev.lakehouse.core.metastore.RestNamespaces;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.ImmutableTableCommit;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** Commits to any REST catalog, with no more than Iceberg's protocol has. */
record PortableCommits(RESTCatalog server, RestNamespaces namespaces) implements RestCommits {
    @Override
    public Supplier<List<TableMetadata>> prepare(List<Update> updates) {
        Update first = updates.get(0);
        if (updates.size() > 1 && updates.stream().anyMatch(update -> update.base() == null)) {
            throw new UnsupportedFeatureException(
                    "This REST catalog cannot create a table in a commit to several. Create the table first.");
        } else if (first.base() == null) {
            return prepareCreation(first.name(), first.next());
        } else if (updates.size() == 1 && !first.pinned()) {
            TableOperations table = RestPublisher.operations(server, first.name())
                    .orElseThrow(() -> Pointers.Kind.TABLE.missing(first.name()));
            return () -> {
                table.commit(first.base(), first.next());
                return List.of(table.current());
            };
        }
        return () -> {
            server.commitTransaction(
                    updates.stream().map(PortableCommits::toCommit).toList());
            return updates.stream().map(Update::next).toList();
        };
    }

    private Supplier<List<TableMetadata>> prepareCreation(TableIdentifier name, TableMetadata table) {
        namespaces.ensure(name.namespace());
        Catalog.TableBuilder builder = server.buildTable(name, table.schema())
                .withPartitionSpec(table.spec())
                .withSortOrder(table.sortOrder())
                .withProperties(table.properties())
                .withProperty(TableProperties.FORMAT_VERSION, String.valueOf(table.formatVersion()));
        if (table.currentSnapshot() == null) {
            return () ->
                    List.of(((HasTableOperations) builder.create()).operations().current());
        }
        // Its files have been written already, so the server has to agree to their folder and their field ids.
        BaseTransaction staged =
                (BaseTransaction) builder.withLocation(table.location()).createTransaction();
        TableMetadata empty = staged.currentMetadata();
        if (!empty.schema().sameSchema(table.schema()) || !empty.location().equals(table.location())) {
            throw new UnsupportedFeatureException("The REST catalog chooses its own folder or field ids for " + name
                    + ". Create the table first, and then load it.");
        }
        return () -> {
            staged.underlyingOps()
                    .commit(
                            null,
                            TableMetadata.buildFrom(empty)
                                    .setBranchSnapshot(table.currentSnapshot(), SnapshotRef.MAIN_BRANCH)
                                    .build());
            return List.of(staged.underlyingOps().current());
        };
    }

    /** By itself, the protocol checks only what a commit changes. */
    private static TableCommit toCommit(Update update) {
        TableMetadata base = requireNonNull(update.base());
        List<MetadataUpdate> changes = update.next().changes();
        ImmutableTableCommit.Builder commit = ImmutableTableCommit.builder()
                .identifier(update.name())
                .updates(changes)
                .requirements(UpdateRequirements.forUpdateTable(base, changes));
        if (update.pinned()) {
            commit.addRequirements(new UpdateRequirement.AssertCurrentSchemaID(base.currentSchemaId()));
            Stream.concat(Stream.of(SnapshotRef.MAIN_BRANCH), base.refs().keySet().stream())
                    .distinct()
                    .forEach(ref -> commit.addRequirements(new UpdateRequirement.AssertRefSnapshotID(
                            ref, base.ref(ref) == null ? null : base.ref(ref).snapshotId())));
        }
        return commit.build();
    }
}
