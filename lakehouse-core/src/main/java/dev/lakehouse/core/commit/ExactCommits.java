package dev.lakehouse.core.commit;

import dev.lakehouse.core.metastore.RestExtension;
import dev.lakehouse.core.metastore.RestNamespaces;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Commits to a Lakehouse server, which takes one only if each table is at the very version that it was made from, as a SQL metastore does. */
record ExactCommits(RestExtension server, RestNamespaces namespaces) implements RestCommits {
    @Override
    public Supplier<List<TableMetadata>> prepare(List<Directory.Update> updates) {
        updates.stream()
                .filter(update -> update.base() == null)
                .forEach(update -> namespaces.ensure(update.name().namespace()));
        List<UpdateTableRequest> changes =
                updates.stream().map(ExactCommits::toRequest).toList();
        List<TableMetadata> bases = updates.stream()
                .flatMap(update -> Stream.ofNullable(update.base()))
                .toList();
        return () -> {
            if (changes.size() == 1) {
                return List.of(server.commit(changes.get(0), bases));
            }
            server.commitAll(changes, bases);
            return updates.stream().map(Directory.Update::next).toList();
        };
    }

    private static UpdateTableRequest toRequest(Directory.Update update) {
        TableMetadata next = update.next();
        if (update.base() != null) {
            return UpdateTableRequest.create(update.name(), List.of(), next.changes());
        }
        List<MetadataUpdate> changes = new ArrayList<>(List.of(
                new MetadataUpdate.AssignUUID(next.uuid()),
                new MetadataUpdate.UpgradeFormatVersion(next.formatVersion())));
        changes.addAll(next.changes());
        return UpdateTableRequest.create(update.name(), UpdateRequirements.forCreateTable(changes), changes);
    }
}
