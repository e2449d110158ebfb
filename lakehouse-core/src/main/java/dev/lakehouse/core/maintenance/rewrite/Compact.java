package dev.lakehouse.core.maintenance.rewrite;

import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.MaintenanceResult.Compacted;
import dev.lakehouse.core.column.SupportedTypes;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.partition.Terms;
import dev.lakehouse.core.read.FileTask;
import dev.lakehouse.core.write.RowOrder;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Merges, splits and sorts the data files of the main branch.
 *
 * @param sortBy null to rewrite only files of the wrong size or with deletes, and empty for the table's sort order
 */
public record Compact(
        Filter filter,
        @Nullable List<String> sortBy,
        List<String> zOrderBy,
        @Nullable Long targetFileSize,
        boolean partialProgress,
        boolean onlyIfWorthwhile)
        implements Operation<Compacted> {
    public static final Compact DEFAULT = new Compact(Filter.all(), null, List.of(), null, false, false);

    /** A Parquet file's footer alone takes about as much. */
    private static final long MIN_TARGET_BYTES = 1024;

    public Compact {
        if (targetFileSize != null && targetFileSize < MIN_TARGET_BYTES) {
            throw new InvalidInputException("The target file size is " + targetFileSize
                    + ". It is in bytes, and at least " + MIN_TARGET_BYTES + ".");
        } else if (sortBy != null && !zOrderBy.isEmpty()) {
            throw new InvalidInputException("A compaction takes either sortBy(...) or zOrderBy(...).");
        }
    }

    public Compact where(Filter more) {
        return new Compact(filter.and(more), sortBy, zOrderBy, targetFileSize, partialProgress, onlyIfWorthwhile);
    }

    public Compact sortedBy(List<String> terms) {
        return new Compact(filter, terms, zOrderBy, targetFileSize, partialProgress, onlyIfWorthwhile);
    }

    public Compact zOrderedBy(List<String> columns) {
        if (columns.isEmpty() || columns.size() > ZOrder.MAX_COLUMNS) {
            throw new InvalidInputException(
                    "zOrderBy takes from 1 to " + ZOrder.MAX_COLUMNS + " columns, not " + columns.size() + ".");
        }
        return new Compact(filter, sortBy, columns, targetFileSize, partialProgress, onlyIfWorthwhile);
    }

    public Compact toSize(long bytes) {
        return new Compact(filter, sortBy, zOrderBy, bytes, partialProgress, onlyIfWorthwhile);
    }

    public Compact inSteps() {
        return new Compact(filter, sortBy, zOrderBy, targetFileSize, true, onlyIfWorthwhile);
    }

    public Compact worthwhile() {
        return new Compact(filter, sortBy, zOrderBy, targetFileSize, partialProgress, true);
    }

    @Override
    public void check(Subject subject) {
        subject.bind(filter);
        layout(subject);
    }

    @Override
    public Compacted run(Subject subject) {
        return new Compaction(this, false, this::groups).run(subject);
    }

    /** Rewrites exactly those of the files that may match the filter that a function picks. */
    public Compacted runOn(Subject subject, BiFunction<Subject, List<FileTask>, List<FileTask>> pick) {
        return new Compaction(
                        this, true, (latest, files) -> new FileGroups(latest, this, true).of(pick.apply(latest, files)))
                .run(subject);
    }

    /** Returns the files to rewrite, in groups that each become files of their own. */
    public List<List<FileTask>> groups(Subject subject, List<FileTask> files) {
        return new FileGroups(subject, this, takesEveryFile()).of(files);
    }

    /** Returns the options with which Iceberg's planner chooses files for this compaction. */
    public Map<String, String> plannerSettings(TableMetadata table) {
        return FileGroups.settings(table, this, takesEveryFile());
    }

    private boolean takesEveryFile() {
        return (sortBy != null || !zOrderBy.isEmpty()) && !onlyIfWorthwhile;
    }

    Layout layout(Subject subject) {
        Schema schema = subject.metadata().schema();
        SupportedTypes.check(schema.columns());
        if (!zOrderBy.isEmpty()) {
            ZOrder zOrder = new ZOrder(schema, zOrderBy);
            return new Layout(SortOrder.unsorted(), group -> zOrder.fitTo(group, subject.reader()));
        }
        SortOrder own = subject.metadata().sortOrder();
        if (sortBy != null && sortBy.isEmpty() && own.isUnsorted()) {
            throw new InvalidInputException(
                    "Table " + subject.table().name() + " has no sort order, so sortBy needs at least one term.");
        }
        SortOrder order = sortBy == null || sortBy.isEmpty()
                ? own
                : Failures.translating("sort by " + sortBy, () -> Terms.sortOrder(schema, sortBy));
        RowOrder rows = RowOrder.of(schema, order);
        return new Layout(order.satisfies(own) ? own : SortOrder.unsorted(), group -> rows);
    }

    /**
     * How the new files are sorted.
     *
     * @param recorded the sort order of the table's that they can be said to have
     */
    record Layout(SortOrder recorded, Function<List<FileTask>, RowOrder> orderOf) {}
}
