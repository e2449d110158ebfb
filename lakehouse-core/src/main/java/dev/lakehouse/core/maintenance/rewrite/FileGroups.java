package dev.lakehouse.core.maintenance.rewrite;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.parquet.write.WriteSettings;
import dev.lakehouse.core.read.FileTask;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.util.StructLikeWrapper;

/** Chooses and packs the files of a compaction with Iceberg's planner, but from this library's own scan, whose filters are SQL's. */
final class FileGroups extends BinPackRewriteFilePlanner {
    /** The delete files on one data file from which reading it is slow enough to rewrite it. */
    private static final int MANY_DELETE_FILES = 10;

    /** With partial progress, a group of unsorted files is at most this many new ones, so that there are steps to commit. */
    private static final int FILES_PER_STEP = 10;

    private final TableMetadata table;
    private final boolean onlyIfWorthwhile;
    private final IdentityHashMap<FileScanTask, FileTask> tasks = new IdentityHashMap<>();

    FileGroups(Subject subject, Compact options, boolean everyFile) {
        super(subject.table().draft());
        this.table = subject.metadata();
        this.onlyIfWorthwhile = options.onlyIfWorthwhile();
        init(settings(table, options, everyFile));
    }

    static Map<String, String> settings(TableMetadata table, Compact options, boolean everyFile) {
        // The planner multiplies the target, and a table may have set it to the greatest long.
        long target = Math.min(
                Long.MAX_VALUE / FILES_PER_STEP,
                Objects.requireNonNullElse(
                        options.targetFileSize(),
                        WriteSettings.of(table.properties()).fileBytes()));
        return Map.of(
                TARGET_FILE_SIZE_BYTES, String.valueOf(Math.max(2, target)),
                REWRITE_ALL, String.valueOf(everyFile),
                MIN_INPUT_FILES, String.valueOf(options.onlyIfWorthwhile() ? MIN_INPUT_FILES_DEFAULT : 2),
                DELETE_FILE_THRESHOLD, String.valueOf(options.onlyIfWorthwhile() ? MANY_DELETE_FILES : 1),
                MAX_FILE_GROUP_SIZE_BYTES,
                        String.valueOf(
                                options.partialProgress() && !everyFile
                                        ? FILES_PER_STEP * target
                                        : MAX_FILE_GROUP_SIZE_BYTES_DEFAULT));
    }

    /** A group is of one partition of the current spec or, since their rows are partitioned anew, of any of the older specs. */
    List<List<FileTask>> of(List<FileTask> files) {
        StructLikeWrapper partitions = StructLikeWrapper.forType(table.spec().partitionType());
        Map<Object, List<FileScanTask>> byPartition = new LinkedHashMap<>();
        for (FileTask file : files) {
            byPartition
                    .computeIfAbsent(
                            isCurrent(file.file())
                                    ? partitions.copyFor(file.file().partition())
                                    : "older",
                            any -> new ArrayList<>())
                    .add(adapt(file));
        }
        return byPartition.values().stream()
                .flatMap(partition ->
                        StreamSupport.stream(planFileGroups(partition).spliterator(), false))
                .map(group -> group.stream()
                        .map(task -> requireNonNull(tasks.get(task)).where(Condition.of(true)))
                        .toList())
                .toList();
    }

    private FileScanTask adapt(FileTask file) {
        // The planner only counts deletes, and an upserted table may have thousands for each file.
        DeleteFile[] deletes = file.deletes().all().limit(MANY_DELETE_FILES).toArray(DeleteFile[]::new);
        FileScanTask task = new BaseFileScanTask((DataFile) file.file(), deletes, null, null, null);
        tasks.put(task, file);
        return task;
    }

    /** Unasked, a file is not copied for the sake of much smaller ones, or each small append would have it rewritten again. */
    @Override
    protected Iterable<FileScanTask> filterFiles(Iterable<FileScanTask> partition) {
        List<FileScanTask> chosen = new ArrayList<>();
        super.filterFiles(partition).forEach(chosen::add);
        if (!onlyIfWorthwhile) {
            return chosen;
        }
        long bytes = inputSize(chosen);
        for (FileScanTask largest : chosen.stream()
                .sorted(Comparator.comparingLong(FileScanTask::length).reversed())
                .toList()) {
            bytes -= largest.length();
            if (largest.length() <= bytes) {
                break;
            } else if (!filterFileGroups(List.of(List.of(largest))).iterator().hasNext()) {
                chosen.remove(largest);
            }
        }
        return chosen;
    }

    private boolean isCurrent(ContentFile<?> file) {
        return file.specId() == table.defaultSpecId();
    }
}
