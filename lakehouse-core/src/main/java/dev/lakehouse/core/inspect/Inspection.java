package dev.lakehouse.core.inspect;

import dev.lakehouse.MetadataVersion;
import dev.lakehouse.Rows;
import dev.lakehouse.TableInspection;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.mapping.JavaSchema;
import dev.lakehouse.core.read.TableScan;
import dev.lakehouse.core.read.Version;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Schema;

/** The {@link TableInspection} of this library. It only delegates. */
public final class Inspection implements TableInspection {
    private static final Version CURRENT = new Version.Current();

    private final TableScan.Source source;
    private final TableScan.Source outline;

    /** {@code outline} serves the listings that tell nothing about rows. */
    public Inspection(TableScan.Source source, TableScan.Source outline) {
        this.outline = outline;
        this.source = source;
    }

    public List<MetadataVersion> versions() {
        return MetadataLogRow.versions(outline.latest().get());
    }

    @Override
    public Rows snapshots() {
        return records(source, "snapshots", SnapshotRow.class, SnapshotRow::all);
    }

    @Override
    public Rows history() {
        return records(outline, "history", HistoryRow.class, HistoryRow::all);
    }

    @Override
    public Rows refs() {
        return records(outline, "refs", RefRow.class, RefRow::all);
    }

    @Override
    public Rows metadataLog() {
        return records(outline, "metadata log", MetadataLogRow.class, MetadataLogRow::all);
    }

    @Override
    public Rows manifests() {
        return manifests(CURRENT);
    }

    @Override
    public Rows manifests(long snapshotId) {
        return manifests(new Version.AtSnapshot(snapshotId));
    }

    private Rows manifests(Version version) {
        return records(source, "manifests", ManifestRow.class, table -> ManifestRow.all(Contents.of(table, version)));
    }

    @Override
    public Rows files() {
        return files(CURRENT);
    }

    @Override
    public Rows files(long snapshotId) {
        return files(new Version.AtSnapshot(snapshotId));
    }

    private Rows files(Version version) {
        return new MetadataRows(source, "files", table -> new FileListing(source, Contents.of(table, version)));
    }

    @Override
    public Rows partitions() {
        return partitions(CURRENT);
    }

    @Override
    public Rows partitions(long snapshotId) {
        return partitions(new Version.AtSnapshot(snapshotId));
    }

    private Rows partitions(Version version) {
        return new MetadataRows(
                source, "partitions", table -> new PartitionListing(source, Contents.of(table, version)));
    }

    private static <T> Rows records(
            TableScan.Source source, String what, Class<T> type, Function<TableVersion, List<T>> rows) {
        return new MetadataRows(source, what, table -> new Listing() {
            @Override
            public Schema schema() {
                return JavaSchema.of(type);
            }

            @Override
            public Cursor<StructVector> batches() {
                return source.rows()
                        .mappers()
                        .toBatches(schema(), rows.apply(table))
                        .batches();
            }
        });
    }
}
