package dev.lakehouse.core.commit;

import dev.lakehouse.Commit;
import dev.lakehouse.core.storage.PendingSyncs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The data files of one append.
 *
 * @param snapshotId the id that its snapshot gets, unless it joins another's
 */
record Addition(
        List<DataFile> files, PendingSyncs syncs, @Nullable WriteId id, long snapshotId) {

    /** Adds the files in one snapshot, leaving out replays, and returns an answer for each addition. */
    static List<Commit> applyAll(List<Addition> additions, Draft draft) {
        Map<String, String> properties = new HashMap<>(draft.current().properties());
        Map<String, String> recorded = new HashMap<>();
        List<Addition> fresh = new ArrayList<>();
        for (Addition addition : additions) {
            if (addition.id == null || !addition.id.isCommitted(properties)) {
                fresh.add(addition);
                if (addition.id != null) {
                    recorded.putAll(addition.id.record(properties));
                    properties.putAll(recorded);
                }
            }
        }
        if (!fresh.isEmpty()) {
            draft.reserveSnapshotId(fresh.get(0).snapshotId);
            AppendFiles append = draft.table()
                    .newAppend()
                    .scanManifestsWith(CallingThread.EXECUTOR)
                    .writeManifestsWith(CallingThread.EXECUTOR, 1);
            fresh.forEach(addition -> addition.files.forEach(append::appendFile));
            append.commit();
            // The data files have been reaching the disk meanwhile.
            fresh.forEach(addition -> addition.syncs.await());
        }
        if (!recorded.isEmpty()) {
            draft.commit(
                    draft.current(),
                    TableMetadata.buildFrom(draft.current())
                            .setProperties(recorded)
                            .build());
        }
        return additions.stream()
                .map(addition -> fresh.contains(addition)
                        ? answer(draft.current(), addition.files, false)
                        : replay(draft.current()))
                .toList();
    }

    static Commit replay(TableMetadata table) {
        return answer(table, List.of(), true);
    }

    private static Commit answer(TableMetadata table, List<DataFile> files, boolean replayed) {
        Snapshot snapshot = table.currentSnapshot();
        return new Commit(
                snapshot == null ? -1 : snapshot.snapshotId(),
                Instant.ofEpochMilli(snapshot == null ? table.lastUpdatedMillis() : snapshot.timestampMillis()),
                files.stream().mapToLong(DataFile::recordCount).sum(),
                files.size(),
                files.stream().mapToLong(DataFile::fileSizeInBytes).sum(),
                replayed);
    }

    void deleteFiles(FileIO io) {
        Leftovers.delete(io, files.stream().map(DataFile::location).toList());
    }
}
