package dev.lakehouse.spark.maintenance;

import dev.lakehouse.MaintenanceResult.Compacted;
import dev.lakehouse.MaintenanceResult.FilesRewritten;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.rewrite.Compact;
import dev.lakehouse.core.maintenance.rewrite.RewriteDeletes;
import dev.lakehouse.core.maintenance.rewrite.RewriteManifests;
import dev.lakehouse.spark.text.SparkText;
import dev.lakehouse.spark.work.Sessions;
import dev.lakehouse.spark.work.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.SnapshotSummary;

/** Rewrites data files, delete files and manifests on Spark. The results count what was committed, whatever Spark reports. */
record Rewrites(Sessions sessions) {
    Compacted compact(Compact options, Subject subject) {
        List<Written> done = rewrite(
                "compact",
                subject,
                options.partialProgress(),
                "rewrite_data_files",
                latest -> CompactionArguments.of(options, latest.metadata()));
        int unused = done.isEmpty() ? 0 : RewriteDeletes.dropUnused(subject);
        LongSummaryStatistics removed = sizes(done, Written::removed, DataFile.class);
        LongSummaryStatistics added = sizes(done, Written::added, DataFile.class);
        return new Compacted(
                removed.getCount(),
                removed.getSum(),
                added.getCount(),
                added.getSum(),
                sizes(done, Written::removed, DeleteFile.class).getCount() + unused,
                done.size() + Math.min(1, unused));
    }

    /** Spark's own choice is by size, and would leave a large file of deletes for many data files as it is. */
    FilesRewritten deletes(Subject subject) {
        List<Written> done = rewrite(
                "rewrite the deletes of",
                subject,
                false,
                "rewrite_position_delete_files",
                latest -> Map.of("options", SparkText.value(Map.of("rewrite-all", "true"))));
        return new FilesRewritten(
                sizes(done, Written::removed, DeleteFile.class).getCount() + RewriteDeletes.dropUnused(subject),
                sizes(done, Written::added, DeleteFile.class).getCount());
    }

    /** A call takes the manifests of one partition spec. */
    FilesRewritten manifests(Subject subject) {
        List<Written> done = RewriteManifests.batches(subject).stream()
                .map(batch -> batch.get(0).partitionSpecId())
                .distinct()
                .flatMap(spec -> rewrite(
                        "rewrite the manifests of",
                        subject,
                        false,
                        "rewrite_manifests",
                        latest -> Map.of("spec_id", spec.toString()))
                        .stream())
                .toList();
        return new FilesRewritten(
                done.stream()
                        .mapToLong(written -> written.figure(SnapshotSummary.REPLACED_MANIFESTS_COUNT))
                        .sum(),
                done.stream()
                        .mapToLong(written -> written.figure(SnapshotSummary.CREATED_MANIFESTS_COUNT))
                        .sum());
    }

    private List<Written> rewrite(
            String verb,
            Subject subject,
            boolean inSteps,
            String procedure,
            Function<Subject, Map<String, String>> arguments) {
        List<Written> done = new ArrayList<>();
        return subject.redoing(verb, latest -> {
            ProcedureCalls calls = new ProcedureCalls(sessions, latest);
            calls.rewrite(inSteps, calls.call(procedure, arguments.apply(latest)), done);
            return done;
        });
    }

    private static LongSummaryStatistics sizes(
            List<Written> done, Function<Written, List<ContentFile<?>>> side, Class<?> kind) {
        return done.stream()
                .map(side)
                .flatMap(List::stream)
                .filter(kind::isInstance)
                .mapToLong(ContentFile::fileSizeInBytes)
                .summaryStatistics();
    }
}
