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
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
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

/** One append of generic records to a new table: a file for each processor, written at once, and one commit. */
final class IcebergAppend implements Trial {
    private static final TableIdentifier TABLE = TableIdentifier.of("bench", "data");

    private final Job job;
    private final Catalog catalog;
    private final Schema schema;
    private final List<Record> records;

    IcebergAppend(Job job) {
        this.job = job;
        this.catalog = IcebergTables.catalog(job.folder());
        this.schema = RecordSchema.of(job.dataset().type());
        this.records = job.dataset()
                .rows()
                .map(row -> GenericRecords.of(row, schema.asStruct()))
                .toList();
    }

    @Override
    public void prepare() throws IOException {
        catalog.dropTable(TABLE, false);
        Folders.delete(job.folder().resolve("warehouse"));
        catalog.createTable(TABLE, schema);
    }

    @Override
    public long run(int repetition) {
        Table table = catalog.loadTable(TABLE);
        int parts = Runtime.getRuntime().availableProcessors();
        List<DataFile> files = IntStream.range(0, parts)
                .parallel()
                .mapToObj(part -> write(table, part, parts))
                .toList();
        AppendFiles append = table.newFastAppend();
        files.forEach(append::appendFile);
        append.commit();
        return files.stream().mapToLong(DataFile::recordCount).sum();
    }

    private DataFile write(Table table, int part, int parts) {
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .build()
                .newDataWriter(
                        OutputFileFactory.builderFor(table, 0, part).build().newOutputFile(), table.spec(), null);
        try (writer) {
            writer.write(records.subList(start(part, parts), start(part + 1, parts)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toDataFile();
    }

    private int start(int part, int parts) {
        return (int) ((long) records.size() * part / parts);
    }

    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        IcebergReads.records(catalog.loadTable(TABLE)).check(repetition, checksum);
    }

    @Override
    public Optional<StoredTable> written() {
        Table table = catalog.loadTable(TABLE);
        String location = ((HasTableOperations) table).operations().current().metadataFileLocation();
        long bytes = Long.parseLong(table.currentSnapshot().summary().get(SnapshotSummary.TOTAL_FILE_SIZE_PROP));
        return Optional.of(new StoredTable(job.folder(), location, bytes));
    }
}
