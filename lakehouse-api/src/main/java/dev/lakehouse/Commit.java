package dev.lakehouse;

import java.time.Instant;

/**
 * A write that is durable and visible.
 *
 * @param snapshotId the snapshot that it made, for {@link LakeScan#atSnapshot}
 * @param timestamp when it was made, for {@link LakeScan#asOf}
 */
public record Commit(long snapshotId, Instant timestamp, long addedRows, int addedFiles, long addedBytes) {}
