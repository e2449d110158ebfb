package dev.lakehouse.core.commit;

import dev.lakehouse.CommitConflictException;
import dev.lakehouse.core.storage.PendingSyncs;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.CheckCompatibility;

/**
 * Files that have been written, and that no table has yet.
 *
 * @param schema the one that they were written for
 */
public record NewFiles(Schema schema, List<? extends ContentFile<?>> files, PendingSyncs syncs, Screened screened) {
    public NewFiles(Schema schema, List<? extends ContentFile<?>> files, PendingSyncs syncs) {
        this(schema, files, syncs, Screened.NOTHING);
    }

    public long rowCount() {
        return files.stream().mapToLong(ContentFile::recordCount).sum();
    }

    public void delete() {
        screened.delete();
        Leftovers.delete(
                syncs.io(), files.stream().map(ContentFile::location).distinct().toList());
    }

    /**
     * Columns may have been added, renamed or widened while the files were written, but not dropped, replaced or required.
     *
     * @param addsColumns whether the files use ids that were not yet taken, and may have been for other columns since
     */
    void checkSuits(Schema latest, boolean addsColumns) {
        if (files.isEmpty() || latest.asStruct().equals(schema.asStruct())) {
            return;
        }
        boolean kept = schema.idToName().entrySet().stream()
                .allMatch(column -> addsColumns
                        ? column.getValue().equals(latest.findColumnName(column.getKey()))
                        : latest.findField(column.getKey()) != null);
        if (!kept || !CheckCompatibility.readCompatibilityErrors(latest, schema).isEmpty()) {
            throw new CommitConflictException(
                    "Another writer changed the table's schema from " + schema.asStruct() + " to " + latest.asStruct()
                            + ", which the rows that were being written do not suit. Nothing was committed.");
        }
    }
}
