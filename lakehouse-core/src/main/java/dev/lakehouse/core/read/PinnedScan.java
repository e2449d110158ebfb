package dev.lakehouse.core.read;

import dev.lakehouse.Filter;
import dev.lakehouse.ScanPlan;
import dev.lakehouse.core.column.SupportedTypes;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.filter.Binder;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.parquet.read.PruningTally;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** One run of a scan: bound to one snapshot, with its files chosen. */
final class PinnedScan {
    private final TableVersion table;
    private final Version.Pinned version;
    private final Schema output;
    private final TableReader reader;
    private final Planner.Plan plan;

    PinnedScan(ReadContext context, TableVersion table, Version.Pinned version, Schema output, Filter filter) {
        this.table = table;
        this.version = version;
        this.output = output;
        this.reader = new TableReader(context, table, version.schema());
        this.plan =
                reader.planner(Binder.bind(filter, version.schema().asStruct())).plan(version.snapshot());
    }

    BatchSource open() {
        SupportedTypes.check(output.columns());
        OptionalLong rows = plan.files().stream().allMatch(FileTask::isWhole)
                ? OptionalLong.of(plan.files().stream()
                        .mapToLong(task -> task.file().recordCount())
                        .sum())
                : OptionalLong.empty();
        return new BatchSource(output, rows, reader.read(plan.files(), output.asStruct()));
    }

    long count(long limit, UnaryOperator<BatchSource> watch) {
        return reader.count(plan.files(), limit, watch);
    }

    ScanPlan explain(Optional<Filter> filter) {
        PruningTally tally = new PruningTally();
        // What is skipped tells whether a hidden row has some value.
        boolean told = table.restriction().isNone();
        ScanPlan.Pruning untold = new ScanPlan.Pruning(0, 0);
        reader.planFiles(told ? plan.files() : List.of(), StructType.of()).drain(file -> tally.add(file.tally()));
        Snapshot snapshot = version.snapshot();
        return new ScanPlan(
                table.name().toString(),
                snapshot == null ? OptionalLong.empty() : OptionalLong.of(snapshot.snapshotId()),
                output.columns().stream().map(NestedField::name).toList(),
                filter,
                told ? plan.manifestPruning() : untold,
                told ? plan.filePruning() : untold,
                tally.statistics.toPruning(),
                tally.dictionaries.toPruning(),
                tally.bloomFilters.toPruning(),
                tally.pages.toPruning());
    }
}
