package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.Compute;
import dev.lakehouse.LakeTable;
import dev.lakehouse.core.model.ColumnPath;
import dev.lakehouse.core.model.Dice;
import dev.lakehouse.core.model.PlainRows;
import dev.lakehouse.core.model.RandomTable;
import dev.lakehouse.core.model.SpecOrder;
import dev.lakehouse.core.model.StockIceberg;
import dev.lakehouse.core.model.Term;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables, passed between our Parquet path and Iceberg's generic reader and writer. */
class RoundTripPropertyTest extends LakeTest {
    private RandomTable model;
    private LakeTable table;

    static LongStream seeds() {
        return Dice.seeds(40);
    }

    private void create(long seed) {
        Dice dice = new Dice(seed);
        model = RandomTable.next(dice);
        if (dice.oneIn(3)) {
            // The least budget makes batches short and sorts spill.
            reopen(settings -> settings.compute(Compute.embedded().memory(1 << 20)));
        }
        table = model.create(lake, "random.t");
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void whatWeWriteReadsTheSameInIcebergAndHereAndIsDescribedAsIcebergWould(long seed) throws IOException {
        create(seed);

        model.commits().forEach(table::append);

        // Iceberg's table scan loses the nulls of a struct whose field it fills in from the partition. Its reader of
        // single files, which checkFile uses, does not.
        if (model.partitioning().stream()
                .noneMatch(term -> term.transform().equals("identity")
                        && term.column().names().size() > 1)) {
            StockIceberg.read(table).byId().assertEqualTo(model.plain(), "Iceberg's scan of " + model);
        }
        PlainRows.of(table.scan()).byId().assertEqualTo(model.plain(), "our read of " + model);
        for (DataFile file : dataFiles(table)) {
            checkFile(table.iceberg(), file);
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void whatIcebergWritesWeReadAndCopyTheSame(long seed) {
        create(~seed);

        model.commits().forEach(rows -> StockIceberg.append(table, rows));
        LakeTable copy = lake.newTable("random.copy").schema(model.schema()).create();
        copy.append(table.scan());

        PlainRows.of(table.scan()).byId().assertEqualTo(model.plain(), "our read of " + model);
        StockIceberg.read(copy).byId().assertEqualTo(model.plain(), "our copy of " + model);
    }

    private void checkFile(Table iceberg, DataFile file) throws IOException {
        List<Record> records = StockIceberg.read(iceberg, file);
        List<Map<String, Object>> rows = records.stream()
                .map(record -> model.rows().get(Math.toIntExact(record.get(0, Long.class))))
                .toList();
        PlainRows.of(model.schema(), records)
                .assertEqualTo(PlainRows.of(model.schema(), rows), "Iceberg's read of " + model);
        checkPartition(file, rows);
        model.sorting().stream()
                .map(Term.Sort::order)
                .reduce(Comparator::thenComparing)
                .ifPresent(order -> assertThat(IntStream.range(1, rows.size())
                                .filter(row -> order.compare(rows.get(row - 1), rows.get(row)) > 0))
                        .as("rows out of order in %s", model)
                        .isEmpty());
        // Iceberg's writer orders UUIDs as bytes within a row group, as the spec asks, but as signed numbers between
        // them.
        DataFile stock = StockIceberg.write(
                iceberg, file.partition(), records, Map.of("write.parquet.row-group-size-bytes", "1000000000"));
        assertThat(file.recordCount()).isEqualTo(stock.recordCount());
        for (ColumnPath column : ColumnPath.primitives(table.schema())) {
            assertThat(Metrics.of(file, column))
                    .as("the metrics of %s in %s", column.name(), model)
                    .isEqualTo(Metrics.of(stock, column));
            checkBounds(Metrics.of(file, column), column, rows);
        }
        checkLayout(file);
    }

    private void checkPartition(DataFile file, List<Map<String, Object>> rows) {
        for (int position = 0; position < model.partitioning().size(); position++) {
            Term term = model.partitioning().get(position);
            assertThat(rows.stream().map(term::of).distinct())
                    .as("partition value %d of %s", position, model)
                    .containsExactly(asText(file.partition().get(position, Object.class)));
        }
    }

    private void checkBounds(Metrics metrics, ColumnPath column, List<Map<String, Object>> rows) {
        assertThat(rows.stream()
                        .map(column::in)
                        .filter(Objects::nonNull)
                        .filter(value -> !value.equals(Double.NaN) && !value.equals(Float.NaN))
                        .map(value -> Term.stored(column.type(), value))
                        .filter(value -> (metrics.lower() != null && SpecOrder.compare(value, metrics.lower()) < 0)
                                || (metrics.upper() != null && SpecOrder.compare(value, metrics.upper()) > 0)))
                .as("values of %s outside %s in %s", column.name(), metrics, model)
                .isEmpty();
    }

    private static void checkLayout(DataFile file) throws IOException {
        Path path = Path.of(file.location().replaceFirst("^file:", ""));
        assertThat(file.fileSizeInBytes()).isEqualTo(Files.size(path));
        List<BlockMetaData> rowGroups = ParquetJava.rowGroups(path);
        assertThat(file.splitOffsets())
                .startsWith(4L)
                .isEqualTo(rowGroups.stream().map(BlockMetaData::getStartingPos).toList());
        assertThat(rowGroups)
                .flatMap(BlockMetaData::getColumns)
                .allMatch(chunk -> chunk.getOffsetIndexReference() != null);
    }

    private static Object asText(Object value) {
        return value instanceof CharSequence text ? text.toString() : value;
    }

    private record Metrics(Long values, Long nulls, Long nans, Object lower, Object upper) {
        static Metrics of(DataFile file, ColumnPath column) {
            int id = column.field().fieldId();
            return new Metrics(
                    get(file.valueCounts(), id),
                    get(file.nullValueCounts(), id),
                    get(file.nanValueCounts(), id),
                    bound(column.type(), get(file.lowerBounds(), id)),
                    bound(column.type(), get(file.upperBounds(), id)));
        }

        private static Object bound(Type type, ByteBuffer bytes) {
            return asText(Conversions.fromByteBuffer(type, bytes));
        }

        private static <T> T get(Map<Integer, T> byId, int id) {
            return byId == null ? null : byId.get(id);
        }
    }
}
