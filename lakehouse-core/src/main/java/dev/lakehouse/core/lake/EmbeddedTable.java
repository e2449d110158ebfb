package dev.lakehouse.core.lake;

import dev.lakehouse.Commit;
import dev.lakehouse.LakeScan;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Rows;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.parquet.write.FileLayout;
import dev.lakehouse.core.read.TableScan;
import dev.lakehouse.core.write.Append;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/** The {@link LakeTable} of this library. It holds a name and only delegates. */
final class EmbeddedTable implements LakeTable {
    private final Parts parts;
    private final TableIdentifier name;

    EmbeddedTable(Parts parts, TableIdentifier name) {
        this.parts = parts;
        this.name = name;
    }

    TableVersion latest() {
        parts.checkOpen();
        return parts.tables().latest(name);
    }

    private TableVersion writable() {
        parts.checkWritable();
        return latest();
    }

    private TableMetadata metadata() {
        return latest().metadata();
    }

    @Override
    public String name() {
        return name.toString();
    }

    @Override
    public Schema schema() {
        return metadata().schema();
    }

    @Override
    public List<String> key() {
        return TableKeys.of(schema());
    }

    @Override
    public PartitionSpec spec() {
        return metadata().spec();
    }

    @Override
    public SortOrder sortOrder() {
        return metadata().sortOrder();
    }

    @Override
    public String location() {
        return metadata().location();
    }

    @Override
    public String metadataLocation() {
        return metadata().metadataFileLocation();
    }

    @Override
    public Map<String, String> properties() {
        return metadata().properties();
    }

    @Override
    public void setProperty(String key, String value) {
        writable().commit("set " + key + " on " + name, table -> {
            table.updateProperties().set(key, value).commit();
            FileLayout.check(table);
        });
    }

    @Override
    public void removeProperty(String key) {
        writable()
                .commit(
                        "remove " + key + " from " + name,
                        table -> table.updateProperties().remove(key).commit());
    }

    @Override
    public List<Snapshot> snapshots() {
        return metadata().snapshots().stream()
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).thenComparingLong(Snapshot::timestampMillis))
                .toList();
    }

    @Override
    public Optional<Snapshot> currentSnapshot() {
        return Optional.ofNullable(metadata().currentSnapshot());
    }

    @Override
    public Commit append(Iterable<?> objects) {
        return new Append(parts.writes(), writable()).objects(objects);
    }

    @Override
    public Commit append(Stream<?> objects) {
        try (objects) {
            return new Append(parts.writes(), writable()).stream(objects);
        }
    }

    @Override
    public Commit append(Rows rows) {
        return new Append(parts.writes(), writable()).rows(rows);
    }

    @Override
    public LakeScan scan() {
        return new TableScan(new TableScan.Source(name(), this::latest, parts.reads(), parts.rows()));
    }

    @Override
    public void takeOwnership() {
        parts.run("take ownership of " + name, () -> parts.tables().takeOwnership(name));
    }

    @Override
    public Table iceberg() {
        return latest().iceberg();
    }

    @Override
    public String toString() {
        return "Table " + name;
    }
}
