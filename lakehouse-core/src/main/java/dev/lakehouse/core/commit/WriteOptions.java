package dev.lakehouse.core.commit;

import dev.lakehouse.CommitConflictException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.NotFoundException;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What goes with a write, beside its rows.
 *
 * @param newColumns the columns of its source, if those that the table lacks are to be added
 */
public record WriteOptions(
        String branch, List<Mark> marks, @Nullable StructType newColumns) {
    public static final WriteOptions PLAIN = new WriteOptions(SnapshotRef.MAIN_BRANCH, List.of(), null);

    /** Starts the names of the branches that exist only while a write is audited. */
    public static final String AUDIT_BRANCH = "lakehouse-audit-";

    /** A mark belongs to the whole table, so it would count as committed though its rows were never published. */
    public WriteOptions {
        if (!marks.isEmpty() && branch.startsWith(AUDIT_BRANCH)) {
            throw new InvalidInputException(
                    "advancing(...) and once(...) cannot be used inside writeAuditPublish. For an audited write that is exactly-once, write and audit in a transaction, and throw if the audit fails.");
        }
    }

    /** Returns these options with another mark, in place of one that it is like. */
    public WriteOptions with(Mark mark) {
        return new WriteOptions(
                branch,
                Stream.concat(marks.stream().filter(other -> !mark.replaces(other)), Stream.of(mark))
                        .toList(),
                newColumns);
    }

    /** Tells whether the write has been committed before. It throws if the write can neither be made nor has been. */
    boolean isCommitted(Map<String, String> properties) {
        long committed =
                marks.stream().filter(mark -> mark.isCommitted(properties)).count();
        if (committed > 0 && committed < marks.size()) {
            throw new CommitConflictException(
                    "Another writer has committed a part of what this write holds. Nothing was committed. Resume from the table's position(...).");
        }
        return committed > 0;
    }

    /** Returns the snapshot that the write builds on, or null if the table has never been written. */
    public @Nullable Snapshot head(TableMetadata table) {
        return head(table, branch);
    }

    static @Nullable Snapshot head(TableMetadata table, String branch) {
        SnapshotRef ref = table.ref(branch);
        if (ref == null && !branch.equals(SnapshotRef.MAIN_BRANCH)) {
            throw new NotFoundException("The table has no branch '" + branch + "'. It has: "
                    + new TreeSet<>(table.refs().keySet()) + ".");
        } else if (ref != null && ref.isTag()) {
            throw new InvalidInputException("'" + branch + "' is a tag, and only a branch can be written.");
        }
        return ref == null ? null : table.snapshot(ref.snapshotId());
    }

    void addNewColumns(Draft draft) {
        if (newColumns != null) {
            NewColumns.add(newColumns, draft);
        }
    }
}
