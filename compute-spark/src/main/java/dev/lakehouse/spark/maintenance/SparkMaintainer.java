package dev.lakehouse.spark.maintenance;

import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.core.maintenance.Maintainer;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.cleanup.ExpireSnapshots;
import dev.lakehouse.core.maintenance.cleanup.RemoveOrphans;
import dev.lakehouse.core.maintenance.rewrite.Compact;
import dev.lakehouse.core.maintenance.rewrite.RewriteDeletes;
import dev.lakehouse.core.maintenance.rewrite.RewriteManifests;
import dev.lakehouse.core.read.FileTask;
import dev.lakehouse.spark.text.SparkTypes;
import dev.lakehouse.spark.work.Sessions;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Sends to Spark the five operations that Iceberg has procedures for, and runs the others here.
 *
 * @param threshold work that reads fewer bytes stays here too
 */
public record SparkMaintainer(Sessions sessions, long threshold) implements Maintainer {
    @Override
    public <R extends MaintenanceResult> R run(Operation<R> operation, Subject subject) {
        return SparkMaintainer.<R>of(onSpark(operation, subject, false)).orElseGet(() -> operation.run(subject));
    }

    @Override
    public <R extends MaintenanceResult> R dryRun(Operation.Deleting<R> operation, Subject subject) {
        return SparkMaintainer.<R>of(onSpark(operation, subject, true)).orElseGet(() -> operation.dryRun(subject));
    }

    @SuppressWarnings("unchecked") // Each kind of operation is given its own kind of result.
    private static <R> Optional<R> of(@Nullable MaintenanceResult result) {
        return Optional.ofNullable((R) result);
    }

    private @Nullable MaintenanceResult onSpark(Operation<?> operation, Subject subject, boolean dryRun) {
        if (!subject.metadata().schemas().stream().map(Schema::asStruct).allMatch(SparkTypes::supports)) {
            return null;
        }
        Rewrites rewrites = new Rewrites(sessions);
        if (operation instanceof Compact compact) {
            Stream<FileTask> files = compact.groups(subject, subject.files(subject.bind(compact.filter()))).stream()
                    .flatMap(List::stream);
            return CompactionArguments.suitSpark(compact, subject)
                            && isLarge(files.mapToLong(task -> task.file().fileSizeInBytes()))
                    ? rewrites.compact(compact, subject)
                    : null;
        } else if (operation instanceof RewriteManifests) {
            return isLarge(RewriteManifests.batches(subject).stream()
                            .flatMap(List::stream)
                            .mapToLong(ManifestFile::length))
                    ? rewrites.manifests(subject)
                    : null;
        } else if (operation instanceof RewriteDeletes) {
            Stream<DeleteFile> merged = RewriteDeletes.Plan.of(subject).merged().stream()
                    .flatMap(task -> task.deletes().positions().stream());
            return isLarge(merged.distinct().mapToLong(DeleteFile::fileSizeInBytes)) ? rewrites.deletes(subject) : null;
        } else if (operation instanceof ExpireSnapshots expiry && hasLargeManifests(subject)) {
            return expiry.run(subject, dryRun, new SparkSweeper(sessions));
        } else if (operation instanceof RemoveOrphans removal && hasLargeManifests(subject)) {
            return removal.remove(subject, dryRun, new SparkSweeper(sessions));
        }
        return null;
    }

    private boolean hasLargeManifests(Subject subject) {
        return isLarge(subject.manifests().stream().mapToLong(ManifestFile::length));
    }

    private boolean isLarge(LongStream bytes) {
        return bytes.sum() >= Math.max(1, threshold);
    }
}
