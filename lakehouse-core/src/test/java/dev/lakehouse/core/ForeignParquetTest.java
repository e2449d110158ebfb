package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lakehouse.LakeScan;
import dev.lakehouse.LakeTable;
import dev.lakehouse.core.model.Dice;
import dev.lakehouse.core.model.PlainRows;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Layouts, types and encodings that other writers use, and that Iceberg's does not. */
class ForeignParquetTest extends LakeTest {
    private static final int ROWS = 25_000;

    /** The layouts of the format's backward-compatibility rules.  Each is left out in one row and filled in the next. */
    static Stream<Arguments> layouts() {
        return Stream.of(
                layout("repeated int32 x;", row -> row.append("x", 1).append("x", 2), "[]", "[1, 2]"),
                layout(
                        "repeated group x { optional int32 a; repeated int32 b; }",
                        row -> row.addGroup("x").append("b", 1).append("b", 2),
                        "[]",
                        "[{a=null, b=[1, 2]}]"),
                layout(
                        "optional group x (LIST) { repeated int32 element; }",
                        row -> row.addGroup("x").append("element", 1).append("element", 2),
                        "null",
                        "[1, 2]"),
                layout(
                        "optional group x (LIST) { repeated group element { required int32 a; required int32 b; } }",
                        row -> entry(row).append("a", 1).append("b", 2),
                        "null",
                        "[{a=1, b=2}]"),
                layout(
                        "optional group x (LIST) { repeated group array { required int32 a; } }",
                        row -> entry(row).append("a", 1),
                        "null",
                        "[{a=1}]"),
                layout(
                        "optional group x (LIST) { repeated group x_tuple { required int32 a; } }",
                        row -> entry(row).append("a", 1),
                        "null",
                        "[{a=1}]"),
                layout(
                        "optional group x (LIST) { repeated group bag { optional int32 array_element; } }",
                        row -> entry(row),
                        "null",
                        "[null]"),
                layout(
                        "optional group x (LIST) { repeated group array (LIST) { repeated int32 array; } }",
                        row -> entry(row).append("array", 1).append("array", 2),
                        "null",
                        "[[1, 2]]"),
                layout(
                        "optional group x (MAP) { repeated group map { required binary k (UTF8); required int32 v; } }",
                        row -> entry(row).append("k", "a").append("v", 1),
                        "null",
                        "{a=1}"),
                layout(
                        "optional group x (MAP_KEY_VALUE) { repeated group map { required int32 key; optional int32 value; } }",
                        row -> entry(row).append("key", 1),
                        "null",
                        "{1=null}"),
                layout(
                        "optional group x (MAP) { repeated group key_value { required int32 key; } }",
                        row -> entry(row).append("key", 1),
                        "null",
                        "[1]"));
    }

    private static Arguments layout(String field, Consumer<Group> fill, String whenLeftOut, String whenFilled) {
        return arguments(field, fill, List.of("{x=" + whenLeftOut + "}", "{x=" + whenFilled + "}"));
    }

    private static Group entry(Group row) {
        return row.addGroup("x").addGroup(0);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("layouts")
    void legacyListsAndMapsLoadAsTheFormatSays(String field, Consumer<Group> fill, List<String> expected) {
        LakeScan scan = load(new ParquetJava(field).row(row -> {}).row(fill).write(folder.resolve("a.parquet")));

        assertThat(texts(scan)).isEqualTo(expected);
    }

    static Stream<Arguments> types() {
        return Stream.of(
                arguments(
                        "int96 x",
                        new NanoTime(2_440_587, 86_399_999_999_999L).toBinary(),
                        Instant.parse("1969-12-31T23:59:59.999999Z")),
                arguments(
                        "int96 x",
                        new NanoTime(5_373_484, 1000).toBinary(),
                        Instant.parse("9999-12-31T00:00:00.000001Z")),
                arguments("int64 x (TIMESTAMP(MILLIS,true))", -1L, Instant.parse("1969-12-31T23:59:59.999Z")),
                arguments("int64 x (TIMESTAMP(MILLIS,false))", 1L, LocalDateTime.parse("1970-01-01T00:00:00.001")),
                arguments("int64 x (TIMESTAMP(NANOS,true))", -1L, Instant.parse("1969-12-31T23:59:59.999999Z")),
                arguments("int64 x (TIMESTAMP(NANOS,false))", 1999L, LocalDateTime.parse("1970-01-01T00:00:00.000001")),
                arguments("int32 x (TIME(MILLIS,true))", 86_399_999, LocalTime.parse("23:59:59.999")),
                arguments("int64 x (TIME(NANOS,false))", 1999L, LocalTime.parse("00:00:00.000001")),
                arguments("int32 x (INTEGER(8,true))", -128, -128),
                arguments("int32 x (INTEGER(8,false))", 255, 255),
                arguments("int32 x (INTEGER(16,false))", 65_535, 65_535),
                arguments("int32 x (INTEGER(32,false))", -1, 4_294_967_295L),
                arguments("int64 x (INTEGER(64,false))", -1L, new BigDecimal("18446744073709551615")),
                arguments("int64 x (DECIMAL(3,1))", -15L, new BigDecimal("-1.5")),
                arguments("binary x (DECIMAL(4,2))", bytes(0xff, 0x6a), new BigDecimal("-1.50")),
                arguments("binary x (DECIMAL(30,2))", bytes(0x80), new BigDecimal("-1.28")),
                arguments("fixed_len_byte_array(2) x (FLOAT16)", bytes(0x00, 0xbe), -1.5f),
                arguments(
                        "fixed_len_byte_array(16) x (UUID)",
                        bytes(IntStream.range(0, 16).toArray()),
                        UUID.fromString("00010203-0405-0607-0809-0a0b0c0d0e0f")),
                arguments("binary x (ENUM)", Binary.fromString("RED"), "RED"),
                arguments("binary x (JSON)", Binary.fromString("{}"), "{}"));
    }

    private static Binary bytes(int... values) {
        byte[] bytes = new byte[values.length];
        IntStream.range(0, values.length).forEach(i -> bytes[i] = (byte) values[i]);
        return Binary.fromConstantByteArray(bytes);
    }

    /** A value that repeats goes through a dictionary, and one that does not is stored plain. */
    @ParameterizedTest(name = "{0} as {2}")
    @MethodSource("types")
    void typesThatIcebergLacksLoadIntoOneThatHoldsThem(String field, Object stored, Object expected) {
        ParquetJava file = new ParquetJava("optional " + field + ";").row(row -> add(row, "x", stored));
        Path plain = file.write(folder.resolve("plain.parquet"), writer -> writer.withDictionaryEncoding(false));
        IntStream.range(0, 20).forEach(i -> file.row(row -> add(row, "x", stored)));

        lake.load("raw.t", plain, file.write(folder.resolve("dictionary.parquet")));

        assertThat(lake.table("raw.t").scan().list())
                .extracting(row -> row.get("x"))
                .hasSize(22)
                .containsOnly(expected);
    }

    @ParameterizedTest(name = "{0}, {1}, {2}, page indexes {3}")
    @CsvSource(textBlock = """
            PARQUET_1_0, PLAIN,             UNCOMPRESSED, true
            PARQUET_1_0, PLAIN,             GZIP,         false
            PARQUET_1_0, PLAIN_DICTIONARY,  SNAPPY,       true
            PARQUET_1_0, PLAIN_DICTIONARY,  LZ4_RAW,      false
            PARQUET_1_0, BYTE_STREAM_SPLIT, ZSTD,         true
            PARQUET_2_0, RLE_DICTIONARY,    GZIP,         true
            PARQUET_2_0, DELTA_BYTE_ARRAY,  ZSTD,         false
            PARQUET_2_0, DELTA_BYTE_ARRAY,  LZ4_RAW,      true
            PARQUET_2_0, BYTE_STREAM_SPLIT, SNAPPY,       false
            """)
    void everyEncodingAndCodecLoadsAndFiltersInPlace(
            WriterVersion version, Encoding encoding, CompressionCodecName codec, boolean indexed) throws IOException {
        List<Map<String, Object>> rows = new ArrayList<>();
        Path path = mixedFile(rows)
                .write(
                        folder.resolve("a.parquet"),
                        writer -> choosing(encoding)
                                .apply(writer.withWriterVersion(version)
                                        .withCompressionCodec(codec)
                                        .withPageSize(3000)
                                        .withRowGroupSize(400_000L)));
        assertThat(encodings(path)).contains(encoding);
        if (!indexed) {
            ParquetJava.dropPageIndexes(path);
        }

        LakeScan loaded = load(path);
        LakeTable imported =
                lake.newTable("raw.imported").schema(loaded.schema()).create();
        ParquetJava.importInto(imported, path, ROWS);

        PlainRows.of(loaded).assertEqualTo(PlainRows.of(loaded.schema(), rows), "the load");
        PlainRows.of(imported.scan().where("id in (9, 12345) or id between 24000 and 24100"))
                .assertEqualTo(
                        PlainRows.of(
                                loaded.schema(),
                                Stream.concat(
                                                Stream.of(rows.get(9), rows.get(12_345)),
                                                rows.subList(24_000, 24_101).stream())
                                        .toList()),
                        "the filtered import");
    }

    private static UnaryOperator<ExampleParquetWriter.Builder> choosing(Encoding encoding) {
        return writer -> {
            for (String column : List.of("i", "l", "f", "d", "fixed")) {
                writer.withByteStreamSplitEncoding(column, encoding == Encoding.BYTE_STREAM_SPLIT);
            }
            return writer.withDictionaryEncoding(encoding.usesDictionary());
        };
    }

    /** Has every physical type, and adds to {@code rows} what it holds. */
    private static ParquetJava mixedFile(List<Map<String, Object>> rows) {
        ParquetJava file = new ParquetJava("""
                required int64 id; optional boolean b; optional int32 i; optional int64 l; optional float f;
                optional double d; optional binary s (STRING); optional fixed_len_byte_array(3) fixed; repeated int32 r;
                """);
        Dice dice = new Dice(0);
        for (long id = 0; id < ROWS; id++) {
            int n = dice.nextInt(200) - 100;
            Map<String, Object> values = new HashMap<>(Map.of(
                    "b",
                    n > 0,
                    "i",
                    n << 24,
                    "l",
                    (long) n << 56,
                    "f",
                    n / 4f,
                    "d",
                    n / 3.0,
                    "s",
                    "żółw " + n,
                    "fixed",
                    new byte[] {1, (byte) n, 3}));
            values.keySet().removeIf(column -> dice.oneIn(5));
            values.putAll(Map.of("id", id, "r", dice.list(dice.nextInt(4), () -> dice.nextInt(50))));
            file.row(row -> values.forEach((column, value) -> add(row, column, value)));
            rows.add(values);
        }
        return file;
    }

    private static void add(Group row, String column, Object value) {
        if (value instanceof List<?> list) {
            list.forEach(element -> add(row, column, element));
            return;
        }
        switch (row.getType().getType(column).asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> row.add(column, (Boolean) value);
            case INT32 -> row.add(column, (Integer) value);
            case INT64 -> row.add(column, (Long) value);
            case FLOAT -> row.add(column, (Float) value);
            case DOUBLE -> row.add(column, (Double) value);
            default ->
                row.add(
                        column,
                        value instanceof String text
                                ? Binary.fromString(text)
                                : value instanceof byte[] bytes ? Binary.fromConstantByteArray(bytes) : (Binary) value);
        }
    }

    private static Set<Encoding> encodings(Path path) throws IOException {
        return ParquetJava.rowGroups(path).stream()
                .flatMap(group -> group.getColumns().stream())
                .flatMap(chunk -> chunk.getEncodings().stream())
                .collect(Collectors.toSet());
    }

    private LakeScan load(Path file) {
        lake.load("raw.t", file);
        return lake.table("raw.t").scan();
    }
}
