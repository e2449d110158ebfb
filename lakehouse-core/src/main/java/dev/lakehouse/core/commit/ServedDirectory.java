package dev.lakehouse.core.commit;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.metastore.RestExtension;
import dev.lakehouse.core.metastore.RestJobs;
import dev.lakehouse.core.metastore.RestNamespaces;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.util.JsonUtil;

/** A REST catalog that a Lakehouse server offers. It also tells what maintenance has to know, and has a job queue. */
public final class ServedDirectory extends RestDirectory {
    private final RestExtension extension;

    ServedDirectory(RESTCatalog server, RestExtension extension, MetadataFiles files) {
        super(
                server,
                requireNonNull(server.properties().get(RestExtension.WAREHOUSE)),
                new ExactCommits(extension, new RestNamespaces(server)),
                files);
        this.extension = extension;
    }

    public RestExtension extension() {
        return extension;
    }

    @Override
    public boolean recordsOwnership() {
        return true;
    }

    @Override
    public boolean owns(TableMetadata table) {
        return JsonUtil.getBool(
                "owned",
                extension.get("ownership", Map.of("table-uuid", Ownership.key(table), "location", table.location())));
    }

    @Override
    public void takeOwnership(TableIdentifier name, TableMetadata table, Predicate<String> inFolder) {
        extension.post("ownership", RestExtension.object().put("table", name.toString()));
    }

    @Override
    public boolean dropAt(TableIdentifier name, TableMetadata version) {
        return extension.dropAt(name, version);
    }

    @Override
    public List<String> metadataOfOthers(TableIdentifier name) {
        return JsonUtil.getStringList("locations", extension.get("neighbours", Map.of("table", name.toString())));
    }

    @Override
    public List<String> ownFiles() {
        return JsonUtil.getStringList("locations", extension.get("metastore-files", Map.of()));
    }

    @Override
    public Optional<JobBoard> jobs() {
        return Optional.of(new RestJobs(extension));
    }

    @Override
    public void close() {
        try (extension) {
            super.close();
        }
    }
}
