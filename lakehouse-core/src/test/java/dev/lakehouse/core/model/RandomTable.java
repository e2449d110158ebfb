package dev.lakehouse.core.model;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.TableBuilder;
import dev.lakehouse.core.model.RandomValues.Reach;
import dev.lakehouse.core.model.RandomValues.Spread;
import dev.lakehouse.core.model.RandomValues.Style;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** A table's description and rows. A row's id is its position. */
public record RandomTable(
        Schema schema,
        List<Term> partitioning,
        List<Term.Sort> sorting,
        Map<String, String> properties,
        List<Map<String, Object>> rows) {
    public static RandomTable next(Dice dice) {
        Schema schema = RandomSchemas.next(dice);
        List<Term> partitioning = terms(dice, schema, dice.pick(0, 0, 1, 1, 2)).stream()
                .map(term ->
                        term.column().field().equals(RandomSchemas.ID) ? new Term(term.column(), "bucket", 3) : term)
                .toList();
        List<Term.Sort> sorting = terms(dice, schema, dice.pick(0, 0, 1, 2)).stream()
                .filter(term -> !term.transform().equals("void"))
                .map(term -> new Term.Sort(term, dice.nextBoolean(), dice.nextBoolean()))
                .toList();
        RandomValues values = new RandomValues(dice, field -> {
            Style style = Style.next(dice);
            // Each partition is a file, so their number is kept small.
            boolean few = partitioning.stream()
                    .anyMatch(term -> isOn(term, field) && !term.transform().equals("bucket"));
            boolean sorted = sorting.stream().anyMatch(sort -> isOn(sort.term(), field));
            return new Style(
                    few ? Spread.FEW : style.spread(),
                    style.nullShare(),
                    few || sorted ? Reach.HALFWAY : style.reach());
        });
        int rowCount = 1 + dice.nextInt(dice.oneIn(40) ? 25_000 : dice.pick(3, 100, 700, 700, 2000));
        return new RandomTable(
                schema, partitioning, sorting, properties(dice, schema, rowCount), values.rows(schema, rowCount));
    }

    /** Makes a small table of one column, without metrics, so that only its partitions can prune. */
    public static RandomTable partitionedBy(Dice dice, Type type, String transform) {
        Schema schema = new Schema(RandomSchemas.ID, NestedField.optional(2, "x", type));
        Style style = new Style(dice.pick(List.of(Spread.EDGES, Spread.ANY)), 0.1, Reach.HALFWAY);
        return new RandomTable(
                schema,
                List.of(new Term(ColumnPath.all(schema).get(1), transform, 2 + dice.nextInt(3))),
                List.of(),
                Map.of("write.metadata.metrics.default", "none"),
                new RandomValues(dice, field -> style).rows(schema, 10));
    }

    private static boolean isOn(Term term, NestedField field) {
        return term.column().field().equals(field);
    }

    private static List<Term> terms(Dice dice, Schema schema, int atMost) {
        List<ColumnPath> columns = new ArrayList<>(ColumnPath.primitives(schema));
        Collections.shuffle(columns, dice);
        return columns.stream()
                .limit(atMost)
                .map(column -> Term.next(dice, column))
                .toList();
    }

    private static Map<String, String> properties(Dice dice, Schema schema, int rowCount) {
        Map<String, Object> chosen = new TreeMap<>();
        chosen.put(
                "compression-codec", dice.pick(List.of("zstd", "zstd", "snappy", "gzip", "lz4_raw", "uncompressed")));
        chosen.put("page-version", dice.pick(List.of("v1", "v2")));
        chosen.put("page-size-bytes", dice.pick(64 + rowCount / 10, 1000, 1 << 20));
        chosen.put("page-row-limit", dice.pick(1 + rowCount / 100, 1 + dice.nextInt(300), 257, 20_000));
        chosen.put("row-group-size-bytes", dice.pick(100 + 10 * rowCount, 100 + 40 * rowCount, 1 << 27));
        chosen.put("row-group-check-min-record-count", dice.pick(7, 100));
        chosen.put("dict-size-bytes", dice.pick(64, 300, 1 << 21, 1 << 21));
        chosen.put("bloom-filter-max-bytes", dice.pick(32, 4096));
        for (ColumnPath column : ColumnPath.primitives(schema)) {
            chosen.put("bloom-filter-enabled.column." + column.name(), dice.nextBoolean());
        }
        Map<String, String> properties = new TreeMap<>();
        chosen.forEach((key, value) -> properties.put("write.parquet." + key, value.toString()));
        properties.put("lakehouse.parquet.delta-encoding", String.valueOf(!dice.oneIn(3)));
        properties.put("write.target-file-size-bytes", String.valueOf(dice.pick(5000 + 20 * rowCount, 1 << 29)));
        properties.put(
                "write.metadata.metrics.default",
                dice.pick(List.of("truncate(16)", "truncate(16)", "truncate(2)", "full", "counts", "none")));
        return properties;
    }

    /** Creates the table, empty. */
    public LakeTable create(Lakehouse lake, String name) {
        TableBuilder table = lake.newTable(name)
                .schema(schema)
                .partitionBy(partitioning.stream().map(Term::text).toArray(String[]::new))
                .sortBy(sorting.stream().map(Term.Sort::text).toArray(String[]::new));
        properties.forEach(table::property);
        return table.create();
    }

    /** Cuts the rows into one or two commits. */
    public List<List<Map<String, Object>>> commits() {
        int cut = rows.size() / 3;
        return rows.size() % 2 == 0 ? List.of(rows.subList(0, cut), rows.subList(cut, rows.size())) : List.of(rows);
    }

    public PlainRows plain() {
        return PlainRows.of(schema, rows);
    }

    @Override
    public String toString() {
        return schema + "\npartitioned by "
                + partitioning.stream().map(Term::text).toList() + ", sorted by "
                + sorting.stream().map(Term.Sort::text).toList() + ", " + rows.size() + " rows, " + properties;
    }
}
