package dev.lakehouse.spark.maintenance;

import dev.lakehouse.StorageException;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.cleanup.Sweeper;
import dev.lakehouse.spark.text.SparkText;
import dev.lakehouse.spark.work.Lease;
import dev.lakehouse.spark.work.Sessions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Has Spark read the manifests of a cleanup, and delete the files that it has been cleared to. */
record SparkSweeper(Sessions sessions) implements Sweeper {
    private static final int ORPHANS_PER_CALL = 100_000;
    private static final Schema FILES = new Schema(
            NestedField.optional(1, "location", Types.StringType.get()),
            NestedField.optional(2, "length", Types.LongType.get()),
            NestedField.optional(3, "entries", Types.LongType.get()));

    /** A file that is missed would be deleted, so the entries are counted against what the lists of manifests say. */
    @Override
    public boolean read(Subject subject, List<ManifestFile> manifests, BiConsumer<String, Long> files) {
        if (manifests.stream()
                .anyMatch(manifest -> manifest.addedFilesCount() == null
                        || manifest.existingFilesCount() == null
                        || !Sweeper.isPlain(manifest.path(), subject))) {
            return false;
        }
        long expected = manifests.stream()
                .mapToLong(manifest -> (long) manifest.addedFilesCount() + manifest.existingFilesCount())
                .sum();
        ProcedureCalls calls = new ProcedureCalls(sessions, subject);
        String query =
                "SELECT data_file.file_path, max(data_file.file_size_in_bytes), count(*) FROM %s.all_entries WHERE status < 2 AND input_file_name() IN (%s) GROUP BY 1"
                        .formatted(
                                calls.table(),
                                SparkText.values(manifests.stream()
                                        .map(ManifestFile::path)
                                        .toList()));
        LongAdder entries = new LongAdder();
        try (Lease lease = calls.lend()) {
            lease.read(query, FILES, subject.writes().rows().mappers()).drain(batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    files.accept(
                            String.valueOf(batch.field(0).get(row)),
                            batch.field(1).getLong(row));
                    entries.add(batch.field(2).getLong(row));
                }
            });
        }
        if (entries.sum() != expected) {
            throw new StorageException("Spark found " + entries.sum() + " files in manifests of "
                    + subject.table().name() + " that should have " + expected
                    + ", so nothing was deleted. verify() tells whether one is damaged.");
        }
        return true;
    }

    /** The procedure would also expire whatever is older than its default age. */
    @Override
    public boolean expire(Subject subject, List<Long> ids, BiPredicate<TableMetadata, TableMetadata> allowed) {
        ProcedureCalls calls = new ProcedureCalls(sessions, subject);
        return calls.run(
                calls.newCommits(allowed),
                false,
                calls.call(
                        "expire_snapshots",
                        Map.of(
                                "snapshot_ids",
                                SparkText.value(ids),
                                "older_than",
                                SparkText.value(Instant.EPOCH),
                                "stream_results",
                                "true")));
    }

    /** Their age has been checked, so the procedure is told that they are old. */
    @Override
    public void removeOrphans(Subject subject, List<String> locations) {
        for (int from = 0; from < locations.size(); from += ORPHANS_PER_CALL) {
            ProcedureCalls calls = new ProcedureCalls(sessions, subject.latest());
            try (Lease lease = calls.lend()) {
                lease.createView(
                        "orphans",
                        "AS SELECT explode(%s) AS file_path, %s AS last_modified"
                                .formatted(
                                        SparkText.value(locations.subList(
                                                from, Math.min(locations.size(), from + ORPHANS_PER_CALL))),
                                        SparkText.value(Instant.EPOCH)));
                lease.run(calls.call(
                        "remove_orphan_files",
                        Map.of("file_list_view", "'orphans'", "prefix_mismatch_mode", "'IGNORE'")));
            }
        }
    }
}
