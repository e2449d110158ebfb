package dev.lakehouse.core.quality;

import dev.lakehouse.Filter;
import dev.lakehouse.QualityRule;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Times;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.filter.Binder;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.ReadAhead;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.read.TableReader;
import dev.lakehouse.core.read.TableScan;
import dev.lakehouse.core.rule.StoredRule;
import dev.lakehouse.core.sort.ExternalSort;
import dev.lakehouse.core.sort.Keyed;
import dev.lakehouse.core.sort.SortKeys;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Tries the rules of one version of a table on all its rows. */
record Checks(TableScan.Source source, TableVersion table, Instant now) {
    /** {@code observed} counts the rows that {@code detail} speaks of. */
    record Result(
            String tableName,
            @Nullable Long snapshotId,
            String rule,
            boolean passed,
            long observed,
            String detail,
            Instant checkedAt) {}

    List<Result> run() {
        return StoredRule.all(table.metadata().properties()).stream()
                .map(this::check)
                .toList();
    }

    private Result check(StoredRule stored) {
        Schema schema = table.metadata().schema();
        stored.checkColumns(schema);
        QualityRule rule = stored.toRule(List.of(schema));
        if (rule instanceof QualityRule.Unique unique) {
            long repeats =
                    repeats(stored.columnIds().stream().map(schema::findField).toList());
            return result(rule, repeats == 0, repeats, "repeat another's " + String.join(", ", unique.columns()));
        } else if (rule instanceof QualityRule.Fresh fresh) {
            NestedField column = schema.findField(stored.columnIds().get(0));
            long young = count(Binder.bind(
                    Filter.col(fresh.timeColumn()).ge(Times.before(column.type(), now, fresh.age())),
                    schema.asStruct()));
            return result(rule, young > 0, young, "have a " + fresh.timeColumn() + " within " + fresh.age());
        }
        long all = count(Condition.of(true));
        if (rule instanceof QualityRule.Volume volume) {
            return result(
                    rule,
                    volume.least() <= all && all <= volume.most(),
                    all,
                    "are there, where from " + volume.least() + " to " + volume.most() + " should be");
        }
        long broken = all - count(stored.bind(schema));
        return result(rule, broken == 0, broken, "break the expectation");
    }

    private Result result(QualityRule rule, boolean passed, long rows, String which) {
        Snapshot current = table.metadata().currentSnapshot();
        return new Result(
                source.name(),
                current == null ? null : current.snapshotId(),
                rule.name(),
                passed,
                rows,
                rows + " rows " + which + ".",
                now);
    }

    private TableReader reader() {
        return new TableReader(source.reads(), table, table.metadata().schema());
    }

    private long count(Condition condition) {
        TableReader reader = reader();
        return reader.count(reader.plan(table.metadata().currentSnapshot(), condition));
    }

    /** Sorting keeps this within the memory budget. */
    private long repeats(List<NestedField> columns) {
        TableReader reader = reader();
        Workers workers = source.reads().workers();
        StructType nothing = StructType.of();
        StructType read = TypeUtil.select(
                table.metadata().schema().asStruct(),
                columns.stream().map(NestedField::fieldId).collect(Collectors.toSet()));
        try (ExternalSort sort = new ExternalSort(workers, nothing, () -> workers.memory() / 2)) {
            ReadAhead.map(
                            workers,
                            reader.read(reader.plan(table.metadata().currentSnapshot(), Condition.of(true)), read),
                            rows -> new Keyed(
                                    SortKeys.ascending(rows.find(columns), rows.size()),
                                    new StructVector(nothing, rows.size(), null, new Vector[0])))
                    .drain(sort::add);
            long repeats = 0;
            try (Cursor<Keyed> sorted = sort.sorted()) {
                byte[] last = null;
                for (Keyed batch = sorted.next(); batch != null; batch = sorted.next()) {
                    Cancellation.check();
                    for (int row = 0; row < batch.keys().size(); row++) {
                        byte[] key = (byte[]) batch.keys().get(row);
                        repeats += Arrays.equals(key, last) ? 1 : 0;
                        last = key;
                    }
                }
            }
            return repeats;
        }
    }
}
