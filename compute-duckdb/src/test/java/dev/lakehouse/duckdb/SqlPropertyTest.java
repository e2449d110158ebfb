package dev.lakehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.lakehouse.Filter;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Metastore;
import dev.lakehouse.core.MemoryStorage;
import dev.lakehouse.core.model.Dice;
import dev.lakehouse.core.model.PlainRows;
import dev.lakehouse.core.model.RandomFilters;
import dev.lakehouse.core.model.RandomTable;
import dev.lakehouse.core.model.StockIceberg;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables with deletes and evolved schemas, on local and remote storage, written by us and by Iceberg. */
class SqlPropertyTest extends SqlTest {
    private static final int FILTERS_PER_SEED = 12;

    /** Numbers with more digits than a decimal has, and the very first and last times, which DuckDB cannot spell. */
    private static final Pattern TOO_LONG = Pattern.compile("\\d{27}|\\dE[-+]\\d|294247-|290308-|5881580-|5877641-");

    static LongStream seeds() {
        return Dice.seeds(24);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void sqlAndScanGiveTheSameRows(long seed) {
        Dice dice = new Dice(seed << 32);
        if (seed % 3 == 2) {
            reopen(builder ->
                    builder.storage(new MemoryStorage()).metastore(Metastore.sqlite(folder.resolve("remote.db"))));
        }
        RandomTable model = RandomTable.next(dice);
        LakeTable table = model.create(lake, "random.t");
        model.commits().forEach(seed % 2 == 0 ? table::append : rows -> StockIceberg.append(table, rows));
        RandomFilters filters = new RandomFilters(dice, model);
        table.delete(Filter.col("id")
                .in(dice.list(
                        model.rows().size() / 5, () -> dice.nextInt(model.rows().size()))));
        evolve(table, dice);

        // ORDER BY keeps the query from being run as a plain scan.
        PlainRows.of(lake.sql("select * from random.t order by id"))
                .assertEqualTo(PlainRows.of(table.scan()).byId(), model.toString());
        Stream.generate(filters::next)
                .filter(filter ->
                        !TOO_LONG.matcher(filter.sql + filter.parameters).find())
                .limit(FILTERS_PER_SEED)
                .forEach(filter -> {
                    String where = filter.sql.replace("\"TITLE\"", "heading");
                    Object[] parameters = filter.parameters.toArray();
                    List<Long> expected = ids(table.scan().where(where, parameters)).stream()
                            .sorted()
                            .toList();
                    String query = "select id from random.t where " + where;
                    String what = where + " with " + filter.parameters + " on " + model;
                    for (String form : List.of(query, query + " order by id")) {
                        assertThatCode(() -> assertThat(lake.sql(form, parameters).stream(Long.class)
                                                .sorted()
                                                .toList())
                                        .isEqualTo(expected))
                                .as(what)
                                .doesNotThrowAnyException();
                    }
                });
    }

    /** One name has to change anyway, since SQL cannot tell it from its twin in lower case. */
    private static void evolve(LakeTable table, Dice dice) {
        Schema schema = table.schema();
        UpdateSchema change = table.iceberg().updateSchema().addColumn("added", Types.StringType.get());
        Set<Integer> keys = new HashSet<>();
        TypeUtil.indexById(schema.asStruct()).values().forEach(field -> {
            if (field.type() instanceof MapType map) {
                keys.addAll(
                        TypeUtil.indexById(StructType.of(map.fields().get(0))).keySet());
            }
        });
        TypeUtil.indexById(schema.asStruct()).forEach((id, field) -> {
            String name = schema.findColumnName(id);
            boolean partitions = table.spec().getFieldsBySourceId(id).size() > 0;
            if (keys.contains(id)) {
                return;
            } else if (field.name().equals("TITLE")) {
                change.renameColumn(name, "heading");
            } else if (field.type().isStructType() && dice.oneIn(3)) {
                change.addColumn(name, "added", Types.IntegerType.get());
            } else if (field.type().typeId() == Type.TypeID.INTEGER && !partitions) {
                change.updateColumn(name, Types.LongType.get());
            } else if (field.type().typeId() == Type.TypeID.FLOAT && !partitions && dice.nextBoolean()) {
                change.updateColumn(name, Types.DoubleType.get());
            }
        });
        change.commit();
    }
}
