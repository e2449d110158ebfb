package dev.lakehouse.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.Decimal;
import dev.lakehouse.LakeTable;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.Rows;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.Programs;
import dev.lakehouse.core.model.Dice;
import dev.lakehouse.core.model.PlainRows;
import dev.lakehouse.core.model.RandomTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.*;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArrowRowsTest extends LakeTest {
    private final BufferAllocator allocator = new RootAllocator();
    private final DictionaryProvider.MapDictionaryProvider dictionaries =
            new DictionaryProvider.MapDictionaryProvider();

    /** Closing fails if any memory is left. */
    @AfterEach
    void nothingLeaks() {
        dictionaries.close();
        allocator.close();
    }

    /** Passes vectors through Arrow's own stream format, and closes them. */
    private Rows rowsOf(int count, FieldVector... vectors) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (VectorSchemaRoot root = VectorSchemaRoot.of(vectors);
                ArrowStreamWriter writer = new ArrowStreamWriter(root, dictionaries, bytes)) {
            root.setRowCount(count);
            writer.writeBatch();
        }
        return read(bytes);
    }

    private Rows read(ByteArrayOutputStream stream) throws IOException {
        try (ArrowReader reader = new ArrowStreamReader(new ByteArrayInputStream(stream.toByteArray()), allocator)) {
            return ArrowRows.of(lake, reader).cache();
        }
    }

    static LongStream seeds() {
        return Dice.seeds(25);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void anyTableGoesThroughArrowUnchanged(long seed) throws IOException {
        RandomTable model = RandomTable.next(new Dice(seed << 32));
        LakeTable table = model.create(lake, "a.t");
        model.commits().forEach(table::append);
        table.delete("id in (1, 5)");

        Rows back = throughArrow(table.scan());
        assertThat(back.schema().asStruct())
                .isEqualTo(TypeUtil.assignIncreasingFreshIds(table.schema()).asStruct());
        PlainRows.of(back).assertEqualTo(PlainRows.of(table.scan()), "Arrow");
    }

    record Sample(
            Boolean flag,
            Integer n,
            Float x,
            @Decimal(precision = 9, scale = 2) BigDecimal narrow,
            @Decimal(precision = 30, scale = 1) BigDecimal wide,
            String text,
            LocalDate day,
            LocalDateTime at,
            List<Long> list,
            Map<String, Integer> map) {}

    @Test
    void arrowsOwnGettersGiveTheValues() throws IOException {
        Rows rows = lake.rows(
                Sample.class,
                List.of(
                        new Sample(null, null, null, null, null, null, null, null, null, null),
                        new Sample(
                                true,
                                -7,
                                0.1f,
                                new BigDecimal("-1.25"),
                                new BigDecimal("-12345678901234567890123.4"),
                                "żółw",
                                LocalDate.of(1969, 12, 31),
                                LocalDateTime.of(2026, 3, 29, 2, 30),
                                Arrays.asList(1L, null),
                                Map.of("k", 2))));

        try (ArrowReader reader = ArrowRows.reader(rows)) {
            assertThat(reader.loadNextBatch()).isTrue();
            List<FieldVector> vectors = reader.getVectorSchemaRoot().getFieldVectors();
            assertThat(vectors)
                    .allMatch(vector -> vector.isNull(0))
                    .extracting(vector -> vector.getObject(1).toString())
                    .containsExactly(
                            "true",
                            "-7",
                            "0.1",
                            "-1.25",
                            "-12345678901234567890123.4",
                            "żółw",
                            "-1",
                            "2026-03-29T02:30",
                            "[1,null]",
                            "[{\"key\":\"k\",\"value\":2}]");
            assertThat(reader.loadNextBatch()).isFalse();
        }
    }

    @Test
    void typesThatIcebergLacksBecomeTheNearestThatHoldsThem() throws IOException {
        UInt1Vector small = new UInt1Vector("a", allocator);
        small.setSafe(0, 255);
        UInt8Vector large = new UInt8Vector("b", allocator);
        large.setSafe(0, -1);
        Float2Vector half = new Float2Vector("c", allocator);
        half.setSafeWithPossibleTruncate(0, 1.5f);
        DateMilliVector day = new DateMilliVector("d", allocator);
        day.setSafe(0, -86_400_000);
        TimeSecVector time = new TimeSecVector("e", allocator);
        time.setSafe(0, 61);
        TimeStampMilliTZVector at = new TimeStampMilliTZVector("f", allocator, "Asia/Tokyo");
        at.setSafe(0, 1500);
        Decimal256Vector decimal = new Decimal256Vector("g", allocator, 5, 1);
        decimal.setSafe(0, new BigDecimal("-1.5"));
        LargeVarCharVector text = new LargeVarCharVector("h", allocator);
        text.setSafe(0, "large".getBytes(UTF_8));
        ViewVarCharVector view = new ViewVarCharVector("i", allocator);
        view.setSafe(0, "longer than twelve bytes".getBytes(UTF_8));
        VarCharVector words = new VarCharVector("words", allocator);
        words.setSafe(1, "second".getBytes(UTF_8));
        words.setValueCount(2);
        DictionaryEncoding encoding = new DictionaryEncoding(1, false, new ArrowType.Int(8, true));
        dictionaries.put(new Dictionary(words, encoding));
        TinyIntVector ids = new TinyIntVector("j", new FieldType(true, encoding.getIndexType(), encoding), allocator);
        ids.setSafe(0, 1);

        Rows rows = rowsOf(2, small, large, half, day, time, at, decimal, text, view, ids);

        assertThat(texts(rows).get(0))
                .isEqualTo(
                        "{a=255, b=18446744073709551615, c=1.5, d=1969-12-31, e=00:01:01, f=1970-01-01T00:00:01.500Z, g=-1.5, h=large, i=longer than twelve bytes, j=second}");
        assertThat(rows.list().get(1).toMap().values()).containsOnlyNulls();
    }

    @Test
    void listsMayOverlapAndNullsMayHideValues() throws IOException {
        ListViewVector lists = ListViewVector.empty("lists", allocator);
        lists.allocateNew();
        IntVector elements = lists.<IntVector>addOrGetVector(FieldType.nullable(new ArrowType.Int(32, true)))
                .getVector();
        IntStream.range(0, 4).forEach(i -> elements.setSafe(i, i));
        elements.setValueCount(4);
        int[][] ranges = {{2, 2}, {0, 4}, {1, 2}};
        for (int row = 0; row < ranges.length; row++) {
            lists.setOffset(row, ranges[row][0]);
            lists.setSize(row, ranges[row][1]);
            lists.setValidity(row, row == 1 ? 0 : 1);
        }
        VarCharVector text = new VarCharVector("text", allocator);
        List.of(0, 1, 2).forEach(row -> text.setSafe(row, ("v" + row).getBytes(UTF_8)));
        BitVectorHelper.unsetBit(text.getValidityBuffer(), 1);

        assertThat(texts(rowsOf(3, lists, text)))
                .containsExactly("{lists=[2, 3], text=v0}", "{lists=null, text=null}", "{lists=[1, 2], text=v2}");
    }

    @Test
    void whatNoColumnHoldsIsRefusedByName() {
        VarCharVector text = new VarCharVector("text", allocator);
        text.setSafe(0, new byte[] {-1});
        DecimalVector money = new DecimalVector("money", allocator, 3, 0);
        money.setSafe(0, 1000);
        DecimalVector huge = new DecimalVector("huge", allocator, 3, 0);
        huge.setBigEndianSafe(0, BigInteger.ONE.shiftLeft(64).toByteArray());
        FieldVector span =
                Field.nullable("span", new ArrowType.Duration(TimeUnit.SECOND)).createVector(allocator);

        for (FieldVector vector : List.of(text, money, huge, span)) {
            assertThatThrownBy(() -> rowsOf(1, vector))
                    .isInstanceOf(LakehouseException.class)
                    .hasMessageContaining("'" + vector.getName() + "'");
        }
    }

    @Test
    void aLargeBatchIsAppendedAndAReaderCanBeClosedEarly() throws IOException {
        BigIntVector ids = new BigIntVector("id", allocator);
        IntStream.range(0, 200_001).filter(row -> row % 1001 != 0).forEach(row -> ids.setSafe(row, row));
        lake.newTable("a.t").createFrom(rowsOf(200_001, ids));

        assertThat(ids(lake.table("a.t").scan()))
                .isEqualTo(LongStream.range(0, 200_001)
                        .mapToObj(id -> id % 1001 == 0 ? null : id)
                        .toList());
        try (ArrowReader reader = ArrowRows.reader(lake.table("a.t").scan(), allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
        }
    }

    private Rows throughArrow(Rows rows) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ArrowReader reader = ArrowRows.reader(rows, allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(reader.getVectorSchemaRoot(), null, bytes)) {
            while (reader.loadNextBatch()) {
                writer.writeBatch();
            }
        }
        return read(bytes);
    }

    @Test
    void theTypesOfVersion3GoThroughArrowWithAndWithoutRows() throws IOException {
        Schema schema = new Schema(
                NestedField.optional(1, "nothing", Types.UnknownType.get()),
                NestedField.optional(2, "id", Types.UUIDType.get()),
                NestedField.optional(3, "at", Types.TimestampNanoType.withZone()),
                NestedField.optional(4, "doc", Types.VariantType.get()),
                NestedField.optional(5, "docs", Types.ListType.ofOptional(6, Types.VariantType.get())));
        LakeTable table = lake.newTable("a.t").schema(schema).formatVersion(3).create();
        assertThat(throughArrow(table.scan()).list()).isEmpty();
        table.append(List.of(
                Map.of(),
                Map.of(
                        "id",
                        new UUID(1, 2),
                        "at",
                        Instant.ofEpochSecond(0, -1),
                        "doc",
                        Map.of("k", List.of(1, "x")),
                        "docs",
                        Arrays.asList(null, Map.of("a", true)))));

        Rows back = throughArrow(table.scan());

        assertThat(back.schema().asStruct()).isEqualTo(schema.asStruct());
        assertThat(texts(back))
                .containsExactly(
                        "{nothing=null, id=null, at=null, doc=null, docs=null}",
                        "{nothing=null, id=00000000-0000-0001-0000-000000000002, at=1969-12-31T23:59:59.999999999Z, doc={\"k\":[1,\"x\"]}, docs=[null, {\"a\":true}]}");
        assertThat(texts(throughArrow(table.scan().select("nothing"))))
                .containsExactly("{nothing=null}", "{nothing=null}");
    }

    @Test
    void arrowsOwnUuidsKeepTheirType() throws IOException {
        UuidVector ids = new UuidVector("id", allocator);
        ids.setSafe(1, new UUID(1, 2));

        assertThat(rowsOf(2, ids).list(UUID.class)).containsExactly(null, new UUID(1, 2));
    }

    @Test
    void runsAreExpandedAcrossOurBatches() throws IOException {
        RunEndEncodedVector runs = (RunEndEncodedVector) new Field(
                        "id",
                        FieldType.notNullable(ArrowType.RunEndEncoded.INSTANCE),
                        List.of(
                                Field.notNullable("run_ends", new ArrowType.Int(32, true)),
                                Field.nullable("values", new ArrowType.Int(64, true))))
                .createVector(allocator);
        IntVector ends = (IntVector) runs.getRunEndsVector();
        BigIntVector values = (BigIntVector) runs.getValuesVector();
        IntStream.range(0, 3).forEach(run -> ends.setSafe(run, 15_000 * (run + 1)));
        values.setSafe(0, 7);
        values.setSafe(2, 9);
        ends.setValueCount(3);
        values.setValueCount(3);

        assertThat(rowsOf(45_000, runs).list(Long.class))
                .isEqualTo(Arrays.asList(7L, null, 9L).stream()
                        .flatMap(value -> Collections.nCopies(15_000, value).stream())
                        .toList());
    }

    @Test
    void dictionariesInsideListsAreExpandedAndANullStructHidesItsFields() throws IOException {
        VarCharVector words = new VarCharVector("words", allocator);
        words.setSafe(0, "a".getBytes(UTF_8));
        words.setValueCount(2);
        DictionaryEncoding encoding = new DictionaryEncoding(1, false, new ArrowType.Int(32, true));
        dictionaries.put(new Dictionary(words, encoding));
        FieldType encoded = new FieldType(true, encoding.getIndexType(), encoding);
        LargeListVector lists = LargeListVector.empty("lists", allocator);
        IntVector ids = lists.<IntVector>addOrGetVector(encoded).getVector();
        lists.startNewValue(1);
        ids.setSafe(0, 0);
        ids.setSafe(1, 1);
        lists.endValue(1, 3);
        StructVector structs = StructVector.empty("structs", allocator);
        FixedSizeListVector pairs = structs.addOrGet(
                "pair", FieldType.notNullable(new ArrowType.FixedSizeList(2)), FixedSizeListVector.class);
        IntVector halves = pairs.<IntVector>addOrGetVector(FieldType.notNullable(new ArrowType.Int(32, true)))
                .getVector();
        structs.allocateNew();
        IntStream.range(0, 4).forEach(i -> halves.setSafe(i, i));
        List.of(0, 1).forEach(pairs::setNotNull);
        structs.setIndexDefined(1);

        assertThat(texts(rowsOf(2, lists, structs)))
                .containsExactly("{lists=null, structs=null}", "{lists=[a, null, null], structs={pair=[2, 3]}}");
    }

    @Test
    void aReadThatFailsStaysFailedAndLeavesNoMemory() throws IOException {
        Rows rows = lake.rows(
                new Schema(NestedField.required(1, "id", Types.LongType.get())),
                IntStream.range(0, 200_000)
                        .mapToObj(id -> Map.of("id", id == 150_000 ? "x" : id))
                        .toList());

        try (ArrowReader reader = ArrowRows.reader(rows, allocator)) {
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(() -> {
                            while (reader.loadNextBatch()) {}
                        })
                        .hasMessageContaining("Row 150001");
            }
        }
        try (BufferAllocator small = allocator.newChildAllocator("small", 0, 1000);
                ArrowReader reader = ArrowRows.reader(rows, small)) {
            assertThatThrownBy(reader::loadNextBatch).isInstanceOf(OutOfMemoryException.class);
        }
    }

    /** Run without the flag. */
    static final class Unopened {
        private Unopened() {}

        public static void main(String[] arguments) throws IOException {
            ArrowRows.reader(null).close();
        }
    }

    @Test
    void withoutTheFlagTheFirstCallNamesIt() throws IOException {
        Process java = new ProcessBuilder(
                        Programs.java(List.of(), System.getProperty("java.class.path"), Unopened.class))
                .start();

        assertThat(new String(java.getErrorStream().readAllBytes(), UTF_8))
                .contains(
                        "UnsupportedFeatureException: Arrow needs the JVM flag --add-opens=java.base/java.nio=ALL-UNNAMED.");
    }
}
