package dev.lakehouse.core.feed;

import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.read.FileTask;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.core.read.TableReader;
import java.util.List;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds the rows that are live in a snapshot and not in its parent, and the other way round. */
final class CommitDiff {
    private final Workers workers;
    private final TableVersion table;
    private final StructType columns;
    private final List<NestedField> key;
    private final TableReader reader;

    CommitDiff(ReadContext context, TableVersion table, Schema schema, List<NestedField> key) {
        this.workers = context.workers();
        this.table = table;
        this.columns = schema.asStruct();
        this.key = key;
        this.reader = new TableReader(context, table, schema);
    }

    Cursor<Change> of(Snapshot commit) {
        if (DataOperations.REPLACE.equals(commit.operation())) {
            return () -> null;
        }
        return between(commit.parentId() == null ? null : table.metadata().snapshot(commit.parentId()), commit);
    }

    Cursor<Change> between(@Nullable Snapshot parent, Snapshot commit) {
        List<FileTask> before = reader.planDiffering(parent, commit);
        List<FileTask> after = reader.planDiffering(commit, parent);
        List<FileTask> gone = LiveRows.onlyIn(reader, before, after);
        List<FileTask> come = LiveRows.onlyIn(reader, after, before);
        if (gone.isEmpty() || come.isEmpty()) {
            Change.Kind kind = gone.isEmpty() ? Change.Kind.INSERT : Change.Kind.DELETE;
            return reader.read(gone.isEmpty() ? come : gone, columns).map(rows -> Change.of(kind, rows));
        }
        return NetChanges.between(
                workers, columns, key, () -> reader.read(gone, columns), () -> reader.read(come, columns));
    }
}
