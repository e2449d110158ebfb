package dev.lakehouse.spark.work;

import dev.lakehouse.core.commit.Leftovers;
import dev.lakehouse.core.commit.MetadataFiles;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.storage.HadoopOutput;
import dev.lakehouse.server.Errand;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Takes Spark's commits in memory alone. Closing it deletes their manifests, and keeps their data files. */
public final class Stage implements Destination, AutoCloseable {
    private final List<Snapshot> staged = new ArrayList<>();
    private TableVersion table;

    Stage(TableVersion table) {
        this.table = table;
    }

    /** Returns a stage with a table's columns, layout and folder, and none of its rows. */
    public static Stage emptyLike(TableVersion table) {
        TableMetadata.Builder empty = TableMetadata.buildFrom(table.metadata());
        table.metadata().refs().keySet().forEach(empty::removeRef);
        return new Stage(at(table, empty.removeSnapshots(table.metadata().snapshots())));
    }

    /** Clients tell versions apart by their files, so each gets the name of one. */
    private static TableVersion at(TableVersion table, TableMetadata.Builder version) {
        TableMetadata built = version.discardChanges().build();
        return table.at(TableMetadata.buildFrom(built)
                .withMetadataLocation(MetadataFiles.locationFor(built, UUID.randomUUID() + ".unwritten"))
                .build());
    }

    @Override
    public TableVersion current() {
        return table;
    }

    @Override
    public Errand.Scans scans() {
        return Errand.Scans.UPKEEP;
    }

    @Override
    public TableMetadata commit(UpdateTableRequest change) {
        TableMetadata.Builder next = TableMetadata.buildFrom(table.metadata());
        change.updates().forEach(update -> update.applyTo(next));
        table = at(table, next);
        staged.addAll(Written.snapshotsOf(change));
        return table.metadata();
    }

    /** Returns the data files that Spark has added, once they are durable, and as no snapshot has seen them. */
    public List<DataFile> files() {
        List<DataFile> files = staged.stream()
                .flatMap(snapshot -> Written.of(table, snapshot).added().stream())
                .filter(DataFile.class::isInstance)
                .map(file -> DataFiles.builder(table.metadata().spec(file.specId()))
                        .copy((DataFile) file)
                        .withFirstRowId(null)
                        .build())
                .toList();
        HadoopOutput.takeOver(
                files.stream().map(DataFile::location).toList(),
                table.metadata().location());
        return files;
    }

    @Override
    public void close() {
        for (Snapshot snapshot : staged) {
            List<String> files = Written.metadataFiles(snapshot, table.io());
            Leftovers.delete(table.io(), files);
            Leftovers.delete(table.io(), HadoopOutput.checksumsOf(files));
        }
    }
}
