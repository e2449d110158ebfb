package dev.lakehouse.benchmarks.ours;

import dev.lakehouse.Batch;
import dev.lakehouse.Column;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Row;
import dev.lakehouse.Rows;
import dev.lakehouse.Rule;
import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.data.Queries;
import dev.lakehouse.benchmarks.trial.ReadTrial;
import dev.lakehouse.benchmarks.trial.Trial;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Our reads. Each repetition starts from {@link LakeTable#scan()}. */
final class LakehouseReads {
    private LakehouseReads() {}

    static Trial batches(LakeTable table) {
        return batchesOf(table::scan);
    }

    static Trial filtered(LakeTable table) {
        return batchesOf(() -> table.scan()
                .where(Queries.FILTER, Queries.SHIPPED_FROM, Queries.SHIPPED_BEFORE, Queries.QUANTITY_BELOW)
                .select(Queries.FILTERED_COLUMNS.toArray(String[]::new)));
    }

    static Trial governed(Lakehouse lake, boolean byHand) {
        String condition = Queries.FILTER
                .replace("?", "%s")
                .formatted(
                        "'" + Queries.SHIPPED_FROM + "'", "'" + Queries.SHIPPED_BEFORE + "'", Queries.QUANTITY_BELOW);
        String[] columns = Queries.FILTERED_COLUMNS.toArray(String[]::new);
        if (byHand) {
            LakeTable table = lake.table(LakehouseWorker.TABLE);
            return batchesOf(() -> table.scan().where(condition).select(columns));
        }
        lake.governance().dropPrincipal("analyst");
        lake.governance().createPrincipal("analyst");
        lake.governance()
                .add(
                        new Rule.Member(Rule.Role.READER, "analyst"),
                        new Rule.RowFilter(Rule.Role.READER, LakehouseWorker.TABLE, condition));
        LakeTable table = lake.as("analyst").table(LakehouseWorker.TABLE);
        return batchesOf(() -> table.scan().select(columns));
    }

    static Trial records(LakeTable table, Class<? extends Record> type) {
        return ReadTrial.<Record>ofRows(
                (repetition, results) -> {
                    try (Stream<? extends Record> records = table.scan().stream(type)) {
                        records.forEach(results);
                    }
                },
                Checksum::addRecord);
    }

    static Trial lookup(LakeTable table) {
        return ReadTrial.<Row>ofRows(
                (repetition, results) -> table.scan()
                        .where(Queries.LOOKUP, Queries.orderKey(repetition))
                        .list()
                        .forEach(results),
                (checksum, row) -> checksum.addRow(row.schema().columns().size(), row::get));
    }

    static Trial batchesOf(Supplier<Rows> scan) {
        return new ReadTrial<Batch>(
                (repetition, results) -> scan.get().forEachBatch(results), LakehouseReads::touch, LakehouseReads::add);
    }

    /** Reads each column's last value, so that a batch that decoded lazily would still pay for it. */
    private static int touch(Batch batch) {
        for (Column column : columns(batch)) {
            column.get(batch.rowCount() - 1);
        }
        return batch.rowCount();
    }

    private static void add(Checksum checksum, Batch batch) {
        Column[] columns = columns(batch);
        IntStream.range(0, batch.rowCount())
                .forEach(row -> checksum.addRow(columns.length, column -> columns[column].get(row)));
    }

    private static Column[] columns(Batch batch) {
        return IntStream.range(0, batch.schema().columns().size())
                .mapToObj(batch::column)
                .toArray(Column[]::new);
    }
}
