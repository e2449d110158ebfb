package dev.lakehouse.core.maintenance.rewrite;

import dev.lakehouse.MaintenanceResult.FilesRewritten;
import dev.lakehouse.core.commit.FileChanges;
import dev.lakehouse.core.commit.Leftovers;
import dev.lakehouse.core.commit.StaleRead;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.read.FileDeletes;
import dev.lakehouse.core.read.FileTask;
import dev.lakehouse.core.read.TableReader;
import dev.lakehouse.core.storage.PendingSyncs;
import dev.lakehouse.core.write.DeleteWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Gives each data file one file of position deletes, or one deletion vector, and drops the deletes that apply to nothing. Equality
 * deletes stay as they are: another engine's compaction that is under way counts on them.
 */
public record RewriteDeletes() implements Operation<FilesRewritten> {
    /**
     * What there is to do.
     *
     * @param merged the data files whose deletes are written anew
     * @param removed by name, the delete files that are then not needed
     */
    public record Plan(List<FileTask> merged, Map<String, DeleteFile> removed) {
        public static Plan of(Subject subject, List<FileTask> files, List<DeleteFile> deletes) {
            Map<String, DeleteFile> removed = new HashMap<>();
            deletes.forEach(file -> removed.put(FileDeletes.name(file), file));
            List<FileTask> merged = new ArrayList<>();
            for (FileTask task : files) {
                boolean tidy =
                        isTidy(task.deletes().positions(), subject.metadata().formatVersion());
                if (!tidy) {
                    merged.add(task);
                }
                (tidy ? task.deletes().all() : task.deletes().byEquality())
                        .map(FileDeletes::name)
                        .forEach(removed::remove);
            }
            return new Plan(merged, removed);
        }

        public static Plan of(Subject subject) {
            List<DeleteFile> deletes = subject.deleteFiles();
            return of(subject, deletes.isEmpty() ? List.of() : subject.files(Condition.of(true)), deletes);
        }

        private static boolean isTidy(List<DeleteFile> positions, int formatVersion) {
            return positions.size() <= 1
                    && positions.stream()
                            .allMatch(formatVersion >= 3 ? ContentFileUtil::isDV : ContentFileUtil::isFileScoped);
        }

        private Map<String, List<String>> sources() {
            return merged.stream()
                    .collect(Collectors.toMap(
                            FileTask::location,
                            task -> task.deletes().positions().stream()
                                    .map(FileDeletes::name)
                                    .sorted()
                                    .toList(),
                            (one, twin) -> one));
        }
    }

    @Override
    public FilesRewritten run(Subject subject) {
        return subject.redoing("rewrite the deletes of", RewriteDeletes::rewrite);
    }

    /** Only drops the deletes that apply to nothing, and returns how many. */
    public static int dropUnused(Subject subject) {
        AtomicInteger dropped = new AtomicInteger();
        subject.table().revise("drop the unused deletes of " + subject.table().name(), revision -> {
            Subject now = subject.at(revision.version());
            Plan plan = Plan.of(now);
            plan.sources().values().forEach(names -> names.forEach(plan.removed()::remove));
            dropped.set(plan.removed().size());
            if (dropped.get() > 0) {
                revision.replaceFiles(
                        new FileChanges(List.of(), List.copyOf(plan.removed().values()), false),
                        now.snapshot().sequenceNumber());
            }
        });
        return dropped.get();
    }

    private static FilesRewritten rewrite(Subject subject) {
        Plan plan = Plan.of(subject);
        if (plan.removed().isEmpty()) {
            return new FilesRewritten(0, 0);
        }
        TableReader reader = subject.reader();
        PendingSyncs syncs = new PendingSyncs(subject.io(), subject.reads().workers());
        List<DeleteFile> added = DeleteWriter.write(
                subject.writes(),
                subject.table(),
                syncs.io(),
                plan.merged().stream()
                        .filter(task -> !reader.deletedPositions(task).isEmpty())
                        .map(task -> new DeleteWriter.DeadRows(task.file(), () -> reader.deletedPositions(task)))
                        .toList());
        Leftovers.unlessCommitted(
                subject.io(),
                added.stream().map(DeleteFile::location).distinct().toList(),
                () -> {
                    syncs.await();
                    subject.table()
                            .revise("rewrite the deletes of " + subject.table().name(), revision -> {
                                Plan now = Plan.of(subject.at(revision.version()));
                                if (now.removed().isEmpty()
                                        || !now.sources().equals(plan.sources())
                                        || revision.metadata().formatVersion()
                                                != subject.metadata().formatVersion()) {
                                    throw StaleRead.conflict();
                                }
                                revision.replaceFiles(
                                        new FileChanges(
                                                added, List.copyOf(now.removed().values()), false),
                                        subject.snapshot().sequenceNumber());
                            });
                });
        return new FilesRewritten(plan.removed().size(), added.size());
    }
}
