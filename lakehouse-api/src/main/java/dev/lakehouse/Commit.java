package dev.lakehouse;

import java.time.Instant;

/**
 * A write that is durable and visible.
 *
 * @param snapshotId the snapshot that it made, for {@link LakeScan#atSnapshot}
 * @param timestamp when it was made, for {@link LakeScan#asOf}
 * @param replayed whether the write had been {@linkplain LakeTable#once committed before}; it then added nothing, and the
 *     snapshot is the current one, or -1 if there is none
 */
public record Commit(
        long snapshotId, Instant timestamp, long addedRows, int addedFiles, long addedBytes, boolean replayed) {}
