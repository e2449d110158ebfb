package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.LakeScan;
import dev.lakehouse.LakeTable;
import dev.lakehouse.TableBuilder;
import dev.lakehouse.core.model.RandomSchemas;
import dev.lakehouse.core.model.StockIceberg;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters on which statistics mislead. Each runs on a table that we wrote and on one that Iceberg wrote. */
class FilterFaultsTest extends LakeTest {
    private static final int X = 2;

    private final List<LakeTable> tables = new ArrayList<>();

    @Test
    void nullMatchesNoComparison() {
        fill(Types.IntegerType.get(), 1, 2, null);

        assertMatches("x <> 5", 0L, 1L);
        assertMatches("x < 5", 0L, 1L);
        assertMatches("x not in (5, 6)", 0L, 1L);
    }

    @Test
    void nanIsGreaterThanEveryNumber() {
        fill(Types.DoubleType.get(), 1.0, Double.NaN);

        assertMatches("x > 5", 1L);
    }

    @Test
    void negativeZeroEqualsZero() {
        fill(
                table -> table.property("write.parquet.bloom-filter-enabled.column.x", "true"),
                Types.DoubleType.get(),
                -0.0);

        assertMatches("x = 0.0", 0L);
    }

    @Test
    void anEmptyBloomFilterOnBooleansRulesNothingOut() {
        fill(
                table -> table.property("write.parquet.bloom-filter-enabled.column.x", "true"),
                Types.BooleanType.get(),
                true,
                false);

        assertMatches("x = true", 0L);
    }

    @Test
    void uuidsOnBothSidesOfTheSignBitAreFound() {
        UUID low = UUID.fromString("10000000-0000-0000-0000-000000000000");
        UUID high = UUID.fromString("f0000000-0000-0000-0000-000000000000");
        fill(table -> table.property("write.parquet.row-group-size-bytes", "1"), Types.UUIDType.get(), low, high);

        assertMatches("x = '" + low + "'", 0L);
        assertMatches("x = '" + high + "'", 1L);
        assertThat(Conversions.<UUID>fromByteBuffer(
                        Types.UUIDType.get(), ourFile().lowerBounds().get(X)))
                .isEqualTo(low);
        assertThat(Conversions.<UUID>fromByteBuffer(
                        Types.UUIDType.get(), ourFile().upperBounds().get(X)))
                .isEqualTo(high);
    }

    @ParameterizedTest
    @ValueSource(strings = {"year", "month", "day", "hour"})
    void theLastMomentOf1969IsInPartitionMinusOne(String transform) {
        fill(
                table -> table.partitionBy(transform + "(x)"),
                Types.TimestampType.withoutZone(),
                LocalDateTime.parse("1969-12-31T23:59:59.999999"));

        assertMatches("x = '1969-12-31T23:59:59.999999'", 0L);
        assertThat(ourFile().partition().get(0, Integer.class)).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0x1F600, Character.MAX_CODE_POINT})
    void boundsAreCutBetweenCharacters(int sixteenth) throws CharacterCodingException {
        String text = "abcdefghijklmno" + Character.toString(sixteenth) + "tail";
        fill(Types.StringType.get(), text);

        assertMatches("x = '" + text + "'", 0L);
        assertThat(StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ourFile().lowerBounds().get(X))
                        .toString())
                .isEqualTo("abcdefghijklmno" + Character.toString(sixteenth));
        assertThat(StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ourFile().upperBounds().get(X))
                        .toString())
                .isEqualTo(sixteenth == 0x1F600 ? "abcdefghijklmno😁" : "abcdefghijklmnp");
    }

    @ParameterizedTest
    @ValueSource(ints = {9, 18, 38})
    void decimalsAreFoundWhateverTheirSignAndSpelling(int precision) {
        fill(
                Types.DecimalType.of(precision, 2),
                new BigDecimal("3.50"),
                new BigDecimal("-5.00"),
                new BigDecimal("100.00"));
        tables.forEach(table -> table.append(List.of(Map.of("id", 3, "x", new BigDecimal("1E+2")))));

        assertMatches("x = 3.5", 0L);
        assertMatches("x = -5.00", 1L);
        assertMatches("x = 1E+2", 2L, 3L);
    }

    @Test
    void nullsAreFoundWithoutMetrics() {
        fill(table -> table.property("write.metadata.metrics.default", "none"), Types.IntegerType.get(), 1, null);

        assertThat(ourFile().nullValueCounts()).isNullOrEmpty();
        assertMatches("x is null", 1L);
        assertMatches("x is not null", 0L);
    }

    @Test
    void aWidenedFloatKeepsItsExactValue() {
        fill(Types.FloatType.get(), 0.1f);
        tables.forEach(table -> table.iceberg()
                .updateSchema()
                .updateColumn("x", Types.DoubleType.get())
                .commit());

        assertMatches("x > 0.1", 0L);
    }

    @Test
    void aLongInListStillPrunes() {
        fill(Types.IntegerType.get(), 1, 2);
        List<Integer> absent = IntStream.range(5, 300).mapToObj(i -> 2 * i).toList();

        assertThat(tables)
                .allSatisfy(table -> assertThat(table.scan()
                                .where("x in (?)", absent)
                                .explain()
                                .files()
                                .kept())
                        .isZero());
    }

    private void fill(Type type, Object... values) {
        fill(UnaryOperator.identity(), type, values);
    }

    /** A row's id is its position. */
    private void fill(UnaryOperator<TableBuilder> settings, Type type, Object... values) {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (Object value : values) {
            Map<String, Object> row = new HashMap<>(Map.of("id", (long) rows.size()));
            row.put("x", value);
            rows.add(row);
        }
        Schema schema = new Schema(RandomSchemas.ID, Types.NestedField.optional(X, "x", type));
        for (String name : List.of("by.us", "by.iceberg")) {
            tables.add(settings.apply(lake.newTable(name).schema(schema)).create());
        }
        tables.get(0).append(rows);
        StockIceberg.append(tables.get(1), rows);
    }

    private DataFile ourFile() {
        return dataFiles(tables.get(0)).get(0);
    }

    private void assertMatches(String condition, Long... expected) {
        for (LakeTable table : tables) {
            LakeScan scan = table.scan().where(condition);
            assertThat(ids(scan)).as("%s", scan).containsExactly(expected);
            assertThat(scan.count()).as("%s", scan).isEqualTo(expected.length);
        }
    }
}
