package dev.lakehouse.core.lake;

import dev.lakehouse.Deployment;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.access.Scope;
import dev.lakehouse.core.commit.Directory;
import dev.lakehouse.core.commit.SqlDirectory;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.cleanup.Purge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** The {@link Deployment} of this library. */
record EmbeddedDeployment(Parts parts) implements Deployment {
    @Override
    public Status status() {
        parts.guard().require(Act.ADMINISTER);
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
            parts.guard().requireToGovern(Act.ADMINISTER, Scope.LAKEHOUSE, "delete the lakehouse", "lakehouse");
            parts.run("delete the lakehouse", sql::deleteRecords);
        }
    }

    @Override
    public Purged purge() {
        if (!(parts.directory() instanceof SqlDirectory)) {
            throw new UnsupportedFeatureException(
                    "This is a connection to a REST catalog, and cannot purge the lakehouse behind it. Purge single tables, or use the server's own manifest.");
        }
        parts.checkWritable();
        parts.guard().requireToGovern(Act.USE_ICEBERG, Scope.LAKEHOUSE, "purge the lakehouse", "lakehouse");
        Purged purged = parts.call("purge the lakehouse", this::purgeTables);
        parts.run("purge the lakehouse", () -> {
            parts.views().all().forEach(parts.views()::drop);
            parts.namespaces().all().stream()
                    .sorted(Comparator.comparingInt(Namespace::length).reversed())
                    .forEach(parts.namespaces()::drop);
        });
        delete();
        return purged;
    }

    private Purged purgeTables() {
        List<String> purged = new ArrayList<>();
        List<Kept> kept = new ArrayList<>();
        List<TableIdentifier> refused = new ArrayList<>();
        for (TableIdentifier name : parts.directory().tables()) {
            Subject table = parts.subject(name);
            String folder = table.metadata().location();
            try {
                long filesKept = new Purge().run(table).filesKept();
                if (filesKept == 0) {
                    purged.add(name.toString());
                } else {
                    kept.add(new Kept(
                            name.toString(),
                            folder,
                            "Files that lie outside its folder, or that another table had too, were kept: " + filesKept
                                    + "."));
                }
            } catch (InvalidInputException refusal) {
                refused.add(name);
                kept.add(new Kept(name.toString(), folder, String.valueOf(refusal.getMessage())));
            }
        }
        // These go last: a purge spares a neighbour's files only while the metastore lists that neighbour.
        refused.forEach(parts.directory()::drop);
        purged.sort(Comparator.naturalOrder());
        kept.sort(Comparator.comparing(Kept::table));
        return new Purged(purged, kept);
    }

    @Override
    public String toString() {
        return "Deployment of " + parts.directory().name();
    }
}
