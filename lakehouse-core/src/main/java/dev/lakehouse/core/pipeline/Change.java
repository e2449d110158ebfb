package dev.lakehouse.core.pipeline;

import dev.lakehouse.core.commit.Advance;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/** What has become of a table's rows since one of its snapshots, as far as the snapshots tell. */
enum Change {
    NONE,
    INSERTS,
    ANY,

    /** The snapshot has expired, or is no ancestor of the current one. */
    UNKNOWN;

    private static final List<String> FILE_COUNTS = List.of(
            SnapshotSummary.ADDED_FILES_PROP,
            SnapshotSummary.DELETED_FILES_PROP,
            SnapshotSummary.ADDED_DELETE_FILES_PROP,
            SnapshotSummary.REMOVED_DELETE_FILES_PROP);

    static Change since(long snapshotId, TableMetadata table) {
        Change most = NONE;
        Snapshot snapshot = table.currentSnapshot();
        long at = snapshot == null ? Provenance.NO_SNAPSHOT : snapshot.snapshotId();
        while (at != snapshotId) {
            snapshot = table.snapshot(at);
            if (snapshot == null) {
                return UNKNOWN;
            }
            most = Collections.max(List.of(most, madeBy(snapshot)));
            at = Objects.requireNonNullElse(snapshot.parentId(), Provenance.NO_SNAPSHOT);
        }
        return most == NONE || at == Provenance.NO_SNAPSHOT || table.snapshot(at) != null ? most : UNKNOWN;
    }

    /** Only the summaries of refreshes are trusted to be whole, since other engines need write none. */
    private static Change madeBy(Snapshot snapshot) {
        if (DataOperations.REPLACE.equals(snapshot.operation())
                || (Advance.isRefresh(snapshot) && FILE_COUNTS.stream().noneMatch(snapshot.summary()::containsKey))) {
            return NONE;
        }
        return DataOperations.APPEND.equals(snapshot.operation()) ? INSERTS : ANY;
    }
}
