package dev.lakehouse.core.write;

import dev.lakehouse.Commit;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.commit.NewFiles;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.Write;
import dev.lakehouse.core.commit.WriteOptions;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.ProgressMeter;
import dev.lakehouse.core.storage.PendingSyncs;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;

/** The table that a call writes, as it stood when the call began, with any columns that the call adds. */
public record Target(WriteContext context, TableVersion table, WriteOptions options) {
    public Schema schema() {
        return table.metadata().schema();
    }

    /** Reads a source with a schema, and reports on it. {@code verb} names the work. */
    public Cursor<StructVector> read(String verb, BatchSource source) {
        ProgressMeter meter =
                new ProgressMeter(context.rows().progress(), verb + " " + table.name(), source.totalRows());
        return source.batches().map(meter::count).onClose(meter::finish);
    }

    /** Writes batches that have the table's schema, and commits nothing. */
    public NewFiles write(String verb, BatchSource source) {
        PendingSyncs syncs = new PendingSyncs(table.io(), context.workers());
        try (Cursor<StructVector> batches = read(verb, source);
                Screen screen = new Screen(context, table)) {
            return new NewFiles(
                    schema(),
                    TableWriter.write(context, table, schema(), syncs.io(), screen.sift(batches)),
                    syncs,
                    screen.finish());
        }
    }

    /** Writes a user's rows, and commits nothing. A cluster that computes them does so itself, unless they have to be screened. */
    public NewFiles write(String verb, Source rows) {
        return (Expectations.of(table).isEmpty() ? rows.writeRemotely(table) : Optional.<List<DataFile>>empty())
                .map(files -> new NewFiles(schema(), files, PendingSyncs.none(table.io())))
                .orElseGet(() -> write(verb, rows.open(schema())));
    }

    /** Appends batches that have the table's schema, in one commit. */
    public Commit append(String verb, BatchSource source) {
        return table.append(Write.append(options, write(verb, source)));
    }
}
