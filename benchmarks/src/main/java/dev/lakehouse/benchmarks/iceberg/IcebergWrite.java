package dev.lakehouse.benchmarks.iceberg;

import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.trial.Folders;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.StoredTable;
import dev.lakehouse.benchmarks.trial.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** A write of generic records, to a new table in each repetition. */
abstract class IcebergWrite implements Trial {
    private static final TableIdentifier TABLE = TableIdentifier.of("bench", "data");

    final Schema schema;
    private final Job job;
    private final Catalog catalog;

    IcebergWrite(Job job) throws IOException {
        this.job = job;
        this.catalog = IcebergTables.catalog(job.database().start(job.folder()), job.folder());
        this.schema = RecordSchema.of(job.dataset().type());
    }

    @Override
    public void prepare() throws IOException {
        catalog.dropTable(TABLE, false);
        Folders.delete(job.folder().resolve("warehouse"));
        catalog.createTable(TABLE, schema);
    }

    final Table table() {
        return catalog.loadTable(TABLE);
    }

    final List<Record> records() {
        return job.dataset()
                .rows()
                .map(row -> GenericRecords.of(row, schema.asStruct()))
                .toList();
    }

    static DataWriter<Record> newWriter(Table table) {
        return new GenericFileWriterFactory.Builder(table)
                .build()
                .newDataWriter(OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(), table.spec(), null);
    }

    static DataFile write(Table table, List<Record> records) {
        DataWriter<Record> writer = newWriter(table);
        try (writer) {
            writer.write(records);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toDataFile();
    }

    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        IcebergReads.records(table()).check(repetition, checksum);
    }

    @Override
    public Optional<StoredTable> written() {
        Table table = table();
        String location = ((HasTableOperations) table).operations().current().metadataFileLocation();
        long bytes = Long.parseLong(table.currentSnapshot().summary().get(SnapshotSummary.TOTAL_FILE_SIZE_PROP));
        return Optional.of(new StoredTable(job.folder(), location, bytes));
    }
}
