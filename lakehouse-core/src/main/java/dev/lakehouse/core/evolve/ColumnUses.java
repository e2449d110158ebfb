package dev.lakehouse.core.evolve;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.commit.Revision;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.rule.StoredRule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

/** Refuses a schema that lacks a column, or takes a name, on which other parts of the table depend. */
final class ColumnUses {
    private ColumnUses() {}

    /** {@code order} is the sort order that stays in use. */
    static void check(Revision revision, Schema next, SortOrder order) {
        TableMetadata table = revision.metadata();
        Map<Integer, String> dropped = new HashMap<>(table.schema().idToName());
        dropped.keySet().removeAll(next.idToName().keySet());
        for (PartitionSpec spec : table.specs()) {
            spec.fields().forEach(field -> checkPartitionField(field, dropped, next));
        }
        for (SortField field : order.fields()) {
            if (dropped.containsKey(field.sourceId())) {
                throw new InvalidInputException(
                        "Column '" + dropped.get(field.sourceId())
                                + "' cannot be dropped while the table is sorted by it. Call sortBy(...) without it in the same alteration.");
            }
        }
        for (StoredRule rule : StoredRule.all(table.properties())) {
            rule.columnIds().stream().filter(dropped::containsKey).findFirst().ifPresent(id -> {
                throw new InvalidInputException(
                        "Column '" + dropped.get(id) + "' cannot be dropped while the quality rule '" + rule.name()
                                + "' uses it. Remove that first.");
            });
        }
        if (!dropped.isEmpty()) {
            checkEqualityDeletes(revision.version(), dropped);
        }
    }

    /** Every spec is bound to the current schema whenever the table is opened, the old ones too. */
    private static void checkPartitionField(PartitionField field, Map<Integer, String> dropped, Schema next) {
        NestedField namesake = next.findField(field.name());
        if (dropped.containsKey(field.sourceId())) {
            throw new InvalidInputException("Column '" + dropped.get(field.sourceId())
                    + "' cannot be dropped, because the table is or was partitioned by it. Make it optional and leave it"
                    + " empty. Or partition by something else, rewrite the old files, and expire their snapshots with"
                    + " Iceberg's cleanExpiredMetadata(true).");
        } else if (namesake != null
                && namesake.fieldId() != field.sourceId()
                && next.findField(field.sourceId()) != null) {
            throw new InvalidInputException("The name '" + field.name() + "' is taken by a partition field of column '"
                    + next.findColumnName(field.sourceId()) + "'. Choose another.");
        }
    }

    private static void checkEqualityDeletes(TableVersion table, Map<Integer, String> dropped) {
        TableMetadata metadata = table.metadata();
        List<Snapshot> heads = metadata.refs().values().stream()
                .filter(SnapshotRef::isBranch)
                .map(ref -> metadata.snapshot(ref.snapshotId()))
                .toList();
        LiveFiles.forEach(table, heads, ManifestContent.DELETES, file -> {
            for (int id : file.equalityFieldIds() == null ? List.<Integer>of() : file.equalityFieldIds()) {
                if (dropped.containsKey(id)) {
                    throw new InvalidInputException("Column '" + dropped.get(id)
                            + "' cannot be dropped while equality deletes match rows by it. Compact the table first.");
                }
            }
        });
    }
}
