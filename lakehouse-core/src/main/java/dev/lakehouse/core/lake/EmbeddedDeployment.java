package dev.lakehouse.core.lake;

import dev.lakehouse.Deployment;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.commit.Directory;
import dev.lakehouse.core.commit.SqlDirectory;
import dev.lakehouse.core.maintenance.cleanup.Purge;
import java.util.Comparator;
import org.apache.iceberg.catalog.Namespace;

/** The {@link Deployment} of this library. */
record EmbeddedDeployment(Parts parts) implements Deployment {
    @Override
    public Status status() {
        Directory directory = parts.directory();
        return parts.call(
                "look at the metastore",
                () -> new Status(
                        directory.name(),
                        parts.settings().metastore().toString(),
                        directory.warehouse(),
                        !(directory instanceof SqlDirectory sql) || sql.isRecorded(),
                        parts.namespaces().all().size(),
                        directory.tables().size(),
                        parts.views().all().size()));
    }

    @Override
    public void delete() {
        if (parts.directory() instanceof SqlDirectory sql) {
            parts.checkWritable();
            parts.run("delete the lakehouse", sql::deleteRecords);
        }
    }

    @Override
    public void purge() {
        if (!(parts.directory() instanceof SqlDirectory)) {
            throw new UnsupportedFeatureException(
                    "This is a connection to a REST catalog, and cannot purge the lakehouse behind it. Purge single tables, or use the server's own manifest.");
        }
        parts.checkWritable();
        parts.run("purge the lakehouse", () -> {
            parts.directory().tables().forEach(table -> new Purge().runWhereAllowed(parts.subject(table)));
            parts.views().all().forEach(parts.views()::drop);
            parts.namespaces().all().stream()
                    .sorted(Comparator.comparingInt(Namespace::length).reversed())
                    .forEach(parts.namespaces()::drop);
        });
        delete();
    }

    @Override
    public String toString() {
        return "Deployment of " + parts.directory().name();
    }
}
